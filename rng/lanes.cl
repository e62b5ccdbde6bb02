/* Lanes: a work-item simulates LANES paths at once, one in each component of a `real`, which has
 * PRECISION bits. A `scalar` is what all lanes share. */
#pragma OPENCL FP_CONTRACT OFF

#define PASTE(a, b) a##b
#define EXPAND_AND_PASTE(a, b) PASTE(a, b)

#if PRECISION == 64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define SCALAR double
#define WHOLE long
#define LITERAL(number) number
#else
#define SCALAR float
#define WHOLE int
#define LITERAL(number) number##f
#endif

#if LANES == 1
#define WIDE(name) name
#define MASK(comparison) (-(WHOLE)(comparison))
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

typedef SCALAR scalar;
typedef WHOLE whole; /* as wide as a scalar */
typedef WIDE(SCALAR) real;
typedef WIDE(WHOLE) mask;
typedef WIDE(EXPAND_AND_PASTE(u, WHOLE)) pattern; /* the bits of a real */
typedef WIDE(ulong) bits;                         /* a generator's state */
typedef WIDE(uint) halves; /* of that width: random words */
typedef ulong uint64_t;
typedef uint uint32_t;

#define as_scalar(value) EXPAND_AND_PASTE(as_, SCALAR)(value)
#define as_whole(value) EXPAND_AND_PASTE(as_, WHOLE)(value)
#define as_real(value) WIDE(EXPAND_AND_PASTE(as_, SCALAR))(value)
#define as_mask(value) WIDE(EXPAND_AND_PASTE(as_, WHOLE))(value)
#define as_pattern(value) WIDE(EXPAND_AND_PASTE(as_u, WHOLE))(value)
#define to_pattern(value) WIDE(EXPAND_AND_PASTE(convert_u, WHOLE))(value)
#define to_halves(value) WIDE(convert_uint)(value)
#define to_bits(value) WIDE(convert_ulong)(value)
#define GLOBAL __global
#define INLINE static inline __attribute__((always_inline))

/* A long function that is called has the registers to itself, and is compiled once. */
#if LANES == 1
#define OUTLINE INLINE
#else
#define OUTLINE static __attribute__((noinline))
#endif

#if LANES == 1
#define any_lane(comparison) ((comparison) != 0)
#elif LANES == 16 && defined __AVX2__
/* PoCL's `any` takes the lanes out one by one. */
INLINE __attribute__((overloadable)) bool any_lane(int16 comparison)
{
    return __builtin_ia32_movmskps256(as_float8(comparison.lo | comparison.hi));
}

INLINE __attribute__((overloadable)) bool any_lane(long16 comparison)
{
    return any_lane(as_int16(comparison.lo | comparison.hi));
}
#else
#define any_lane(comparison) any(comparison)
#endif
