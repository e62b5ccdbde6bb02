/* Samples from Sobol points. A loop's samples form rows, one for each step, and columns. */

/* Enough for a loop of 2^26 steps, which is beyond every limit. */
#define BRIDGE_DEPTH 27

#define NORMALS_AT_ONCE 8
#define RANKS_AHEAD(columns) ((columns) < NORMALS_AT_ONCE ? NORMALS_AT_ONCE : 1)

/* A column's coordinates go in order of rank. All columns of all loops have one of each rank before
 * any has the next, so that the best dimensions go to the coarsest moves of every factor. */
struct columns {
    int count;
    int first, stride; /* the dimension at rank 0 of the first, and how it grows with the rank */
};

struct bridge {
    bits generator; /* for what lies past the table */
    int depth;
    int ends[BRIDGE_DEPTH], ranks[BRIDGE_DEPTH]; /* of the spans on the stack */
};

INLINE halves column_word(struct bridge *bridge, const struct path *path, struct columns columns, int column, int rank)
{
    const uint64_t dimension = (uint64_t)rank * columns.stride + columns.first + column;
    return dimension < SOBOL_DIMENSIONS ? sobol_word(path, dimension) : to_halves(next_word(&bridge->generator));
}

OUTLINE void sobol_draw_uniforms(struct bridge *bridge, const struct path *path, struct columns columns,
                                 GLOBAL real *values, int row)
{
    for (int i = 0; i < columns.count; i++)
        values[SPACED(i)] = uniform_of(to_pattern(column_word(bridge, path, columns, i, row)));
}

/* The share of a span that lies before its middle. Without times, steps are equally long. */
INLINE scalar share_before(GLOBAL const scalar *times, int begin, int middle, int end)
{
    return times && times[end] > times[begin] ? (times[middle] - times[begin]) / (times[end] - times[begin])
                                              : (scalar)(middle - begin) / (scalar)(end - begin);
}

INLINE int count_bits(int number)
{
    return 32 - (int)clz((uint32_t)number);
}

INLINE int bridge_depth(int steps)
{
    return steps > 1 ? 1 + count_bits(steps - 1) : 1;
}

/* The normals of some ranks, row by row. Each stage is a long chain of operations; taken for several
 * normals in turn, the chains overlap. Only the first ranks can have an error so small that single
 * precision would show. */
OUTLINE void draw_ranks(struct bridge *bridge, const struct path *path, struct columns columns,
                        GLOBAL real *values, int rank, int ranks)
{
    const bool are_first = rank == 0;
    for (int left = ranks * columns.count, column = 0; left > 0; left -= NORMALS_AT_ONCE, values += SPACED(NORMALS_AT_ONCE)) {
        const int count = left < NORMALS_AT_ONCE ? left : NORMALS_AT_ONCE;
        halves words[NORMALS_AT_ONCE];
        single arguments[NORMALS_AT_ONCE];
        for (int i = 0; i < count; i++) {
            words[i] = column_word(bridge, path, columns, column, rank);
            column = column + 1 < columns.count ? column + 1 : 0;
            rank += column == 0;
        }
        for (int i = 0; are_first && i < count; i++)
            values[SPACED(i)] = quantile_argument(words[i]);
        for (int i = 0; are_first && i < count; i++)
            values[SPACED(i)] = quantile_of(words[i], values[SPACED(i)]);
        for (int i = 0; !are_first && i < count; i++)
            arguments[i] = short_quantile_argument(words[i]);
        for (int i = 0; !are_first && i < count; i++)
            values[SPACED(i)] = short_quantile_of(words[i], arguments[i]);
    }
}

/* Each level of the tree asks for its ranks in order, so they are drawn some way ahead. */
INLINE GLOBAL const real *normals_of_rank(struct bridge *bridge, const struct path *path, struct columns columns,
                                          GLOBAL real *levels, int rank, int rows)
{
    const int ahead = RANKS_AHEAD(columns.count), place = rank & (ahead - 1);
    GLOBAL real *level = levels + SPACED((size_t)count_bits(rank / ahead) * ahead * columns.count);
    if (place == 0)
        draw_ranks(bridge, path, columns, level, rank, rows - rank < ahead ? rows - rank : ahead);
    return level + SPACED((size_t)place * columns.count);
}

/* A Brownian bridge that streams. A stack holds the moves, scaled to variance 1, over the spans that
 * lie ahead. Splitting the nearest span turns its move and a new normal into the moves of its parts.
 * That is a rotation, so the steps' normals are independent whatever the model does with them.
 *
 * The splits form a complete binary tree, and a split's rank is its place there, level by level.
 * `stack` has `deepest` rows, and then as many times RANKS_AHEAD for the levels. The step's row is
 * left on its top, at `bridge->depth`. */
INLINE void sobol_draw_normals(struct bridge *bridge, const struct path *path, struct columns columns,
                               GLOBAL real *stack, int row, int rows, GLOBAL const scalar *times, int deepest)
{
    GLOBAL real *levels = stack + SPACED((size_t)deepest * columns.count);
    int depth = row ? bridge->depth - 1 : 0;
    if (row == 0) {
        GLOBAL const real *whole_move = normals_of_rank(bridge, path, columns, levels, 0, rows);
        for (int i = 0; i < columns.count; i++)
            stack[SPACED(i)] = whole_move[SPACED(i)];
        bridge->ends[0] = rows;
        bridge->ranks[0] = 1;
    }
    for (; bridge->ends[depth] - row > 1; depth++) {
        const int end = bridge->ends[depth], rank = bridge->ranks[depth], full = 1 << count_bits((end - row - 1) / 2);
        const int middle = row + full < end - full / 2 ? row + full : end - full / 2;
        const scalar share = share_before(times, row, middle, end), near = sqrt(share), far = sqrt(1 - share);
        GLOBAL const real *fresh = normals_of_rank(bridge, path, columns, levels, rank, rows);
        GLOBAL real *later = stack + SPACED((size_t)depth * columns.count), *sooner = later + SPACED(columns.count);
        for (int i = 0; i < columns.count; i++) {
            sooner[SPACED(i)] = fma(later[SPACED(i)], (real)(near), far * fresh[SPACED(i)]);
            later[SPACED(i)] = fma(later[SPACED(i)], (real)(far), -near * fresh[SPACED(i)]);
        }
        bridge->ends[depth + 1] = middle;
        bridge->ranks[depth + 1] = 2 * rank;
        bridge->ranks[depth] = 2 * rank + 1;
    }
    bridge->depth = depth;
}
