/* Drives a simulation in short launches, and merges their blocks in an order that never varies. */
#ifndef SPL_RUNTIME_ESTIMATE_H
#define SPL_RUNTIME_ESTIMATE_H

#include "splrt.h"

#include "kernel/host.h"

/* Something that simulates the same paths for each of its rows, and sums them up block by block. */
struct simulator {
    size_t outputs, rows;
    uint64_t paths;                    /* for each row */
    size_t fewest_blocks, most_blocks; /* in a launch */
    /* Sets `*summaries` to memory of its own. */
    spl_status (*launch)(struct simulator *simulator, uint64_t first_block, size_t blocks,
                         const double **summaries);
};

/* With more rows, block numbers could overflow. */
enum { MOST_ROWS = 1000 };

/* The doubles in one block's summary. */
static inline size_t summary_size(size_t outputs)
{
    return SUMMARY_HEADER + outputs * (sizeof(struct moments) / sizeof(double));
}

static inline uint64_t blocks_for(uint64_t paths)
{
    return paths / BLOCK_PATHS + (paths % BLOCK_PATHS != 0);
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

struct estimate {
    uint64_t paths;
    uint64_t failures, first_failure;
    struct moments *outputs; /* the caller's memory */
};

/* Fills in an estimate for each row, and adds to `watch->paths_done`. With SPL_CANCELLED, they
 * cover the paths that were done. Once a path has failed, its row goes on only far enough to say
 * how common that is. */
spl_status estimate_run(struct simulator *simulator, struct watch *watch,
                        struct estimate *estimates);

#endif
