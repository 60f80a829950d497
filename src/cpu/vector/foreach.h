/* A loop of a few turns that leaves no trace, so that arrays of vectors live in registers. */
#ifndef PXF_CPU_VECTOR_FOREACH_H
#define PXF_CPU_VECTOR_FOREACH_H

#ifdef PXF_SMALL_CODE
#undef PXF_INLINE
#define PXF_INLINE static inline
#define UNROLLED
#else
#define UNROLLED _Pragma("GCC unroll 16")
#endif

/* NOLINTNEXTLINE(bugprone-macro-parentheses): `i` is declared here */
#define foreach(i, count) UNROLLED for (int i = 0, i##_end = (int)(count); i < i##_end; i++)

#endif
