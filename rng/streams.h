/* Where each path's generator starts. It depends on the seed and the path's index, and on nothing
 * else: path i starts i spacings after a position that the seed picks. */
#ifndef SPL_RNG_STREAMS_H
#define SPL_RNG_STREAMS_H

#include <stdint.h>

enum { STREAM_JUMPS = 64 };

struct streams {
    uint64_t origin;              /* the state of path 0 */
    uint64_t jumps[STREAM_JUMPS]; /* over 1, 2, 4, ... paths */
};

/* Streams `spacing` steps apart, the first at `position`. */
void streams_at(struct streams *streams, uint64_t position, uint64_t spacing);

void streams_seed(struct streams *streams, uint64_t seed);

uint64_t streams_state(const struct streams *streams, uint64_t path);

#endif
