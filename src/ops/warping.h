/* What the operations that lower to a warp share. */
#ifndef PXF_OPS_WARPING_H
#define PXF_OPS_WARPING_H

#include "ops/op.h"

#define PXF_WARP_FILTER                                                                            \
    PXF_CHOICE("filter", 0, PXF_WORDS("nearest", "linear", "cubic", "lanczos"), PXF_FILTER_LINEAR, \
               "The interpolation filter.")
/* Three parameters in a row. */
#define PXF_SAMPLING(border) PXF_WARP_FILTER, PXF_BORDER(border), PXF_FILL
#define PXF_CUBIC PXF_CHOICE("cubic", 0, pxf_cubic_names, 0, "For `filter=cubic`: which one.")
#define PXF_BOUNDS(name, doc)                                                                     \
    PXF_FLOATS(name, PXF_PARAM_EACH, 4, -PXF_MAPPING_REACH / 2, PXF_MAPPING_REACH / 2, PXF_UNSET, \
               doc)
/* Six in a row. */
#define PXF_FULL_SAMPLING                                                                          \
    PXF_SAMPLING(PXF_BORDER_CONSTANT), PXF_CUBIC,                                                  \
        PXF_BOUNDS("clip", "Left, top, right and bottom. A pixel is written only if the position " \
                           "that it reads has `left <= x < right` and `top <= y < bottom`; the "   \
                           "rest of the output stays as it was. It ends the chain."),              \
        PXF_BOUNDS("clamp",                                                                        \
                   "With `clip`: bounds likewise, which the positions are then moved inside.")
/* Two in a row. */
#define PXF_OUTPUT_SIZE                                                                \
    PXF_SIDE("width", PXF_PARAM_EACH, "The output's width; by default the source's."), \
        PXF_SIDE("height", PXF_PARAM_EACH, "The output's height; by default the source's.")
#define PXF_FINITE(name, flags, length, usual, doc) \
    PXF_FLOATS(name, PXF_PARAM_EACH | (flags), length, -FLT_MAX, FLT_MAX, usual, doc)
#define PXF_CENTER                                                                                 \
    PXF_FINITE("center", 0, 2, PXF_UNSET,                                                          \
               "The x and y that stay in place, from the image's top left corner; by default its " \
               "middle.")

enum {
    PXF_OP_SCATTERS = PXF_OP_MOVES_PIXELS | PXF_OP_RESHAPES,
    PXF_OP_WARPS = PXF_OP_SCATTERS | PXF_OP_MOVES_LABELS
};

/* Sets one image's numbers, and its size if that changes, and records where its labels go. */
typedef pxf_status pxf_warp_reader(pxf_builder *b, const pxf_argument *args, int32_t image,
                                   void *numbers);

typedef struct pxf_warping {
    pxf_mapping mapping;
    size_t size; /* of one image's numbers */
    pxf_warp_reader *read;
    /* Each may be null: no filter is nearest, and a fill with no border is a constant one. */
    const pxf_argument *filter, *border, *fill, *cubic;
    const pxf_argument *clip; /* and after it, the clamp */
} pxf_warping;

#define PXF_SAMPLED_BY(args) .filter = (args), .border = (args) + 1, .fill = (args) + 2
#define PXF_FULLY_SAMPLED_BY(args) PXF_SAMPLED_BY(args), .cubic = (args) + 3, .clip = (args) + 4

pxf_status pxf_lower_warp(pxf_builder *b, const pxf_argument *args, pxf_warping how);
/* Tells the labels of the open step's mapping, which is not affine, for the operation `op`. */
pxf_status pxf_bend_labels(pxf_builder *b, int32_t image, const char *op, const void *numbers);
/* From the two arguments of PXF_OUTPUT_SIZE. */
pxf_status pxf_resize_warp(pxf_builder *b, const pxf_argument *size, int32_t image);
/* From the argument of PXF_CENTER, which may be null. */
void pxf_find_center(const pxf_builder *b, const pxf_argument *arg, int32_t image,
                     double center[2]);
pxf_homography pxf_homography_of(const pxf_argument *arg, int32_t image);
/* Refuses a matrix that has none. */
pxf_status pxf_invert_homography(const pxf_argument *arg, int32_t image, pxf_homography *inverse);

#endif
