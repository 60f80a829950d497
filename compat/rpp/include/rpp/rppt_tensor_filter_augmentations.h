/* Filters. */
#ifndef PIXFUSE_RPPT_TENSOR_FILTER_AUGMENTATIONS_H
#define PIXFUSE_RPPT_TENSOR_FILTER_AUGMENTATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_box_filter(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                          RpptDescPtr dstDescPtr, Rpp32u kernelSize,
                                          RpptImageBorderType borderType,
                                          RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                          rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_gaussian_filter(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                               RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                               Rpp32f *stdDevTensor, Rpp32u kernelSize,
                                               RpptImageBorderType borderType,
                                               RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                               rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_median_filter(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                             RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                             Rpp32u kernelSize, RpptImageBorderType borderType,
                                             RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                             rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_sobel_filter(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                            RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                            Rpp32u sobelType, Rpp32u kernelSize,
                                            RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                            rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_emboss(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                      RpptDescPtr dstDescPtr, Rpp32f *strength, Rpp32u kernelSize,
                                      RpptImageBorderType borderType, RpptROIPtr roiTensorPtrSrc,
                                      RpptRoiType roiType, rppHandle_t rppHandle,
                                      RppBackend executionBackend);

#endif
