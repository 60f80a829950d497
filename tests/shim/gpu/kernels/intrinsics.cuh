/* The kernels' intrinsics for the host; this takes the place of the GPU's file of the same name. */
#pragma once

#include "shim.h"

static const shim_thread *running;

#define threadIdx (running->thread)
#define blockIdx (running->block)
#define __device__
#define BY_VALUE const
#define PXF_METHOD inline

struct launch;
template <class Launch> static void call_kernel(void (*kernel)(Launch), const void *parameters)
{
    kernel(*(const Launch *)parameters);
}

#define KERNEL(threads, blocks)                                                          \
    static void kernel_main(const launch l);                                             \
    extern "C" SHIM_API void shim_run(const shim_thread *thread, const void *parameters) \
    {                                                                                    \
        running = thread;                                                                \
        call_kernel(kernel_main, parameters);                                            \
    }                                                                                    \
    static void kernel_main

PXF_INLINE char *shared_memory()
{
    return running->shared;
}

PXF_INLINE char *global_memory(uint64_t address)
{
    return (char *)address;
}

PXF_INLINE void wait_for_earlier_kernels()
{
}

PXF_INLINE void sync_block()
{
    running->wait(true);
}

PXF_INLINE void sync_warp()
{
    running->wait(false);
}

typedef uint32_t shown_words[6];

/* What each thread of the warp has passed. Two sets take turns, so that one barrier is enough. */
static const shown_words *show_to_warp(const shown_words &words)
{
    static shown_words shown[SHIM_MOST_WARPS][2][32];
    static bool turns[SHIM_MOST_WARPS][32];
    shown_words *set = shown[threadIdx.y][turns[threadIdx.y][threadIdx.x] ^= true];
    memcpy(set[threadIdx.x], words, sizeof words);
    sync_warp();
    return set;
}

PXF_INLINE uint32_t from_lane(uint32_t word, int lane)
{
    return show_to_warp({word})[lane & 31][0];
}

PXF_INLINE void add_atomically(uint32_t *counter, uint32_t amount)
{
    *counter += amount;
}

PXF_INLINE uint32_t swap_if_equal(uint32_t *word, uint32_t expected, uint32_t replacement)
{
    uint32_t held = *word;
    *word = held == expected ? replacement : held;
    return held;
}

/* A read, so that an address outside the image is found. */
PXF_INLINE void prefetch(const char *address)
{
    (void)*(const volatile char *)address;
}

PXF_INLINE char *kept(char *address)
{
    return address;
}

PXF_INLINE char *advance(const char *address, int32_t count, int32_t stride)
{
    return (char *)((uint64_t)address + (uint64_t)((int64_t)count * stride));
}

PXF_INLINE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    uint64_t both = (uint64_t)high << 32 | low;
    uint32_t word = 0;
    for (int k = 0; k < 4; k++)
        word |= (uint32_t)(both >> 8 * (selector >> 4 * k & 7) & 0xFF) << 8 * k;
    return word;
}

PXF_INLINE uint32_t shift_pair(uint32_t low, uint32_t high, uint32_t bits)
{
    return (uint32_t)(((uint64_t)high << 32 | low) >> bits % 32);
}

template <class Weight>
PXF_INLINE int32_t dot_product(uint32_t bytes, uint32_t weights, int32_t sum)
{
    for (int k = 0; k < 32; k += 8)
        sum += (uint8_t)(bytes >> k) * (Weight)(weights >> k);
    return sum;
}

#define dot_unsigned dot_product<uint8_t>
#define dot_signed dot_product<int8_t>

PXF_INLINE int32_t dot_low(uint32_t bytes, uint32_t weights, int32_t sum)
{
    return sum + (uint8_t)bytes * (int16_t)weights +
           (uint8_t)(bytes >> 8) * (int16_t)(weights >> 16);
}

PXF_INLINE int32_t dot_high(uint32_t bytes, uint32_t weights, int32_t sum)
{
    return dot_low(bytes >> 16, weights, sum);
}

template <bool SIGNED_WEIGHTS>
static void multiply_matrices(const uint32_t weights[4], uint32_t low, uint32_t high,
                              int32_t sums[4])
{
    const shown_words *all =
        show_to_warp({weights[0], weights[1], weights[2], weights[3], low, high});
    for (int k = 0; k < 32; k++) {
        int t = k / 8, half = k / 4 % 2, sum = k % 4;
        uint32_t bytes = all[threadIdx.x % 4 * 8 + sum % 2 * 4 + t][4 + half];
        uint32_t row = all[threadIdx.x / 4 * 4 + t][2 * half + sum / 2];
        sums[sum] = SIGNED_WEIGHTS ? dot_signed(bytes, row, sums[sum])
                                   : dot_unsigned(bytes, row, sums[sum]);
    }
}

PXF_INLINE uint32_t min_halves(uint32_t a, uint32_t b)
{
    return (uint32_t)pxf_min(a >> 16, b >> 16) << 16 | pxf_min(a & 0xFFFF, b & 0xFFFF);
}

PXF_INLINE uint32_t max_halves(uint32_t a, uint32_t b)
{
    return a ^ b ^ min_halves(a, b);
}

PXF_INLINE uint32_t encode_two_bytes(float first, float second, uint32_t above)
{
    return above << 16 | pxf_encode(PXF_U8, second) << 8 | pxf_encode(PXF_U8, first);
}
