// In place of the examples' engine.cpp, so that they run with no TensorRT.
#include "../examples/example.hpp"
#include "host.hpp"

#include <stdlib.h>

using namespace host;

static void check(pxf_status status)
{
    if (status != PXF_OK)
        throw Refused();
}

static int run_on(pxf_context *ctx, const Network &network, const Dims &shape, const void *in,
                  void *out)
{
    Fields fields;
    for (Text text : network.fields)
        fields.push_back({text.field, text.value});
    bool casts = network.type == DataType::kUINT8;
    Engine engine(fields, {{casts ? DataType::kHALF : network.type, network.least, network.most}});
    engine.add_profile(engine.inputs);
    Execution execution(engine, ctx);
    execution.set_shapes({shape});
    void *halves = nullptr;
    if (casts) {
        check(pxf_alloc(ctx, &halves, 2 * volume(shape)));
        pxf_batch from = pxf_tensor(in, 1, volume(shape), 1, 1, PXF_U8, PXF_HWC);
        pxf_batch to = pxf_tensor(halves, 1, volume(shape), 1, 1, PXF_F16, PXF_HWC);
        pxf_op cast =
            pxf_with(pxf_op_with("convert", "dtype", pxf_word("f16")), "scale", pxf_all(0));
        check(pxf_run(ctx, &from, &to, &cast, 1, nullptr));
        in = halves;
    }
    uint64_t before = pxf_context_count(ctx, PXF_COUNTER_LAUNCHES);
    execution.enqueue(&in, out);
    check(pxf_synchronize(ctx, nullptr));
    pxf_free(ctx, halves);
    return pxf_context_count(ctx, PXF_COUNTER_LAUNCHES) - before;
}

int run(const Network &network, const Dims &shape, const void *input, size_t input_size,
        void *output, size_t output_size)
try {
    pxf_context *ctx = nullptr;
    void *in = nullptr;
    void *out = nullptr;
    check(pxf_context_create(&ctx,
                             getenv("PIXFUSE_REQUIRE_GPU") ? PXF_DEVICE_CUDA : PXF_DEVICE_AUTO));
    check(pxf_alloc(ctx, &in, input_size));
    check(pxf_alloc(ctx, &out, output_size));
    check(pxf_copy(ctx, in, input, input_size, nullptr));
    pxf_tensorrt_set_context(ctx);
    int launches = run_on(ctx, network, shape, in, out);
    check(pxf_copy(ctx, output, out, output_size, nullptr));
    pxf_free(ctx, in);
    pxf_free(ctx, out);
    pxf_context_destroy(ctx);
    return launches;
} catch (const Refused &) {
    fprintf(stderr, "%s\n", pxf_last_error());
    exit(EXIT_FAILURE);
}
