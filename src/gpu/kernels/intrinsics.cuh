/*
 * All that the kernels need of a GPU: first what is its maker's own, then what CUDA and HIP spell
 * alike. A warp is always 32 threads, so a wavefront of 64 holds two. They may part ways, but they
 * must come to each sync_block together, and neither may wait for the other anywhere else.
 */
#pragma once

#ifdef __CUDACC_RTC__
#include "gpu/kernels/cuda_intrinsics.cuh"
#else
#include "gpu/kernels/hip_intrinsics.cuh"
#endif

#define PXF_METHOD __device__ __forceinline__
#define PXF_OUT_OF_LINE static __device__ __attribute__((noinline))

#ifdef PXF_ON_GPU
PXF_INLINE char *shared_memory()
{
    extern __shared__ __align__(16) char memory[];
    return memory;
}
#endif

PXF_INLINE void sync_block()
{
    __syncthreads();
}

PXF_INLINE void add_atomically(uint32_t *counter, uint32_t amount)
{
    atomicAdd(counter, amount);
}

/* Atomically. Gives what the word held. */
PXF_INLINE uint32_t swap_if_equal(uint32_t *word, uint32_t expected, uint32_t replacement)
{
    return atomicCAS(word, expected, replacement);
}

PXF_INLINE void pxf_tally_add(uint64_t *word, uint64_t amount)
{
    atomicAdd(word, amount);
}

PXF_INLINE void pxf_tally_raise(uint64_t *word, uint64_t value)
{
    atomicMax(word, value);
}

/*
 * For one thread, after publish_writes and sync_block: gives how many blocks came here before this
 * one. What those and this block wrote is then there for volatile reads.
 */
PXF_INLINE uint64_t check_in(uint64_t *arrivals)
{
    __threadfence();
    uint64_t earlier = atomicAdd(arrivals, (uint64_t)1);
    __threadfence();
    return earlier;
}

/* The word that starts `bits` modulo 32 into high:low. */
PXF_INLINE uint32_t shift_pair(uint32_t low, uint32_t high, uint32_t bits)
{
    return __funnelshift_r(low, high, bits);
}

PXF_INLINE uint32_t high_product(uint32_t a, uint32_t b)
{
    return __umulhi(a, b);
}

#ifndef PXF_HAS_MATRICES
/*
 * For a whole warp: adds 16x32 weights times 32x8 unsigned bytes to 16x8 sums. Thread 4 g + t has
 * - in `weights`, the columns from 4 t of rows g and g + 8, then those from 16 + 4 t;
 * - in `low` and `high`, the rows from 4 t and from 16 + 4 t of column g;
 * - in `sums`, the columns 2 t and 2 t + 1 of row g, then of row g + 8.
 */
template <bool SIGNED_WEIGHTS>
PXF_INLINE void multiply_matrices(const uint32_t weights[4], uint32_t low, uint32_t high,
                                  int32_t sums[4])
{
    int lane = threadIdx.x;
#pragma unroll
    for (int k = 0; k < 32; k++) {
        int t = k / 8, half = k / 4 % 2, sum = k % 4;
        uint32_t bytes = from_lane(half ? high : low, lane % 4 * 8 + sum % 2 * 4 + t);
        uint32_t row = from_lane(weights[2 * half + sum / 2], lane / 4 * 4 + t);
        sums[sum] = SIGNED_WEIGHTS ? dot_signed(bytes, row, sums[sum])
                                   : dot_unsigned(bytes, row, sums[sum]);
    }
}
#endif
