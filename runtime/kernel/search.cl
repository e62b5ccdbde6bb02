/* `last_knot` for an x that differs from lane to lane. */

/* Comparing with so many knots is quicker than a bisection, whose gathers wait for each other. */
#define MOST_COUNTED_KNOTS 16

#define SEARCH(name, table_type, gather, spacing) \
    INLINE mask name(table_type knots, int count, real x) \
    { \
        int left = count; \
        mask low = 0; \
        if (count <= MOST_COUNTED_KNOTS) { \
            for (int i = 1; i < count; i++) \
                low -= MASK(knots[i * spacing] <= x); \
            return low; \
        } \
        for (; left > 1; left -= left / 2) \
            low += MASK(gather(knots + left / 2 * spacing, low) <= x) & (whole)(left / 2); \
        return low; \
    }

SEARCH(search_input, GLOBAL const scalar *, gather_input, 1)
SEARCH(search_private, const real *, gather_private, 1)
SEARCH(search_scratch, GLOBAL const real *, gather_scratch, WARP)

/* Finds the block, and then the knot within it. */
INLINE mask search_by_blocks(GLOBAL const scalar *guide, int count, real x)
{
    const int blocks = blocks_of_knots(count);
    GLOBAL const scalar *knots = guide + GUIDE_KNOTS, *columns = knots + count;
    if (LANES == 1 || blocks > MOST_COUNTED_KNOTS)
        return search_input(knots, count, x);
    const mask block = search_input(columns, blocks, x);
    mask place = 0;
    if (PERMUTES_ROWS) {
#pragma unroll
        for (int i = 1; i < KNOTS_IN_BLOCK; i++)
            place -= MASK(gather_row(columns + i * blocks, blocks, block) <= x);
    } else {
        mask point = block;
#pragma unroll
        for (int leap = KNOTS_IN_BLOCK / 2; leap; leap /= 2) {
            const mask is_passed = MASK(gather_input(columns + leap * blocks, point) <= x);
            point += is_passed & leap * blocks;
            place += is_passed & leap;
        }
    }
    return block * KNOTS_IN_BLOCK + place;
}

INLINE mask search_guided(GLOBAL const scalar *guide, int count, real x)
{
    if (guide[GUIDE_REACH] > 0) {
        real place = fma(x, (real)(guide[GUIDE_SCALE]), (real)(guide[GUIDE_OFFSET]));
        place = place > 0 ? place : (real)(0);
        place = place < (scalar)(count - 1) ? place : (real)(count - 1);
        if (are_all_below(fabs(place - (place + ROUNDER - ROUNDER)), guide[GUIDE_REACH]))
            return as_point(place);
    }
    return search_by_blocks(guide, count, x);
}
