/* Effects, noise and erasing. */
#ifndef PIXFUSE_RPPT_TENSOR_EFFECTS_AUGMENTATIONS_H
#define PIXFUSE_RPPT_TENSOR_EFFECTS_AUGMENTATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_gridmask(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                        RpptDescPtr dstDescPtr, Rpp32u tileWidth, Rpp32f gridRatio,
                                        Rpp32f gridAngle, RpptUintVector2D translateVector,
                                        RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                        rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_spatter(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                       RpptDescPtr dstDescPtr, RpptRGB spatterColor,
                                       RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                       rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_salt_and_pepper_noise(
    RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
    Rpp32f *noiseProbabilityTensor, Rpp32f *saltProbabilityTensor, Rpp32f *saltValueTensor,
    Rpp32f *pepperValueTensor, Rpp32u seed, RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
    rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_shot_noise(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                          RpptDescPtr dstDescPtr, Rpp32f *shotNoiseFactorTensor,
                                          Rpp32u seed, RpptROIPtr roiTensorPtrSrc,
                                          RpptRoiType roiType, rppHandle_t rppHandle,
                                          RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_gaussian_noise(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                              RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                              Rpp32f *meanTensor, Rpp32f *stdDevTensor, Rpp32u seed,
                                              RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                              rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_non_linear_blend(RppPtr_t srcPtr1, RppPtr_t srcPtr2,
                                                RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                                RpptDescPtr dstDescPtr, Rpp32f *stdDevTensor,
                                                RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                                rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_water(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                     RpptDescPtr dstDescPtr, Rpp32f *amplitudeXTensor,
                                     Rpp32f *amplitudeYTensor, Rpp32f *frequencyXTensor,
                                     Rpp32f *frequencyYTensor, Rpp32f *phaseXTensor,
                                     Rpp32f *phaseYTensor, RpptROIPtr roiTensorPtrSrc,
                                     RpptRoiType roiType, rppHandle_t rppHandle,
                                     RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_ricap(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                     RpptDescPtr dstDescPtr, Rpp32u *permutationTensor,
                                     RpptROIPtr roiPtrInputCropRegion, RpptRoiType roiType,
                                     rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_vignette(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                        RpptDescPtr dstDescPtr, Rpp32f *vignetteIntensityTensor,
                                        RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                        rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_jitter(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                      RpptDescPtr dstDescPtr, Rpp32u *kernelSizeTensor, Rpp32u seed,
                                      RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                      rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_erase(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                     RpptDescPtr dstDescPtr, RpptRoiLtrb *anchorBoxInfoTensor,
                                     RppPtr_t colorsTensor, Rpp32u *numBoxesTensor,
                                     RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                     rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_glitch(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                      RpptDescPtr dstDescPtr, RpptChannelOffsets *rgbOffsets,
                                      RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                      rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_rain(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                    RpptDescPtr dstDescPtr, Rpp32f rainPercentage, Rpp32u rainWidth,
                                    Rpp32u rainHeight, Rpp32f slantAngle, Rpp32f *alpha,
                                    RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                    rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_pixelate(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                        RpptDescPtr dstDescPtr,
                                        RppPtr_t intermediateScratchBufferPtr,
                                        Rpp32f pixelationPercentage, RpptROIPtr roiTensorPtrSrc,
                                        RpptRoiType roiType, rppHandle_t rppHandle,
                                        RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_fog(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                   RpptDescPtr dstDescPtr, Rpp32f *intensityFactor,
                                   Rpp32f *greyFactor, RpptROIPtr roiTensorPtrSrc,
                                   RpptRoiType roiType, rppHandle_t rppHandle,
                                   RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_posterize(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                         RpptDescPtr dstDescPtr, Rpp8u *posterizeLevelBits,
                                         RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                         rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_solarize(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                        RpptDescPtr dstDescPtr, Rpp32f *thresholdTensor,
                                        RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                        rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_snow(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                    RpptDescPtr dstDescPtr, Rpp32f *brightnessCoefficient,
                                    Rpp32f *snowThreshold, Rpp32s *darkMode,
                                    RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                    rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_channel_dropout(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                               RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                               Rpp8u *dropoutTensor, RpptROIPtr roiTensorPtrSrc,
                                               RpptRoiType roiType, rppHandle_t rppHandle,
                                               RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_cutout_dropout(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                              RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                              RpptRoiLtrb *anchorBoxInfoTensor,
                                              RppPtr_t colorsTensor, Rpp32u *numBoxesTensor,
                                              RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                              rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_grid_dropout(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                            RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                            RpptRoiLtrb *anchorBoxInfoTensor,
                                            Rpp32u boxesInEachImage, Rpp32u maxHoleW,
                                            Rpp32u maxHoleH, RpptROIPtr roiTensorPtrSrc,
                                            RpptRoiType roiType, rppHandle_t rppHandle,
                                            RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_random_erase(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                            RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                            RpptRoiLtrb *anchorBoxInfoTensor, RppPtr_t noiseBuffer,
                                            RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                            rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_coarse_dropout(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                              RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                              RpptRoiLtrb *anchorBoxInfoTensor,
                                              Rpp32u *numBoxesTensor, Rpp32u maxBoxesPerImage,
                                              RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                              rppHandle_t rppHandle, RppBackend executionBackend);

#endif
