/* Colour from a sensor's mosaic. */
#include "ops/op.h"

/* In the order that pxf_bayer_row_at counts. */
static const pxf_param_info demosaic_params[] = {
    PXF_CHOICE("pattern", PXF_PARAM_REQUIRED, PXF_WORDS("rggb", "grbg", "gbrg", "bggr"), PXF_UNSET,
               "The colours of the first two pixels of the first two rows."),
    PXF_CHOICE("method", 0, PXF_WORDS("bilinear", "directed"), 0, "How green is found."),
};

static pxf_status lower_demosaic(pxf_builder *b, const pxf_argument *args)
{
    if (b->channels != 1)
        return pxf_refuse("a mosaic has 1 channel, but the image has %d", b->channels);
    PXF_TRY(pxf_build_room_for_step(b));
    pxf_step *step = pxf_build_step(b, PXF_STEP_DEMOSAIC);
    step->stencil = (pxf_stencil){.size = {3, 3}};
    step->variant = pxf_int(&args[1], 0);
    step->border = PXF_BORDER_REFLECT_101; /* the one that keeps to the pattern */
    step->made_lanes = b->channels = 3;
    b->color = PXF_COLOR_RGB;
    PXF_TRY(pxf_operand_from(b, args, &step->numbers));
    return pxf_build_settle(b);
}

const pxf_op_def pxf_demosaic_ops[] = {
    PXF_OP("demosaic", demosaic_params, PXF_OP_MOVES_PIXELS, lower_demosaic,
           "Makes RGB of a Bayer mosaic.",
           "Each colour that a pixel lacks is the mean of its 2 or 4 nearest samples, with the "
           "border `reflect_101`. The pattern starts at the first pixel of what comes in, so after "
           "a crop at the region's. With `directed`, green follows edges: it is the mean of just "
           "the two beside the pixel, or of the two above and below, where the pixel is nearer to "
           "the mean of its own colour's two neighbours in that direction than in the other."),
    {.lower = NULL},
};
