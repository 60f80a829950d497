#include "chain.hpp"

#include <algorithm>

namespace pixfuse
{

bool Profile::holds(const Tensors &tensors) const
{
    for (size_t i = 0; i < tensors.size(); i++) {
        if (!tensors[i].is_like(least[i]))
            return false;
        for (int axis = 0; axis < AXES && i + 1 < tensors.size(); axis++)
            if (tensors[i].extent[axis] < least[i].extent[axis] ||
                tensors[i].extent[axis] > most[i].extent[axis])
                return false;
    }
    return true;
}

static pxf_chain *parse(const std::string &text)
{
    pxf_chain *chain = nullptr;
    check(pxf_chain_parse(&chain, text.c_str()));
    return chain;
}

static bool takes_images(const pxf_op &op, const char *key)
{
    const pxf_op_info *info = pxf_op_info_find(op.name);
    for (size_t i = 0; i < info->param_count; i++)
        if (strcmp(pxf_param_info_at(info, i)->name, key) == 0)
            return pxf_param_info_at(info, i)->type == PXF_PARAM_IMAGES;
    return false;
}

Chain::Chain(const std::string &text) : parsed(parse(text), pxf_chain_destroy)
{
    std::vector<pxf_value *> values;
    pxf_op *ops = pxf_chain_ops(parsed.get());
    for (pxf_op *op = ops; op < end(); op++)
        for (pxf_arg *arg = op->args; arg < op->args + op->arg_count; arg++)
            if (takes_images(*op, arg->key))
                values.push_back(&arg->value);
    std::vector<const char *> words = {""};
    sources.resize(1 + values.size()); // it only shrinks, so pointers into it last
    for (pxf_value *value : values) {
        size_t input = 1;
        while (input < words.size() && strcmp(words[input], value->as.word) != 0)
            input++;
        if (input == words.size())
            words.push_back(value->as.word);
        *value = pxf_images(&sources[input]);
    }
    sources.resize(words.size());
}

bool Chain::reads(const pxf_op &op, size_t input) const
{
    for (const pxf_arg *arg = op.args; arg < op.args + op.arg_count; arg++)
        if (arg->value.kind == PXF_VALUE_IMAGES && arg->value.as.images == &sources[input])
            return true;
    return false;
}

size_t Chain::second_input(const pxf_op &op) const
{
    for (size_t input = 1; input < sources.size(); input++)
        if (reads(op, input))
            return input;
    return 0;
}

void Chain::bind(const Tensors &tensors, const void *const *inputs)
{
    for (size_t i = 0; i < sources.size(); i++)
        sources[i] = tensors[i].at(inputs ? inputs[i] : nullptr);
}

void Chain::find_output(Tensors &tensors)
{
    bind(tensors, nullptr);
    int32_t count = tensors[0].extent[COUNT];
    std::vector<pxf_shape> shapes(std::max(count, 1), {1, 1, 1, PXF_U8, PXF_HWC, PXF_COLOR_ANY});
    check(
        pxf_output_shapes(sources.data(), begin(), end() - begin(), nullptr, shapes.data(), count));
    tensors.back().extent = {count, shapes[0].height, shapes[0].width};
}

size_t Chain::prepare(pxf_context *ctx, const Tensors &tensors)
{
    bind(tensors, nullptr);
    pxf_batch target = tensors.back().at(nullptr);
    size_t scratch = 0;
    check(pxf_prepare(ctx, sources.data(), &target, begin(), end() - begin(), nullptr, &scratch));
    return scratch;
}

void Chain::run(pxf_context *ctx, const Tensors &tensors, const void *const *inputs, void *output,
                const pxf_run_options &options)
{
    bind(tensors, inputs);
    pxf_batch target = tensors.back().at(output);
    check(pxf_run_with(ctx, sources.data(), &target, begin(), end() - begin(), &options));
}

// A profile may hold shapes that the chain refuses. They need nothing.
size_t Chain::prepare_nearest(pxf_context *ctx, const Profile &profile, Extent extent)
{
    Tensors tensors = profile.least;
    for (size_t i = 0; i < sources.size(); i++)
        for (int axis = 0; axis < AXES; axis++)
            tensors[i].extent[axis] = std::clamp(extent[axis], profile.least[i].extent[axis],
                                                 profile.most[i].extent[axis]);
    try {
        find_output(tensors);
        return prepare(ctx, tensors);
    } catch (const Failure &failure) {
        if (failure.status != PXF_ERROR_ARGUMENT)
            throw;
        return 0;
    }
}

// Kernels change at a few narrow widths, and where a batch's tables grow by a third or more. So
// these are every small number, and then numbers a quarter apart.
static std::vector<int32_t> rungs(const Profile &profile, Axis axis)
{
    int64_t least = INT32_MAX;
    int64_t most = 1;
    for (size_t i = 0; i + 1 < profile.least.size(); i++) {
        least = std::min<int64_t>(least, std::max(profile.least[i].extent[axis], 1));
        most = std::max<int64_t>(most, profile.most[i].extent[axis]);
    }
    std::vector<int32_t> found;
    for (int64_t n = least; n < most; n += n < 16 ? 1 : n / 4)
        found.push_back(n);
    found.push_back(most);
    return found;
}

// Scratch can fall as an image grows, when a later picture comes to fit where an earlier one lay.
// The peak is then between two rungs, and within (5/4)^2 of the lower.
size_t Chain::prepare(pxf_context *ctx, const Profile &profile)
{
    std::vector<int32_t> heights = rungs(profile, HEIGHT);
    std::vector<int32_t> widths = rungs(profile, WIDTH);
    size_t most = 0;
    for (int32_t count : rungs(profile, COUNT)) {
        std::vector<size_t> row(widths.size());
        for (int32_t height : heights) {
            for (size_t x = 0; x < widths.size(); x++) {
                size_t smaller = std::max(row[x], x ? row[x - 1] : 0);
                row[x] = prepare_nearest(ctx, profile, {count, height, widths[x]});
                most = std::max(most, row[x] < smaller ? smaller / 16 * 25 : row[x]);
            }
        }
    }
    return most;
}

} // namespace pixfuse
