/* What simulates paths: a kernel, the interpreter, or a combination of those. Paths come in blocks
 * of BLOCK_PATHS, which are numbered through the rows of arguments in turn. */
#ifndef SPL_RUNTIME_SIMULATOR_H
#define SPL_RUNTIME_SIMULATOR_H

#include <CL/cl.h>

#include "fault.h"
#include "kernel/host.h"

/* Memory on the host or on a device. An empty one is all zeros. */
struct array {
    char *bytes;
    cl_mem buffer;
    size_t size;
};

/* What a launch gave, as doubles, block after block. One that was not asked for may be empty. */
struct results {
    struct array summaries;
    struct array values; /* BLOCK_PATHS for each output */
};

/* The same on the host, from one block on. */
struct launched {
    const double *summaries, *values;
};

/* The states of a filter's particles, which a launch takes in as it gives values out. They lie
 * where its results will, in its own precision. Each row then has paths of its own. */
struct states {
    const struct array *array;
    size_t columns; /* 0 if the paths are no particles */
    size_t blocks;  /* of each launch, whatever the simulator would like */
};

struct site;

/* It simulates the same paths for each of its rows. */
struct simulator {
    size_t outputs, rows;
    uint64_t paths;                    /* for each row */
    size_t fewest_blocks, most_blocks; /* in a launch */
    spl_status (*launch)(struct simulator *simulator, uint64_t first_block, size_t blocks);
    /* Without these two, a launch has its results when it returns. With them it only starts, and is
     * waited for before the next. It may be collected while that one runs. */
    spl_status (*wait)(struct simulator *simulator);
    spl_status (*collect)(struct simulator *simulator);
    struct results results; /* they last until the next are got */
    struct site *site;      /* where they lie, if that is on a device */
    struct fault fault;
};

/* With more rows, block numbers could overflow. */
enum { MOST_ROWS = 1000 };

static inline struct launched launched_from(struct results results, size_t outputs, size_t block)
{
    const double *summaries = (const double *)results.summaries.bytes;
    const double *values = (const double *)results.values.bytes;
    return (struct launched){summaries ? summaries + block * summary_size(outputs) : NULL,
                             values ? values + block * outputs * BLOCK_PATHS : NULL};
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

static inline bool watch_asks_other(void *watch, uint64_t paths_done, uint64_t paths)
{
    (void)paths_done, (void)paths;
    return !watch_should_stop(watch);
}

/* For work that can be cancelled, but counts as no progress. */
static inline struct watch watch_without_progress(struct watch *watch)
{
    return (struct watch){watch->callback ? watch_asks_other : NULL, .data = watch};
}

#endif
