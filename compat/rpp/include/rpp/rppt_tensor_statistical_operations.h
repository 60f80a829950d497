/* Statistics. Each gives one result for a grey image, and four for a colour one. */
#ifndef PIXFUSE_RPPT_TENSOR_STATISTICAL_OPERATIONS_H
#define PIXFUSE_RPPT_TENSOR_STATISTICAL_OPERATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_tensor_sum(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                          RppPtr_t tensorSumArr, Rpp32u tensorSumArrLength,
                                          RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                          rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_tensor_min(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t minArr,
                                          Rpp32u minArrLength, RpptROIPtr roiTensorPtrSrc,
                                          RpptRoiType roiType, rppHandle_t rppHandle,
                                          RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_tensor_max(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t maxArr,
                                          Rpp32u maxArrLength, RpptROIPtr roiTensorPtrSrc,
                                          RpptRoiType roiType, rppHandle_t rppHandle,
                                          RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_tensor_mean(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                           RppPtr_t tensorMeanArr, Rpp32u tensorMeanArrLength,
                                           RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                           rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_tensor_stddev(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                             RppPtr_t tensorStddevArr, Rpp32u tensorStddevArrLength,
                                             Rpp32f *meanTensor, RpptROIPtr roiTensorPtrSrc,
                                             RpptRoiType roiType, rppHandle_t rppHandle,
                                             RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_threshold(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                         RpptDescPtr dstDescPtr, Rpp32f *minTensor,
                                         Rpp32f *maxTensor, RpptROIPtr roiTensorPtrSrc,
                                         RpptRoiType roiType, rppHandle_t rppHandle,
                                         RppBackend executionBackend);

#endif
