/* Points that differ from lane to lane. */

/* For a whole number of a few bits. AVX2 has no conversion to 64-bit integers. */
INLINE mask as_point(real whole)
{
    return WIDE(as_long)(whole + 0x1.8p52) - as_long(0x1.8p52);
}

INLINE mask locate_times(GLOBAL const double *grid, real times)
{
    double each[LANES];
    long points[LANES];
    STORE_LANES(times, each);
    for (int lane = 0; lane < LANES; lane++)
        points[lane] = locate_time(grid, each[lane]);
    return LOAD_LANES(points);
}

#define GATHER(name, table_type, element) \
    INLINE real name(table_type table, mask points) \
    { \
        long each[LANES]; \
        double found[LANES]; \
        STORE_LANES(points, each); \
        for (int lane = 0; lane < LANES; lane++) \
            found[lane] = element; \
        return LOAD_LANES(found); \
    }

GATHER(gather_input, GLOBAL const double *, table[each[lane]])
GATHER(gather_private, const real *, ((const double *)(table + each[lane]))[lane])
GATHER(gather_scratch, GLOBAL const real *, ((GLOBAL const double *)(table + each[lane]))[lane])
