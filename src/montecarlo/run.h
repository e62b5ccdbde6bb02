/* What the rows of one model have in common while they are simulated. */
#ifndef SPL_MONTECARLO_RUN_H
#define SPL_MONTECARLO_RUN_H

#include "engine/simulators.h"
#include "filter/filter.h"
#include "greeks/stencil.h"
#include "statistics/estimate.h"

struct run {
    struct job *job;
    struct work *work;
    struct watch *watch;
    const struct model *model;
    const struct plan *plan;     /* as the options ask for it */
    const struct greeks *greeks; /* or NULL */
    bool stretches_greeks;       /* to measure the bias of their bumps and widths */
    bool has_bias;
    unsigned training_subset; /* 0, or which small set of other paths the fits are made on */
    struct island island;     /* whose particles its paths pick, if it has a filter */
    struct streams streams;
    /* Its derivatives are the Greeks, the stretched Greeks, and the step effect. */
    struct statistics_request request;
};

/* For the job's present model. */
struct run *run_new(struct job *job, struct watch *watch);

/* Other paths than the run's, if `salt` is not 0. */
struct streams run_streams(const struct run *run, struct sampling sampling, uint64_t salt);

/* The arguments' values, and the island's tables. */
union ir_cell *run_parameters(const struct run *run, const struct argument *arguments);

struct binding *run_bind(const struct run *run, const struct plan *plan,
                         const union ir_cell *parameters, struct stepping stepping);

/* The run's plan, with those steps cut in two. */
const struct plan *run_halved_plan(const struct run *run, enum ir_halving halving);

/* How many paths it is taken to have: with a tolerance, no more than `most`. */
static inline uint64_t run_likely_paths(const struct run *run, uint64_t most)
{
    return run->request.tolerance > 0 && run->request.paths > most ? most : run->request.paths;
}

/* Of its last simulation. */
static inline enum precision run_precision(const struct run *run)
{
    return job_precision(run->job, run->job->device);
}

/* Whether an estimator of each Greek's blending follows the stretched Greeks. */
static inline bool run_has_blends(const struct run *run)
{
    return run->stretches_greeks && (run->greeks->jumps.may_blend || run->greeks->turns.may_blend);
}

/* On how many of its first blocks the run stretches a Greek; 0 if on all. */
uint64_t run_stretched_blocks(const struct run *run, struct greek_scheme scheme);

static inline bool run_takes_own_steps(const struct run *run)
{
    return run->model->takes_own_steps ||
           (run->model->filter && run->model->filter->takes_own_steps);
}

#endif
