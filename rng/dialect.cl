/* What the library asks of a driver's compiler. */
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define GLOBAL __global
#define INLINE static inline __attribute__((always_inline))
#define OVERLOADED INLINE __attribute__((overloadable))

/* A long function that is called has the registers to itself, and is compiled once. */
#if LANES == 1
#define OUTLINE INLINE
#else
#define OUTLINE static __attribute__((noinline))
#endif
