/* The floating-point format of a real. */
#if PRECISION == 64
#define FRACTION_WIDTH 52
#define EXPONENT_BIAS 1023
#define SQRT_HALF_BITS 0x3FE6A09E667F3BCDUL
#define ONE_BITS 0x3FF0000000000000UL
#define FRACTION_BITS 0x000FFFFFFFFFFFFFUL
#define ALL_WHOLE 0x1p52 /* from here to twice this, the fraction counts in ones */
#define SMALLEST_NORMAL 0x1p-1022
#define LOG_2_HIGH 0x1.62e42fefa38p-1 /* short enough to multiply by an exponent exactly */
#define LOG_2_LOW 0x1.ef35793c7673p-45
#define MODERATE_LOG 690 /* the exponential of anything smaller in size is well within range */
#define EXTREME_LOG 750  /* that of anything larger is 0 or infinite */
#else
#define FRACTION_WIDTH 23
#define EXPONENT_BIAS 127
#define SQRT_HALF_BITS 0x3F3504F3U
#define ONE_BITS 0x3F800000U
#define FRACTION_BITS 0x007FFFFFU
#define ALL_WHOLE 0x1p23f
#define SMALLEST_NORMAL 0x1p-126f
#define LOG_2_HIGH 0x1.62e4p-1f
#define LOG_2_LOW 0x1.7f7d1cp-20f
#define MODERATE_LOG 72
#define EXTREME_LOG 105
#endif

#define NO_VALUE ((real)((scalar)NAN))
#define INFINITE ((scalar)INFINITY)

/* Adding this to a small number rounds it, and leaves the whole number in the low bits. */
#define ROUNDER (ALL_WHOLE + ALL_WHOLE / 2)

/* value + offset, for a value that fits in the fraction. AVX2 cannot convert 64-bit integers. */
INLINE real real_of_pattern(pattern value, scalar offset)
{
    return as_real(value | as_pattern((real)(ALL_WHOLE))) - (ALL_WHOLE - offset);
}

/* A normal positive x is 2^exponent * mantissa, with the mantissa within a factor sqrt 2 of 1. */
INLINE real exponent_of(real x, int offset)
{
    return real_of_pattern((as_pattern(x) + (ONE_BITS - SQRT_HALF_BITS)) >> FRACTION_WIDTH,
                           (scalar)(offset - EXPONENT_BIAS));
}

INLINE real mantissa_of(real x)
{
    return as_real(((as_pattern(x) + (ONE_BITS - SQRT_HALF_BITS)) & FRACTION_BITS) + SQRT_HALF_BITS);
}

/* False if any lane is NaN. */
INLINE bool are_all_below(real x, scalar bound)
{
    return !any_lane(!(x < bound));
}
