/* Changes of layout and of colour format. */
#ifndef PIXFUSE_RPPT_TENSOR_DATA_EXCHANGE_OPERATIONS_H
#define PIXFUSE_RPPT_TENSOR_DATA_EXCHANGE_OPERATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_copy(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                    RpptDescPtr dstDescPtr, rppHandle_t rppHandle,
                                    RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_channel_permute(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                               RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                               Rpp32u *permutationTensor, rppHandle_t rppHandle,
                                               RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_color_to_greyscale(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                                  RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                                  RpptSubpixelLayout srcSubpixelLayout,
                                                  rppHandle_t rppHandle,
                                                  RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_yuv_to_rgb(RppPtr_t srcYPtr, RppPtr_t srcUVPtr,
                                          RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                          RpptDescPtr dstDescPtr, Rpp32u src_y_pitch,
                                          Rpp32u src_uv_pitch, Rpp32u dst_pitch, Rpp32u width,
                                          Rpp32u height, RpptColorStandard col_standard,
                                          RpptColorRange color_range, rppHandle_t rppHandle,
                                          RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_yuv_to_rgb_linear_v(
    RppPtr_t srcYPtr, RppPtr_t srcUVPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
    RpptDescPtr dstDescPtr, Rpp32u src_y_pitch, Rpp32u src_uv_pitch, Rpp32u dst_pitch, Rpp32u width,
    Rpp32u height, RpptColorStandard col_standard, RpptColorRange color_range,
    rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_yuv_to_rgb_cubic_v(
    RppPtr_t srcYPtr, RppPtr_t srcUVPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
    RpptDescPtr dstDescPtr, Rpp32u src_y_pitch, Rpp32u src_uv_pitch, Rpp32u dst_pitch, Rpp32u width,
    Rpp32u height, RpptColorStandard col_standard, RpptColorRange color_range,
    rppHandle_t rppHandle, RppBackend executionBackend);

#endif
