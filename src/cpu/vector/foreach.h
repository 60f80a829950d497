/* Loops and patterns that the compiler works out, so that arrays of vectors live in registers. */
#ifndef PXF_CPU_VECTOR_FOREACH_H
#define PXF_CPU_VECTOR_FOREACH_H

#include "plan/shared/dialect.h"

#ifdef PXF_SMALL_CODE
#undef PXF_INLINE
#define PXF_INLINE static inline
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared here */
#define foreach(i, count) UNROLLED for (int i = 0, i##_end = (int)(count); i < i##_end; i++)

/* f(first + 0, ...) to f(first + 15, ...). */
#define FOUR_OF(f, first, ...)                                        \
    (char)f((first), __VA_ARGS__), (char)f((first) + 1, __VA_ARGS__), \
        (char)f((first) + 2, __VA_ARGS__), (char)f((first) + 3, __VA_ARGS__)
#define SIXTEEN_OF(f, first, ...)                                         \
    FOUR_OF(f, first, __VA_ARGS__), FOUR_OF(f, (first) + 4, __VA_ARGS__), \
        FOUR_OF(f, (first) + 8, __VA_ARGS__), FOUR_OF(f, (first) + 12, __VA_ARGS__)

/* Byte `i` of a shuffle that makes dwords of the bytes at first, first + stride and so on. */
PXF_INLINE int widening(int i, int first, int stride)
{
    return i % 4 ? -1 : first + i / 4 * stride;
}

#endif
