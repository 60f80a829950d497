/* Arithmetic on images. */
#ifndef PIXFUSE_RPPT_TENSOR_ARITHMETIC_OPERATIONS_H
#define PIXFUSE_RPPT_TENSOR_ARITHMETIC_OPERATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_magnitude(RppPtr_t srcPtr1, RppPtr_t srcPtr2, RpptDescPtr srcDescPtr,
                                         RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                         RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                         rppHandle_t rppHandle, RppBackend executionBackend);

#endif
