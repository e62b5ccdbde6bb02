/* Where each path's numbers start. That depends on the seed and the path's index, and on nothing
 * else: unit i starts i spacings after a position of MWC64X that the seed picks. */
#ifndef SPL_RNG_STREAMS_H
#define SPL_RNG_STREAMS_H

#include <stddef.h>
#include <stdint.h>

#include "sampling.h"

enum { STREAM_JUMPS = 13 * 32 }; /* the table of mwc64x_skip, for any count of 64 bits */

struct streams {
    struct sampling sampling;
    uint64_t origin;  /* the state of unit 0 */
    uint64_t *tables; /* as path.cl lays them out */
};

/* How many words the tables take. */
size_t streams_table_size(enum rng rng);

/* The caller gives `sampling`, and the memory of `tables`. */
void streams_seed(struct streams *streams, uint64_t seed);

/* Makes the first 2^32 Sobol points of seeded streams one sequence. That is more even than the
 * replicates, but leaves no way to estimate an error. */
void streams_join_replicates(struct streams *streams);

/* Writes the jumps of streams `spacing` steps apart, and returns the state at `position`. */
uint64_t streams_at(uint64_t jumps[STREAM_JUMPS], uint64_t position, uint64_t spacing);

struct path;

/* Describes `count` paths, from `first` on. */
void streams_paths(const struct streams *streams, uint64_t first, size_t count, struct path *paths);

#endif
