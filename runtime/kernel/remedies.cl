/* IEEE arithmetic on a device that does not give it unasked. kernel.h says when each remedy is on. */

/* Some compilers take 0 * x and 0 / x to be 0, x - x to be 0, or x + 0 to be x, which loses a NaN
 * or keeps a -0. No such rule applies to an operand that they know nothing about. Launches have one
 * dimension, so a group's number in dimension 1 or 2 is a 0 that no compiler can foresee. Two
 * operands that may be equal take different dimensions. */
#if HIDES_OPERANDS
INLINE real hidden(real x, uint dimension)
{
    return as_real(as_mask(x) ^ (whole)get_group_id(dimension));
}

INLINE scalar shared_hidden(scalar x, uint dimension)
{
    return as_scalar(as_whole(x) ^ (whole)get_group_id(dimension));
}

#define HIDDEN_ZERO hidden((real)(0), 1)
#else
#define HIDDEN_ZERO ((real)(0))
#endif

/* OpenCL lets a quotient or a root in single precision be 3 ulp out, so that n / n need not be 1.
 * These two round them correctly, unless an argument or the result is subnormal. They guess the
 * result's 24 digits as a whole number. Its remainder is then small, and so is exact even though
 * the products wrap around. No `fma` is used, as such a device may have it only in software. */

INLINE halves digits_of_single(single x)
{
    return (as_halves(x) & 0x007FFFFFU) | 0x00800000U;
}

/* It is biased, and from 1 to 254 for a normal number. */
INLINE halves exponent_of_single(single x)
{
    return as_halves(x) >> 23 & 0xFFU;
}

/* The whole number near a small signed `rest` over `slope`. */
INLINE halves newton_step(halves rest, halves slope)
{
    return to_halves(single_divide(single_of_signed(rest), single_of_signed(slope)) + 16.5F) - 16U;
}

INLINE single rounded_quotient(single a, single b)
{
    const halves bottom = digits_of_single(b), is_less = (digits_of_single(a) - bottom) >> 31;
    const halves top = digits_of_single(a) << is_less;
    halves digits =
        to_halves(single_divide(single_of_signed(top), single_of_signed(bottom)) * 0x1p23F);
    digits += newton_step((top << 23) - digits * bottom, bottom);
    const halves twice_rest = 2U * ((top << 23) - digits * bottom);
    digits += ((bottom - twice_rest) >> 31) - ((bottom + twice_rest) >> 31);

    const halves over = exponent_of_single(a) - 1U, under = exponent_of_single(b) - 1U;
    const halves exponent = over - under + 126U - is_less; /* the leading digit adds 1 to it */
    const halves sign = (as_halves(a) ^ as_halves(b)) & 0x80000000U;
    return over < 254U && under < 254U && exponent < 254U
               ? as_single(sign | ((exponent << 23) + digits))
               : single_divide(a, b);
}

INLINE single rounded_root(single x)
{
    const halves exponent = exponent_of_single(x), square = digits_of_single(x) << (~exponent & 1U);
    halves digits = to_halves(single_sqrt(single_of_signed(square) * 0x1p23F));
    digits += newton_step((square << 23) - digits * digits, 2U * digits);
    const halves rest = (square << 23) - digits * digits;
    digits += ((digits - rest) >> 31) - ((digits + rest - 1U) >> 31);
    return (as_halves(x) >> 23) - 1U < 254U ? as_single(((exponent + 125U) >> 1 << 23) + digits)
                                            : single_sqrt(x);
}

#if CORRECTS_SINGLES
#define single_quotient rounded_quotient
#define single_root rounded_root
#else
#define single_quotient single_divide
#define single_root single_sqrt
#endif
