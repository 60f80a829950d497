/* One NV12 frame to packed RGB. The descriptors give nothing but the type. */
#include "call.h"

typedef struct frame {
    pxf_image luma, chroma, rgb;
    RpptColorStandard standard;
    bool is_full_range;
} frame;

typedef struct standard {
    RpptColorStandard name;
    pxf_yuv_matrix matrix;
    double red, blue; /* their shares of luma */
} standard;

/* As in RPP, any other is taken for the first. */
static const standard *find_standard(RpptColorStandard name)
{
    static const standard standards[] = {
        {RpptColorStandard_BT709, PXF_YUV_BT709, 0.2126, 0.0722},
        {RpptColorStandard_FCC, PXF_YUV_FCC, 0.30, 0.11},
        {RpptColorStandard_BT470BG, PXF_YUV_BT601, 0.299, 0.114},
        {RpptColorStandard_BT601, PXF_YUV_BT601, 0.299, 0.114},
        {RpptColorStandard_SMPTE240M, PXF_YUV_SMPTE240M, 0.212, 0.087},
        {RpptColorStandard_BT2020_NCL, PXF_YUV_BT2020, 0.2627, 0.0593},
        {RpptColorStandard_BT2020_CL, PXF_YUV_BT2020, 0.2627, 0.0593},
    };
    for (size_t i = 0; i < sizeof standards / sizeof *standards; i++)
        if (standards[i].name == name)
            return &standards[i];
    return standards;
}

static void repeat_chroma(rpp_call *c, const frame *f)
{
    pxf_batch nv12 = pxf_image_list(NULL, 1, 3, PXF_U8, PXF_NV12);
    nv12.first = f->luma;
    nv12.first.planes[1] = f->chroma.planes[0];
    STEP("yuv_to_rgb", {"matrix", pxf_all(find_standard(f->standard)->matrix)},
         {"range", pxf_all(f->is_full_range ? PXF_YUV_FULL : PXF_YUV_LIMITED)},
         {"chroma", pxf_word("nearest")});
    pxf_rpp_run(c, nv12, pxf_image_list(&f->rgb, 1, 3, PXF_U8, PXF_HWC));
}

/* From the codes of U and V to what they add to Y, as fractions of 255. Gives the gain that
 * follows. */
static double chroma_matrix(const frame *f, double matrix[3][4])
{
    const standard *s = find_standard(f->standard);
    double luma_span = f->is_full_range ? 255 : 219;
    double unit = luma_span / (f->is_full_range ? 255 : 224) / 255;
    matrix[0][1] = 2 * (1 - s->red) * unit;
    matrix[2][0] = 2 * (1 - s->blue) * unit;
    matrix[1][0] = -s->blue * matrix[2][0] / (1 - s->red - s->blue);
    matrix[1][1] = -s->red * matrix[0][1] / (1 - s->red - s->blue);
    for (int k = 0; k < 3; k++)
        matrix[k][3] = -128 * (matrix[k][0] + matrix[k][1]) - (f->is_full_range ? 0 : 16 / 255.0);
    return 255 / luma_span;
}

static pxf_image every_other_row(pxf_image image, int first)
{
    image.planes[0].data = (char *)image.planes[0].data + first * image.planes[0].row_stride;
    image.planes[0].row_stride *= 2;
    image.height = (image.height + 1 - first) / 2;
    return image;
}

/*
 * Chroma is repeated across, and interpolated only down. So the even and the odd rows are two
 * images, each made of the chroma plane by its own filter, to which its rows of luma are added.
 */
static void interpolate_chroma(rpp_call *c, const frame *f, const double even_weights[4])
{
    static const int32_t to_three_channels[3] = {0, 1, 1};
    double kernels[2][4] = {{even_weights[0], even_weights[1], even_weights[2], even_weights[3]},
                            {0, 0, 1, 0}};
    double matrix[3][4] = {{0}};
    double gain = chroma_matrix(f, matrix);
    int32_t count = f->rgb.height > 1 ? 2 : 1;
    pxf_image lumas[2];
    pxf_image results[2];
    pxf_box boxes[2];
    for (int k = 0; k < count; k++) {
        lumas[k] = every_other_row(f->luma, k);
        lumas[k].planes[1] = lumas[k].planes[2] = lumas[k].planes[0];
        results[k] = every_other_row(f->rgb, k);
        boxes[k] = (pxf_box){0, 0, results[k].width, results[k].height};
    }
    pxf_batch luma = pxf_image_list(lumas, count, 3, PXF_U8, PXF_CHW);
    STEP("convert", {"dtype", pxf_all(PXF_F32)}, {"scale", pxf_all(false)});
    STEP("convolve", {"kernel", pxf_each_list(*kernels, 4)}, {"width", pxf_all(1)},
         {"correlate", pxf_all(true)}, {"border", pxf_all(PXF_BORDER_REPLICATE)});
    STEP("resize", {"width", pxf_all(2 * f->chroma.width)}, {"height", pxf_all(f->chroma.height)},
         {"filter", pxf_all(PXF_FILTER_NEAREST)});
    STEP("crop", {"box", pxf_each(boxes)});
    STEP("permute_channels", {"order", pxf_list(to_three_channels, 3)});
    STEP("color_matrix", {"matrix", pxf_list(*matrix, 12)});
    STEP("add", {"other", pxf_images(&luma)}, {"scale", pxf_all(gain)});
    pxf_rpp_run(c, pxf_image_list(&f->chroma, 1, 2, PXF_U8, PXF_HWC),
                pxf_image_list(results, count, 3, PXF_U8, PXF_HWC));
}

static pxf_image plane(rpp_call *c, void *data, Rpp32u width, Rpp32u height, Rpp32u pixel_size,
                       Rpp32u pitch, const char *name)
{
    REQUIRE(data, RPP_ERROR_INVALID_ARGUMENTS, "the pointer to %s is null", name);
    REQUIRE(width - 1 < PXF_MAX_SIDE && height - 1 < PXF_MAX_SIDE, RPP_ERROR_INVALID_ARGUMENTS,
            "width and height must be from 1 to %d", PXF_MAX_SIDE);
    REQUIRE(pitch >= width * pixel_size, RPP_ERROR_INVALID_ARGUMENTS,
            "the pitch of %s is %u, but its rows have %u bytes", name, pitch, width * pixel_size);
    return pxf_image_at(data, (int32_t)width, (int32_t)height, pitch);
}

static void open_frame(rpp_call *c, const rpp_request *request)
{
    pxf_rpp_open(c, request);
    const RpptDesc *src = request->src_desc;
    const RpptDesc *dst = request->dst_desc;
    REQUIRE(src && dst, RPP_ERROR_INVALID_ARGUMENTS, "%sDescPtr is null", src ? "dst" : "src");
    REQUIRE(src && dst && src->dataType == U8 && dst->dataType == U8,
            RPP_ERROR_INVALID_SRC_OR_DST_DATATYPE, "the source and the destination must be U8");
    c->count = c->status == RPP_SUCCESS;
}

/*
 * An even row weighs the rows of chroma from two above its own to one below; or, if null, repeats.
 */
static RppStatus convert(rpp_call *c, const frame *f, const double *even_weights)
{
    if (c->count && even_weights)
        interpolate_chroma(c, f, even_weights);
    else if (c->count)
        repeat_chroma(c, f);
    return pxf_rpp_close(c);
}

#define FROM_NV12(name, even_weights)                                                              \
    RppStatus name(RppPtr_t srcYPtr, RppPtr_t srcUVPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,   \
                   RpptDescPtr dstDescPtr, Rpp32u src_y_pitch, Rpp32u src_uv_pitch,                \
                   Rpp32u dst_pitch, Rpp32u width, Rpp32u height, RpptColorStandard col_standard,  \
                   RpptColorRange color_range, HANDLE)                                             \
    {                                                                                              \
        rpp_call c[1];                                                                             \
        open_frame(c, REQUEST(PLAIN, srcYPtr, dstPtr, dstDescPtr, NULL, XYWH));                    \
        frame f = {plane(c, srcYPtr, width, height, 1, src_y_pitch, "Y"),                          \
                   plane(c, srcUVPtr, (width + 1) / 2, (height + 1) / 2, 2, src_uv_pitch, "UV"),   \
                   plane(c, dstPtr, width, height, 3, dst_pitch, "the destination"), col_standard, \
                   color_range == RpptColorRange_FULL};                                            \
        return convert(c, &f, even_weights);                                                       \
    }

static const double linear[4] = {0, 0.5, 0.5, 0};
static const double cubic[4] = {-0.075, 0.575, 0.575, -0.075};

FROM_NV12(rppt_yuv_to_rgb, NULL)
FROM_NV12(rppt_yuv_to_rgb_linear_v, linear)
FROM_NV12(rppt_yuv_to_rgb_cubic_v, cubic)
