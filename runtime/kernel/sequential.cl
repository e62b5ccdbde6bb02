/* Samples from MRG32k3a. */

/* L'Ecuyer's own: the number over MRG_M1 + 1. */
INLINE real mrg_uniform(struct mrg32k3a *state)
{
#if PRECISION == 64
    return real_of_pattern(mrg_next(state), 0) * (1.0 / (MRG_M1 + 1));
#else
    const bits number = mrg_next(state);
    return uniform_of(to_halves(number + (number * 208 >> 32)));
#endif
}

INLINE void mrg_draw_uniforms(struct mrg32k3a *state, GLOBAL real *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = mrg_uniform(state);
}

/* An odd count is rounded up. The second number is stretched, so that the angle leaves no gap. */
OUTLINE void mrg_draw_normals(struct mrg32k3a *state, GLOBAL real *values, int count)
{
    for (int i = 0; i < count; i += 2) {
        real u = mrg_uniform(state), pair[2];
        const bits second = mrg_next(state);
        normals_of(polar_of(u, to_pattern(second + (second * 208 >> 32))), pair);
        values[i] = pair[0];
        values[i + 1] = pair[1];
    }
}
