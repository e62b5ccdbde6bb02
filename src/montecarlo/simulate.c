#include "montecarlo/simulate.h"

#include "engine/launches.h"
#include "montecarlo/combination.h"

enum { PATHS_TO_COUNT_FAILURES = 1 << 20 };

static void release_tally(void *tally)
{
    tally_free(tally);
}

struct tally *simulate_new_tally(struct work *work, const struct statistics_request *request,
                                 uint64_t first)
{
    struct tally *tally = NEW(work, struct tally);
    work_defer(work, &work->arena, release_tally, tally);
    if (!tally_start(tally, request, first))
        work_stop(work, SPL_NO_MEMORY);
    return tally;
}

struct estimate simulate_new_estimate(struct work *work, const struct statistics_request *request)
{
    return (struct estimate){
        .outputs = NEW_ARRAY(work, struct moments, request_columns(request)),
        .errors = NEW_ARRAY(work, struct errors, request_columns(request)),
        .quantiles = NEW_ARRAY(work, struct quantile, request->outputs * request->level_count)};
}

static struct launches open_launches(struct experiment *const *experiments, size_t rows,
                                     const struct statistics_request *request,
                                     const struct streams *streams, struct watch *watch)
{
    struct simulation simulation = {
        NULL, rows, streams, request->paths, request_needs_values(request), watch};
    return (struct launches){experiments[0]->run->work, combination_new(experiments, simulation),
                             watch, .end = rows * blocks_for(request->paths)};
}

/* Returns false if it was cancelled. */
static bool advance(struct launches *launches, size_t row, struct tally *tally,
                    struct estimate *estimate)
{
    const struct statistics_request *request = tally->request;
    uint64_t row_start = row * blocks_for(request->paths);
    while (row_start + tally->end < launches->end && !tally_is_complete(tally) &&
           !(estimate->failures && estimate->paths >= PATHS_TO_COUNT_FAILURES)) {
        /* What lies past the next checkpoint may not be needed. */
        uint64_t most =
            request->tolerance > 0 ? next_checkpoint(request, tally->end) - tally->end : UINT64_MAX;
        struct launched block;
        if (!launches_block(launches, row_start + tally->end, most, &block))
            return false;
        if (!estimate->failures)
            estimate->first_failure =
                tally->end * BLOCK_PATHS + (uint64_t)block.summaries[SUMMARY_FIRST_FAILURE];
        estimate->failures += (uint64_t)block.summaries[SUMMARY_FAILURES];
        estimate->paths += paths_in_block(request->paths, tally->end);
        launches->watch->paths_done += paths_in_block(request->paths, tally->end);
        if (!tally_add(tally, block))
            work_stop(launches->work, SPL_NO_MEMORY);
    }
    return true;
}

static const struct estimate *estimate_rows(struct experiment *const *experiments, size_t rows,
                                            const struct statistics_request *request,
                                            const struct streams *streams, struct watch *watch)
{
    struct work *work = experiments[0]->run->work;
    struct estimate *estimates = NEW_ARRAY(work, struct estimate, rows);
    for (size_t row = 0; row < rows; row++)
        estimates[row] = simulate_new_estimate(work, request);
    work_open_scope(work);
    struct launches launches = open_launches(experiments, rows, request, streams, watch);
    struct tally *tally = simulate_new_tally(work, request, 0);
    bool goes_on = true;
    for (size_t row = 0; row < rows && goes_on; row++) {
        tally->fit = experiments[row]->fit;
        goes_on = advance(&launches, row, tally, &estimates[row]);
        estimate_from_tally(&estimates[row], tally);
        tally_clear(tally);
    }
    work_close_scope(work);
    return estimates;
}

const struct estimate *simulate_rows(struct experiment *const *experiments, size_t rows)
{
    const struct run *run = experiments[0]->run;
    return estimate_rows(experiments, rows, &run->request, &run->streams, run->watch);
}

struct estimate simulate_range(struct experiment *experiment, struct tally *tally, uint64_t end)
{
    const struct run *run = experiment->run;
    struct launches launches =
        open_launches(&experiment, 1, &run->request, &run->streams, run->watch);
    struct estimate estimate = {0};
    launches.end = end;
    tally->fit = experiment->fit;
    if (!advance(&launches, 0, tally, &estimate))
        work_stop(run->work, SPL_CANCELLED);
    return estimate;
}

static bool ask_run(void *watch, uint64_t paths_done, uint64_t paths)
{
    (void)paths_done, (void)paths;
    return !watch_should_stop(watch);
}

const struct estimate *simulate_trials(struct experiment *const *experiments, size_t rows,
                                       uint64_t salt, const struct statistics_request *request)
{
    const struct run *run = experiments[0]->run;
    struct streams streams = run_streams(run, run->streams.sampling, salt);
    struct watch watch = {run->watch->callback ? ask_run : NULL, .data = run->watch};
    const struct estimate *estimates = estimate_rows(experiments, rows, request, &streams, &watch);
    if (run->watch->is_cancelled)
        work_stop(run->work, SPL_CANCELLED);
    return estimates;
}

struct estimate simulate_trial(struct experiment *experiment, uint64_t salt, uint64_t paths)
{
    const struct statistics_request *own = &experiment->run->request;
    return *simulate_trials(
        &experiment, 1, salt,
        &(struct statistics_request){own->sampling, paths,
                                     .outputs = experiment->estimators * own->outputs});
}

double simulate_widening(struct work *work, const double *values, size_t count)
{
    static const enum output_range range = RANGE_ANY;
    const struct statistics_request request = {.paths = count, .outputs = 1, .ranges = &range};
    work_open_scope(work);
    struct tally *tally = simulate_new_tally(work, &request, 0);
    double *summary = NEW_ARRAY(work, double, summary_size(1));
    for (uint64_t block = 0; block < blocks_for(count); block++) {
        *digests_of(summary) =
            digest_of_values(values + block * BLOCK_PATHS, paths_in_block(count, block));
        if (!tally_add(tally, (struct launched){summary, NULL}))
            work_stop(work, SPL_NO_MEMORY);
    }
    struct estimate estimate = simulate_new_estimate(work, &request);
    estimate_from_tally(&estimate, tally);
    struct errors errors = *estimate.errors;
    work_close_scope(work);
    return errors.standard_error > 0
               ? widened_error(errors, interval_factor(request.sampling, count)) /
                     errors.standard_error
               : NAN;
}
