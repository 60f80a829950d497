// Plays TensorRT's part around one layer: it calls the plugin's interfaces in their documented
// order, and keeps nothing between building and running but the stored fields.
#ifndef PXF_TENSORRT_TESTS_HOST_HPP
#define PXF_TENSORRT_TESTS_HOST_HPP

#include <NvInferRuntime.h>
#include <pixfuse/tensorrt.h>

#include <memory>
#include <string>
#include <vector>

extern "C" void setLoggerFinder(nvinfer1::ILoggerFinder *finder);
extern "C" nvinfer1::IPluginCreatorInterface *const *getCreators(int32_t &count);

namespace host
{

using nvinfer1::DataType;
using nvinfer1::Dims;
using nvinfer1::TensorFormat;
using Plugin = std::unique_ptr<nvinfer1::IPluginV3>;

// Thrown when the plugin reports a failure.
struct Refused {
};

struct Field {
    std::string name, bytes;
    nvinfer1::PluginFieldType type = nvinfer1::PluginFieldType::kCHAR;
};

using Fields = std::vector<Field>;

struct Input {
    DataType type;
    Dims least, most;
    TensorFormat format = TensorFormat::kLINEAR;
};

nvinfer1::IPluginCreatorV3One &creator();
Plugin create(const Fields &fields, nvinfer1::TensorRTPhase phase);
nvinfer1::IPluginV3OneBuild &building(const Plugin &plugin);
nvinfer1::IPluginV3OneRuntime &running(const Plugin &plugin);
Fields stored_form(const Plugin &plugin);
size_t volume(const Dims &dims);

class Expressions;

struct Engine {
    // Only as far as types and shapes, which need no device.
    Engine(const Fields &fields, std::vector<Input> given);
    // Configures a clone for one more profile, and stores the original.
    void add_profile(const std::vector<Input> &profile);
    Dims output_dims(const std::vector<Dims> &shapes) const;

    std::vector<Input> inputs;
    DataType output_type{};
    Plugin plugin;
    Fields stored;
    size_t workspace_size = 0;

  private:
    std::shared_ptr<Expressions> expressions;
    nvinfer1::DimsExprs output{};
};

struct Execution {
    Execution(const Engine &built, pxf_context *on);
    ~Execution();
    void set_shapes(const std::vector<Dims> &shapes);
    void enqueue(const void *const *inputs, void *output, void *stream = nullptr);

    const Engine &engine;
    pxf_context *ctx;
    Plugin plugin;
    void *workspace = nullptr;
    std::vector<nvinfer1::PluginTensorDesc> tensors; // the inputs, then the output
};

} // namespace host

#endif
