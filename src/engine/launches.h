/* The one loop that launches. It hands out a simulator's blocks in order, and launches as many at a
 * time as take about a tenth of a second. One launch runs while the one before is handed out. */
#ifndef SPL_ENGINE_LAUNCHES_H
#define SPL_ENGINE_LAUNCHES_H

#include "base/work.h"
#include "simulator.h"

struct launch {
    uint64_t first;
    size_t blocks;
    double start, seconds;
};

struct launches {
    struct work *work;
    struct simulator *simulator;
    struct watch *watch;
    uint64_t end;      /* no block from here on is wanted */
    double affordable; /* the blocks that the next launch may have; it may start as 0 */

    struct launch ended, running;     /* the simulator's results are those of the first */
    struct array *summaries, *values; /* a copy of them, if they lie on a device */
    bool is_copied;
};

/* Makes `ended` a launch that has the block, which may not be before the last one asked for. No
 * launch goes beyond `most` blocks from that one, unless it takes more to fill the device. Both
 * functions return false if it was cancelled. */
bool launches_reach(struct launches *launches, uint64_t block, uint64_t most);

/* The same, and it gives that block on the host. */
bool launches_block(struct launches *launches, uint64_t block, uint64_t most,
                    struct launched *launched);

#endif
