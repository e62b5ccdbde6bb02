/* The one loop that launches. It hands out a simulator's blocks in order, and launches as many at a
 * time as take about a tenth of a second. */
#ifndef SPL_ENGINE_LAUNCHES_H
#define SPL_ENGINE_LAUNCHES_H

#include "base/work.h"
#include "simulator.h"

struct launches {
    struct work *work;
    struct simulator *simulator;
    struct watch *watch;
    uint64_t end;      /* no block from here on is wanted */
    double affordable; /* the blocks that the next launch may have; it may start as 0 */

    /* The last launch. */
    uint64_t first;
    size_t blocks;
    struct launched launched;
};

/* Gives a block, which may not be before the last one given. If that takes a launch, it has at most
 * `most` blocks, or the fewest that fill the device. It returns false if it was cancelled. */
bool launches_block(struct launches *launches, uint64_t block, uint64_t most,
                    struct launched *launched);

#endif
