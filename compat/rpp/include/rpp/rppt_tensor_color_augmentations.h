/* Colour operations. */
#ifndef PIXFUSE_RPPT_TENSOR_COLOR_AUGMENTATIONS_H
#define PIXFUSE_RPPT_TENSOR_COLOR_AUGMENTATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_brightness(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                          RpptDescPtr dstDescPtr, Rpp32f *alphaTensor,
                                          Rpp32f *betaTensor, RpptROIPtr roiTensorPtrSrc,
                                          RpptRoiType roiType, rppHandle_t rppHandle,
                                          RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_gamma_correction(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                                RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                                Rpp32f *gammaTensor, RpptROIPtr roiTensorPtrSrc,
                                                RpptRoiType roiType, rppHandle_t rppHandle,
                                                RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_blend(RppPtr_t srcPtr1, RppPtr_t srcPtr2, RpptDescPtr srcDescPtr,
                                     RppPtr_t dstPtr, RpptDescPtr dstDescPtr, Rpp32f *alphaTensor,
                                     RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                     rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_hue(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                   RpptDescPtr dstDescPtr, Rpp32f *hueTensor,
                                   RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                   rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_saturation(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                          RpptDescPtr dstDescPtr, Rpp32f *saturationTensor,
                                          RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                          rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_color_twist(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                           RpptDescPtr dstDescPtr, Rpp32f *brightnessTensor,
                                           Rpp32f *contrastTensor, Rpp32f *hueTensor,
                                           Rpp32f *saturationTensor, RpptROIPtr roiTensorPtrSrc,
                                           RpptRoiType roiType, rppHandle_t rppHandle,
                                           RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_color_jitter(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                            RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                            Rpp32f *brightnessTensor, Rpp32f *contrastTensor,
                                            Rpp32f *hueTensor, Rpp32f *saturationTensor,
                                            RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                            rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_color_cast(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                          RpptDescPtr dstDescPtr, RpptRGB *rgbTensor,
                                          Rpp32f *alphaTensor, RpptROIPtr roiTensorPtrSrc,
                                          RpptRoiType roiType, rppHandle_t rppHandle,
                                          RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_exposure(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                        RpptDescPtr dstDescPtr, Rpp32f *exposureFactorTensor,
                                        RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                        rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_contrast(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                        RpptDescPtr dstDescPtr, Rpp32f *contrastFactorTensor,
                                        Rpp32f *contrastCenterTensor, RpptROIPtr roiTensorPtrSrc,
                                        RpptRoiType roiType, rppHandle_t rppHandle,
                                        RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_lut(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                   RpptDescPtr dstDescPtr, RppPtr_t lutPtr,
                                   RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                   rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_color_temperature(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                                 RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                                 Rpp32s *adjustmentValueTensor,
                                                 RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                                 rppHandle_t rppHandle,
                                                 RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_histogram_equalize(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                                  RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                                  RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                                  rppHandle_t rppHandle,
                                                  RppBackend executionBackend);

#endif
