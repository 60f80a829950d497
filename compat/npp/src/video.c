#include "video.h"

static const float decodings[][3][4] = {
    [NPP_YUV] = {{1, 0, 1.140F}, {1, -0.394F, -0.581F}, {1, 2.032F, 0}},
    [NPP_YCBCR] = {{1.164F, 0, 1.596F}, {1.164F, -0.392F, -0.813F}, {1.164F, 2.017F, 0}},
    [NPP_709CSC] = {{1.164F, 0, 1.793F}, {1.164F, -0.213F, -0.534F}, {1.164F, 2.115F, 0}},
    [NPP_709HDTV] = {{1, 0, 1.28033F}, {1, -0.21482F, -0.38059F}, {1, 2.12798F, 0}},
    [NPP_JPEG] = {{1, 0, 1.402F}, {1, -0.344136F, -0.714136F}, {1, 1.772F, 0}},
};

static NppStatus video_batch(const npp_call *call, const npp_video *video, NppiSize size,
                             pxf_batch *batch)
{
    if (!video->planes || !video->steps)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "the array of planes or of steps is null");
    *batch =
        pxf_tensor(NULL, 1, size.width, size.height, 3, call->src.dtype, (pxf_layout)video->layout);
    int planes = video->layout == NPP_LAYOUT_420 ? 3 : video->layout == NPP_LAYOUT_NV12 ? 2 : 1;
    for (int i = 0; i < planes; i++)
        batch->first.planes[i] = (pxf_plane){((void *const *)video->planes)[i], video->steps[i]};
    return NPP_SUCCESS;
}

static pxf_op by_matrix(const char *name, const float *matrix)
{
    pxf_op op = pxf_op_with(name, "coefficients", pxf_list(matrix, 12));
    pxf_set(&op, "chroma", pxf_all(PXF_FILTER_NEAREST));
    return op;
}

NppStatus npp_from_video(const npp_call *call, const npp_video *src, npp_image dst, NppiSize size,
                         const npp_coding *coding)
{
    static const int32_t order[] = {0, 1, 2, -1};
    pxf_batch from;
    NPP_TRY(video_batch(call, src, size, &from));
    pxf_batch to = npp_batch(call->dst, dst, size);
    pxf_op ops[2];
    ops[0] = by_matrix("yuv_to_rgb", decodings[coding->standard % 5][0]);
    ops[1] = pxf_with(pxf_op_with("permute_channels", "order", pxf_list(order, 4)), "fill",
                      pxf_all(coding->alpha));
    return npp_run(call, &from, &to, ops, 1 + (call->dst.channels == 4));
}

NppStatus npp_to_video(const npp_call *call, npp_image src, const npp_video *dst, NppiSize size,
                       const npp_coding *coding)
{
    pxf_batch to;
    NPP_TRY(video_batch(call, dst, size, &to));
    pxf_batch from = npp_batch(call->src, src, size);
    pxf_op op =
        pxf_op_with("rgb_to_yuv", "coefficients", pxf_list(decodings[coding->standard % 5][0], 12));
    pxf_set(&op, "siting", pxf_word("center"));
    return npp_run(call, &from, &to, &op, 1);
}

NppStatus npp_repack_video(const npp_call *call, const npp_video *src, const npp_video *dst,
                           NppiSize size)
{
    static const float identity[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0};
    pxf_batch from;
    pxf_batch to;
    NPP_TRY(video_batch(call, src, size, &from));
    NPP_TRY(video_batch(call, dst, size, &to));
    pxf_op ops[] = {by_matrix("yuv_to_rgb", identity), by_matrix("rgb_to_yuv", identity)};
    return npp_run(call, &from, &to, ops, 2);
}
