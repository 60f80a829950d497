/* The kernels' intrinsics for the host; this takes the place of the GPU's file of the same name. */
#pragma once

#include "shim.h"

static const shim_thread *running;

#define threadIdx (running->thread)
#define blockIdx (running->block)
#define __device__
#define BY_VALUE const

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

PXF_INLINE void sync_block()
{
    running->wait(true);
}

PXF_INLINE void sync_warp()
{
    running->wait(false);
}

PXF_INLINE void add_atomically(uint32_t *counter, uint32_t amount)
{
    *counter += amount;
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
