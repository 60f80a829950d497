/* Operations that follow from an image's own levels. */
#include "ops/op.h"

static pxf_status lower_equalize(pxf_builder *b, const pxf_argument *args)
{
    (void)args;
    for (int32_t i = 0; i < pxf_build_distinct(b); i++)
        if ((int64_t)pxf_build_size(b, i, PXF_X) * pxf_build_size(b, i, PXF_Y) > UINT32_MAX)
            return pxf_fail(PXF_ERROR_UNSUPPORTED, "image %d has 2^32 pixels or more", i);
    pxf_stage stage = {.form.kind = PXF_STAGE_LOOKUP};
    PXF_TRY(pxf_build_equalizing_tables(b, &stage.tables));
    PXF_TRY(pxf_build_levels(b, PXF_ALL_BUT_ALPHA));
    PXF_TRY(pxf_build_stage(b, stage, PXF_ALL_BUT_ALPHA));
    if (b->dtype == PXF_U8) {
        b->exact = b->exact || !pxf_color_has_alpha(b->color);
        return PXF_OK;
    }
    PXF_TRY(pxf_build_scale(b, pxf_white(b->dtype) / 255.0, PXF_ALL_BUT_ALPHA));
    return pxf_build_settle(b);
}

const pxf_op_def pxf_levels_ops[] = {
    {{"equalize", "Equalises each channel's histogram, as Pillow and torchvision do.",
      "Samples are rounded to 256 levels from black to white. With `step = (pixels - count of the "
      "highest level present) // 255`, "
      "level `v` becomes `min((count of the levels below v + step // 2) // step, 255)`, or stays "
      "if `step` is 0. "
      "A declared alpha channel is left as it is.",
      0},
     NULL,
     0,
     lower_equalize},
    {.lower = NULL},
};
