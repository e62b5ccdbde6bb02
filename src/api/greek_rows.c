#include "api/greek_rows.h"

#include <float.h>

#include "api/fit.h"
#include "clock.h"
#include "greeks/ladder.h"

enum {
    /* With eight rungs, a trial then adds a quarter to the cost of a bumped Greek. */
    PATHS_FOR_A_TRIAL_PATH = 32,
    ENOUGH_TRIAL_PATHS = 4096,
    FEWEST_TRIAL_PATHS = 128,
    /* How long a run with a tolerance is taken to be, at most. */
    LIKELY_PATHS = 1 << 22,
    ROUNDINGS_IN_A_PATH = 16,
};

/* Other paths than the run's, so that the choice cannot favour those. */
#define TRIAL_SEED UINT64_C(0x747269616C)

static uint64_t likely_paths(const struct run *run)
{
    uint64_t paths = run_paths(run);
    return run->job->tolerance > 0 && paths > LIKELY_PATHS ? LIKELY_PATHS : paths;
}

static uint64_t trial_paths(const struct run *run)
{
    uint64_t paths = likely_paths(run);
    if (!run->job->plan->is_random)
        return 1;
    if (paths < ENOUGH_TRIAL_PATHS)
        return paths > FEWEST_TRIAL_PATHS ? paths : FEWEST_TRIAL_PATHS;
    uint64_t share = blocks_for(paths / PATHS_FOR_A_TRIAL_PATH) * BLOCK_PATHS;
    return share > ENOUGH_TRIAL_PATHS ? share : ENOUGH_TRIAL_PATHS;
}

struct combination_request mix_stencils(struct work *work, const struct stencil *const *stencils,
                                        size_t count, size_t formulas,
                                        struct simulator_request *request)
{
    const struct greeks *greeks = stencils[0]->origin.greeks;
    LIST(const struct binding *) bindings[MOST_SOURCES] = {0};
    struct mixture *mixtures = NEW_ARRAY(work, struct mixture, count);
    bool is_direct = formulas == 1 + greeks->derivatives.count;
    for (size_t row = 0; row < count; row++) {
        size_t points = stencils[row]->points.count;
        struct ingredient *ingredients = NEW_ARRAY(work, struct ingredient, points);
        for (size_t i = 0; i < points; i++) {
            const struct stencil_point *point = stencils[row]->points.items[i];
            ingredients[i] =
                (struct ingredient){point->is_derived, bindings[point->is_derived].count,
                                    point->terms.items, point->terms.count};
            PUSH(work, bindings[point->is_derived], point->binding);
            is_direct &= points == 1 && point->terms.count == formulas;
            for (size_t j = 0; j < point->terms.count; j++)
                is_direct &= point->terms.items[j].band == j;
        }
        mixtures[row] = (struct mixture){ingredients, points};
    }
    for (size_t i = 0; i < MOST_SOURCES; i++)
        request->rows[i] = (struct bound_rows){bindings[i].items, bindings[i].count};
    request->keeps_values |= !is_direct;
    return (struct combination_request){.rows = mixtures,
                                        .row_count = is_direct ? 0 : count,
                                        .width = greeks->plan->lowered.outputs.count,
                                        .formulas = formulas,
                                        .paths = request->paths,
                                        .watch = request->watch};
}

spl_status run_mixed(struct combination_request combination, struct simulator *const *simulators,
                     struct simulation simulation, run_task *task, void *data)
{
    if (!combination.row_count) {
        simulation.simulator = simulators[0] ? simulators[0] : simulators[1];
        return task(simulation, data);
    }
    for (size_t i = 0; i < MOST_SOURCES; i++)
        combination.sources[i] = simulators[i];
    spl_status status = combination_new(combination, &simulation.simulator);
    if (status != SPL_OK)
        return status;
    status = task(simulation, data);
    combination_free(simulation.simulator);
    return status;
}

struct trial_launch {
    struct run *run;
    struct method method;
    struct combination_request combination;
    struct estimate estimate;
};

static spl_status simulate_trial(struct simulator *const *simulators, void *data)
{
    struct trial_launch *trial = data;
    double start = clock_seconds();
    spl_status status =
        run_mixed(trial->combination, simulators,
                  (struct simulation){&trial->method, .watch = trial->combination.watch},
                  estimate_rows, &trial->estimate);
    trial->run->early_seconds += clock_seconds() - start;
    return status;
}

static struct estimate run_trial(void *data, const struct stencil *stencil, size_t formulas)
{
    struct run *run = data;
    struct work *work = run->work;
    struct streams streams = streams_new(work, run->job->sampling, run->job->seed ^ TRIAL_SEED);
    struct watch watch = watch_for_trial(run);
    struct simulator_request request = {
        .streams = &streams, .paths = trial_paths(run), .keeps_values = true, .watch = &watch};
    struct trial_launch trial = {
        run,
        {run->job->plan->is_random ? streams.sampling : (struct sampling){0}, request.paths,
         .outputs = formulas * run->job->plan->lowered.outputs.count},
        .combination = mix_stencils(work, &stencil, 1, formulas, &request)};
    trial.estimate = estimate_for(work, &trial.method);
    if (!with_simulators(run->job, request, simulate_trial, &trial))
        work_stop(work, SPL_CANCELLED);
    return trial.estimate;
}

static const union ir_cell *refit(void *data, const union ir_cell *parameters, bool with_rules)
{
    struct run *run = data;
    return fit_parameters(run, run->job->plan, parameters, with_rules ? FIT_ALL : FIT_FORECASTS);
}

static struct origin origin_of(struct run *run, const struct binding *binding)
{
    return (struct origin){job_greeks(run->job), binding, refit, run};
}

const struct way *choose_greek_ways(struct run *run, const struct binding *binding)
{
    bool is_single = precision_on(run->job, job_device(run->job)) == PRECISION_F32;
    const struct trial trial = {
        origin_of(run, binding),
        &run->streams,
        run_trial,
        .error_ratio = sqrt((double)trial_paths(run) / (double)likely_paths(run)),
        .rounding = ROUNDINGS_IN_A_PATH * (is_single ? FLT_EPSILON : DBL_EPSILON),
        .dt = run->job->dt,
    };
    return choose_ways(run->work, &trial);
}

const struct stencil *bind_greeks(struct run *run, const struct binding *binding,
                                  const struct way *ways)
{
    const struct greeks *greeks = job_greeks(run->job);
    bool has_adjoints = false;
    for (size_t i = 0; i < greeks->list.count; i++)
        has_adjoints |= ways[i].method == METHOD_ADJOINT;
    struct stencil *stencil = stencil_new(run->work, origin_of(run, binding), has_adjoints);
    stencil->ways = ways;
    for (size_t i = 0; i < greeks->list.count; i++)
        if (!stencil_add(run->work, stencil, &greeks->list.items[i], ways[i], 1 + i, 1))
            fail(run->work, ERROR_ARGUMENT, NO_SPAN, "give it a smaller bump",
                 "the bumps for the Greek `%s` would move one fixed time past another",
                 greeks->list.items[i].name);
    return stencil;
}
