/* The intrinsics that are NVIDIA's own. This file says what each one does. */
#pragma once

/* `blocks` is how many must fit a multiprocessor; 0 leaves the registers to the compiler. */
#define KERNEL(threads, blocks) \
    extern "C" __global__ void __launch_bounds__(threads, blocks) pxf_kernel_main
#define LAUNCH const __grid_constant__ launch

/* Not __cvta_global_to_generic, on which NVRTC 13.0 can loop for ever. */
PXF_INLINE char *global_memory(uint64_t address)
{
    char *memory = (char *)address;
    __builtin_assume(__isGlobal(memory));
    return memory;
}

/* Before a thread touches memory, since a launch may begin before the stream's last has ended. */
PXF_INLINE void wait_for_earlier_kernels()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}

/* The stream's next kernel may then set itself up, if it too waits before it touches memory. */
PXF_INLINE void admit_next_kernel()
{
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

PXF_INLINE void sync_warp()
{
    __syncwarp();
}

/* For a whole warp: the word that the thread `lane`, modulo the warp's size, has passed. */
PXF_INLINE uint32_t from_lane(uint32_t word, int lane)
{
    return __shfl_sync(~0U, word, lane);
}

/* Every thread does this before its block's check_in. Here, the barrier and that one's fence do. */
PXF_INLINE void publish_writes()
{
}

/* Only a hint, so it is left out where it can crash the compiler: NVRTC 12, for sm_120 and up. */
PXF_INLINE void prefetch(const char *address)
{
#if __CUDA_ARCH__ < 1200 || __CUDACC_VER_MAJOR__ > 12
    asm volatile("prefetch.global.L2 [%0];" ::"l"(__cvta_generic_to_global(address)));
#endif
}

#if __CUDA_ARCH__ >= 800
/* One, two or four aligned words of global memory. L2 then fetches all 256 bytes around them. */
#define PXF_HAS_BROAD_LOADS
template <int WORDS> PXF_INLINE void load_broadly(const char *address, uint32_t *words)
{
    uint64_t at = __cvta_generic_to_global(address);
    if constexpr (WORDS == 4)
        asm volatile("ld.global.L2::256B.v4.u32 {%0, %1, %2, %3}, [%4];"
                     : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])
                     : "l"(at));
    else if constexpr (WORDS == 2)
        asm volatile("ld.global.L2::256B.v2.u32 {%0, %1}, [%2];"
                     : "=r"(words[0]), "=r"(words[1])
                     : "l"(at));
    else
        asm volatile("ld.global.L2::256B.u32 %0, [%1];" : "=r"(words[0]) : "l"(at));
}
#endif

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

/* `sum` plus the products of the low, or high, two unsigned bytes with two signed halves. */
PXF_INLINE int32_t dot_low(uint32_t bytes, uint32_t weights, int32_t sum)
{
    asm("dp2a.lo.s32.u32 %0, %2, %1, %0;" : "+r"(sum) : "r"(bytes), "r"(weights));
    return sum;
}

PXF_INLINE int32_t dot_high(uint32_t bytes, uint32_t weights, int32_t sum)
{
    asm("dp2a.hi.s32.u32 %0, %2, %1, %0;" : "+r"(sum) : "r"(bytes), "r"(weights));
    return sum;
}

/* As dot_low and dot_high, with unsigned weights. NVRTC 12.1 cannot link __dp2a_lo. */
PXF_INLINE uint32_t dot_unsigned_half(uint32_t bytes, bool high, uint32_t weights, uint32_t sum)
{
    uint32_t result;
    if (high)
        asm volatile("dp2a.hi.u32.u32 %0, %1, %2, %3;"
                     : "=r"(result)
                     : "r"(weights), "r"(bytes), "r"(sum));
    else
        asm volatile("dp2a.lo.u32.u32 %0, %1, %2, %3;"
                     : "=r"(result)
                     : "r"(weights), "r"(bytes), "r"(sum));
    return result;
}

#if __CUDA_ARCH__ >= 750
#define PXF_HAS_MATRICES /* see intrinsics.cuh */
template <bool SIGNED_WEIGHTS>
PXF_INLINE void multiply_matrices(const uint32_t weights[4], uint32_t low, uint32_t high,
                                  int32_t sums[4])
{
#if __CUDA_ARCH__ >= 800
#define PXF_MULTIPLY(type)                                                                       \
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32." type                                   \
                 ".u8.s32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"       \
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])                    \
                 : "r"(weights[0]), "r"(weights[1]), "r"(weights[2]), "r"(weights[3]), "r"(low), \
                   "r"(high))
    if (SIGNED_WEIGHTS)
        PXF_MULTIPLY("s8");
    else
        PXF_MULTIPLY("u8");
#else
#define PXF_MULTIPLY(type)                                          \
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32." type       \
                 ".u8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"          \
                 : "+r"(sums[k % 2 * 2]), "+r"(sums[k % 2 * 2 + 1]) \
                 : "r"(weights[k]), "r"(k < 2 ? low : high))
#pragma unroll
    for (int k = 0; k < 4; k++) {
        if (SIGNED_WEIGHTS)
            PXF_MULTIPLY("s8");
        else
            PXF_MULTIPLY("u8");
    }
#endif
}
#endif

/* Before 12.3, ptxas can read the low half of sm_90's paired minimum or maximum for the high. */
constexpr bool PAIRS_ARE_MISREAD =
    __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 3;

PXF_INLINE uint32_t min_halves(uint32_t a, uint32_t b)
{
    if constexpr (PAIRS_ARE_MISREAD)
        return pick_bytes(min(a << 16, b << 16), min(a, b), 0x7632);
    return __vminu2(a, b);
}

PXF_INLINE uint32_t max_halves(uint32_t a, uint32_t b)
{
    if constexpr (PAIRS_ARE_MISREAD)
        return pick_bytes(max(a << 16, b << 16), max(a, b), 0x7632);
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

/* To within a few bits. */
PXF_INLINE float rough_reciprocal(float a)
{
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(a));
    return a;
}

/* To the last bit or so. A true division has a branch, which keeps several from overlapping. */
#define PXF_HAS_RECIPROCAL
PXF_INLINE double real_reciprocal(double a)
{
    double guess;
    asm("rcp.approx.ftz.f64 %0, %1;" : "=d"(guess) : "d"(a));
    double error = fma(-a, guess, 1.0);
    return fabs(error) < 1 ? fma(fma(error, error, error), guess, guess) : guess;
}
