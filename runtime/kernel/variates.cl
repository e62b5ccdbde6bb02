/* Samples from a generator's words. */

#define BELOW_ONE (1 - 1 / (2 * ALL_WHOLE))

#if PRECISION == 64
/* The midpoints of 2^32 equal cells: never 0 or 1. */
INLINE real uniform_of(pattern word)
{
    return as_real(word | as_pattern((real)(0x1p20))) - (0x1p20 - 0x1p-33);
}
#else
/* Near 0, where a logarithm would show it, all but one of the bits count. */
INLINE real uniform_of(pattern word)
{
    real u = fma(single_of_signed(word >> 1), (real)(0x1p-31f), (real)(0x1p-32f));
    return u < BELOW_ONE ? u : (real)(BELOW_ONE);
}
#endif

/* The mirror image of a uniform. */
INLINE real complement(real u)
{
    return 1 - u < BELOW_ONE ? 1 - u : (real)(BELOW_ONE);
}

INLINE pattern next_word(bits *generator)
{
    pattern word = to_pattern(mwc64x_word(*generator));
    *generator = mwc64x_step(*generator);
    return word;
}

/* From -1/2 to 1/2, and never 0. */
INLINE single centred_uniform_of(halves word)
{
    return single_of_signed((word ^ 0x80000000U) | 1) * 0x1p-32F;
}

/* A positive number, as 2^-halvings * (1 + ratio) / (1 - ratio). */
struct logarithm {
    single ratio, halvings;
};

INLINE struct logarithm logarithm_of(single x)
{
    const uint32_t root_half = 0x3F3504F3U, one = 0x3F800000U, fraction = 0x007FFFFFU;
    const halves shifted = as_halves(x) + (one - root_half);
    const single mantissa = as_single((shifted & fraction) + root_half);
    const struct logarithm logarithm = {single_quotient(mantissa - 1, mantissa + 1), single_of_signed(127 - (shifted >> 23))};
    return logarithm;
}

/* Minus the number's logarithm to base 2. */
INLINE single halvings_of(struct logarithm x)
{
    return single_fma(x.ratio, short_halvings_series(x.ratio * x.ratio), x.halvings);
}

/* Box and Muller: a radius, times the cosine and the sine of one angle, gives two normals. They are
 * computed in single precision, which is twice as fast. Every operation is correctly rounded, so
 * all devices get the same bits. No normal is 0.
 *
 * The radius comes from the logarithm of a uniform. A word picks an angle within a half circle, and
 * its lowest bit the half. */
struct polar {
    struct logarithm logarithm;
    halves word;
};

INLINE struct polar polar_of(halves first, halves second)
{
    const single u = single_fma(single_of_signed(first >> 1), (single)(0x1p-31F), (single)(0x1p-32F));
    const struct polar polar = {logarithm_of(u < 0x1.fffffep-1F ? u : (single)(0x1.fffffep-1F)), second};
    return polar;
}

/* The series take over the radius's factor sqrt (2 log 2). */
INLINE void normals_of(struct polar polar, real *pair)
{
    single radius = single_root(halvings_of(polar.logarithm));
    radius = as_single(as_halves(radius) ^ (polar.word << 31));
    const single angle = centred_uniform_of(polar.word), square = angle * angle;
    pair[0] = to_real(radius * cosine_series(square));
    pair[1] = to_real(radius * angle * sine_series(square));
}

INLINE struct polar next_polar(bits *generator)
{
    const halves first = to_halves(next_word(generator));
    return polar_of(first, to_halves(next_word(generator)));
}

/* A CPU overlaps more pairs if their divisions and their square roots are in separate loops. */
#define PAIRS_AT_ONCE (LANES > 1 ? 16 : 1)

/* An odd count is rounded up. */
OUTLINE void draw_normals(bits *generator, real *values, int count)
{
    bits own = *generator;
    for (int left = (count + 1) / 2; left > 0; left -= PAIRS_AT_ONCE) {
        const int pairs = left < PAIRS_AT_ONCE ? left : PAIRS_AT_ONCE;
        struct polar polars[PAIRS_AT_ONCE];
        for (int i = 0; i < pairs; i++)
            polars[i] = next_polar(&own);
        for (int i = 0; i < pairs; i++, values += 2)
            normals_of(polars[i], values);
    }
    *generator = own;
}

/* A path that draws nothing but one normal shares a pair with the unit that differs from its own
 * in this bit. The later of the two has the generator. */
#define PAIRED_UNITS 32

INLINE real lone_normal(const struct path *path, bits generator)
{
    const bool is_later = FIRST_LANE(path->unit) & PAIRED_UNITS;
    real pair[2];
    generator = mwc64x_skip(generator, path->tables + TABLE_JUMPS, is_later ? 0 : PAIRED_UNITS);
    normals_of(next_polar(&generator), pair);
    return is_later ? pair[1] : pair[0];
}

INLINE void draw_uniforms(bits *generator, real *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = uniform_of(next_word(generator));
}

/* OpenCL 1.2 has no generic pointers. */
#define DRAW_INTO_SCRATCH(name, draw) \
    INLINE void name(bits *generator, GLOBAL real *values, int count) \
    { \
        for (int i = 0; i < count; i += 2) { \
            real pair[2] = {0}; \
            draw(generator, pair, i + 1 < count ? 2 : 1); \
            values[SPACED(i)] = pair[0]; \
            values[SPACED(i + 1)] = pair[1]; \
        } \
    }

DRAW_INTO_SCRATCH(draw_normals_into_scratch, draw_normals)
DRAW_INTO_SCRATCH(draw_uniforms_into_scratch, draw_uniforms)
