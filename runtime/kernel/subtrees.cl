/* Moments are merged up a binary tree over a row's blocks, whose shape depends on nothing else. A
 * range of blocks keeps the largest subtrees that lie within it, of which at most two have one height. */

/* Of the largest subtree that starts at `first`, and ends by `end`. */
INLINE unsigned subtree_height(uint64_t first, uint64_t end)
{
    unsigned height = 0;
    while (!(first >> height & 1) && (end - first) >> height > 1)
        height++;
    return height;
}

INLINE size_t subtree_place(uint64_t first, unsigned height)
{
    return 2 * height + (first >> height & 1);
}

/* Adds a subtree to the range that runs from `begin` up to it, and joins it to its left siblings. */
INLINE void push_subtree(GLOBAL struct moments *kept, size_t stride, uint64_t begin, uint64_t first, unsigned height,
                         struct moments moments)
{
    for (; first >> height & 1 && (first - begin) >> height; height++) {
        first -= (uint64_t)1 << height;
        moments = moments_merge(kept[subtree_place(first, height) * stride], moments);
    }
    kept[subtree_place(first, height) * stride] = moments;
}

INLINE double unit_of(GLOBAL const double *values, size_t unit, bool is_antithetic)
{
    return is_antithetic ? values[2 * unit] / 2 + values[2 * unit + 1] / 2 : values[unit];
}

/* A block holds whole rounds of the replicates, so its first unit is in group 0. */
INLINE struct moments moments_of_units(GLOBAL const double *values, size_t paths, bool is_antithetic, size_t group,
                                       size_t groups)
{
    const size_t units = paths >> is_antithetic;
    const double shift = group < units ? unit_of(values, group, is_antithetic) : 0;
    double count = 0, sum = 0, squares = 0;
    for (size_t unit = group; unit < units; unit += groups) {
        const double deviation = unit_of(values, unit, is_antithetic) - shift;
        count++;
        sum += deviation;
        squares += deviation * deviation;
    }
    return moments_of_sums(count, shift, sum, squares);
}

/* A leaf has `width` moments for each column: those of its paths, and then any groups' of units. */
INLINE struct moments leaf_moments(GLOBAL const struct digest *digest, GLOBAL const double *values, bool is_antithetic,
                                   size_t place, size_t width)
{
    struct moments own = digest->moments;
    if (place)
        return moments_of_units(values, (size_t)own.count, is_antithetic, place - 1, width - 1);
    /* Squares that underflow must not pass for a constant, as the mean of pairs may be 0 too. */
    for (size_t i = 0; values && own.squares == 0 && i < STRANDS; i++)
        if (digest->least[i] < digest->greatest[0] || digest->greatest[i] > digest->least[0])
            own.squares = 0x1p-1074;
    return own;
}
