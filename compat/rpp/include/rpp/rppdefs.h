/* RPP's types, with its layouts and values, for C and C++. */
#ifndef PIXFUSE_RPPDEFS_H
#define PIXFUSE_RPPDEFS_H

#include "rpp_half.h"

#include <stdbool.h>
#include <stddef.h>

/* RPP's headers bring in these, and programs come to rely on it. */
#ifdef __cplusplus
#include <cmath>
#include <vector>
#if __cplusplus >= 201703L
#include <filesystem>
namespace fs = std::filesystem;
#endif
#endif

#if defined(__HIP_PLATFORM_NVIDIA__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>
#endif

#define SHARED_PUBLIC __attribute__((visibility("default")))

/* clang-format off */
#ifdef __cplusplus
#define PIXFUSE_RPP_API extern "C" SHARED_PUBLIC
#define PIXFUSE_RPP_DEFAULT(value) = value
#else
#define PIXFUSE_RPP_API SHARED_PUBLIC
#define PIXFUSE_RPP_DEFAULT(value)
#endif
/* clang-format on */

#define RPP_MIN_8U 0
#define RPP_MAX_8U 255
#define RPPT_MAX_DIMS 5
#define RPPT_MAX_DIMS_SAMPLE 4
#define DROPOUT_FIXED_SEED 42
#define RANDOM_ERASE_NOISE_BUFFER_SIDE 255

static const float ONE_OVER_255 = 1.0F / 255;
static const float ONE_OVER_6 = 1.0F / 6;
static const float ONE_OVER_3 = 1.0F / 3;
static const float TWO_OVER_3 = 2.0F / 3;

typedef unsigned char Rpp8u;
typedef signed char Rpp8s;
typedef unsigned short Rpp16u;
typedef short Rpp16s;
typedef unsigned int Rpp32u;
typedef int Rpp32s;
typedef unsigned long long Rpp64u;
typedef long long Rpp64s;
typedef float Rpp32f;
typedef double Rpp64f;
typedef void *RppPtr_t;
typedef size_t RppSize_t;

typedef struct rppHandle *rppHandle_t;
typedef rppHandle_t RppHandle_t;
/* A hipStream_t, which on NVIDIA's GPUs is a cudaStream_t. */
#ifdef __HIP_PLATFORM_AMD__
typedef struct ihipStream_t *rppAcceleratorQueue_t;
#else
typedef struct CUstream_st *rppAcceleratorQueue_t;
#endif

/* Statuses. After a failure, pxf_last_error of <pixfuse/pixfuse.h> gives the reason in words. */

typedef enum {
    rppStatusSuccess = 0,
    rppStatusBadParm = -1,
    rppStatusUnknownError = -2,
    rppStatusNotInitialized = -3,
    rppStatusInvalidValue = -4,
    rppStatusAllocFailed = -5,
    rppStatusInternalError = -6,
    rppStatusNotImplemented = -7,
    rppStatusUnsupportedOp = -8
} rppStatus_t;

/* clang-format off */
#define PIXFUSE_RPP_STATUSES(X) \
    X(RPP_SUCCESS, 0) \
    X(RPP_ERROR, -1) \
    X(RPP_ERROR_INVALID_ARGUMENTS, -2) \
    X(RPP_ERROR_LOW_OFFSET, -3) \
    X(RPP_ERROR_ZERO_DIVISION, -4) \
    X(RPP_ERROR_HIGH_SRC_DIMENSION, -5) \
    X(RPP_ERROR_NOT_IMPLEMENTED, -6) \
    X(RPP_ERROR_INVALID_SRC_CHANNELS, -7) \
    X(RPP_ERROR_INVALID_DST_CHANNELS, -8) \
    X(RPP_ERROR_INVALID_SRC_LAYOUT, -9) \
    X(RPP_ERROR_INVALID_DST_LAYOUT, -10) \
    X(RPP_ERROR_INVALID_SRC_DATATYPE, -11) \
    X(RPP_ERROR_INVALID_DST_DATATYPE, -12) \
    X(RPP_ERROR_INVALID_SRC_OR_DST_DATATYPE, -13) \
    X(RPP_ERROR_INSUFFICIENT_DST_BUFFER_LENGTH, -14) \
    X(RPP_ERROR_INVALID_PARAMETER_DATATYPE, -15) \
    X(RPP_ERROR_NOT_ENOUGH_MEMORY, -16) \
    X(RPP_ERROR_OUT_OF_BOUND_SRC_ROI, -17) \
    X(RPP_ERROR_LAYOUT_MISMATCH, -18) \
    X(RPP_ERROR_INVALID_CHANNELS, -19) \
    X(RPP_ERROR_INVALID_OUTPUT_TILE_LENGTH, -20) \
    X(RPP_ERROR_OUT_OF_BOUND_SHARED_MEMORY_SIZE, -21) \
    X(RPP_ERROR_OUT_OF_BOUND_SCRATCH_MEMORY_SIZE, -22) \
    X(RPP_ERROR_INVALID_SRC_DIMS, -23) \
    X(RPP_ERROR_INVALID_DST_DIMS, -24) \
    X(RPP_ERROR_INVALID_DIM_LENGTHS, -25) \
    X(RPP_ERROR_INVALID_AXIS, -26) \
    X(RPP_ERROR_INCOMPATIBLE_BACKEND, -27) \
    X(RPP_ERROR_HIP_LAUNCH, -28) \
    X(RPP_ERROR_HIP_RUNTIME, -29)
#define PIXFUSE_RPP_ENUMERATOR(name, value) name = (value),
#define PIXFUSE_RPP_CASE(name, value) case name: return #name;
/* clang-format on */

typedef enum {
    PIXFUSE_RPP_STATUSES(PIXFUSE_RPP_ENUMERATOR)
} RppStatus;

static inline const char *rppGetStatusString(RppStatus status)
{
    switch (status) {
        PIXFUSE_RPP_STATUSES(PIXFUSE_RPP_CASE)
    }
    return "RPP_STATUS_UNKNOWN";
}

#define RPP_RETURN_IF_ERROR(expression)       \
    do {                                      \
        RppStatus rpp_status_ = (expression); \
        if (rpp_status_ != RPP_SUCCESS)       \
            return rpp_status_;               \
    } while (0)

/* Choices. */

typedef enum {
    RPP_HOST_BACKEND,
    RPP_HIP_BACKEND
} RppBackend;

typedef enum {
    U8,
    F32,
    F16,
    I8,
    I16,
    U16,
    I32,
    U32
} RpptDataType;

typedef enum {
    NCHW,
    NHWC,
    NCDHW,
    NDHWC,
    NHW,
    NFT,
    NTF
} RpptLayout;

typedef enum {
    LTRB,
    XYWH
} RpptRoiType;

typedef enum {
    LTFRBB,
    XYZWHD
} RpptRoi3DType;

typedef enum {
    RGBtype,
    BGRtype
} RpptSubpixelLayout;

typedef enum {
    NEAREST_NEIGHBOR,
    BILINEAR,
    BICUBIC,
    LANCZOS,
    GAUSSIAN,
    TRIANGULAR
} RpptInterpolationType;

typedef enum {
    REPLICATE,
    CONSTANT,
    REFLECT_NO_EDGE
} RpptImageBorderType;

typedef enum {
    TOP_EDGE,
    BOTTOM_EDGE,
    LEFT_EDGE,
    RIGHT_EDGE
} RpptImageBorderEdge;

typedef enum {
    RpptColorStandard_BT709 = 0,
    RpptColorStandard_FCC = 4,
    RpptColorStandard_BT470BG = 5,
    RpptColorStandard_BT601 = 6,
    RpptColorStandard_SMPTE240M = 7,
    RpptColorStandard_BT2020_NCL = 9,
    RpptColorStandard_BT2020_CL = 10
} RpptColorStandard;

typedef enum {
    RpptColorRange_STUDIO = 0,
    RpptColorRange_FULL = 2
} RpptColorRange;

/* Tensors. Their data starts `offsetInBytes` past the pointer, and strides count elements. */

typedef struct {
    Rpp32u nStride, cStride, hStride, wStride;
} RpptStrides;

typedef struct {
    RppSize_t numDims;
    Rpp32u offsetInBytes;
    RpptDataType dataType;
    Rpp32u n, c, h, w;
    RpptStrides strides;
    RpptLayout layout;
} RpptDesc, *RpptDescPtr;

typedef struct {
    RppSize_t numDims;
    Rpp32u offsetInBytes;
    RpptDataType dataType;
    Rpp32u dims[RPPT_MAX_DIMS];
    Rpp32u strides[RPPT_MAX_DIMS];
    RpptLayout layout;
} RpptGenericDesc, *RpptGenericDescPtr;

/* Regions. One that is given by its corners includes both. */

typedef struct {
    int x, y;
} RpptPoint2D;

typedef struct {
    RpptPoint2D lt, rb;
} RpptRoiLtrb;

typedef struct {
    RpptPoint2D xy;
    int roiWidth, roiHeight;
} RpptRoiXywh;

typedef union {
    RpptRoiLtrb ltrbROI;
    RpptRoiXywh xywhROI;
} RpptROI, *RpptROIPtr;

typedef struct {
    int x, y, z;
} RpptPoint3D;

typedef struct {
    RpptPoint3D ltf, rbb;
} RpptRoiLtfrbb;

typedef struct {
    RpptPoint3D xyz;
    int roiWidth, roiHeight, roiDepth;
} RpptRoiXyzwhd;

typedef union {
    RpptRoiLtfrbb ltfrbbROI;
    RpptRoiXyzwhd xyzwhdROI;
} RpptROI3D, *RpptROI3DPtr;

/* Parameters. */

typedef struct {
    Rpp32u width, height;
} RpptImagePatch, *RpptImagePatchPtr;

typedef struct {
    RpptPoint2D r, g, b;
} RpptChannelOffsets;

typedef struct {
    Rpp8u R, G, B;
} RpptRGB;

typedef struct {
    Rpp32f R, G, B;
} RpptFloatRGB;

typedef struct {
    Rpp32u x, y;
} RpptUintVector2D;

typedef struct {
    Rpp32f x, y;
} RpptFloatVector2D;

typedef struct {
    Rpp32f data[6];
} Rpp32f6;

typedef struct {
    Rpp32f data[9];
} Rpp32f9;

#endif
