/* Copies, fills, conversions, and other ways of moving samples. */
#ifndef PXF_NPP_DATA_EXCHANGE_H
#define PXF_NPP_DATA_EXCHANGE_H

#include "call.h"

NppStatus npp_copy(const npp_call *call, npp_image src, npp_image dst, NppiSize size);
/* Each pointer is to the first sample of the one channel that is meant. */
NppStatus npp_copy_channel(const npp_call *call, npp_image src, npp_image dst, NppiSize size);
NppStatus npp_set(const npp_call *call, const void *values, npp_image dst, NppiSize size);
NppStatus npp_set_channel(const npp_call *call, const void *value, npp_image dst, NppiSize size);

/* `corner` is where the source goes. */
NppStatus npp_constant_border(const npp_call *call, npp_image src, NppiSize src_size, npp_image dst,
                              NppiSize dst_size, NppiPoint corner, const void *values);
NppStatus npp_replicate_border(const npp_call *call, npp_image src, NppiSize src_size,
                               npp_image dst, NppiSize dst_size, NppiPoint corner);

/* With a `value`, an order of 3 means that value, and a higher one leaves its channel alone. */
NppStatus npp_swap_channels(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                            const int *order, const void *value);
NppStatus npp_transpose(const npp_call *call, npp_image src, npp_image dst, NppiSize size);
NppStatus npp_mirror(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                     NppiAxis axis);

NppStatus npp_convert(const npp_call *call, npp_image src, npp_image dst, NppiSize size,
                      NppRoundMode rounding, int scale_factor);
/* From one type's range to the other's. That of floats is from `low` to `high`. */
NppStatus npp_scale(const npp_call *call, npp_image src, npp_image dst, NppiSize size, float low,
                    float high);

#endif
