/* What cuda_intrinsics.cuh has, for AMD's GPUs. The tests' shim compiles this file for the host. */
#pragma once

/*
 * The kernel reads its parameters where they arrive: given a name, they would be copied to each
 * thread's own memory as soon as one was indexed. `blocks` is tuned to NVIDIA's registers.
 */
#define KERNEL(threads, blocks)                                                   \
    PXF_INLINE void run_kernel(LAUNCH);                                           \
    extern "C" __global__ void __launch_bounds__(threads) pxf_kernel_main(launch) \
    {                                                                             \
        run_kernel(*(const launch *)__builtin_amdgcn_kernarg_segment_ptr());      \
    }                                                                             \
    PXF_INLINE void run_kernel
#define LAUNCH const launch &

PXF_INLINE char *global_memory(uint64_t address)
{
    typedef __attribute__((address_space(1))) char global_char;
    return (char *)(global_char *)address;
}

PXF_INLINE void wait_for_earlier_kernels()
{
}

PXF_INLINE void admit_next_kernel()
{
}

/* A wavefront runs in step, so only the compiler needs holding back. */
PXF_INLINE void sync_warp()
{
    __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
    __builtin_amdgcn_wave_barrier();
    __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

/* In a wavefront of 64, a thread of the upper warp reads from the upper half. */
PXF_INLINE uint32_t from_lane(uint32_t word, int lane)
{
    uint32_t own = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
    uint32_t source = (own & PXF_WARP_SIZE) | (uint32_t)lane % PXF_WARP_SIZE;
    return __builtin_amdgcn_ds_bpermute(4 * source, word);
}

/* A fence waits only for its own wavefront's writes. */
PXF_INLINE void publish_writes()
{
    __threadfence();
}

PXF_INLINE void prefetch(const char *address)
{
    __builtin_prefetch(address);
}

PXF_INLINE char *kept(char *address)
{
    return address;
}

PXF_INLINE char *advance(const char *address, int32_t count, int32_t stride)
{
    return global_memory((uint64_t)address + (uint64_t)((int64_t)count * stride));
}

/* The instruction's selector has a byte for each digit. */
PXF_INLINE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    uint32_t pairs = (selector & 0x77) | (selector & 0x7700) << 8;
    return __builtin_amdgcn_perm(high, low, (pairs | pairs << 4) & 0x07070707);
}

PXF_INLINE int32_t dot_unsigned(uint32_t bytes, uint32_t weights, int32_t sum)
{
#if __has_builtin(__builtin_amdgcn_udot4)
    return __builtin_amdgcn_udot4(bytes, weights, sum, false);
#else
#pragma unroll
    for (int k = 0; k < 32; k += 8)
        sum += (bytes >> k & 0xFF) * (weights >> k & 0xFF);
    return sum;
#endif
}

/*
 * Few of these GPUs can mix signs, so the weights are raised by 128, and that is taken off again.
 */
PXF_INLINE int32_t dot_signed(uint32_t bytes, uint32_t weights, int32_t sum)
{
    return (uint32_t)dot_unsigned(bytes, weights ^ 0x80808080, sum) -
           (uint32_t)dot_unsigned(bytes, 0x80808080, 0);
}

PXF_INLINE int32_t dot_low(uint32_t bytes, uint32_t weights, int32_t sum)
{
    return (uint32_t)sum + (uint8_t)bytes * (int16_t)weights +
           (uint8_t)(bytes >> 8) * (int16_t)(weights >> 16);
}

PXF_INLINE int32_t dot_high(uint32_t bytes, uint32_t weights, int32_t sum)
{
    return dot_low(bytes >> 16, weights, sum);
}

PXF_INLINE uint32_t dot_unsigned_half(uint32_t bytes, bool high, uint32_t weights, uint32_t sum)
{
    bytes >>= 16 * high;
    return sum + (bytes & 0xFF) * (weights & 0xFFFF) + (bytes >> 8 & 0xFF) * (weights >> 16);
}

typedef uint16_t two_halves __attribute__((vector_size(4)));

PXF_INLINE uint32_t min_halves(uint32_t a, uint32_t b)
{
    return (uint32_t)((two_halves)a < (two_halves)b ? (two_halves)a : (two_halves)b);
}

PXF_INLINE uint32_t max_halves(uint32_t a, uint32_t b)
{
    return (uint32_t)((two_halves)a > (two_halves)b ? (two_halves)a : (two_halves)b);
}

PXF_INLINE uint32_t encode_two_bytes(float first, float second, uint32_t above)
{
    return above << 16 | pxf_encode(PXF_U8, second) << 8 | pxf_encode(PXF_U8, first);
}

PXF_INLINE float rough_reciprocal(float a)
{
    return __builtin_amdgcn_rcpf(a);
}
