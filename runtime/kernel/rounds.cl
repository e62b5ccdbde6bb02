/* A work-item simulates its paths in rounds, one path to a lane. */

/* The generator of one of its rounds. It moves on only when it is needed. */
struct cursor {
    bits generator;
    uint unit; /* counted from the first round's */
};

#define ROUNDS_AHEAD 8

struct rounds {
    GLOBAL const uint64_t *jumps;
    uint unit; /* the present round's */
    GLOBAL const scalar *columns; /* the present round's, if its paths are particles */
    int bridge_depth; /* enough for the longest grid */
    struct cursor own;
#if LANES >= FEWEST_LANES_AHEAD
    struct cursor ahead;
    real normals[2 * ROUNDS_AHEAD];
#endif
};

OUTLINE void move_cursor(struct cursor *cursor, GLOBAL const uint64_t *jumps, uint unit)
{
    cursor->generator = mwc64x_skip(cursor->generator, jumps, unit - cursor->unit);
    cursor->unit = unit;
}

INLINE void start_rounds(struct rounds *rounds, GLOBAL const uint64_t *jumps, ulong origin, ulong first_path)
{
    ulong lane_jumps[LANES];
    for (int lane = 0; lane < LANES; lane++)
        lane_jumps[lane] = jumps[lane >> ANTITHETIC];
    rounds->jumps = jumps;
    rounds->own.generator = mwc64x_jump((bits)(origin), LOAD_LANES(lane_jumps));
    rounds->own.generator = mwc64x_skip(rounds->own.generator, jumps, first_path >> ANTITHETIC);
    rounds->own.unit = 0;
#if LANES >= FEWEST_LANES_AHEAD
    rounds->ahead = rounds->own;
#endif
}

INLINE bits generator_of_round(struct rounds *rounds)
{
    move_cursor(&rounds->own, rounds->jumps, rounds->unit);
    return rounds->own.generator;
}

/* A short path is one long chain of operations, from its generator through a normal to its payoff,
 * and a CPU cannot see past its end. So its normals are drawn for several rounds at once. A
 * work-item with this many lanes has a block to itself. */
#if LANES >= FEWEST_LANES_AHEAD
#define ROUND_UNITS (LANES >> ANTITHETIC)

/* Only the units that have all of `owners` in their bits get a pair. */
OUTLINE void draw_ahead(struct rounds *rounds, uint first, uint owners)
{
    struct polar polars[ROUNDS_AHEAD];
    bits generator = rounds->ahead.generator;
    uint reached = rounds->ahead.unit;
    const uint owner = owners / ROUND_UNITS;
#pragma nounroll
    for (uint i = owner; i < ROUNDS_AHEAD; i = (i + 1) | owner) {
        bits own = generator = mwc64x_skip(generator, rounds->jumps, first + i * ROUND_UNITS - reached);
        reached = first + i * ROUND_UNITS;
        polars[i] = next_polar(&own);
    }
#pragma nounroll
    for (uint i = owner; i < ROUNDS_AHEAD; i = (i + 1) | owner)
        normals_of(polars[i], rounds->normals + 2 * i);
    rounds->ahead.generator = generator;
    rounds->ahead.unit = reached;
}

/* All that the path's own generator gives, if that is one normal or two. */
INLINE const real *few_normals(struct rounds *rounds, int count)
{
    const uint owners = count == 1 ? PAIRED_UNITS : 0, unit = rounds->unit % (ROUNDS_AHEAD * ROUND_UNITS);
    if (rounds->ahead.unit <= rounds->unit - unit)
        draw_ahead(rounds, rounds->unit - unit, owners);
    return rounds->normals + 2 * ((unit | owners) / ROUND_UNITS) + ((unit & owners) != 0);
}
#endif
