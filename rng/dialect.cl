/* What the library asks of a driver's compiler. */
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GLOBAL __global
#define INLINE static inline __attribute__((always_inline))
#define OVERLOADED INLINE __attribute__((overloadable))

/* So many neighbouring work-items interleave their scratch, so that their accesses coalesce. */
#ifndef WARP
#define WARP 1
#endif
#define SPACED(index) ((index) * WARP)

/* A long function that is called has the registers to itself, and is compiled once. */
#if LANES == 1
#define OUTLINE INLINE
#else
#define OUTLINE static __attribute__((noinline))
#endif
