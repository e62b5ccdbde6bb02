#include "streams.h"

#include "lanes.h"

#include "mwc64x.cl"

/* The period over the golden ratio. However many paths there are, their starts are spread almost
 * evenly: n of them are at least 2^61 / n steps apart. A power of two would lap the period and
 * land next to an earlier path. */
#define PATH_SPACING 5700246001665135558U

static void fill_doublings(uint64_t *jumps, uint64_t first)
{
    jumps[0] = first;
    for (int i = 1; i < STREAM_JUMPS; i++)
        jumps[i] = mwc64x_jump(jumps[i - 1], jumps[i - 1]);
}

void streams_at(struct streams *streams, uint64_t position, uint64_t spacing)
{
    const uint64_t no_jump = 0 - MWC64X_M; /* 2^64 mod M, which is A^-2 */
    uint64_t steps[STREAM_JUMPS];
    fill_doublings(steps, mwc64x_step(no_jump));
    streams->origin = mwc64x_skip(MWC64X_ORIGIN, steps, position);
    fill_doublings(streams->jumps, mwc64x_skip(no_jump, steps, spacing));
}

/* The mixing function of Steele, Lea and Flood's SplitMix64 scatters neighbouring seeds. */
static uint64_t scatter(uint64_t seed)
{
    seed += 0x9E3779B97F4A7C15U;
    seed = (seed ^ seed >> 30) * 0xBF58476D1CE4E5B9U;
    seed = (seed ^ seed >> 27) * 0x94D049BB133111EBU;
    return seed ^ seed >> 31;
}

void streams_seed(struct streams *streams, uint64_t seed)
{
    streams_at(streams, scatter(seed), PATH_SPACING);
}

uint64_t streams_state(const struct streams *streams, uint64_t path)
{
    return mwc64x_skip(streams->origin, streams->jumps, path);
}
