/* Running rows of a job's plan: this is where the compiler meets the runtime. A lone run is one
 * row. */
#ifndef SPL_API_RUN_H
#define SPL_API_RUN_H

#include "api/result.h"
#include "plan/binding.h"
#include "streams.h"

/* What fit_parameters trains. */
enum fitting {
    FIT_NOTHING,   /* leaves blanks, for a binding that simulates no path */
    FIT_ALL,       /* `parameters` are those of plan_parameters */
    FIT_ONCE,      /* as FIT_ALL for the job's own arguments, but the job remembers the fits */
    FIT_FORECASTS, /* `parameters` come from FIT_ALL, and their rules are kept */
};

struct run {
    spl_job *job;
    struct work *work;
    struct streams streams;
    struct watch watch;
    struct stepping stepping; /* of the row that is being bound */
    double started_at;
    double early_seconds; /* of training and trials since then, which count as running */

    /* Set by run_prepare. */
    struct method method;
    size_t rows;
    const struct binding *const *bindings;
    struct estimate *estimates;

    /* For each row. They are set when it is bound, or taken from a part. */
    struct step_choice *step_choices;
    const struct plan *own_halved_plan; /* NULL until a trial needs it */

    /* NULL unless the bias is wanted. A batch binds its rows, and run_launch a lone one. */
    const struct plan *halved_plan;
    const struct binding **halved_bindings;

    /* NULL unless Greeks are wanted. A batch binds its rows, and run_launch a lone one, in the ways
     * that `ways` has if it is set. Finishing a part needs only those. */
    const struct stencil **stencils;
    const struct way *ways;

    /* Set by run_launch. */
    struct result_header *header;
};

struct run run_begin(spl_job *job);

struct streams streams_new(struct work *work, struct sampling sampling, uint64_t seed);

/* The paths of each row of the job's plan. */
uint64_t run_paths(const struct run *run);

struct binding *run_bind(struct run *run, const struct plan *plan, const union ir_cell *parameters);

bool run_wants_bias(const struct run *run);

/* For a trial, whose paths are no progress. */
struct watch watch_for_trial(struct run *run);

/* Which outputs depend on chance, and which are Bools. */
const enum output_range *run_ranges(const struct run *run);

const struct plan *run_halved_plan(struct run *run);

/* The same row of the job's plan, with every step cut in two. */
const struct binding *run_bind_halved(struct run *run, const struct binding *binding);

/* The one row of a job whose arguments are all set. */
const struct binding *const *run_bind_job(struct run *run, enum fitting which);

/* With room for what that method finds. */
struct estimate estimate_for(struct work *work, const struct method *method);

/* Settles the method, and makes room for the estimates. */
void run_prepare(struct run *run, const struct binding *const *bindings, size_t rows);

/* What to do with the simulators while they exist. It must not escape. */
typedef spl_status run_task(struct simulation simulation, void *data);

/* It takes an estimate for each row. */
run_task estimate_rows;

/* Returns false if it was cancelled. */
bool run_launch(struct run *run, run_task *task, void *data);

/* Simulates up to MOST_ROWS bindings of the job's plan. Returns false if it was cancelled. */
bool run_simulate(struct run *run, const struct binding *const *bindings, size_t rows);

/* Fails if some of the row's paths did, out of the `paths` that were wanted. */
void run_require_values(struct run *run, size_t row, uint64_t paths);

/* A row that has some paths done. It fails if the row has no value. */
spl_result *run_result(struct run *run, size_t row);

#endif
