/* Points that differ from lane to lane. */

/* For a whole number of a few bits. AVX2 has no conversion to 64-bit integers. */
INLINE mask as_point(real number)
{
    return as_mask(number + ROUNDER) - as_mask((real)(ROUNDER));
}

INLINE mask locate_times(GLOBAL const scalar *grid, real times)
{
    scalar each[LANES];
    whole points[LANES];
    STORE_LANES(times, each);
    for (int lane = 0; lane < LANES; lane++)
        points[lane] = locate_time(grid, each[lane]);
    return LOAD_LANES(points);
}

#define GATHER(name, table_type, element) \
    INLINE real name(table_type table, mask points) \
    { \
        whole each[LANES]; \
        scalar found[LANES]; \
        STORE_LANES(points, each); \
        for (int lane = 0; lane < LANES; lane++) \
            found[lane] = element; \
        return LOAD_LANES(found); \
    }

GATHER(gather_input, GLOBAL const scalar *, table[each[lane]])
GATHER(gather_private, const real *, ((const scalar *)(table + each[lane]))[lane])
GATHER(gather_scratch, GLOBAL const real *, ((GLOBAL const scalar *)(table + each[lane]))[lane])

#define SCATTER(name, space) \
    INLINE void name(space real *table, mask points, real values) \
    { \
        whole each[LANES]; \
        scalar added[LANES]; \
        STORE_LANES(points, each); \
        STORE_LANES(values, added); \
        for (int lane = 0; lane < LANES; lane++) \
            ((space scalar *)(table + each[lane]))[lane] += added[lane]; \
    }

SCATTER(scatter_private, __private)
SCATTER(scatter_scratch, GLOBAL)

/* Where the offset `inputs[index]` leads. It is stored as an integer, which a float might round. */
INLINE GLOBAL const scalar *part_of(GLOBAL const scalar *inputs, ulong index)
{
    return inputs + ((GLOBAL const whole *)inputs)[index];
}
