/* Samples from a generator's current word. A word has 32 bits, so these use polynomials that are
 * good to 2^-32 and no better. */

/* The midpoints of 2^32 equal cells: never 0 or 1. */
INLINE real uniform_of(bits generator)
{
    return real_of_bits(mwc64x_word(generator), 0.5) * 0x1p-32;
}

/* Box and Muller: a radius, times the cosine and the sine of one angle, gives two normals. */
INLINE real normal_radius(bits generator)
{
    real cell = real_of_bits(mwc64x_word(generator), 0.5);
    real mantissa = mantissa_of(cell);
    real s = (mantissa - 1.0) / (mantissa + 1.0);
    return sqrt(fma(exponent_of(cell, -32), (real)(-0x1.62e42fefa39efp0), s * radius_series(s * s)));
}

/* The word's low 31 bits pick an angle within a half circle, in units of pi. */
INLINE real half_circle_angle(bits generator)
{
    return as_real((mwc64x_word(generator) << 21) | ONE_BITS) - (1.5 - 0x1p-32);
}

/* Its top bit picks the half. */
INLINE real in_either_half(bits generator, real value)
{
    return as_real(as_bits(value) ^ ((mwc64x_word(generator) >> 31) << 63));
}

INLINE real normal_cosine(bits generator)
{
    real angle = half_circle_angle(generator);
    return in_either_half(generator, cosine_series(angle * angle));
}

INLINE real normal_sine(bits generator)
{
    real angle = half_circle_angle(generator);
    return in_either_half(generator, angle * sine_series(angle * angle));
}
