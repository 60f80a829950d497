/* Arithmetic, colour matrices, tables and histograms. */
#ifndef PXF_NPP_LEVELS_H
#define PXF_NPP_LEVELS_H

#include "call.h"

typedef enum npp_operation {
    NPP_OP_ADD,
    NPP_OP_SUBTRACT,
    NPP_OP_MULTIPLY,
    NPP_OP_DIVIDE,
    NPP_OP_DIFFERENCE
} npp_operation;

/* `src` is the left operand. The result is divided by 2 to the power of `scale_factor`. */
NppStatus npp_with_constant(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                            npp_operation operation, const void *values, int scale_factor);
NppStatus npp_with_image(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                         npp_operation operation, npp_image other, int scale_factor);
/* 255 where all of a pixel's channels pass. */
NppStatus npp_compare(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                      const void *values, NppCmpOp test);

NppStatus npp_twist(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                    const float *matrix);
NppStatus npp_to_gray(const npp_call *call, npp_image src, npp_image dst, NppiSize size);

/* `values` and `levels` are arrays of a pointer for each channel: to floats for f32, or to ints. */
NppStatus npp_linear_table(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                           const void *values, const void *levels, const int *counts);

/* Each has a number for each channel. */
typedef struct npp_even_levels {
    const int *count, *low, *high;
} npp_even_levels;

NppStatus npp_histogram(const npp_call *call, npp_image src, NppiSize size, int *const *histograms,
                        npp_even_levels levels);
NppStatus npp_histogram_buffer_size(const npp_call *call, const int *counts, size_t *bytes);
NppStatus npp_list_even_levels(int *levels, int count, int low, int high);

#endif
