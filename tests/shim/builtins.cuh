/*
 * What a GPU's compiler gives a kernel, for the host; it comes before the kernel's source. The
 * instructions are AMD's, since hip_intrinsics.cuh is C++ where cuda_intrinsics.cuh is assembly.
 */
#include "shim.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

static const shim_thread *running;

#define threadIdx (running->thread)
#define blockIdx (running->block)
#define __device__
#define __forceinline__ inline
#define __global__

#define __builtin_amdgcn_kernarg_segment_ptr() nullptr /* run_thread passes them */

template <class Launch, void (*BODY)(const Launch &)>
static void run_thread(const shim_thread *thread, const void *parameters)
{
    running = thread;
    BODY(*(const Launch *)parameters);
}

/* It follows `extern "C" void` in KERNEL, where the kernel's body has been declared. */
#define __launch_bounds__(threads)                                                         \
    unused_function();                                                                     \
    extern "C" SHIM_API const shim_export shim_exported = {run_thread<launch, run_kernel>, \
                                                           sizeof(launch), threads};       \
    static void

static char *shared_memory()
{
    return running->shared;
}

#define __syncthreads() running->wait_for_block((size_t)__builtin_return_address(0))
#define __builtin_amdgcn_wave_barrier() running->wait_for_warp()
#define __builtin_amdgcn_fence(order, scope)
#define __threadfence()
/* A read, so that an address outside the image is found. */
#define __builtin_prefetch(address) (void)*(const volatile char *)(address)
#define __builtin_amdgcn_rcpf(a) (1 / (a))
#define __umulhi(a, b) (uint32_t)((uint64_t)(a) * (b) >> 32)
#define __funnelshift_r(low, high, bits) (uint32_t)(((uint64_t)(high) << 32 | (low)) >> (bits) % 32)

/* One thread runs at a time. */
template <class T> static T atomicCAS(T *word, T expected, T replacement)
{
    T held = *word;
    *word = held == expected ? replacement : held;
    return held;
}

#define atomicAdd(word, amount) atomicCAS(word, *(word), *(word) + (amount))
#define atomicMax(word, value) atomicCAS(word, *(word), *(word) > (value) ? *(word) : (value))

static uint32_t __builtin_amdgcn_perm(uint32_t high, uint32_t low, uint32_t selector)
{
    const uint32_t both[] = {low, high};
    const uint8_t *bytes = (const uint8_t *)both;
    if (selector & 0xF8F8F8F8) /* which would choose signs and constants */
        __builtin_trap();
    return bytes[selector & 7] | bytes[selector >> 8 & 7] << 8 | bytes[selector >> 16 & 7] << 16 |
           (uint32_t)bytes[selector >> 24] << 24;
}

template <class Weight> static uint32_t dot_of_bytes(uint32_t bytes, uint32_t weights, uint32_t sum)
{
    for (int k = 0; k < 32; k += 8)
        sum += (uint8_t)(bytes >> k) * (Weight)(weights >> k);
    return sum;
}

static unsigned thread_number()
{
    return threadIdx.y * SHIM_WARP + threadIdx.x;
}

/* Each adds to `sum` the lanes below this one, of those that `mask` marks in its half. */
static uint32_t count_below(uint64_t mask, uint32_t sum)
{
    return sum + __builtin_popcountll(mask & ((1ULL << thread_number() % running->width) - 1));
}

#define __builtin_amdgcn_mbcnt_lo(mask, sum) count_below(mask, sum)
#define __builtin_amdgcn_mbcnt_hi(mask, sum) count_below((uint64_t)(mask) << 32, sum)

typedef uint32_t shown_words[6];

/* What each thread of the block has passed. Two sets take turns, so that one barrier is enough. */
static const shown_words *show_to_warp(const shown_words &words)
{
    static shown_words shown[2][SHIM_MOST_THREADS];
    static bool turns[SHIM_MOST_THREADS];
    shown_words *set = shown[turns[thread_number()] ^= true];
    memcpy(set[thread_number()], words, sizeof words);
    running->wait_for_warp();
    return set;
}

/* It reaches the whole wavefront, whose other warp may be anywhere, and so gives rubbish. */
static uint32_t __builtin_amdgcn_ds_bpermute(uint32_t address, uint32_t word)
{
    const shown_words *all = show_to_warp({word});
    unsigned source =
        thread_number() / running->width * running->width + address / 4 % running->width;
    return source / SHIM_WARP == threadIdx.y ? all[source][0] : 0xBAD0BAD0;
}

#ifdef SHIM_HIP
#undef __has_builtin
#define __has_builtin(name) 1
#define __builtin_amdgcn_udot4(bytes, weights, sum, clamps) \
    dot_of_bytes<uint8_t>(bytes, weights, sum)
#else
/* NVIDIA's tensor cores. */
#define PXF_HAS_MATRICES
template <bool SIGNED_WEIGHTS>
static void multiply_matrices(const uint32_t weights[4], uint32_t low, uint32_t high,
                              int32_t sums[4])
{
    const shown_words *all =
        show_to_warp({weights[0], weights[1], weights[2], weights[3], low, high}) +
        threadIdx.y * SHIM_WARP;
    for (int k = 0; k < 32; k++) {
        int t = k / 8, half = k / 4 % 2, sum = k % 4;
        uint32_t bytes = all[threadIdx.x % 4 * 8 + sum % 2 * 4 + t][4 + half];
        uint32_t row = all[threadIdx.x / 4 * 4 + t][2 * half + sum / 2];
        sums[sum] =
            (SIGNED_WEIGHTS ? dot_of_bytes<int8_t> : dot_of_bytes<uint8_t>)(bytes, row, sums[sum]);
    }
}
#endif
