/* The covering set: chains that between them take every path of every kernel. */
#ifndef PXF_TESTS_KERNEL_CASES_H
#define PXF_TESTS_KERNEL_CASES_H

#include "support/twins.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers" /* most cases need no more */

/* clang-format off */
#define HWC(type, count) {PXF_##type, PXF_HWC, count, PXF_COLOR_ANY, 0, false}
#define CHW(type, count) {PXF_##type, PXF_CHW, count, PXF_COLOR_ANY, 0, false}
#define YUV(type, layout) {PXF_##type, PXF_##layout, 3, PXF_COLOR_ANY, 0, false}
#define RGBA(type) {PXF_##type, PXF_HWC, 4, PXF_COLOR_RGBA, 0, false}
#define GAPPED(type, count) {PXF_##type, PXF_HWC, count, PXF_COLOR_ANY, 1, false}
#define SKEWED(type, count) {PXF_##type, PXF_HWC, count, PXF_COLOR_ANY, 0, true}
/* clang-format on */
#define RGB HWC(U8, 3)
#define GRAY HWC(U8, 1)

/*
 * Tolerances, as fractions of the target's white. Each device may be 1/16 of a level off on bytes.
 */
#define EXACT 0.0
#define LEVEL (1.001 / 255)
#define FRACTION (1.0 / 8 / 255)
#define FLOAT 2e-5

#define BOXES "box=each:3,5,200,31/-4,-4,40,500/17,2,0,9 outside=clip "
#define FLIPS "flip horizontal=each:1/0/1 vertical=each:0/1/1 "

typedef struct kernel_case {
    const char *chain;
    pixel_format from, to;
    double tolerance;
    bool device_values;
    int32_t width, height; /* of the first source, if it must be large */
    int32_t least_width;   /* of the others */
} kernel_case;

#endif
