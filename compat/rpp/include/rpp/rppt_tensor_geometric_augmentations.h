/* Crops, resizes and warps. */
#ifndef PIXFUSE_RPPT_TENSOR_GEOMETRIC_AUGMENTATIONS_H
#define PIXFUSE_RPPT_TENSOR_GEOMETRIC_AUGMENTATIONS_H

#include "rppdefs.h"

PIXFUSE_RPP_API RppStatus rppt_crop(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                    RpptDescPtr dstDescPtr, RpptROIPtr roiTensorPtrSrc,
                                    RpptRoiType roiType, rppHandle_t rppHandle,
                                    RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_crop_mirror_normalize(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                                     RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                                     Rpp32f *offsetTensor, Rpp32f *multiplierTensor,
                                                     Rpp32u *mirrorTensor,
                                                     RpptROIPtr roiTensorPtrSrc,
                                                     RpptRoiType roiType, rppHandle_t rppHandle,
                                                     RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_flip(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                    RpptDescPtr dstDescPtr, Rpp32u *horizontalTensor,
                                    Rpp32u *verticalTensor, RpptROIPtr roiTensorPtrSrc,
                                    RpptRoiType roiType, rppHandle_t rppHandle,
                                    RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_resize(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                      RpptDescPtr dstDescPtr, RpptImagePatchPtr dstImgSizes,
                                      RpptInterpolationType interpolationType,
                                      RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                      rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_resize_mirror_normalize(
    RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
    RpptImagePatchPtr dstImgSizes, RpptInterpolationType interpolationType, Rpp32f *meanTensor,
    Rpp32f *stdDevTensor, Rpp32u *mirrorTensor, RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
    rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_resize_crop_mirror(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                                  RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                                  RpptImagePatchPtr dstImgSizes,
                                                  RpptInterpolationType interpolationType,
                                                  Rpp32u *mirrorTensor, RpptROIPtr roiTensorPtrSrc,
                                                  RpptRoiType roiType, rppHandle_t rppHandle,
                                                  RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_warp_affine(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                           RpptDescPtr dstDescPtr, Rpp32f *affineTensor,
                                           RpptInterpolationType interpolationType,
                                           RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                           rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_rotate(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                      RpptDescPtr dstDescPtr, Rpp32f *angle,
                                      RpptInterpolationType interpolationType,
                                      RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                      rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_warp_perspective(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                                RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                                Rpp32f *perspectiveTensor,
                                                RpptInterpolationType interpolationType,
                                                RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                                rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_remap(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                     RpptDescPtr dstDescPtr, Rpp32f *rowRemapTable,
                                     Rpp32f *colRemapTable, RpptDescPtr tableDescPtr,
                                     RpptInterpolationType interpolationType,
                                     RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                     rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_lens_correction(RppPtr_t srcPtr, RpptDescPtr srcDescPtr,
                                               RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                               Rpp32f *rowRemapTable, Rpp32f *colRemapTable,
                                               RpptDescPtr tableDescPtr, Rpp32f *cameraMatrixTensor,
                                               Rpp32f *distortionCoeffsTensor,
                                               RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                               rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_fisheye(RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                       RpptDescPtr dstDescPtr, RpptROIPtr roiTensorPtrSrc,
                                       RpptRoiType roiType, rppHandle_t rppHandle,
                                       RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_crop_and_patch(RppPtr_t srcPtr1, RppPtr_t srcPtr2,
                                              RpptDescPtr srcDescPtr, RppPtr_t dstPtr,
                                              RpptDescPtr dstDescPtr, RpptROIPtr roiTensorPtrDst,
                                              RpptROIPtr cropRoiTensor, RpptROIPtr patchRoiTensor,
                                              RpptRoiType roiType, rppHandle_t rppHandle,
                                              RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_phase(RppPtr_t srcPtr1, RppPtr_t srcPtr2, RpptDescPtr srcDescPtr,
                                     RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
                                     RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType,
                                     rppHandle_t rppHandle, RppBackend executionBackend);

PIXFUSE_RPP_API RppStatus rppt_jpeg_compression_distortion(
    RppPtr_t srcPtr, RpptDescPtr srcDescPtr, RppPtr_t dstPtr, RpptDescPtr dstDescPtr,
    Rpp32s *qualityTensor, RpptROIPtr roiTensorPtrSrc, RpptRoiType roiType, rppHandle_t rppHandle,
    RppBackend executionBackend);

#endif
