/* Samples from MRG32k3a. */

/* The number, stretched so that it leaves no gap at the top of a word. */
INLINE halves mrg_word(struct mrg32k3a *state)
{
    const bits number = mrg_next(state);
    return to_halves(number + (number * 208 >> 32));
}

/* L'Ecuyer's own: the number over MRG_M1 + 1. */
INLINE real mrg_uniform(struct mrg32k3a *state)
{
#if PRECISION == 64
    return real_of_pattern(mrg_next(state), 0) * (1.0 / (MRG_M1 + 1));
#else
    return uniform_of(mrg_word(state));
#endif
}

INLINE void mrg_draw_uniforms(struct mrg32k3a *state, GLOBAL real *values, int count)
{
    for (int i = 0; i < count; i++)
        values[SPACED(i)] = mrg_uniform(state);
}

/* An odd count is rounded up. */
OUTLINE void mrg_draw_normals(struct mrg32k3a *state, GLOBAL real *values, int count)
{
    for (int i = 0; i < count; i += 2) {
        const halves first = mrg_word(state);
        real pair[2];
        normals_of(polar_of(first, mrg_word(state)), pair);
        values[SPACED(i)] = pair[0];
        values[SPACED(i + 1)] = pair[1];
    }
}
