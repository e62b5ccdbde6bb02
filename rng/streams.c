#include "streams.h"

#include "lanes.h"

#include "mwc64x.cl"
#include "path.cl"

#include "mrg32k3a.cl"
#include "sobol.cl"
#include "tables.h"

/* The period over the golden ratio. However many paths there are, their starts are spread almost
 * evenly: n of them are at least 2^61 / n steps apart. A power of two would lap the period and
 * land next to an earlier path. */
#define PATH_SPACING 5700246001665135558U
#define NO_JUMP (0 - MWC64X_M) /* 2^64 mod M, which is A^-2 */

_Static_assert(TABLE_KEY == TABLE_JUMPS + STREAM_JUMPS, "the jumps fill their part of the tables");

static void fill_jumps(uint64_t *jumps, uint64_t unit)
{
    for (int i = 0; i < STREAM_JUMPS; i++) {
        if (i && i % JUMP_DIGITS == 0)
            unit = mwc64x_jump(jumps[i - 1], unit);
        jumps[i] = i % JUMP_DIGITS ? mwc64x_jump(jumps[i - 1], unit) : NO_JUMP;
    }
}

uint64_t streams_at(uint64_t jumps[STREAM_JUMPS], uint64_t position, uint64_t spacing)
{
    fill_jumps(jumps, mwc64x_step(NO_JUMP));
    uint64_t state = mwc64x_skip(MWC64X_ORIGIN, jumps, position);
    fill_jumps(jumps, mwc64x_skip(NO_JUMP, jumps, spacing));
    return state;
}

size_t streams_table_size(enum rng rng)
{
    if (rng == RNG_SOBOL)
        return TABLE_OF_RNG + SOBOL_DIMENSIONS * SOBOL_BITS;
    return TABLE_OF_RNG + (rng == RNG_MRG32K3A ? MRG_STATE_WORDS + MRG_JUMPS * MRG_JUMP_WORDS : 0);
}

void streams_seed(struct streams *streams, uint64_t seed)
{
    uint64_t *tables = streams->tables;
    tables[TABLE_KEY] = scatter(seed);
    tables[TABLE_IS_JOINED] = false;
    streams->origin = streams_at(tables + TABLE_JUMPS, scatter(seed), PATH_SPACING);
    if (streams->sampling.rng == RNG_MRG32K3A)
        fill_mrg32k3a_table(tables + TABLE_OF_RNG, seed);
    if (streams->sampling.rng == RNG_SOBOL)
        fill_sobol_table(tables + TABLE_OF_RNG);
}

void streams_join_replicates(struct streams *streams)
{
    streams->tables[TABLE_IS_JOINED] = true;
}

void streams_paths(const struct streams *streams, uint64_t first, size_t count, struct path *paths)
{
    const uint64_t *jumps = streams->tables + TABLE_JUMPS,
                   paths_a_unit = 1 + streams->sampling.is_antithetic;
    uint64_t generator = mwc64x_skip(streams->origin, jumps, first / paths_a_unit);
    for (uint64_t i = 0, index = first; i < count; i++, index++) {
        paths[i] =
            (struct path){generator, index / paths_a_unit, index % paths_a_unit, streams->tables};
        if ((index + 1) % paths_a_unit == 0)
            generator = mwc64x_jump(generator, jumps[1]);
    }
}
