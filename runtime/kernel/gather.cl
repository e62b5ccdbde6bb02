/* Points that differ from lane to lane. */

/* For a whole number of a few bits. AVX2 has no conversion to 64-bit integers. */
INLINE mask as_point(real number)
{
    return as_mask(number + ROUNDER) - as_mask((real)(ROUNDER));
}

/* For a point that is not negative. */
INLINE real position_of(mask point)
{
    return real_of_pattern(as_pattern(point), 0);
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

/* Unrolled, it fills registers. A loop would fill memory, and loading that as a vector stalls. */
#define GATHER(name, table_type, element) \
    INLINE real name(table_type table, mask points) \
    { \
        whole each[LANES]; \
        scalar found[LANES]; \
        STORE_LANES(points, each); \
        _Pragma("unroll") for (int lane = 0; lane < LANES; lane++) \
            found[lane] = element; \
        return LOAD_LANES(found); \
    }

GATHER(gather_input, GLOBAL const scalar *, table[each[lane]])
GATHER(gather_private, const real *, ((const scalar *)(table + each[lane]))[lane])
GATHER(gather_scratch, GLOBAL const real *, ((GLOBAL const scalar *)(table + SPACED(each[lane])))[lane])

#if LANES > 8 && defined __AVX512F__
#define PERMUTES_ROWS 1
#if PRECISION == 64
#define PER_REGISTER 8
#define PERMUTE_PAIR __builtin_ia32_vpermi2varpd512
#else
#define PER_REGISTER 16
#define PERMUTE_PAIR __builtin_ia32_vpermi2varps512
#endif
#define MOST_PAIRS 8

typedef EXPAND_AND_PASTE(SCALAR, PER_REGISTER) __attribute__((aligned(4))) register_of_reals;
typedef EXPAND_AND_PASTE(WHOLE, PER_REGISTER) register_of_points;

/* One instruction picks from a pair of registers, and takes a tenth as long as a gather. The last
 * pair may reach beyond the row, so the inputs end with room for that. */
INLINE real gather_row(GLOBAL const scalar *row, int size, mask points)
{
    const int pairs = (size - 1) / (2 * PER_REGISTER) + 1;
    if (pairs > MOST_PAIRS)
        return gather_input(row, points);
    GLOBAL const register_of_reals *parts = (GLOBAL const register_of_reals *)row;
    union {
        mask all;
        register_of_points each[LANES / PER_REGISTER];
    } asked = {points};
    union {
        real all;
        register_of_reals each[LANES / PER_REGISTER];
    } found;
#pragma unroll
    for (int i = 0; i < LANES / PER_REGISTER; i++) {
        const register_of_points point = asked.each[i];
        register_of_reals picked[MOST_PAIRS];
#pragma unroll
        for (int pair = 0; pair < MOST_PAIRS; pair++)
            if (pair < pairs)
                picked[pair] =
                    PERMUTE_PAIR(parts[2 * pair], point,
                                 parts[2 * pair + (size > (2 * pair + 1) * PER_REGISTER)]);
#pragma unroll
        for (int bit = 1; bit < MOST_PAIRS; bit *= 2)
#pragma unroll
            for (int pair = 0; pair < MOST_PAIRS; pair += 2 * bit)
                if (pair + bit < pairs)
                    picked[pair] =
                        (point & 2 * PER_REGISTER * bit) != 0 ? picked[pair + bit] : picked[pair];
        found.each[i] = picked[0];
    }
    return found.all;
}
#else
#define PERMUTES_ROWS 0
#define gather_row(row, size, points) gather_input(row, points)
#endif

#define SCATTER(name, space, spacing) \
    INLINE void name(space real *table, mask points, real values) \
    { \
        whole each[LANES]; \
        scalar added[LANES]; \
        STORE_LANES(points, each); \
        STORE_LANES(values, added); \
        _Pragma("unroll") for (int lane = 0; lane < LANES; lane++) \
            ((space scalar *)(table + each[lane] * spacing))[lane] += added[lane]; \
    }

SCATTER(scatter_private, __private, 1)
SCATTER(scatter_scratch, GLOBAL, WARP)

/* Where the offset `inputs[index]` leads. It is stored as an integer, which a float might round. */
INLINE GLOBAL const scalar *part_of(GLOBAL const scalar *inputs, ulong index)
{
    return inputs + ((GLOBAL const whole *)inputs)[index];
}
