#include "video.h"

/* Three rows of three factors and an offset. */
typedef struct matrix {
    float rows[3][4];
} matrix;

/* From Y less `black`, and U and V less 128, to R, G and B. */
static const struct {
    float black, luma, red_v, green_u, green_v, blue_u;
} decodings[] = {
    [NPP_YUV] = {0, 1, 1.13983F, -0.39465F, -0.58060F, 2.03211F},
    [NPP_YCbCr] = {16, 1.164F, 1.596F, -0.392F, -0.813F, 2.017F},
    [NPP_709CSC] = {16, 1.164F, 1.793F, -0.213F, -0.534F, 2.115F},
    [NPP_709HDTV] = {0, 1, 1.540F, -0.183F, -0.459F, 1.816F},
    [NPP_709HDTV_ANALOG] = {0, 1, 1.28033F, -0.21482F, -0.38059F, 2.12798F},
    [NPP_JPEG] = {0, 1, 1.402F, -0.34414F, -0.71414F, 1.772F},
};

static const matrix encodings[] = {
    [NPP_YUV] = {{{0.299F, 0.587F, 0.114F, 0},
                  {0.492F * -0.299F, 0.492F * -0.587F, 0.492F * 0.886F, 128},
                  {0.877F * 0.701F, 0.877F * -0.587F, 0.877F * -0.114F, 128}}},
    [NPP_YCbCr] = {{{0.257F, 0.504F, 0.098F, 16},
                    {-0.148F, -0.291F, 0.439F, 128},
                    {0.439F, -0.368F, -0.071F, 128}}},
    [NPP_709CSC] = {{{0.183F, 0.614F, 0.062F, 16},
                     {-0.101F, -0.338F, 0.439F, 128},
                     {0.439F, -0.399F, -0.040F, 128}}},
    [NPP_709HDTV] = {{{0.213F, 0.715F, 0.072F, 0},
                      {-0.117F, -0.394F, 0.511F, 128},
                      {0.511F, -0.464F, -0.047F, 128}}},
    [NPP_JPEG] = {{{0.299F, 0.587F, 0.114F, 0},
                   {-0.16874F, -0.33126F, 0.5F, 128},
                   {0.5F, -0.41869F, -0.08131F, 128}}},
};

static NppStatus video_batch(const npp_call *call, const npp_video *video, NppiSize size,
                             pxf_batch *batch)
{
    if (!video->planes || !video->steps)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "the array of planes or of steps is null");
    pxf_layout layout = video->layout == NPP_LAYOUT_422 ? PXF_I420 : (pxf_layout)video->layout;
    *batch = pxf_tensor(NULL, 1, size.width, size.height, 3, call->src.dtype, layout);
    for (int i = 0; i < (layout == PXF_I420 ? 3 : layout == PXF_NV12 ? 2 : 1); i++)
        batch->first.planes[i] = (pxf_plane){((void *const *)video->planes)[i], video->steps[i]};
    return NPP_SUCCESS;
}

static pxf_op *add_by_matrix(npp_chain *chain, const char *name, const matrix *m)
{
    return npp_put(npp_add(chain, name), "coefficients", pxf_list((const float *)m->rows, 12));
}

/* A negative side stays, to be refused. */
static int even(int side)
{
    return side > 0 ? side & ~1 : side;
}

static NppStatus warn_if_cut(NppiSize done, NppiSize size)
{
    bool is_cut = done.width != size.width || done.height != size.height;
    return is_cut && done.width && done.height ? NPP_DOUBLE_SIZE_WARNING : NPP_SUCCESS;
}

static NppStatus run_to_rgb(const npp_call *call, const pxf_batch *from, const pxf_batch *to,
                            npp_chain *chain, int alpha)
{
    const int32_t order[] = {0, 1, 2, -1};
    if (to->channels == 4)
        npp_add_permutation(chain, order, 4, (float)alpha);
    return npp_run(call, from, to, chain);
}

/*
 * The engine has no planar 4:2:2. So the source is the chroma, which is widened and made the
 * colours' differences from luma; and luma, which must have no gain, is added as a second image.
 */
static NppStatus decode_422(const npp_call *call, const pxf_batch *video, const pxf_batch *to,
                            matrix m, int alpha)
{
    const pxf_plane *planes = video->first.planes;
    pxf_batch luma = *video;
    luma.layout = PXF_CHW;
    pxf_batch chroma = luma;
    NPP_TRY(npp_check(video, "the source"));
    chroma.first.width = (luma.first.width + 1) / 2;
    chroma.first.planes[0] = planes[1];
    luma.first.planes[1] = luma.first.planes[2] = planes[0];
    for (int c = 0; c < 3; c++) {
        m.rows[c][0] = 0;
        m.rows[c][3] /= 255;
    }
    NPP_CHAIN(chain);
    pxf_op *widen = npp_give(npp_add(chain, "resize"), "filter", PXF_FILTER_NEAREST);
    npp_give(npp_give(widen, "width", 2 * chroma.first.width), "height", luma.first.height);
    npp_add_crop(chain, (pxf_box){0, 0, luma.first.width, luma.first.height});
    npp_add_convert(chain, PXF_F32);
    npp_add_matrix(chain, (float *)m.rows, 12);
    npp_put(npp_add(chain, "add"), "other", pxf_images(&luma));
    npp_add_convert(chain, PXF_U8);
    return run_to_rgb(call, &chroma, to, chain, alpha);
}

static NppStatus decode(const npp_call *call, const npp_video *src, npp_image dst, NppiSize size,
                        const matrix *m, int alpha)
{
    pxf_batch from;
    NPP_TRY(video_batch(call, src, size, &from));
    pxf_batch to = npp_batch(npp_with_alpha(call->dst), dst, size);
    if (src->layout == NPP_LAYOUT_422)
        return decode_422(call, &from, &to, *m, alpha);
    NPP_CHAIN(chain);
    npp_choose(add_by_matrix(chain, "yuv_to_rgb", m), "chroma", "nearest");
    return run_to_rgb(call, &from, &to, chain, alpha);
}

NppStatus npp_from_video(const npp_call *call, const npp_video *src, npp_image dst, NppiSize size,
                         npp_standard standard, pxf_color order, int alpha)
{
    /* NPP truncates. With this taken off, rounding does the same, and costs no stage. */
    const float almost_half = 0.49998F;
    __typeof__(*decodings) d = decodings[standard];
    const float chroma[3][2] = {{0, d.red_v}, {d.green_u, d.green_v}, {d.blue_u, 0}};
    matrix m;
    for (int c = 0; c < 3; c++) {
        const float *uv = chroma[order == PXF_COLOR_BGR ? 2 - c : c];
        float offset = -d.luma * d.black - 128 * (uv[0] + uv[1]) - almost_half;
        memcpy(m.rows[c], (float[]){d.luma, uv[0], uv[1], offset}, sizeof m.rows[c]);
    }
    /* From three planes NPP leaves out an odd last row, except into four channels. */
    bool is_planar = src->layout == NPP_LAYOUT_420 || src->layout == NPP_LAYOUT_422;
    NppiSize done = {size.width,
                     is_planar && call->dst.channels < 4 ? even(size.height) : size.height};
    NPP_TRY(decode(call, src, dst, done, &m, alpha));
    return warn_if_cut(done, size);
}

NppStatus npp_twist_video(const npp_call *call, const npp_video *src, npp_image dst, NppiSize size,
                          const float *twist)
{
    if (!twist)
        return npp_refuse(NPP_NULL_POINTER_ERROR, "aTwist is null");
    matrix m;
    memcpy(m.rows, twist, sizeof m.rows);
    for (int c = 0; c < 3; c++)
        m.rows[c][3] = m.rows[c][0] * twist[3] + m.rows[c][1] * twist[7] + m.rows[c][2] * twist[11];
    return decode(call, src, dst, size, &m, 0);
}

/* NPP clamps and truncates each pixel's chroma, and then truncates the mean of four. */
NppStatus npp_to_video(const npp_call *call, npp_image src, const npp_video *dst, NppiSize size,
                       npp_standard standard, pxf_color order)
{
    const matrix quarters_down = {{{1, 0, 0, 0}, {0, 1, 0, -0.375F}, {0, 0, 1, -0.375F}}};
    matrix m = encodings[standard];
    for (int c = 0; c < 3 && order == PXF_COLOR_BGR; c++) {
        m.rows[c][0] = encodings[standard].rows[c][2];
        m.rows[c][2] = encodings[standard].rows[c][0];
    }
    NppiSize done = {even(size.width), even(size.height)};
    pxf_batch from = npp_batch(npp_with_alpha(call->src), src, done);
    pxf_batch to;
    NPP_TRY(video_batch(call, dst, done, &to));
    NPP_CHAIN(chain);
    npp_add_matrix(chain, (float *)m.rows, 12);
    npp_add_cast(chain, PXF_U8, NPP_RND_ZERO);
    npp_choose(add_by_matrix(chain, "rgb_to_yuv", &quarters_down), "siting", "center");
    NPP_TRY(npp_run(call, &from, &to, chain));
    return warn_if_cut(done, size);
}

NppStatus npp_repack_video(const npp_call *call, const npp_video *src, const npp_video *dst,
                           NppiSize size, bool all_luma)
{
    const matrix identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    NppiSize done = {even(size.width), even(size.height)};
    pxf_batch from;
    pxf_batch to;
    NPP_TRY(video_batch(call, src, done, &from));
    NPP_TRY(video_batch(call, dst, done, &to));
    NPP_CHAIN(chain);
    if (all_luma && (size.width | size.height) & 1) {
        npp_call luma = {call->name, call->stream, {PXF_U8, 1, 1}, {PXF_U8, 1, 1}};
        NPP_TRY(npp_map(&luma, NPP_IMAGE(from.first.planes[0].data, src->steps[0]),
                        NPP_IMAGE(to.first.planes[0].data, dst->steps[0]), size, chain));
    }
    npp_choose(add_by_matrix(chain, "yuv_to_rgb", &identity), "chroma", "nearest");
    npp_choose(add_by_matrix(chain, "rgb_to_yuv", &identity), "chroma", "nearest");
    return npp_run(call, &from, &to, chain);
}
