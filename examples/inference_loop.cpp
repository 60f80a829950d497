// The work around a detector: NV12 frames of several cameras become one input tensor, and the boxes
// that come out go back to their frames. With TensorRT, `input` is the address that
// setTensorAddress is given, and the stream is that of enqueueV3.
#include "example.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <vector>

namespace
{

constexpr int32_t side = 320;
constexpr pxf_shape input_shape = {side, side, 3, PXF_F32, PXF_CHW, PXF_COLOR_RGB};
using Box = std::array<double, 4>; // left, top, right, bottom

auto allocate(pxf_context *ctx, size_t size)
{
    auto release = [ctx](void *memory) { pxf_free(ctx, memory); };
    return std::unique_ptr<void, decltype(release)>(on_device(ctx, nullptr, size), release);
}

pxf_shape nv12_shape(const pxf_image &frame)
{
    return {frame.width, frame.height, 3, PXF_U8, PXF_NV12, PXF_COLOR_ANY};
}

// Stands for a decoder: a white box on black.
void film(pxf_context *ctx, const pxf_image &frame, const Box &box)
{
    const pxf_shape shape = nv12_shape(frame);
    std::vector<uint8_t> bytes(pxf_shape_size(&shape), 128);
    for (int y = 0; y < frame.height; y++)
        for (int x = 0; x < frame.width; x++)
            bytes[y * frame.width + x] =
                x >= box[0] && y >= box[1] && x < box[2] && y < box[3] ? 235 : 16;
    check(pxf_copy(ctx, frame.planes[0].data, bytes.data(), bytes.size(), nullptr));
}

// Stands for the model: the bounds of what is bright in an image's first plane.
Box detect(pxf_context *ctx, const void *input, size_t image, void *stream)
{
    std::vector<float> red(size_t{side} * side);
    const char *start = static_cast<const char *>(input) + image * pxf_shape_size(&input_shape);
    check(pxf_copy(ctx, red.data(), start, red.size() * sizeof(float), stream));
    Box box = {side, side, 0, 0};
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            if (red[y * side + x] > 0.5F)
                box = {std::min<double>(box[0], x), std::min<double>(box[1], y),
                       std::max<double>(box[2], x + 1), std::max<double>(box[3], y + 1)};
    return box;
}

int count_wrong(const Box &found, const Box &truth)
{
    int wrong = 0;
    for (size_t i = 0; i < truth.size(); i++)
        wrong += std::abs(found[i] - truth[i]) > 4; // a pixel of the input
    return wrong;
}

int run(pxf_context *ctx, void *stream)
{
    std::array cameras = {pxf_image_at(nullptr, 1280, 720, 0), pxf_image_at(nullptr, 480, 640, 0)};
    std::vector<decltype(allocate(ctx, 0))> frames;
    for (pxf_image &camera : cameras) {
        const pxf_shape shape = nv12_shape(camera);
        camera.planes[0].data = frames.emplace_back(allocate(ctx, pxf_shape_size(&shape))).get();
    }
    constexpr int32_t count = cameras.size();
    const auto input = allocate(ctx, count * pxf_shape_size(&input_shape));
    const pxf_batch src = pxf_image_list(cameras.data(), count, 3, PXF_U8, PXF_NV12);
    const pxf_batch dst = pxf_tensor_of(input.get(), count, &input_shape);
    const std::array ops = {pxf_yuv_to_rgb(PXF_YUV_BT709, PXF_YUV_LIMITED),
                            pxf_letterbox(side, side, pxf_all(114))};

    // Compile now, so that the first frame is as quick as the others.
    check(pxf_prepare(ctx, &src, &dst, ops.data(), ops.size(), nullptr, nullptr));

    int wrong = 0;
    for (int tick = 0; tick < 3; tick++) {
        const Box truth = {100 + 50.0 * tick, 200, 300 + 50.0 * tick, 440};
        for (const pxf_image &camera : cameras)
            film(ctx, camera, truth);
        check(pxf_run(ctx, &src, &dst, ops.data(), ops.size(), stream));
        for (int32_t camera = 0; camera < count; camera++) {
            Box box = detect(ctx, input.get(), camera, stream);
            const pxf_labels labels = pxf_labels_of(PXF_LABEL_BOXES, box.data(), 1, &camera);
            check(pxf_map_labels(&src, ops.data(), ops.size(), nullptr, count, &labels,
                                 PXF_TO_SOURCE));
            wrong += count_wrong(box, truth);
        }
    }
    return wrong;
}

} // namespace

int main()
{
    pxf_context *ctx = nullptr;
    check(pxf_context_create(&ctx, PXF_DEVICE_AUTO));
    return finish(ctx, run(ctx, nullptr));
}
