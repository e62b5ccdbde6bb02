/* The estimates of one run. */
#ifndef SPL_API_RESULT_H
#define SPL_API_RESULT_H

#include "api/handles.h"
#include "estimate.h"

struct spl_result {
    bool is_random, is_partial;
    uint64_t paths, steps, seed;
    double dt, compile_seconds, run_seconds;
    const char *device;
    size_t output_count;
    struct result_output {
        const char *name;
        double mean, stddev;
    } outputs[];
};

/* Copies `head`, and adds the outputs. The result is one block from malloc, its strings included.
 */
spl_result *result_new(struct work *work, const spl_result *head, const char *const *names,
                       const struct moments *moments);

#endif
