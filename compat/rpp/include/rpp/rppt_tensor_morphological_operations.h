/* Morphology. */
#ifndef PIXFUSE_RPPT_TENSOR_MORPHOLOGICAL_OPERATIONS_H
#define PIXFUSE_RPPT_TENSOR_MORPHOLOGICAL_OPERATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_erode(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                     RpptDescPtr dstDescPtr, Rpp32u kernelSize,
                                     RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                     rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_erode_host(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                          RpptDescPtr dstDescPtr, Rpp32u kernelSize,
                                          RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                          rppHandle_t rppHandle);

PIXFUSE_RPP_API RppStatus rppt_dilate(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                      RpptDescPtr dstDescPtr, Rpp32u kernelSize,
                                      RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                      rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_dilate_host(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                           RpptDescPtr dstDescPtr, Rpp32u kernelSize,
                                           RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                           rppHandle_t rppHandle);

#endif
