/* The exponential, within 2 ulp everywhere. A CPU driver's own stays a call, which costs more than
 * the rest of a step. With several lanes, a test of them all picks the shortest way; with one, such
 * a test would only make a GPU's threads diverge. */

/* For x up to (log 2) / 2 in size. */
INLINE real exp_of_small(real x)
{
    return fma(x * x, exp_tail(x), x) + 1;
}

/* exp x is this times 2^n. The low bits of `*shifted` get n + bias. */
INLINE real exp_without_twos(real x, int bias, real *shifted)
{
    const scalar rounder = ROUNDER + (scalar)bias;
    *shifted = fma(x, (real)(LITERAL(0x1.71547652b82fep0)), (real)(rounder));
    real twos = *shifted - rounder;
    return exp_of_small(fma(twos, (real)(-LOG_2_LOW), fma(twos, (real)(-LOG_2_HIGH), x)));
}

OUTLINE void exp_of_any(real *x)
{
    real bounded = *x > EXTREME_LOG ? (real)(EXTREME_LOG) : *x, shifted;
    bounded = bounded < -EXTREME_LOG ? (real)(-EXTREME_LOG) : bounded;
    real near_one = exp_without_twos(bounded, 2 * EXPONENT_BIAS, &shifted);

    /* Scaling in two halves overflows and underflows just where the result does. */
    pattern exponent = as_pattern(shifted), half_exponent = exponent >> 1;
    *x = near_one * as_real(half_exponent << FRACTION_WIDTH) *
         as_real((exponent - half_exponent) << FRACTION_WIDTH);
}

INLINE real real_exp(real x)
{
    if (LANES > 1 && are_all_below(fabs(x), MODERATE_LOG)) {
        real shifted, near_one = exp_without_twos(x, 0, &shifted);
        return as_real(as_pattern(near_one) + (as_pattern(shifted) << FRACTION_WIDTH));
    }
    real result = x;
    exp_of_any(&result);
    return result;
}

/* The same digits, sooner if x is mostly small. */
INLINE real exp_of_increment(real x)
{
    return LANES > 1 && are_all_below(x * x, LITERAL(0.12)) ? exp_of_small(x) : real_exp(x);
}

/* The last exponential at one place in a loop. It starts with no steps left. */
struct exp_memory {
    real argument, value;
    int steps_left;
};

/* For an argument that moves little from call to call: the last value, times the exponential of the
 * move. Starting afresh every 64 steps keeps the error within 256 ulp, and the value in range. No
 * lane's digits depend on the others, so that the interpreter can give them too. */
INLINE real exp_following(struct exp_memory *last, real x)
{
    real move = x - last->argument, square = move * move;
    real near = fma(last->value, fma(square, short_exp_tail(move), move), last->value);
    last->argument = x;
    if (--last->steps_left > 0 && are_all_below(square, LITERAL(0.04)))
        return last->value = near;
    const scalar reach = last->steps_left > 0 ? LITERAL(0.04) : 0;
    last->steps_left = last->steps_left > 0 ? last->steps_left : 64;
    last->argument = square < reach || fabs(x) < MODERATE_LOG ? x : NO_VALUE;
    real fresh = real_exp(x);
    return last->value = square < reach ? near : fresh;
}
