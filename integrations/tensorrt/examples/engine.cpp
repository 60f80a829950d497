// Builds a TensorRT engine around the plugin, loads it, and runs it once.
#include "example.hpp"

#include <NvInfer.h>
#include <pixfuse/tensorrt.h>

#include <memory>
#include <stdlib.h>
#include <vector>

using namespace nvinfer1;

static struct : ILogger {
    void log(Severity severity, const char *message) noexcept override
    {
        if (severity <= Severity::kWARNING)
            fprintf(stderr, "%s\n", message);
    }
} logger;

template <typename Result> static Result must(Result result, const char *step)
{
    if (!result) {
        fprintf(stderr, "could not %s: %s\n", step, pxf_last_error());
        exit(EXIT_FAILURE);
    }
    return result;
}

template <typename Object> static std::unique_ptr<Object> own(Object *object, const char *step)
{
    return std::unique_ptr<Object>(must(object, step));
}

static std::unique_ptr<IPluginV3> make_plugin(const Network &network)
{
    IPluginRegistry *registry = getPluginRegistry();
    must(registry->loadLibrary(PLUGIN_LIBRARY), "load " PLUGIN_LIBRARY);
    auto *creator = static_cast<IPluginCreatorV3One *>(
        must(registry->getCreator("Pixfuse", "1", ""), "find the creator"));
    std::vector<PluginField> fields;
    for (Text text : network.fields)
        fields.emplace_back(text.field, text.value, PluginFieldType::kCHAR, strlen(text.value));
    PluginFieldCollection collection = {int32_t(fields.size()), fields.data()};
    return own(creator->createPlugin("pixfuse", &collection, TensorRTPhase::kBUILD),
               "create the plugin");
}

static std::unique_ptr<IHostMemory> build(const Network &network)
{
    auto builder = own(createInferBuilder(logger), "create a builder");
    auto plugin = make_plugin(network);
    uint32_t strongly_typed = 0; // as every network is from TensorRT 11 on
#if NV_TENSORRT_MAJOR < 11
    strongly_typed = 1U << int(NetworkDefinitionCreationFlag::kSTRONGLY_TYPED);
#endif
    auto layers = own(builder->createNetworkV2(strongly_typed), "create a network");
    Dims open = network.least;
    for (int32_t i = 0; i < open.nbDims; i++)
        open.d[i] = open.d[i] == network.most.d[i] ? open.d[i] : -1;
    ITensor *input = must(layers->addInput("in", network.type, open), "add the input");
    if (network.type == DataType::kUINT8)
        input = must(layers->addCast(*input, DataType::kHALF), "add a cast")->getOutput(0);
    ITensor *output =
        must(layers->addPluginV3(&input, 1, nullptr, 0, *plugin), "add the layer")->getOutput(0);
    output->setName("out");
    layers->markOutput(*output);

    auto config = own(builder->createBuilderConfig(), "create a configuration");
    IOptimizationProfile *profile = builder->createOptimizationProfile();
    profile->setDimensions("in", OptProfileSelector::kMIN, network.least);
    profile->setDimensions("in", OptProfileSelector::kOPT, network.most);
    profile->setDimensions("in", OptProfileSelector::kMAX, network.most);
    config->addOptimizationProfile(profile);
    return own(builder->buildSerializedNetwork(*layers, *config), "build the engine");
}

static int run_on(pxf_context *ctx, const IHostMemory &plan, const Dims &shape, void *in, void *out)
{
    auto runtime = own(createInferRuntime(logger), "create a runtime");
    auto engine = own(runtime->deserializeCudaEngine(plan.data(), plan.size()), "load the engine");
    auto execution = own(engine->createExecutionContext(), "create an execution context");
    uint64_t before = pxf_context_count(ctx, PXF_COUNTER_LAUNCHES);
    must(execution->setInputShape("in", shape) && execution->setTensorAddress("in", in) &&
             execution->setTensorAddress("out", out) && execution->enqueueV3(cudaStreamPerThread) &&
             pxf_synchronize(ctx, cudaStreamPerThread) == PXF_OK,
         "run the engine");
    return pxf_context_count(ctx, PXF_COUNTER_LAUNCHES) - before;
}

int run(const Network &network, const Dims &shape, const void *input, size_t input_size,
        void *output, size_t output_size)
{
    pxf_context *ctx = nullptr;
    void *in = nullptr;
    void *out = nullptr;
    must(pxf_context_create(&ctx, PXF_DEVICE_CUDA) == PXF_OK &&
             pxf_alloc(ctx, &in, input_size) == PXF_OK &&
             pxf_alloc(ctx, &out, output_size) == PXF_OK &&
             pxf_copy(ctx, in, input, input_size, nullptr) == PXF_OK,
         "put the input on a GPU");
    pxf_tensorrt_set_context(ctx); // only to count the launches
    int launches = run_on(ctx, *build(network), shape, in, out);
    must(pxf_copy(ctx, output, out, output_size, nullptr) == PXF_OK, "read the output");
    pxf_free(ctx, in);
    pxf_free(ctx, out);
    pxf_context_destroy(ctx);
    return launches;
}
