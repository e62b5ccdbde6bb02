/* Drives a simulation in short launches, and merges their blocks in an order that never varies. */
#ifndef SPL_RUNTIME_ESTIMATE_H
#define SPL_RUNTIME_ESTIMATE_H

#include "statistics.h"

/* In the simulator's memory, block after block. */
struct launched {
    const double *summaries;
    const double *values; /* BLOCK_PATHS for each output, if the simulator keeps them */
};

/* Something that simulates the same paths for each of its rows, and sums them up block by block. */
struct simulator {
    size_t outputs, rows;
    uint64_t paths;                    /* for each row */
    size_t fewest_blocks, most_blocks; /* in a launch */
    spl_status (*launch)(struct simulator *simulator, uint64_t first_block, size_t blocks,
                         struct launched *launched);
};

/* With more rows, block numbers could overflow. */
enum { MOST_ROWS = 1000 };

/* The doubles in one block's summary. */
static inline size_t summary_size(size_t outputs)
{
    return SUMMARY_HEADER + outputs * (sizeof(struct digest) / sizeof(double));
}

/* Like strchr, it drops a const. */
static inline struct digest *digests_of(const double *summary)
{
    return (struct digest *)(summary + SUMMARY_HEADER);
}

/* Blocks are numbered through the rows in turn, and each row's last one may be short. */
static inline uint64_t paths_in_block(uint64_t paths, uint64_t block)
{
    uint64_t left = paths - block % blocks_for(paths) * BLOCK_PATHS;
    return left < BLOCK_PATHS ? left : BLOCK_PATHS;
}

/* Asks the host whether to go on. A simulator asks during long launches too. */
struct watch {
    spl_progress *callback;
    void *data;
    uint64_t paths_done, paths;
    bool is_cancelled;
};

/* Takes a `struct watch`. */
bool watch_should_stop(void *watch);

struct simulation {
    const struct method *method;
    struct simulator *simulator;
    struct simulator *halved; /* of the same paths at half the step, or NULL */
    struct watch *watch;
};

/* Fills in an estimate for each row, and adds to `watch->paths_done`. With SPL_CANCELLED, they
 * cover the paths that were done. Once a path has failed, its row goes on only far enough to say
 * how common that is. */
spl_status estimate_run(struct simulation simulation, struct estimate *estimates);

/* Extends a tally of the only row up to a block, or until it is complete. Of the estimate, it fills
 * in the paths and the failures. */
spl_status estimate_range(struct simulation simulation, struct tally *tally, uint64_t end,
                          struct estimate *estimate);

#endif
