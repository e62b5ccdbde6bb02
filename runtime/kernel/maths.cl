/* The other functions of reals. */

/* Of 2^shift * x, for a normal positive x. log (1 + f) = 2 atanh s with s = f / (2 + f), and
 * 2 s = f - s f keeps the leading term exact. */
INLINE real log_of_normal(real x, real shift)
{
    real twos = exponent_of(x, 0) - shift, f = mantissa_of(x) - 1;
    real s = f / (2 + f), square = s * s;
    real small = fma(s, fma(square, log_tail(square), -f), twos * LOG_2_LOW);
    return fma(twos, (real)(LOG_2_HIGH), f) + small;
}

OUTLINE void log_of_any(real *argument)
{
    const real x = *argument;
    real result = log_of_normal(x < SMALLEST_NORMAL ? x * ALL_WHOLE : x,
                                x < SMALLEST_NORMAL ? (real)(FRACTION_WIDTH) : (real)(0));
    result = x < INFINITE ? result : x;
    result = x == 0 ? (real)(-INFINITE) : result;
    *argument = x < 0 ? NO_VALUE : result;
}

/* Within 2 ulp everywhere. Only a normal positive x has its exponent in range. */
INLINE real real_log(real x)
{
    if (LANES > 1 && are_all_below(fabs(exponent_of(x, 0)), EXPONENT_BIAS - 1))
        return log_of_normal(x, (real)(0));
    real result = x;
    log_of_any(&result);
    return result;
}

/* A driver's vector functions are not to be trusted with every argument. With AVX-512, PoCL's `pow`
 * and `fmod` are wrong for large ones, and in its `sin` one large lane spoils the others. This
 * defines a function that makes a scalar call for each lane. */
#if LANES == 1
#define LANE_BY_LANE(name, call) \
    INLINE real name(real x, real y) \
    { \
        (void)y; \
        return call; \
    }
#else
#define LANE_BY_LANE(name, call) \
    OUTLINE void name##_in_place(scalar *xs, const scalar *ys) \
    { \
        for (int lane = 0; lane < LANES; lane++) { \
            const scalar x = xs[lane], y = ys[lane]; \
            xs[lane] = call; \
        } \
    } \
    INLINE real name(real x, real y) \
    { \
        scalar xs[LANES], ys[LANES]; \
        STORE_LANES(x, xs); \
        STORE_LANES(y, ys); \
        name##_in_place(xs, ys); \
        return LOAD_LANES(xs); \
    }
#endif

LANE_BY_LANE(fmod_of_any, fmod(x, y))
LANE_BY_LANE(pow_of_any, x == 1 ? x : pow(x, y))

#define PERIODIC(name) \
    LANE_BY_LANE(name##_of_any, name(x)) \
    INLINE real real_##name(real x) \
    { \
        return LANES == 1 || are_all_below(fabs(x), 10000) ? name(x) : name##_of_any(x, x); \
    }

PERIODIC(sin)
PERIODIC(cos)
PERIODIC(tan)

/* The library's min, max and pow can all lose a NaN, and PoCL's isnan is slow. */
INLINE real real_min(real a, real b)
{
    return a != a ? a : a < b ? a : b;
}

INLINE real real_max(real a, real b)
{
    return a != a ? a : a > b ? a : b;
}

/* The quotient, for a numerator that is 0 or NaN. */
INLINE real zero_over(real zero, real divisor)
{
    const pattern sign = as_pattern(divisor) ^ as_pattern(fabs(divisor));
    return fabs(divisor) > 0 ? as_real(as_pattern(zero) ^ sign) : NO_VALUE;
}

/* `real_min` and `real_max`, in one instruction and a branch. */
INLINE real min_with_shared(scalar a, real b)
{
    return a != a ? (real)(a) : a < b ? (real)(a) : b;
}

INLINE real max_with_shared(scalar a, real b)
{
    return a != a ? (real)(a) : a > b ? (real)(a) : b;
}

INLINE real real_power(real base, real exponent)
{
    return ((base != base) | (exponent != exponent)) ? base + exponent : pow_of_any(base, exponent);
}

/* For a base that varies continuously, so that no result need be exact. It is within 32 ulp. */
INLINE real power_by_logarithm(real base, real exponent)
{
    real logarithm = exponent * real_log(base), power = real_exp(logarithm);
    if (are_all_below(fabs(logarithm), 12))
        return power;
    real exact = real_power(fabs(logarithm) < 12 ? (real)(1) : base, exponent);
    return fabs(logarithm) < 12 ? power : exact;
}

/* A rest that is smaller than b is right, however the quotient was rounded. */
INLINE real real_mod(real a, real b)
{
    real rest = fma(-floor(a / b), b, a);
    if (!are_all_below(fabs(rest) - fabs(b), 0))
        rest = fmod_of_any(a, b);
    return (b < 0 ? -rest : rest) < 0 ? rest + b : rest + HIDDEN_ZERO;
}

/* The lower tail at -y is exp (-y^2 / 2) * (1 - u) * (1/2 + u * a polynomial), with u = y / (y + 4).
 * It is within 16 ulp, far out in that tail too. */
INLINE real real_normal_cdf(real x)
{
    real y = fabs(x) > 40 ? (real)(40) : fabs(x);
    real rest = 4 / (y + 4), u = y * rest * LITERAL(0.25);
    real ratio = rest * fma(u, tail_series(fma(u, (real)(2), (real)(-1))), (real)(LITERAL(0.5)));
    real half_y = y * LITERAL(0.5), power = -half_y * y, rounding = fma(-half_y, y, -power);
    real tail = real_exp(power) * fma(ratio, rounding, ratio);
    return x > 0 ? 1 - tail : tail;
}
