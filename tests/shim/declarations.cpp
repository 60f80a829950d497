/* Compiles only if our declarations agree with the headers of HIP, or else with CUDA's. */
#include <cstddef>
#include <type_traits>

#ifdef __HIP_PLATFORM_AMD__
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
/* It has overloads in C++. */
#define hipMallocFromPoolAsync \
    static_cast<hipError_t (*)(void **, size_t, hipMemPool_t, hipStream_t)>(hipMallocFromPoolAsync)
#else
#include <cuda.h>
#include <nvrtc.h>
#endif

#define _Alignas alignas
#define _Atomic(type) type
#include "gpu/cuda.h"
#include "gpu/hip.h"

template <class T, class = void> constexpr size_t size_if_known = 0;
template <class T>
constexpr size_t size_if_known<T, std::enable_if_t<std::is_object_v<T> && sizeof(T)>> = sizeof(T);

/* Passed in the same way; and where both say what they point to, that has one size too. */
template <class Ours, class Theirs> constexpr bool agree()
{
    size_t ours = size_if_known<std::remove_pointer_t<Ours>>;
    size_t theirs = size_if_known<std::remove_pointer_t<Theirs>>;
    return sizeof(Ours) == sizeof(Theirs) && !std::is_class_v<Theirs> &&
           !std::is_floating_point_v<Theirs> && (!ours || !theirs || ours == theirs);
}

template <class OurResult, class... Ours> struct call;
template <class OurResult, class... Ours> struct call<OurResult(Ours...)> {
    template <class Result, class... Theirs>
    static constexpr bool agrees_with(Result (*)(Theirs...))
    {
        return agree<OurResult, Result>() && (agree<Ours, Theirs>() && ...);
    }
};

#define CHECK_CALL(name, symbol, parameters) \
    static_assert(call<int parameters>::agrees_with(symbol), #symbol);
#define CHECK_NUMBER(ours, theirs) static_assert((int)(ours) == (int)(theirs), #ours)
#define CHECK_FIELD(our_type, ours, their_type, theirs) \
    static_assert(offsetof(our_type, ours) == offsetof(their_type, theirs), #ours)

#ifdef __HIP_PLATFORM_AMD__
#define CHECK_PAIR(name, cuda, hip, parameters) CHECK_CALL(name, hip, parameters)
#define EITHER(cuda, hip) hip
#else
#define CHECK_PAIR(name, cuda, hip, parameters) CHECK_CALL(name, cuda, parameters)
#define EITHER(cuda, hip) cuda
#endif

/* clang-format off */
PXF_DRIVER_CALLS(CHECK_PAIR)
PXF_COMPILER_CALLS(CHECK_PAIR)
CHECK_NUMBER(PXF_DRIVER_OUT_OF_MEMORY, EITHER(CUDA_ERROR_OUT_OF_MEMORY, hipErrorOutOfMemory));
CHECK_NUMBER(PXF_POOL_PINNED, EITHER(CU_MEM_ALLOCATION_TYPE_PINNED, hipMemAllocationTypePinned));
CHECK_NUMBER(PXF_POOL_ON_DEVICE, EITHER(CU_MEM_LOCATION_TYPE_DEVICE, hipMemLocationTypeDevice));
CHECK_NUMBER(PXF_POOL_KEEPS_BYTES, EITHER(CU_MEMPOOL_ATTR_RELEASE_THRESHOLD, hipMemPoolAttrReleaseThreshold));
CHECK_NUMBER(PXF_CAPTURE_RELAXED, EITHER(CU_STREAM_CAPTURE_MODE_RELAXED, hipStreamCaptureModeRelaxed));
typedef EITHER(CUmemPoolProps, hipMemPoolProps) pool_options;
CHECK_FIELD(pxf_pool_options, allocation_type, pool_options, allocType);
CHECK_FIELD(pxf_pool_options, location_type, pool_options, location.type);
CHECK_FIELD(pxf_pool_options, location, pool_options, location.id);

#ifdef __HIP_PLATFORM_AMD__
/* From HIP 6 on, the plain name is a macro for a newer call, and the symbol keeps the old struct. */
#ifdef hipGetDeviceProperties
#include <hip/hip_deprecated.h>
#undef hipGetDeviceProperties
#define hipGetDeviceProperties hipGetDevicePropertiesR0000
typedef hipDeviceProp_tR0000 properties;
#else
typedef hipDeviceProp_t properties;
#endif
PXF_HIP_CALLS(CHECK_CALL)
static_assert(call<pxf_hip_error_text>::agrees_with(hipGetErrorString));
static_assert(HIP_VERSION >= PXF_OLDEST_HIP);
CHECK_NUMBER(PXF_HIP_MULTIPROCESSORS, hipDeviceAttributeMultiprocessorCount);
CHECK_NUMBER(PXF_HIP_MOST_SHARED_BYTES, hipDeviceAttributeMaxSharedMemoryPerBlock);
CHECK_NUMBER(PXF_HIP_COPY_ANYWHERE, hipMemcpyDefault);
CHECK_FIELD(pxf_hip_pointer, device, hipPointerAttribute_t, device);
CHECK_FIELD(pxf_hip_pointer, on_device, hipPointerAttribute_t, devicePointer);
CHECK_FIELD(pxf_hip_pointer, on_host, hipPointerAttribute_t, hostPointer);
CHECK_FIELD(pxf_hip_pointer, is_managed, hipPointerAttribute_t, isManaged);
CHECK_FIELD(pxf_hip_properties, architecture, properties, gcnArchName);
#else
PXF_CUDA_CALLS(CHECK_CALL)
PXF_NVRTC_CALLS(CHECK_CALL)
CHECK_NUMBER(PXF_CU_MULTIPROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
CHECK_NUMBER(PXF_CU_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
CHECK_NUMBER(PXF_CU_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
CHECK_NUMBER(PXF_CU_MOST_SHARED_BYTES, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
CHECK_NUMBER(PXF_CU_KERNEL_SHARED_BYTES, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES);
CHECK_NUMBER(PXF_CU_POINTER_TYPE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE);
CHECK_NUMBER(PXF_CU_POINTER_IS_MANAGED, CU_POINTER_ATTRIBUTE_IS_MANAGED);
CHECK_NUMBER(PXF_CU_POINTER_DEVICE, CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL);
CHECK_NUMBER(PXF_CU_POINTER_START, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR);
CHECK_NUMBER(PXF_CU_POINTER_SIZE, CU_POINTER_ATTRIBUTE_RANGE_SIZE);
CHECK_NUMBER(PXF_CU_TYPE_HOST, CU_MEMORYTYPE_HOST);
CHECK_NUMBER(PXF_CU_LAUNCH_EARLY, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION);
CHECK_NUMBER(sizeof(pxf_cu_launch_attribute), sizeof(CUlaunchAttribute));
CHECK_FIELD(pxf_cu_launch_attribute, value, CUlaunchAttribute, value);
CHECK_FIELD(pxf_cu_launch, grid.threads, CUlaunchConfig, blockDimX);
CHECK_FIELD(pxf_cu_launch, grid.shared_bytes, CUlaunchConfig, sharedMemBytes);
CHECK_FIELD(pxf_cu_launch, grid.stream, CUlaunchConfig, hStream);
CHECK_FIELD(pxf_cu_launch, attributes, CUlaunchConfig, attrs);
CHECK_FIELD(pxf_cu_launch, attribute_count, CUlaunchConfig, numAttrs);
#endif
