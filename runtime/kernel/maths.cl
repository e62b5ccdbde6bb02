/* Functions of reals. exp and log are inline because a CPU driver's own stay calls, which cost
 * more than the rest of a step. Both are within 2 ulp everywhere. */
#define LOG_2_HIGH 0x1.62e42fefa38p-1 /* short enough to multiply by an exponent exactly */
#define LOG_2_LOW 0x1.ef35793c7673p-45
#define ONE_BITS 0x3FF0000000000000UL
#define SQRT_HALF_BITS 0x3FE6A09E667F3BCDUL
#define FRACTION_BITS 0x000FFFFFFFFFFFFFUL

/* value + offset, for a value below 2^52. AVX2 has no conversion from 64-bit integers. */
INLINE real real_of_bits(bits value, double offset)
{
    return as_real(value | 0x4330000000000000UL) - (0x1p52 - offset);
}

INLINE real real_exp(real x)
{
    /* Adding this rounds to a whole number, and leaves it in the low bits with twice the bias. */
    const double rounder = 0x1.8p52 + 2046;
    x = x > 710.0 ? (real)(710.0) : x;
    x = x < -746.0 ? (real)(-746.0) : x;
    real shifted = fma(x, (real)(0x1.71547652b82fep0), (real)(rounder));
    real twos = shifted - rounder;
    real rest = fma(twos, (real)(-LOG_2_LOW), fma(twos, (real)(-LOG_2_HIGH), x));
    real near_one = fma(rest * rest, exp_tail(rest), rest) + 1.0;

    /* Scaling in two halves overflows and underflows just where the result does. */
    bits exponent = as_bits(shifted), half_exponent = exponent >> 1;
    return near_one * as_real(half_exponent << 52) * as_real((exponent - half_exponent) << 52);
}

/* A normal positive x is 2^exponent * mantissa, with the mantissa within a factor sqrt 2 of 1. */
INLINE real exponent_of(real x, double offset)
{
    return real_of_bits((as_bits(x) + (ONE_BITS - SQRT_HALF_BITS)) >> 52, offset - 1023);
}

INLINE real mantissa_of(real x)
{
    return as_real(((as_bits(x) + (ONE_BITS - SQRT_HALF_BITS)) & FRACTION_BITS) + SQRT_HALF_BITS);
}

/* log (1 + f) = 2 atanh s with s = f / (2 + f), and 2 s = f - s f keeps the leading term exact. */
INLINE real real_log(real x)
{
    real normal = x < 0x1p-1022 ? x * 0x1p54 : x;
    real twos = exponent_of(normal, 0) - (x < 0x1p-1022 ? (real)(54.0) : (real)(0.0));
    real f = mantissa_of(normal) - 1.0;
    real s = f / (2.0 + f), square = s * s;
    real small = fma(s, fma(square, log_tail(square), -f), twos * LOG_2_LOW);
    real result = fma(twos, (real)(LOG_2_HIGH), f) + small;

    result = x < (double)INFINITY ? result : x;
    result = x == 0.0 ? (real)(-(double)INFINITY) : result;
    return x < 0.0 ? (real)((double)NAN) : result;
}

/* The library's min, max and pow can all lose a NaN. */
INLINE real real_min(real a, real b)
{
    return isnan(a) ? a : a < b ? a : b;
}

INLINE real real_max(real a, real b)
{
    return isnan(a) ? a : a > b ? a : b;
}

INLINE real real_power(real base, real exponent)
{
    return isunordered(base, exponent) ? base + exponent : pow(base, exponent);
}

INLINE real real_mod(real a, real b)
{
    real rest = fmod(a, b);
    return (b < 0.0 ? -rest : rest) < 0.0 ? rest + b : rest + 0.0;
}

INLINE real real_normal_cdf(real x)
{
    return 0.5 * erfc(x * -0x1.6a09e667f3bcdp-1);
}
