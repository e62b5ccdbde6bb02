/* What simulates paths: a kernel, the interpreter, or a combination of those. Paths come in blocks
 * of BLOCK_PATHS, which are numbered through the rows of arguments in turn. */
#ifndef SPL_RUNTIME_SIMULATOR_H
#define SPL_RUNTIME_SIMULATOR_H

#include "fault.h"
#include "kernel/host.h"

/* In the simulator's memory, block after block. */
struct launched {
    const double *summaries;
    const double *values; /* BLOCK_PATHS for each output, if the simulator keeps them */
};

/* It simulates the same paths for each of its rows. */
struct simulator {
    size_t outputs, rows;
    uint64_t paths;                    /* for each row */
    size_t fewest_blocks, most_blocks; /* in a launch */
    spl_status (*launch)(struct simulator *simulator, uint64_t first_block, size_t blocks,
                         struct launched *launched);
    struct fault fault;
};

/* With more rows, block numbers could overflow. */
enum { MOST_ROWS = 1000 };

static inline uint64_t blocks_for(uint64_t paths)
{
    return paths / BLOCK_PATHS + (paths % BLOCK_PATHS != 0);
}

/* Each row's last block may be short. */
static inline size_t paths_in_block(uint64_t paths, uint64_t block)
{
    uint64_t left = paths - block % blocks_for(paths) * BLOCK_PATHS;
    return left < BLOCK_PATHS ? (size_t)left : BLOCK_PATHS;
}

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

/* What a launch gave, from one of its blocks on. */
static inline struct launched launched_from(struct launched launched, size_t outputs, size_t block)
{
    return (struct launched){
        launched.summaries ? launched.summaries + block * summary_size(outputs) : NULL,
        launched.values ? launched.values + block * outputs * BLOCK_PATHS : NULL};
}

/* Asks the host whether to go on. A simulator asks during long launches too. */
struct watch {
    spl_progress *callback;
    void *data;
    uint64_t paths_done, paths;
    bool is_cancelled;
};

/* It takes a `struct watch`. */
static inline bool watch_should_stop(void *watch)
{
    struct watch *own = watch;
    if (own->callback && !own->is_cancelled)
        own->is_cancelled = !own->callback(own->data, own->paths_done, own->paths);
    return own->is_cancelled;
}

#endif
