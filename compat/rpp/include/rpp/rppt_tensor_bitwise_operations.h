/* Bitwise operations on U8 images. */
#ifndef PIXFUSE_RPPT_TENSOR_BITWISE_OPERATIONS_H
#define PIXFUSE_RPPT_TENSOR_BITWISE_OPERATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_bitwise_and(RppPtr_t srcPtr1, RppPtr_t srcPtr2,
                                           RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                           RpptDescPtr dstDescPtr, RpptROIPtr roiTensorPtrSrc,
                                           RpptRoiType roiType, rppHandle_t rppHandle,
                                           RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_bitwise_or(RppPtr_t srcPtr1, RppPtr_t srcPtr2,
                                          RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                          RpptDescPtr dstDescPtr, RpptROIPtr roiTensorPtrSrc,
                                          RpptRoiType roiType, rppHandle_t rppHandle,
                                          RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_bitwise_xor(RppPtr_t srcPtr1, RppPtr_t srcPtr2,
                                           RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                           RpptDescPtr dstDescPtr, RpptROIPtr roiTensorPtrSrc,
                                           RpptRoiType roiType, rppHandle_t rppHandle,
                                           RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_bitwise_not(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                           RpptDescPtr dstDescPtr, RpptROIPtr roiTensorPtrSrc,
                                           RpptRoiType roiType, rppHandle_t rppHandle,
                                           RppBackend executionBackend);

#endif
