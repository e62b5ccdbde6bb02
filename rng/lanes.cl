/* Lanes: a work-item simulates LANES paths at once, one in each component of a `real`, which has
 * PRECISION bits. A `scalar` is what all lanes share. */
#define PASTE(a, b) a##b
#define EXPAND_AND_PASTE(a, b) PASTE(a, b)

#if PRECISION == 64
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
#else
#define WIDE(name) EXPAND_AND_PASTE(name, LANES)
#define MASK(comparison) (comparison)
#define FIRST_LANE(value) ((value).s0)
#endif

/* These two take the type of a component. */
#if LANES == 32
#define CONVERT(type, value) __builtin_convertvector(value, WIDE(type))
#define REINTERPRET(type, value) __builtin_astype(value, WIDE(type))
#else
#define CONVERT(type, value) WIDE(EXPAND_AND_PASTE(convert_, type))(value)
#define REINTERPRET(type, value) WIDE(EXPAND_AND_PASTE(as_, type))(value)
#endif

#if LANES == 1
#define STORE_LANES(value, array) ((array)[0] = (value))
#define LOAD_LANES(array) ((array)[0])
#elif LANES == 32
#define STORE_LANES(value, array) (vstore16((value).lo, 0, array), vstore16((value).hi, 1, array))
#define LOAD_LANES(array) joined(vload16(0, array), vload16(1, array))
#else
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
typedef WIDE(float) single; /* whatever the precision */
typedef ulong uint64_t;
typedef uint uint32_t;

#define as_scalar(value) EXPAND_AND_PASTE(as_, SCALAR)(value)
#define as_whole(value) EXPAND_AND_PASTE(as_, WHOLE)(value)
#define as_real(value) REINTERPRET(SCALAR, value)
#define as_mask(value) REINTERPRET(WHOLE, value)
#define as_pattern(value) REINTERPRET(EXPAND_AND_PASTE(u, WHOLE), value)
#define as_single(value) REINTERPRET(float, value)
#define as_halves(value) REINTERPRET(uint, value)
#define to_real(value) CONVERT(SCALAR, value)
#define to_pattern(value) CONVERT(EXPAND_AND_PASTE(u, WHOLE), value)
#define to_halves(value) CONVERT(uint, value)
#define to_bits(value) CONVERT(ulong, value)
#define single_of_signed(value) CONVERT(float, REINTERPRET(int, value))
#define single_fma fma
#define single_sqrt sqrt
#define single_divide(a, b) ((a) / (b))

#ifndef __has_builtin
#define __has_builtin(name) 0
#endif

/* PoCL's `any` takes the lanes out one by one. A driver that goes through SPIR-V has no reduction. */
#if LANES == 1
#define any_lane(comparison) ((comparison) != 0)
#elif LANES == 16 && defined __AVX2__ && !defined __AVX512F__
OVERLOADED bool any_lane(int16 comparison)
{
    return __builtin_ia32_movmskps256(as_float8(comparison.lo | comparison.hi));
}

OVERLOADED bool any_lane(long16 comparison)
{
    return any_lane(as_int16(comparison.lo | comparison.hi));
}
#elif (defined __x86_64__ || defined __aarch64__) && __has_builtin(__builtin_reduce_or)
#define any_lane(comparison) (__builtin_reduce_or(comparison) < 0)
#elif LANES == 32
#define any_lane(comparison) any((comparison).lo | (comparison).hi)
#else
#define any_lane(comparison) any(comparison)
#endif
