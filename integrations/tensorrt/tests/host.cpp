#include "host.hpp"

#include <algorithm>

using namespace nvinfer1;

namespace host
{

static void require(bool condition)
{
    if (!condition)
        throw Refused();
}

struct Expression final : IDimensionExpr, apiv::VDimensionExpr {
    Expression()
    {
        mImpl = this;
    }
    bool isConstant() const override
    {
        return first ? first->isConstant() && second->isConstant() : input < 0;
    }
    int64_t getConstantValue() const override
    {
        return isConstant() ? evaluate({}) : INT64_MIN;
    }
    bool isSizeTensor() const override
    {
        return false;
    }

    int64_t evaluate(const std::vector<Dims> &shapes) const
    {
        if (!first)
            return input < 0 ? value : shapes[input].d[value];
        int64_t a = first->evaluate(shapes);
        int64_t b = second->evaluate(shapes);
        using Op = DimensionOperation;
        if (op == Op::kFLOOR_DIV) {
            require(a >= 0 && b > 0);
            return a / b;
        }
        require(op <= Op::kEQUAL);
        return op == Op::kSUM    ? a + b
               : op == Op::kSUB  ? a - b
               : op == Op::kPROD ? a * b
               : op == Op::kMAX  ? std::max(a, b)
               : op == Op::kMIN  ? std::min(a, b)
                                 : a == b;
    }

    int input = -1;
    int64_t value = 0; // a constant, or which of the input's dimensions
    DimensionOperation op{};
    const Expression *first = nullptr, *second = nullptr;
};

class Expressions final : public IExprBuilder, public apiv::VExprBuilder
{
  public:
    Expressions()
    {
        mImpl = this;
    }
    Expression *leaf(int input, int64_t value)
    {
        all.push_back(std::make_unique<Expression>());
        all.back()->input = input;
        all.back()->value = value;
        return all.back().get();
    }
    const IDimensionExpr *constant(int64_t value) override
    {
        return leaf(-1, value);
    }
    const IDimensionExpr *operation(DimensionOperation op, const IDimensionExpr &first,
                                    const IDimensionExpr &second) override
    {
        Expression *made = leaf(-1, 0);
        made->op = op;
        made->first = static_cast<const Expression *>(&first);
        made->second = static_cast<const Expression *>(&second);
        return made;
    }
    const IDimensionExpr *declareSizeTensor(int32_t, const IDimensionExpr &,
                                            const IDimensionExpr &) override
    {
        return nullptr;
    }

  private:
    std::vector<std::unique_ptr<Expression>> all;
};

IPluginCreatorV3One &creator()
{
    int32_t count = 0;
    IPluginCreatorInterface *const *creators = getCreators(count);
    require(count == 1);
    return static_cast<IPluginCreatorV3One &>(*creators[0]);
}

static Plugin owned(IPluginV3 *plugin)
{
    require(plugin);
    return Plugin(plugin);
}

static size_t element_size(PluginFieldType type)
{
    return type == PluginFieldType::kCHAR ? 1 : 4;
}

Plugin create(const Fields &fields, TensorRTPhase phase)
{
    std::vector<PluginField> list;
    list.reserve(fields.size());
    for (const Field &field : fields)
        list.emplace_back(field.name.c_str(), field.bytes.data(), field.type,
                          field.bytes.size() / element_size(field.type));
    PluginFieldCollection collection = {int32_t(list.size()), list.data()};
    return owned(creator().createPlugin("layer", &collection, phase));
}

IPluginV3OneBuild &building(const Plugin &plugin)
{
    return static_cast<IPluginV3OneBuild &>(
        *plugin->getCapabilityInterface(PluginCapabilityType::kBUILD));
}

IPluginV3OneRuntime &running(const Plugin &plugin)
{
    return static_cast<IPluginV3OneRuntime &>(
        *plugin->getCapabilityInterface(PluginCapabilityType::kRUNTIME));
}

Fields stored_form(const Plugin &plugin)
{
    const PluginFieldCollection *list = running(plugin).getFieldsToSerialize();
    require(list);
    Fields fields;
    for (const PluginField *field = list->fields; field < list->fields + list->nbFields; field++)
        fields.push_back(
            {field->name,
             {static_cast<const char *>(field->data), field->length * element_size(field->type)},
             field->type});
    return fields;
}

size_t volume(const Dims &dims)
{
    size_t product = 1;
    for (int32_t i = 0; i < dims.nbDims; i++)
        product *= dims.d[i];
    return product;
}

Engine::Engine(const Fields &fields, std::vector<Input> given)
    : inputs(std::move(given)), plugin(owned(create(fields, TensorRTPhase::kBUILD)->clone())),
      expressions(std::make_shared<Expressions>())
{
    std::vector<DataType> types;
    std::vector<DimsExprs> shapes(inputs.size());
    for (size_t i = 0; i < inputs.size(); i++) {
        const Input &input = inputs[i];
        types.push_back(input.type);
        shapes[i].nbDims = input.least.nbDims;
        for (int32_t k = 0; k < input.least.nbDims; k++)
            shapes[i].d[k] = input.least.d[k] == input.most.d[k]
                                 ? expressions->leaf(-1, input.least.d[k])
                                 : expressions->leaf(i, k);
    }
    IPluginV3OneBuild &build = building(plugin);
    require(build.getNbOutputs() == 1);
    require(build.getOutputDataTypes(&output_type, 1, types.data(), types.size()) == 0);
    require(build.getOutputShapes(shapes.data(), shapes.size(), nullptr, 0, &output, 1,
                                  *expressions) == 0);
}

Dims Engine::output_dims(const std::vector<Dims> &shapes) const
{
    Dims dims = {output.nbDims, {}};
    for (int32_t k = 0; k < dims.nbDims; k++)
        dims.d[k] = static_cast<const Expression *>(output.d[k])->evaluate(shapes);
    return dims;
}

void Engine::add_profile(const std::vector<Input> &profile)
{
    std::vector<DynamicPluginTensorDesc> tensors;
    std::vector<Dims> corners[2];
    for (size_t i = 0; i < inputs.size(); i++) {
        const Input &input = profile[i];
        tensors.push_back(
            {{input.least, input.type, input.format, 1}, input.least, input.most, input.most});
        for (int32_t k = 0; k < input.least.nbDims; k++)
            if (inputs[i].least.d[k] != inputs[i].most.d[k])
                tensors[i].desc.dims.d[k] = -1;
        corners[0].push_back(input.least);
        corners[1].push_back(input.most);
    }
    Dims least = output_dims(corners[0]);
    Dims most = output_dims(corners[1]);
    tensors.push_back({{least, output_type, profile[0].format, 1}, least, most, most});
    for (int32_t k = 0; k < output.nbDims; k++)
        if (!output.d[k]->isConstant())
            tensors.back().desc.dims.d[k] = -1;

    Plugin clone = owned(plugin->clone());
    IPluginV3OneBuild &build = building(clone);
    int32_t count = inputs.size();
    for (int32_t position = 0; position <= count; position++)
        require(build.supportsFormatCombination(position, tensors.data(), count, 1));
    require(build.configurePlugin(tensors.data(), count, &tensors.back(), 1) == 0);
    workspace_size =
        std::max(workspace_size, build.getWorkspaceSize(tensors.data(), count, &tensors.back(), 1));
    stored = stored_form(plugin);
}

Execution::Execution(const Engine &built, pxf_context *on)
    : engine(built), ctx(on),
      plugin(
          owned(running(create(engine.stored, TensorRTPhase::kRUNTIME)).attachToContext(nullptr)))
{
    require(pxf_alloc(ctx, &workspace, engine.workspace_size) == PXF_OK);
}

Execution::~Execution()
{
    pxf_free(ctx, workspace);
}

void Execution::set_shapes(const std::vector<Dims> &shapes)
{
    tensors.clear();
    for (size_t i = 0; i < shapes.size(); i++)
        tensors.push_back({shapes[i], engine.inputs[i].type, engine.inputs[i].format, 1});
    tensors.push_back({engine.output_dims(shapes), engine.output_type, tensors[0].format, 1});
    require(running(plugin).onShapeChange(tensors.data(), shapes.size(), &tensors.back(), 1) == 0);
}

void Execution::enqueue(const void *const *inputs, void *output, void *stream)
{
    require(running(plugin).enqueue(tensors.data(), &tensors.back(), inputs, &output, workspace,
                                    static_cast<cudaStream_t>(stream)) == 0);
}

} // namespace host
