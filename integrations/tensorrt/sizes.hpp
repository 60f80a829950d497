// What a chain makes of sizes that are not known yet, in TensorRT's expressions.
#ifndef PXF_TENSORRT_SIZES_HPP
#define PXF_TENSORRT_SIZES_HPP

#include "chain.hpp"

#include <NvInferRuntime.h>

namespace pixfuse
{

struct Outline {
    int32_t channels;
    const nvinfer1::IDimensionExpr *width, *height;
};

// `count` is any number of images that the chain accepts.
Outline output_outline(const Chain &chain, const std::vector<Outline> &inputs, int32_t count,
                       nvinfer1::IExprBuilder &builder);

} // namespace pixfuse

#endif
