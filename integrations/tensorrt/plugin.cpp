// The plugin, its creator, and the two functions by which TensorRT's registry loads them.
#include "fields.hpp"
#include "sizes.hpp"

#include <pixfuse/tensorrt.h>

#include <algorithm>
#include <atomic>
#include <mutex>
#include <optional>
#include <stdio.h>

using namespace nvinfer1;

namespace pixfuse
{
namespace
{

std::atomic<ILoggerFinder *> logger_finder;
std::atomic<pxf_context *> callers_context;

// It is never destroyed, since at exit the driver may have gone first.
pxf_context *own_context()
{
    static pxf_context *const ctx = [] {
        pxf_context_options options = pxf_context_defaults();
        options.device = PXF_DEVICE_CUDA;
        options.threads = 1;
        pxf_context *made = nullptr;
        check(pxf_context_create_with(&made, &options));
        return made;
    }();
    return ctx;
}

// Outside its builder and runtime TensorRT may have no logger, and Python would see only None.
void report_last_error()
{
    char message[1024];
    (void)snprintf(message, sizeof message, "pixfuse: %s", pxf_last_error());
    ILoggerFinder *finder = logger_finder;
    if (ILogger *logger = finder ? finder->findLogger() : nullptr)
        logger->log(ILogger::Severity::kERROR, message);
    else
        (void)fprintf(stderr, "%s\n", message);
}

// Gives `work`'s status, and reports a failure.
template <typename Work> int32_t guarded(const Work &work) noexcept
{
    pxf_status status;
    try {
        work();
        return PXF_OK;
    } catch (const Failure &failure) {
        status = failure.status;
    } catch (const std::exception &) {
        status = pxf_set_error(PXF_ERROR_MEMORY, "out of memory");
    }
    report_last_error();
    return status;
}

// The same, for work that gives a value. A failure gives null or zero.
template <typename Work> auto result_of(const Work &work) noexcept
{
    decltype(work()) result{};
    guarded([&] { result = work(); });
    return result;
}

constexpr struct {
    DataType theirs;
    pxf_dtype ours;
} types[] = {{DataType::kUINT8, PXF_U8},  {DataType::kHALF, PXF_F16},  {DataType::kBF16, PXF_BF16},
             {DataType::kFLOAT, PXF_F32}, {DataType::kINT32, PXF_I32}, {DataType::kINT64, PXF_I64}};

std::optional<pxf_dtype> dtype_of(DataType type)
{
    for (auto pair : types)
        if (pair.theirs == type)
            return pair.ours;
    return std::nullopt;
}

bool is_image_type(DataType type)
{
    return dtype_of(type).value_or(PXF_I32) <= PXF_F32;
}

std::optional<DataType> type_named(const std::string &name)
{
    for (auto pair : types)
        if (name == pxf_dtype_name(pair.ours))
            return pair.theirs;
    if (!name.empty())
        throw PXF_REFUSAL("out_dtype is '%s'; it must be u8, f16, bf16, f32, i32 or i64",
                          name.c_str());
    return std::nullopt;
}

pxf_layout layout_named(const std::string &name, const char *field)
{
    if (name != "chw" && name != "hwc")
        throw PXF_REFUSAL("%s is '%s'; it must be chw (for NCHW) or hwc (for NHWC)", field,
                          name.c_str());
    return name == "chw" ? PXF_CHW : PXF_HWC;
}

// The order of the dimensions of each input, and then of the output.
std::vector<pxf_layout> read_orders(const Texts &texts, size_t inputs)
{
    std::string list = texts[LAYOUT].empty() ? "chw," : texts[LAYOUT] + ",";
    std::vector<pxf_layout> orders;
    for (size_t at = 0; at < list.size(); at = list.find(',', at) + 1)
        orders.push_back(layout_named(list.substr(at, list.find(',', at) - at), "layout"));
    if (orders.size() != 1 && orders.size() != inputs)
        throw PXF_REFUSAL("layout has %zu names for %zu input(s); give one, or one for each",
                          orders.size(), inputs);
    orders.resize(inputs + 1, pxf_layout(orders[0]));
    if (!texts[OUT_LAYOUT].empty())
        orders.back() = layout_named(texts[OUT_LAYOUT], "out_layout");
    return orders;
}

// Which dimension is which. All before the last three count images.
struct Places {
    int32_t channels, height, width;

    Places(int32_t rank, pxf_layout order)
        : channels(order == PXF_CHW ? rank - 3 : rank - 1),
          height(order == PXF_CHW ? rank - 2 : rank - 3), width(height + 1)
    {
        if (rank < 3)
            throw PXF_REFUSAL("a tensor has %d dimension(s); it needs channels, height and width",
                              rank);
    }
};

int32_t narrowed(double extent)
{
    if (extent < 0 || extent > INT32_MAX)
        throw PXF_REFUSAL("a tensor has an extent of %.0f; it must be from 0 to 2^31 - 1", extent);
    return extent;
}

Tensor tensor_of(const PluginTensorDesc &desc, const Dims &dims, pxf_layout order)
{
    Places places(dims.nbDims, order);
    double count = 1;
    for (int32_t i = 0; i < dims.nbDims - 3; i++)
        count *= dims.d[i];
    std::optional<pxf_dtype> dtype = dtype_of(desc.type);
    if (!dtype)
        throw PXF_REFUSAL("a tensor has TensorRT's type %d; cast it to a float", int(desc.type));
    return {*dtype,
            desc.format == TensorFormat::kLINEAR ? order : PXF_HWC,
            narrowed(dims.d[places.channels]),
            {narrowed(count), narrowed(dims.d[places.height]), narrowed(dims.d[places.width])}};
}

// With 0 for what is dynamic.
Dims fixed_part(Dims dims)
{
    for (int32_t i = 0; i < dims.nbDims; i++)
        dims.d[i] = std::max<int64_t>(dims.d[i], 0);
    return dims;
}

// TensorRT's convolutions keep feature maps packed. With whole eights of channels, none is padding.
bool is_packed_feature_map(const PluginTensorDesc &desc, pxf_layout order)
{
    bool is_half = desc.type == DataType::kHALF || desc.type == DataType::kBF16;
    bool is_packed = is_half ? desc.format == TensorFormat::kHWC8
                             : desc.format == TensorFormat::kHWC && desc.type == DataType::kFLOAT;
    return is_packed && order == PXF_CHW && desc.dims.nbDims >= 3 &&
           desc.dims.d[desc.dims.nbDims - 3] % 8 == 0;
}

// What a layer's clones share, since TensorRT may configure one and store another.
struct Shared {
    Texts texts;
    pxf_context *ctx = callers_context;
    std::mutex lock;
    std::vector<Profile> profiles;

    std::vector<Profile> profiles_now()
    {
        std::lock_guard<std::mutex> guard(lock);
        return profiles;
    }
};

template <typename Interface> struct Named : Interface {
    const AsciiChar *getPluginName() const noexcept override
    {
        return "Pixfuse";
    }
    const AsciiChar *getPluginVersion() const noexcept override
    {
        return "1";
    }
    const AsciiChar *getPluginNamespace() const noexcept override
    {
        return "";
    }
};

class Plugin final : public IPluginV3,
                     public Named<IPluginV3OneCore>,
                     public IPluginV3OneBuild,
                     public IPluginV3OneRuntime
{
  public:
    explicit Plugin(std::shared_ptr<Shared> state)
        : shared(std::move(state)), chain(shared->texts[CHAIN]),
          orders(read_orders(shared->texts, chain.input_count())),
          out_type(type_named(shared->texts[OUT_DTYPE])), current(orders.size())
    {
        for (int i = 0; i < FIELDS; i++)
            if (!shared->texts[i].empty())
                summary.append(summary.empty() ? "" : "; ")
                    .append(field_names[i])
                    .append(": ")
                    .append(shared->texts[i]);
    }

    static IPluginV3 *create(const PluginFieldCollection *fields)
    {
        std::shared_ptr<Shared> state = std::make_shared<Shared>();
        state->texts = read_texts(fields);
        std::unique_ptr<Plugin> made = std::make_unique<Plugin>(state);
        state->profiles = read_profiles(fields, made->orders.size());
        return made.release();
    }

    IPluginCapability *getCapabilityInterface(PluginCapabilityType type) noexcept override
    {
        if (type == PluginCapabilityType::kBUILD)
            return static_cast<IPluginV3OneBuild *>(this);
        if (type == PluginCapabilityType::kRUNTIME)
            return static_cast<IPluginV3OneRuntime *>(this);
        return static_cast<IPluginV3OneCore *>(this);
    }

    IPluginV3 *clone() noexcept override
    {
        return result_of([&] { return std::make_unique<Plugin>(shared).release(); });
    }

    // While an engine is built.

    int32_t getNbOutputs() const noexcept override
    {
        return 1;
    }

    const char *getMetadataString() noexcept override
    {
        return summary.c_str();
    }

    const char *getTimingCacheID() noexcept override
    {
        return summary.c_str();
    }

    int32_t getOutputDataTypes(DataType *outputs, int32_t, const DataType *inputs,
                               int32_t input_count) const noexcept override
    {
        return guarded([&] {
            check_input_count(input_count);
            for (int32_t i = 0; i < input_count; i++)
                if (!is_image_type(inputs[i]))
                    throw PXF_REFUSAL("input %d must be u8, f16, bf16 or f32; cast it", i);
            outputs[0] = output_type(inputs[0]);
        });
    }

    int32_t getOutputShapes(const DimsExprs *inputs, int32_t input_count, const DimsExprs *,
                            int32_t, DimsExprs *outputs, int32_t,
                            IExprBuilder &builder) noexcept override
    {
        return guarded([&] {
            check_input_count(input_count);
            Outline out = output_outline(chain, outlines(inputs), some_count(inputs[0]), builder);
            Places places(inputs[0].nbDims, orders.back());
            outputs[0] = inputs[0];
            outputs[0].d[places.channels] = builder.constant(out.channels);
            outputs[0].d[places.height] = out.height;
            outputs[0].d[places.width] = out.width;
        });
    }

    bool supportsFormatCombination(int32_t position, const DynamicPluginTensorDesc *tensors,
                                   int32_t input_count, int32_t) noexcept override
    {
        const PluginTensorDesc &desc = tensors[position].desc;
        if (size_t(input_count) != chain.input_count())
            return false;
        if (position == input_count ? desc.type != output_type(tensors[0].desc.type)
                                    : !suits_input(position, desc.type))
            return false;
        bool is_packed = (position == 0 ? desc : tensors[0].desc).format != TensorFormat::kLINEAR;
        if (!is_packed)
            return desc.format == TensorFormat::kLINEAR;
        bool names_a_layout = shared->texts[CHAIN].find("out_layout=") != std::string::npos;
        return !names_a_layout && is_packed_feature_map(desc, orders[position]);
    }

    int32_t configurePlugin(const DynamicPluginTensorDesc *inputs, int32_t input_count,
                            const DynamicPluginTensorDesc *outputs, int32_t) noexcept override
    {
        return guarded([&] { configure(inputs, input_count, outputs[0]); });
    }

    size_t getWorkspaceSize(const DynamicPluginTensorDesc *inputs, int32_t input_count,
                            const DynamicPluginTensorDesc *outputs, int32_t) const noexcept override
    {
        return result_of([&] { return Plugin(shared).configure(inputs, input_count, outputs[0]); });
    }

    const PluginFieldCollection *getFieldsToSerialize() noexcept override
    {
        return result_of([&] { return stored.write(shared->texts, shared->profiles_now()); });
    }

    // While it runs.

    // A loaded engine is not configured again, which is why its profiles are stored.
    IPluginV3 *attachToContext(IPluginResourceContext *) noexcept override
    {
        return result_of([&] {
            std::unique_ptr<Plugin> made = std::make_unique<Plugin>(shared);
            for (const Profile &profile : shared->profiles_now())
                made->chain.prepare(context(), profile);
            return made.release();
        });
    }

    int32_t onShapeChange(const PluginTensorDesc *inputs, int32_t input_count,
                          const PluginTensorDesc *outputs, int32_t) noexcept override
    {
        return guarded([&] {
            check_input_count(input_count);
            take_shapes(inputs, outputs[0]);
        });
    }

    int32_t enqueue(const PluginTensorDesc *input_descs, const PluginTensorDesc *output_descs,
                    const void *const *inputs, void *const *outputs, void *workspace,
                    cudaStream_t stream) noexcept override
    {
        return guarded([&] {
            take_shapes(input_descs, output_descs[0]);
            pxf_run_options options = pxf_run_defaults();
            options.stream = stream;
            options.scratch = usable_workspace ? workspace : nullptr;
            options.scratch_size = usable_workspace;
            chain.run(context(), current, inputs, outputs[0], options);
        });
    }

  private:
    pxf_context *context() const
    {
        return shared->ctx ? shared->ctx : own_context();
    }

    void check_input_count(int32_t count) const
    {
        if (size_t(count) != chain.input_count())
            throw PXF_REFUSAL("the layer has %d input(s), but its chain reads %zu: the images, and "
                              "one for each word that names others",
                              count, chain.input_count());
    }

    // TensorRT's other layers take no bytes.
    DataType output_type(DataType input) const
    {
        return out_type.value_or(input == DataType::kUINT8 ? DataType::kFLOAT : input);
    }

    bool suits_input(int32_t input, DataType type) const
    {
        for (const pxf_op &op : chain)
            if (strcmp(op.name, "remap") == 0 && chain.reads(op, input))
                return type == DataType::kFLOAT;
        return is_image_type(type);
    }

    std::vector<Outline> outlines(const DimsExprs *inputs) const
    {
        std::vector<Outline> found;
        for (size_t i = 0; i < chain.input_count(); i++) {
            Places places(inputs[i].nbDims, orders[i]);
            const IDimensionExpr *const *d = inputs[i].d;
            if (!d[places.channels]->isConstant())
                throw PXF_REFUSAL(
                    "the channels of input %zu are dynamic; fix them, or check layout", i);
            found.push_back({narrowed(d[places.channels]->getConstantValue()), d[places.width],
                             d[places.height]});
        }
        return found;
    }

    // A chain with a value for each image accepts only its own count.
    static int32_t some_count(const DimsExprs &input)
    {
        double count = 1;
        for (int32_t i = 0; i < input.nbDims - 3; i++)
            count *= input.d[i]->isConstant() ? input.d[i]->getConstantValue() : 1;
        return std::max(narrowed(count), 1);
    }

    // The chain must accept the corners of a profile, and give there the sizes that were promised.
    Tensors corner(const DynamicPluginTensorDesc *inputs, const DynamicPluginTensorDesc &output,
                   Dims DynamicPluginTensorDesc::*which)
    {
        Tensors tensors;
        for (size_t i = 0; i < chain.input_count(); i++)
            tensors.push_back(tensor_of(inputs[i].desc, inputs[i].*which, orders[i]));
        tensors.push_back(tensor_of(output.desc, fixed_part(output.desc.dims), orders.back()));
        Extent &made = tensors.back().extent;
        const Extent promised = made;
        chain.find_output(tensors);
        for (Axis axis : {HEIGHT, WIDTH})
            if (made[COUNT] > 0 && promised[axis] > 0 && promised[axis] != made[axis])
                throw PXF_REFUSAL("the chain gives %dx%d for a %dx%d input, but another size for "
                                  "larger ones; narrow the profile, or end with a resize",
                                  made[WIDTH], made[HEIGHT], tensors[0].extent[WIDTH],
                                  tensors[0].extent[HEIGHT]);
        chain.prepare(context(), tensors);
        made = {};
        return tensors;
    }

    // Compiles what a profile needs, keeps it for the stored form, and gives its workspace.
    size_t configure(const DynamicPluginTensorDesc *inputs, int32_t input_count,
                     const DynamicPluginTensorDesc &output)
    {
        check_input_count(input_count);
        Profile profile = {corner(inputs, output, &DynamicPluginTensorDesc::min),
                           corner(inputs, output, &DynamicPluginTensorDesc::max), 0};
        std::lock_guard<std::mutex> guard(shared->lock);
        for (const Profile &known : shared->profiles)
            if (known.least == profile.least && known.most == profile.most)
                return known.workspace;
        constexpr size_t unit = StoredForm::WORKSPACE_UNIT;
        profile.workspace = (chain.prepare(context(), profile) + unit - 1) / unit * unit;
        shared->profiles.push_back(profile);
        return profile.workspace;
    }

    // TensorRT says neither how large the workspace is, nor which profile is in use.
    size_t least_workspace() const
    {
        std::lock_guard<std::mutex> guard(shared->lock);
        size_t least = SIZE_MAX;
        for (const Profile &profile : shared->profiles)
            if (profile.holds(current))
                least = std::min(least, profile.workspace);
        return least == SIZE_MAX ? 0 : least;
    }

    // A later pixfuse may need more than the engine set aside. The context's pool then serves.
    void take_shapes(const PluginTensorDesc *inputs, const PluginTensorDesc &output)
    {
        for (size_t i = 0; i < orders.size(); i++) {
            const PluginTensorDesc &desc = i < chain.input_count() ? inputs[i] : output;
            Tensor tensor = tensor_of(desc, desc.dims, orders[i]);
            is_prepared = is_prepared && tensor == current[i];
            current[i] = tensor;
        }
        if (is_prepared)
            return;
        size_t needed = chain.prepare(context(), current);
        usable_workspace = needed <= least_workspace() ? needed : 0;
        is_prepared = true;
    }

    std::shared_ptr<Shared> shared;
    Chain chain;
    std::vector<pxf_layout> orders;
    std::optional<DataType> out_type;
    std::string summary;
    StoredForm stored;

    Tensors current;
    bool is_prepared = false;
    size_t usable_workspace = 0;
};

class Creator final : public Named<IPluginCreatorV3One>
{
  public:
    Creator() noexcept
    {
        for (int i = 0; i < FIELDS; i++)
            fields[i] = {field_names[i], nullptr, PluginFieldType::kCHAR, 0};
    }

    const PluginFieldCollection *getFieldNames() noexcept override
    {
        return &collection;
    }

    IPluginV3 *createPlugin(const AsciiChar *, const PluginFieldCollection *given,
                            TensorRTPhase) noexcept override
    {
        return result_of([&] { return Plugin::create(given); });
    }

  private:
    PluginField fields[FIELDS];
    PluginFieldCollection collection = {FIELDS, fields};
};

} // namespace
} // namespace pixfuse

void pxf_tensorrt_set_context(pxf_context *ctx)
{
    pixfuse::callers_context = ctx;
}

PXF_API void setLoggerFinder(ILoggerFinder *finder)
{
    pixfuse::logger_finder = finder;
}

PXF_API IPluginCreatorInterface *const *getCreators(int32_t &count)
{
    static pixfuse::Creator creator;
    static IPluginCreatorInterface *const creators[] = {&creator};
    count = 1;
    return creators;
}
