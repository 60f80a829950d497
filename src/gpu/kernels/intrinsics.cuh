/* All that the kernels need of a particular GPU. Another GPU, or the host, replaces this file. */
#pragma once

/* `blocks` is how many must fit a multiprocessor; 0 leaves the registers to the compiler. */
#define KERNEL(threads, blocks) \
    extern "C" __global__ void __launch_bounds__(threads, blocks) pxf_kernel_main
#define BY_VALUE const __grid_constant__

PXF_INLINE char *shared_memory()
{
    extern __shared__ __align__(16) char memory[];
    return memory;
}

/* Not __cvta_global_to_generic, on which NVRTC 13.0 can loop for ever. */
PXF_INLINE char *global_memory(uint64_t address)
{
    char *memory = (char *)address;
    __builtin_assume(__isGlobal(memory));
    return memory;
}

PXF_INLINE void sync_block()
{
    __syncthreads();
}

PXF_INLINE void sync_warp()
{
    __syncwarp();
}

PXF_INLINE void add_atomically(uint32_t *counter, uint32_t amount)
{
    atomicAdd(counter, amount);
}

PXF_INLINE void prefetch(const char *address)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
}

/* Has an address worked out here and kept, where the compiler would do so again at each use. */
PXF_INLINE char *kept(char *address)
{
    asm volatile("" : "+l"(address));
    return global_memory((uint64_t)address);
}

/* address + count * stride, in one instruction. */
PXF_INLINE char *advance(const char *address, int32_t count, int32_t stride)
{
    uint64_t sum;
    asm("mad.wide.s32 %0, %1, %2, %3;" : "=l"(sum) : "r"(count), "r"(stride), "l"(address));
    return global_memory(sum);
}

/* Byte k of the result is the byte of high:low that digit k of `selector` names. */
PXF_INLINE uint32_t pick_bytes(uint32_t low, uint32_t high, uint32_t selector)
{
    return __byte_perm(low, high, selector);
}

/* The word that starts `bits` modulo 32 into high:low. */
PXF_INLINE uint32_t shift_pair(uint32_t low, uint32_t high, uint32_t bits)
{
    return __funnelshift_r(low, high, bits);
}

/* `sum` plus the products of four unsigned bytes with four unsigned, or signed, weights. */
PXF_INLINE int32_t dot_unsigned(uint32_t bytes, uint32_t weights, int32_t sum)
{
    asm("dp4a.u32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(bytes), "r"(weights));
    return sum;
}

PXF_INLINE int32_t dot_signed(uint32_t bytes, uint32_t weights, int32_t sum)
{
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(bytes), "r"(weights));
    return sum;
}

PXF_INLINE uint32_t min_halves(uint32_t a, uint32_t b)
{
    return __vminu2(a, b);
}

PXF_INLINE uint32_t max_halves(uint32_t a, uint32_t b)
{
    return __vmaxu2(a, b);
}

/* As pxf_encode gives them for u8: `first` and `second` in the low half, below that of `above`. */
PXF_INLINE uint32_t encode_two_bytes(float first, float second, uint32_t above)
{
    uint32_t word;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;"
        : "=r"(word)
        : "r"(__float2int_rn(second)), "r"(__float2int_rn(first)), "r"(above));
    return word;
}
