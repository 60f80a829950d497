/* NPP's types and constants, with its layouts and values. */
#ifndef PIXFUSE_NPPDEFS_H
#define PIXFUSE_NPPDEFS_H

/* The CUDA samples' helper_cuda.h names NPP's statuses only where this is defined. */
#define NV_NPPIDEFS_H

#include <stddef.h>
#include <stdlib.h>

/* NPP's programs count on getting CUDA's runtime from here. Without it, a stream is a pointer. */
#if !defined(PIXFUSE_NPP_WITHOUT_CUDA) && __has_include(<cuda_runtime.h>)
#include <cuda_runtime.h>
#else
typedef struct CUstream_st *cudaStream_t;
#endif

#ifdef __cplusplus
#define PIXFUSE_NPP_API extern "C" __attribute__((visibility("default")))
#else
#define PIXFUSE_NPP_API __attribute__((visibility("default")))
#endif

/* The release of NPP whose interface this is. */
#define NPP_VER_MAJOR 13
#define NPP_VER_MINOR 0
#define NPP_VER_PATCH 0
#define NPP_VER_BUILD 0
#define NPP_VERSION (1000 * NPP_VER_MAJOR + 100 * NPP_VER_MINOR + NPP_VER_PATCH)
#define NPP_VERSION_MAJOR NPP_VER_MAJOR
#define NPP_VERSION_MINOR NPP_VER_MINOR
#define NPP_VERSION_PATCH NPP_VER_PATCH
#define NPP_VERSION_BUILD NPP_VER_BUILD

/* Samples. */

typedef unsigned char Npp8u;
typedef signed char Npp8s;
typedef unsigned short Npp16u;
typedef short Npp16s;
typedef unsigned int Npp32u;
typedef int Npp32s;
typedef unsigned long long Npp64u;
typedef long long Npp64s;
typedef float Npp32f;
typedef double Npp64f;

typedef struct {
    short fp16;
} Npp16f;

#define PIXFUSE_NPP_COMPLEX(part) \
    struct {                      \
        part re, im;              \
    }
typedef PIXFUSE_NPP_COMPLEX(Npp8u) Npp8uc;
typedef PIXFUSE_NPP_COMPLEX(Npp16u) Npp16uc;
typedef PIXFUSE_NPP_COMPLEX(Npp16s) Npp16sc;
typedef PIXFUSE_NPP_COMPLEX(Npp32u) Npp32uc;
typedef PIXFUSE_NPP_COMPLEX(Npp32s) Npp32sc;
typedef PIXFUSE_NPP_COMPLEX(Npp32f) Npp32fc;
typedef PIXFUSE_NPP_COMPLEX(Npp64s) Npp64sc;
typedef PIXFUSE_NPP_COMPLEX(Npp64f) Npp64fc;

#define NPP_MIN_8U 0
#define NPP_MAX_8U 0xFF
#define NPP_MIN_8S (-NPP_MAX_8S - 1)
#define NPP_MAX_8S 0x7F
#define NPP_MIN_16U 0
#define NPP_MAX_16U 0xFFFF
#define NPP_MIN_16S (-NPP_MAX_16S - 1)
#define NPP_MAX_16S 0x7FFF
#define NPP_MIN_32U 0
#define NPP_MAX_32U 0xFFFFFFFFU
#define NPP_MIN_32S (-NPP_MAX_32S - 1)
#define NPP_MAX_32S 0x7FFFFFFF
#define NPP_MIN_64U 0
#define NPP_MAX_64U 0xFFFFFFFFFFFFFFFFULL
#define NPP_MIN_64S (-NPP_MAX_64S - 1)
#define NPP_MAX_64S 0x7FFFFFFFFFFFFFFFLL
#define NPP_MINABS_32F __FLT_MIN__
#define NPP_MAXABS_32F __FLT_MAX__
#define NPP_MINABS_64F __DBL_MIN__
#define NPP_MAXABS_64F __DBL_MAX__

/* A positive status is a warning. pxf_last_error() gives the reason for a negative one. */
typedef enum {
    NPP_SUCCESS = 0,
    NPP_NO_ERROR = 0,
    NPP_NO_OPERATION_WARNING = 1,
    NPP_DIVIDE_BY_ZERO_WARNING = 6,
    NPP_AFFINE_QUAD_INCORRECT_WARNING = 28,
    NPP_WRONG_INTERSECTION_ROI_WARNING = 29,
    NPP_WRONG_INTERSECTION_QUAD_WARNING = 30,
    NPP_DOUBLE_SIZE_WARNING = 35,
    NPP_MISALIGNED_DST_ROI_WARNING = 10000,
    NPP_ERROR_RESERVED = -1,
    NPP_ERROR = -2,
    NPP_NOT_IMPLEMENTED_ERROR = -3,
    NPP_NO_MEMORY_ERROR = -4,
    NPP_BAD_ARGUMENT_ERROR = -5,
    NPP_SIZE_ERROR = -6,
    NPP_RANGE_ERROR = -7,
    NPP_NULL_POINTER_ERROR = -8,
    NPP_MEMORY_ALLOCATION_ERR = -9,
    NPP_DIVIDE_BY_ZERO_ERROR = -10,
    NPP_OUT_OFF_RANGE_ERROR = -11,
    NPP_DATA_TYPE_ERROR = -12,
    NPP_SCALE_RANGE_ERROR = -13,
    NPP_STEP_ERROR = -14,
    NPP_FFT_ORDER_ERROR = -15,
    NPP_FFT_FLAG_ERROR = -16,
    NPP_CONTEXT_MATCH_ERROR = -17,
    NPP_THRESHOLD_ERROR = -18,
    NPP_THRESHOLD_NEGATIVE_LEVEL_ERROR = -19,
    NPP_MOMENT_00_ZERO_ERROR = -20,
    NPP_MIRROR_FLIP_ERROR = -21,
    NPP_INTERPOLATION_ERROR = -22,
    NPP_RESIZE_FACTOR_ERROR = -23,
    NPP_MASK_SIZE_ERROR = -33,
    NPP_ANCHOR_ERROR = -34,
    NPP_STRIDE_ERROR = -37,
    NPP_CHANNEL_ERROR = -47,
    NPP_DIVISOR_ERROR = -51,
    NPP_COI_ERROR = -52,
    NPP_NUMBER_OF_CHANNELS_ERROR = -53,
    NPP_COEFFICIENT_ERROR = -56,
    NPP_RECTANGLE_ERROR = -57,
    NPP_QUADRANGLE_ERROR = -58,
    NPP_ZERO_MASK_VALUE_ERROR = -59,
    NPP_CHANNEL_ORDER_ERROR = -60,
    NPP_CORRUPTED_DATA_ERROR = -61,
    NPP_LUT_NUMBER_OF_LEVELS_ERROR = -106,
    NPP_HISTOGRAM_NUMBER_OF_LEVELS_ERROR = -107,
    NPP_NOT_EVEN_STEP_ERROR = -108,
    NPP_OVERFLOW_ERROR = -109,
    NPP_RESIZE_NO_OPERATION_ERROR = -201,
    NPP_QUALITY_INDEX_ERROR = -210,
    NPP_ROUND_MODE_NOT_SUPPORTED_ERROR = -213,
    NPP_STREAM_CTX_ERROR = -215,
    NPP_CUDA_KERNEL_EXECUTION_ERROR = -1000,
    NPP_ALIGNMENT_ERROR = -1002,
    NPP_MEMCPY_ERROR = -1003,
    NPP_MEMSET_ERROR = -1004,
    NPP_MEMFREE_ERROR = -1005,
    NPP_HAAR_CLASSIFIER_PIXEL_MATCH_ERROR = -1006,
    NPP_WRONG_INTERSECTION_ROI_ERROR = -1020,
    NPP_TEXTURE_BIND_ERROR = -1024,
    NPP_NOT_SUFFICIENT_COMPUTE_CAPABILITY = -1027,
    NPP_ZC_MODE_NOT_SUPPORTED_ERROR = -1028,
    NPP_LUT_PALETTE_BITSIZE_ERROR = -1030,
    NPP_INVALID_DEVICE_POINTER_ERROR = -1031,
    NPP_INVALID_HOST_POINTER_ERROR = -1032,
    NPP_LIBRARY_VERSION_MISMATCH_ERROR = -9998,
    NPP_NOT_SUPPORTED_MODE_ERROR = -9999
} NppStatus;

/* Choices. */

typedef enum {
    NPPI_INTER_UNDEFINED = 0,
    NPPI_INTER_NN = 1,
    NPPI_INTER_LINEAR = 2,
    NPPI_INTER_CUBIC = 4,
    NPPI_INTER_CUBIC2P_BSPLINE = 5,
    NPPI_INTER_CUBIC2P_CATMULLROM = 6,
    NPPI_INTER_CUBIC2P_B05C03 = 7,
    NPPI_INTER_SUPER = 8,
    NPPI_INTER_LANCZOS = 16,
    NPPI_INTER_LANCZOS3_ADVANCED = 17,
    NPPI_SMOOTH_EDGE = 1 << 27
} NppiInterpolationMode;

typedef enum {
    NPPI_BAYER_BGGR,
    NPPI_BAYER_RGGB,
    NPPI_BAYER_GBRG,
    NPPI_BAYER_GRBG
} NppiBayerGridPosition;

typedef enum {
    NPP_MASK_SIZE_1_X_3 = 0,
    NPP_MASK_SIZE_1_X_5 = 1,
    NPP_MASK_SIZE_3_X_1 = 100,
    NPP_MASK_SIZE_5_X_1 = 101,
    NPP_MASK_SIZE_3_X_3 = 200,
    NPP_MASK_SIZE_5_X_5 = 201,
    NPP_MASK_SIZE_7_X_7 = 400,
    NPP_MASK_SIZE_9_X_9 = 500,
    NPP_MASK_SIZE_11_X_11 = 600,
    NPP_MASK_SIZE_13_X_13 = 700,
    NPP_MASK_SIZE_15_X_15 = 800
} NppiMaskSize;

typedef enum {
    NPP_FILTER_SOBEL,
    NPP_FILTER_SCHARR
} NppiDifferentialKernel;

typedef enum {
    nppiNormInf,
    nppiNormL1,
    nppiNormL2
} NppiNorm;

typedef enum {
    NPP_HORIZONTAL_AXIS,
    NPP_VERTICAL_AXIS,
    NPP_BOTH_AXIS
} NppiAxis;

typedef enum {
    NPP_CMP_LESS,
    NPP_CMP_LESS_EQ,
    NPP_CMP_EQ,
    NPP_CMP_GREATER_EQ,
    NPP_CMP_GREATER
} NppCmpOp;

typedef enum {
    NPP_RND_NEAR,
    NPP_RND_FINANCIAL,
    NPP_RND_ZERO,
    NPP_ROUND_NEAREST_TIES_TO_EVEN = NPP_RND_NEAR,
    NPP_ROUND_NEAREST_TIES_AWAY_FROM_ZERO = NPP_RND_FINANCIAL,
    NPP_ROUND_TOWARD_ZERO = NPP_RND_ZERO
} NppRoundMode;

typedef enum {
    NPP_BORDER_UNDEFINED,
    NPP_BORDER_CONSTANT,
    NPP_BORDER_REPLICATE,
    NPP_BORDER_WRAP,
    NPP_BORDER_MIRROR,
    NPP_BORDER_NONE = NPP_BORDER_UNDEFINED
} NppiBorderType;

typedef enum {
    NPP_ALG_HINT_NONE,
    NPP_ALG_HINT_FAST,
    NPP_ALG_HINT_ACCURATE
} NppHintAlgorithm;

/* Arguments. */

typedef struct {
    int x, y;
} NppiPoint;

typedef struct {
    Npp32f x, y;
} NppiPoint32f;

typedef struct {
    Npp64f x, y;
} NppiPoint64f;

typedef struct {
    int width, height;
} NppiSize;

typedef struct {
    int x, y, width, height;
} NppiRect;

typedef struct {
    void *pData;
    int nStep;
    NppiSize oSize;
} NppiImageDescriptor;

typedef struct {
    const void *pSrc;
    int nSrcStep;
    void *pDst;
    int nDstStep;
} NppiResizeBatchCXR;

typedef struct {
    NppiRect oSrcRectROI, oDstRectROI;
} NppiResizeBatchROI_Advanced;

typedef struct {
    int major, minor, build;
} NppLibraryVersion;

/* Only hStream is read: a call runs on the GPU that holds its images. */
typedef struct {
    cudaStream_t hStream;
    int nCudaDeviceId;
    int nMultiProcessorCount;
    int nMaxThreadsPerMultiProcessor;
    int nMaxThreadsPerBlock;
    size_t nSharedMemPerBlock;
    int nCudaDevAttrComputeCapabilityMajor;
    int nCudaDevAttrComputeCapabilityMinor;
    unsigned int nStreamFlags;
    int nReserved0;
} NppStreamContext;

#endif
