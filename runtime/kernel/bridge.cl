/* Samples from Sobol points. A loop's samples form rows, one for each step, and columns. */

/* Enough for a loop of 2^31 steps. */
#define BRIDGE_DEPTH 33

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

INLINE pattern column_word(struct bridge *bridge, const struct path *path, struct columns columns, int column, int rank)
{
    const uint64_t dimension = (uint64_t)rank * columns.stride + columns.first + column;
    return dimension < SOBOL_DIMENSIONS ? to_pattern(sobol_word(path, dimension)) : next_word(&bridge->generator);
}

OUTLINE void sobol_draw_uniforms(struct bridge *bridge, const struct path *path, struct columns columns,
                                 GLOBAL real *values, int row)
{
    for (int i = 0; i < columns.count; i++)
        values[i] = uniform_of(column_word(bridge, path, columns, i, row));
}

/* The share of a span that lies before its middle. Without times, steps are equally long. */
INLINE scalar share_before(GLOBAL const scalar *times, int begin, int middle, int end)
{
    return times && times[end] > times[begin] ? (times[middle] - times[begin]) / (times[end] - times[begin])
                                              : (scalar)(middle - begin) / (scalar)(end - begin);
}

/* A Brownian bridge that streams. The stack holds the moves, scaled to variance 1, over the spans
 * that lie ahead. Halving the nearest span turns its move and a new normal into the moves of its
 * halves. That is a rotation, so the steps' normals are independent whatever the model does with
 * them. The row is left on top of the stack, at `bridge->depth`. */
OUTLINE void sobol_draw_normals(struct bridge *bridge, const struct path *path, struct columns columns,
                                GLOBAL real *stack, int row, int rows, GLOBAL const scalar *times)
{
    int depth = row ? bridge->depth - 1 : 0;
    if (row == 0) {
        bridge->ends[0] = rows;
        bridge->ranks[0] = 1;
        for (int i = 0; i < columns.count; i++)
            stack[i] = normal_of(column_word(bridge, path, columns, i, 0));
    }
    for (; bridge->ends[depth] - row > 1; depth++) {
        const int end = bridge->ends[depth], middle = row + (end - row) / 2, rank = bridge->ranks[depth];
        const scalar share = share_before(times, row, middle, end), near = sqrt(share), far = sqrt(1 - share);
        GLOBAL real *later = stack + (size_t)depth * columns.count, *sooner = later + columns.count;
        for (int i = 0; i < columns.count; i++) {
            const real move = later[i], fresh = normal_of(column_word(bridge, path, columns, i, rank));
            sooner[i] = fma(move, (real)(near), far * fresh);
            later[i] = fma(move, (real)(far), -near * fresh);
        }
        bridge->ends[depth + 1] = middle;
        bridge->ranks[depth + 1] = 2 * rank;
        bridge->ranks[depth] = 2 * rank + 1;
    }
    bridge->depth = depth;
}
