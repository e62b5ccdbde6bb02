/* Running rows of a job's plan: this is where the compiler meets the runtime. A lone run is one
 * row. */
#ifndef SPL_API_RUN_H
#define SPL_API_RUN_H

#include "api/result.h"
#include "plan/binding.h"
#include "streams.h"

struct run {
    spl_job *job;
    struct work *work;
    struct streams streams;
    struct watch watch;
    double started_at;

    /* Set by run_simulate. */
    const struct binding *const *bindings;
    struct estimate *estimates;
    struct result_header *header;
};

struct run run_begin(spl_job *job);

/* The paths of each row of the job's plan. */
uint64_t run_paths(const struct run *run);

struct binding *run_bind(struct run *run, const struct plan *plan, const union ir_cell *parameters);

/* Simulates up to MOST_ROWS bindings of the job's plan. Returns false if it was cancelled. */
bool run_simulate(struct run *run, const struct binding *const *bindings, size_t rows);

/* A row that has some paths done. It fails if the row has no value. */
spl_result *run_result(struct run *run, size_t row);

#endif
