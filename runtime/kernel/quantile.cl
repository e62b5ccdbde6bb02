/* The normal quantile of a word's uniform u. With x = 2 u - 1, its ratio to x is a smooth function
 * of log (1 - x^2), as Mike Giles observed. That function's argument is a stage of its own. */

/* The distance to the nearer end, in words, which keeps the digits of the upper tail. */
INLINE halves tail_of(halves word)
{
    return word ^ (0 - (word >> 31));
}

/* These two are good to 2^-32, as a word is, unless paths are in single precision. */
INLINE real quantile_argument(halves word)
{
    const real tail = uniform_of(to_pattern(tail_of(word))), quarter = fma(-tail, tail, tail);
    const real mantissa = mantissa_of(quarter), ratio = (mantissa - 1) / (mantissa + 1);
    const real halvings = fma(ratio, halvings_series(ratio * ratio), -exponent_of(quarter, 2));
    return 32 / fma(halvings, (real)(LITERAL(0x1.62e42fefa39efp-1)), (real)(10)) - 2;
}

INLINE real quantile_of(halves word, real argument)
{
    const real size = (1 - 2 * uniform_of(to_pattern(tail_of(word)))) * quantile_series(argument);
    return as_real(as_pattern(size) ^ (to_pattern(~word >> 31) << (PRECISION - 1)));
}

/* The same in single precision, with the same bits on every device. */
INLINE single short_quantile_argument(halves word)
{
    const single tail = single_fma(single_of_signed(tail_of(word)), (single)(0x1p-32F), (single)(0x1p-33F));
    const single halvings = halvings_of(logarithm_of(4 * single_fma(-tail, tail, tail)));
    return single_quotient((single)(32), single_fma(halvings, (single)(0x1.62e43p-1F), (single)(10))) - 2;
}

INLINE real short_quantile_of(halves word, single argument)
{
    return to_real(2 * centred_uniform_of(word) * short_quantile_series(argument));
}
