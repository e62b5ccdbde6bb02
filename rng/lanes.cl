/* Lanes: a work-item simulates LANES paths at once, one in each component of these types. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#pragma OPENCL FP_CONTRACT OFF

#define PASTE(a, b) a##b
#define EXPAND_AND_PASTE(a, b) PASTE(a, b)
#if LANES == 1
#define WIDE(name) name
#define MASK(comparison) (-(long)(comparison))
#define FIRST_LANE(value) (value)
#define STORE_LANES(value, array) ((array)[0] = (value))
#define LOAD_LANES(array) ((array)[0])
#else
#define WIDE(name) EXPAND_AND_PASTE(name, LANES)
#define MASK(comparison) (comparison)
#define FIRST_LANE(value) ((value).s0)
#define STORE_LANES(value, array) WIDE(vstore)(value, 0, array)
#define LOAD_LANES(array) WIDE(vload)(0, array)
#endif

typedef WIDE(double) real;
typedef WIDE(ulong) bits;
typedef WIDE(long) mask;
typedef ulong uint64_t;

#define as_real(value) WIDE(as_double)(value)
#define as_bits(value) WIDE(as_ulong)(value)
#define GLOBAL __global
#define INLINE static inline __attribute__((always_inline))

INLINE bool any_lane(mask condition)
{
#if LANES == 1
    return condition != 0;
#else
    return any(condition);
#endif
}
