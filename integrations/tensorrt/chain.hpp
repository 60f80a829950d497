// A chain in the text form, run on dense tensors. Nothing here knows TensorRT.
#ifndef PXF_TENSORRT_CHAIN_HPP
#define PXF_TENSORRT_CHAIN_HPP

#include <pixfuse/pixfuse.h>

#include <array>
#include <memory>
#include <string>
#include <vector>

namespace pixfuse
{

// Its reason is in pxf_last_error.
struct Failure {
    pxf_status status;
};

inline void check(pxf_status status)
{
    if (status != PXF_OK)
        throw Failure{status};
}

#define PXF_REFUSAL(...) (pixfuse::Failure{pxf_set_error(PXF_ERROR_ARGUMENT, __VA_ARGS__)})

enum Axis {
    COUNT,
    HEIGHT,
    WIDTH,
    AXES
};

using Extent = std::array<int32_t, AXES>;

struct Tensor {
    pxf_dtype dtype;
    pxf_layout layout;
    int32_t channels;
    Extent extent;

    bool is_like(const Tensor &other) const
    {
        return dtype == other.dtype && layout == other.layout && channels == other.channels;
    }
    bool operator==(const Tensor &other) const
    {
        return is_like(other) && extent == other.extent;
    }
    pxf_batch at(const void *data) const
    {
        return pxf_tensor(data, extent[COUNT], extent[WIDTH], extent[HEIGHT], channels, dtype,
                          layout);
    }
};

// A layer's inputs, and then its output.
using Tensors = std::vector<Tensor>;

// The shapes that an engine may give a layer in one format. The output's sizes are not kept.
struct Profile {
    Tensors least, most;
    size_t workspace;

    bool holds(const Tensors &tensors) const;
};

// Each word that the chain gives for an image parameter is one more input, in the text's order.
class Chain
{
  public:
    explicit Chain(const std::string &text);

    const pxf_op *begin() const
    {
        return pxf_chain_ops(parsed.get());
    }
    const pxf_op *end() const
    {
        return begin() + pxf_chain_length(parsed.get());
    }
    size_t input_count() const
    {
        return sources.size();
    }
    // Whether an image parameter of `op` names this input.
    bool reads(const pxf_op &op, size_t input) const;
    // The first such input, or 0.
    size_t second_input(const pxf_op &op) const;

    // Sets the output's extent to what the chain gives.
    void find_output(Tensors &tensors);
    // Both give the scratch that is needed.
    size_t prepare(pxf_context *ctx, const Tensors &tensors);
    size_t prepare(pxf_context *ctx, const Profile &profile);
    void run(pxf_context *ctx, const Tensors &tensors, const void *const *inputs, void *output,
             const pxf_run_options &options);

  private:
    void bind(const Tensors &tensors, const void *const *inputs);
    size_t prepare_nearest(pxf_context *ctx, const Profile &profile, Extent extent);

    std::unique_ptr<pxf_chain, void (*)(pxf_chain *)> parsed;
    std::vector<pxf_batch> sources; // the operations point to these
};

} // namespace pixfuse

#endif
