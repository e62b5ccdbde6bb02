#include "api/run.h"

#include <float.h>

#include "api/fit.h"
#include "api/greek_rows.h"
#include "api/steps.h"
#include "clock.h"
#include "greeks/doubts.h"
#include "plan/failure.h"

#define SOBOL_UNITS ((uint64_t)SOBOL_REPLICATES << 32)

struct streams streams_new(struct work *work, struct sampling sampling, uint64_t seed)
{
    struct streams streams = {
        sampling, .tables = NEW_ARRAY(work, uint64_t, streams_table_size(sampling.rng))};
    streams_seed(&streams, seed);
    return streams;
}

struct run run_begin(spl_job *job)
{
    struct run run = {.job = job,
                      .work = &job->context->work,
                      .watch = {job->progress, .data = job->progress_data},
                      .stepping = {job->dt},
                      .started_at = clock_seconds()};
    run.streams = streams_new(run.work, job->sampling, job->seed);
    return run;
}

uint64_t run_paths(const struct run *run)
{
    const spl_job *job = run->job;
    if (!job->plan->is_random)
        return 1;
    uint64_t unit = job->sampling.is_antithetic ? 2 : 1;
    uint64_t units = job->paths / unit + job->paths % unit;
    uint64_t most = job->sampling.rng == RNG_SOBOL ? SOBOL_UNITS : UINT64_MAX / unit;
    if (units > most && job->tolerance == 0)
        fail(run->work, ERROR_ARGUMENT, NO_SPAN, NULL, "%s can give at most %s paths",
             job->sampling.rng == RNG_SOBOL ? "sobol" : "antithetic pairs",
             text_of_count(run->work, most * unit));
    return (units < most ? units : most) * unit;
}

struct binding *run_bind(struct run *run, const struct plan *plan, const union ir_cell *parameters)
{
    struct ir_environment environment = {
        .parameters = parameters, .should_stop = watch_should_stop, .data = &run->watch};
    return plan_bind(run->work, plan, environment, run->stepping);
}

const struct binding *const *run_bind_job(struct run *run, enum fitting which)
{
    spl_job *job = run->job;
    job_require_arguments(job, false);
    job_plan(job, job->arguments, 0);
    run->watch.paths = run_paths(run);
    const struct binding **row = NEW(run->work, const struct binding *);
    const union ir_cell *arguments = plan_parameters(run->work, job->entry, job->arguments);
    run->step_choices = NEW(run->work, struct step_choice);
    *row = bind_with_steps(run, arguments, which, run->step_choices);
    return row;
}

const enum output_range *run_ranges(const struct run *run)
{
    const spl_job *job = run->job;
    const struct plan *plan = job->plan;
    size_t outputs = plan->lowered.outputs.count;
    enum output_range *ranges = NEW_ARRAY(run->work, enum output_range, outputs);
    for (size_t i = 0; i < outputs; i++)
        ranges[i] = plan->lowered.outputs.items[i].type == IR_BOOL ? RANGE_BOOL : RANGE_ANY;
    /* A result is a number or a table of them. */
    for (size_t i = 0, output = 0; i < plan->path->results.count; i++) {
        const struct ir_node *node = plan->path->results.items[i];
        for (size_t n = ir_width(node); n-- > 0 && output < outputs; output++)
            ranges[output] = plan->varying[node->id] ? ranges[output] : RANGE_CONSTANT;
    }
    return ranges;
}

static struct method method_of(const struct run *run)
{
    const spl_job *job = run->job;
    const struct plan *plan = job->plan;
    const struct greeks *greeks = job_greeks(run->job);
    size_t outputs = plan->lowered.outputs.count;
    size_t derivatives = greeks ? greeks->list.count * outputs : 0;
    if (!plan->is_random)
        return (struct method){.paths = 1, .outputs = outputs, .derivatives = derivatives};
    return (struct method){job->sampling, run_paths(run),   job->tolerance,
                           job->levels,   job->level_count, job->has_bias,
                           outputs,       run_ranges(run),  derivatives};
}

struct estimate estimate_for(struct work *work, const struct method *method)
{
    return (struct estimate){
        .outputs = NEW_ARRAY(work, struct moments, method_columns(method)),
        .errors = NEW_ARRAY(work, struct errors, method_columns(method)),
        .quantiles = NEW_ARRAY(work, struct quantile, method->outputs * method->level_count)};
}

void run_prepare(struct run *run, const struct binding *const *bindings, size_t rows)
{
    struct work *work = run->work;
    run->method = method_of(run);
    run->rows = rows;
    run->bindings = bindings;
    run->estimates = NEW_ARRAY(work, struct estimate, rows);
    for (size_t row = 0; row < rows; row++)
        run->estimates[row] = estimate_for(work, &run->method);
}

static bool ask_run(void *watch, uint64_t paths_done, uint64_t paths)
{
    (void)paths_done, (void)paths;
    return !watch_should_stop(watch);
}

struct watch watch_for_trial(struct run *run)
{
    return (struct watch){ask_run, .data = &run->watch};
}

const struct plan *run_halved_plan(struct run *run)
{
    if (!run->halved_plan)
        run->halved_plan = plan_halved(run->work, run->job->plan, IR_HALVES_ALL);
    return run->halved_plan;
}

const struct binding *run_bind_halved(struct run *run, const struct binding *binding)
{
    const struct plan *halved = run_halved_plan(run);
    return run_bind(run, halved,
                    fit_parameters(run, halved, binding->environment.parameters, FIT_FORECASTS));
}

bool run_wants_bias(const struct run *run)
{
    return run->job->has_bias && run->job->plan->is_random;
}

struct errand {
    struct run *run;
    struct combination_request combination;
    run_task *task;
    void *data;
};

enum { HALVED_SIMULATOR = MOST_SOURCES };

static spl_status perform(struct simulator *const *simulators, void *data)
{
    const struct errand *errand = data;
    struct run *run = errand->run;
    struct simulation simulation = {&run->method, .halved = simulators[HALVED_SIMULATOR],
                                    .watch = &run->watch};
    double ready_at = clock_seconds();
    spl_status status =
        run_mixed(errand->combination, simulators, simulation, errand->task, errand->data);
    run->header->compile_seconds = ready_at - run->started_at - run->early_seconds;
    run->started_at = clock_seconds();
    run->header->run_seconds = run->started_at - ready_at + run->early_seconds;
    run->early_seconds = 0;
    return status;
}

static void bind_lone_row(struct run *run)
{
    const struct binding *binding = *run->bindings;
    if (run_wants_bias(run) && !run->halved_bindings) {
        run->halved_bindings = NEW(run->work, const struct binding *);
        *run->halved_bindings = run_bind_halved(run, binding);
    }
    if (job_greeks(run->job) && !run->stencils) {
        run->ways = run->ways ? run->ways : choose_greek_ways(run, binding);
        run->stencils = NEW(run->work, const struct stencil *);
        *run->stencils = bind_greeks(run, binding, run->ways);
    }
}

bool run_launch(struct run *run, run_task *task, void *data)
{
    run->header = result_header_new(run->job, job_device(run->job));
    bind_lone_row(run);
    struct simulator_request request = {
        .rows = {{run->bindings, run->rows},
                 [HALVED_SIMULATOR] = {run->halved_bindings, run->halved_bindings ? run->rows : 0}},
        .streams = &run->streams,
        .paths = run->method.paths,
        .keeps_values = method_needs_values(&run->method),
        .watch = &run->watch,
    };
    struct errand errand = {run, .task = task, .data = data};
    if (run->stencils)
        errand.combination = mix_stencils(run->work, run->stencils, run->rows,
                                          1 + run->header->greek_count, &request);
    return with_simulators(run->job, request, perform, &errand);
}

spl_status estimate_rows(struct simulation simulation, void *estimates)
{
    return estimate_run(simulation, estimates);
}

bool run_simulate(struct run *run, const struct binding *const *bindings, size_t rows)
{
    run_prepare(run, bindings, rows);
    return run_launch(run, estimate_rows, run->estimates);
}

void run_require_values(struct run *run, size_t row, uint64_t paths)
{
    const struct estimate *estimate = &run->estimates[row];
    if (!estimate->failures)
        return;
    if (estimate->fails_when_halved)
        remark(run->work, NOTE_HALVED, NO_SPAN, NULL,
               "paths fail at half the step, where the bias is estimated");
    else if (run->stencils)
        blame_greeks(run->work, run->stencils[row], &run->streams, estimate, paths,
                     run->header->precision);
    fail_no_value(run->work,
                  estimate->fails_when_halved ? run->halved_bindings[row] : run->bindings[row],
                  &run->streams, estimate, paths, run->header->precision);
}

static const char *describe_error(struct run *run, const spl_result *result,
                                  const struct estimate *estimate, size_t output)
{
    double error = spl_result_widened_stderr(result, output);
    if (isnan(error))
        return "has too few paths to estimate an error";
    if (may_hide_rare_event(&run->method, output, estimate->outputs[output]))
        return "has been the same on every path, which may hide a rare event";
    if (isinf(error))
        return "has so heavy a tail that its error has no bound";
    return text_format(run->work, "has a standard error of %s",
                       text_of_real(run->work, error, DIGITS_BRIEF));
}

/* Names an output that kept the run going. */
static void warn_of_cap(struct run *run, const spl_result *result, const struct estimate *estimate)
{
    struct work *work = run->work;
    size_t worst = 0;
    for (size_t i = 0; i < run->method.outputs; i++)
        if (spl_result_widened_stderr(result, i) > spl_result_widened_stderr(result, worst))
            worst = i;
    if (spl_result_widened_stderr(result, worst) <= run->method.tolerance)
        for (size_t i = run->method.outputs; i-- > 0;)
            worst = may_hide_rare_event(&run->method, i, estimate->outputs[i]) ? i : worst;
    remark(work, WARNING_TOLERANCE, NO_SPAN, "allow more paths",
           "the cap of %s path%s came before the tolerance of %s: `%s` %s",
           text_of_count(work, estimate->paths), text_plural(estimate->paths),
           text_of_real(work, run->method.tolerance, DIGITS_BRIEF),
           spl_result_output_name(result, worst), describe_error(run, result, estimate, worst));
}

/* The squares of deviations below `least` lose their digits. A mean that is far above it leaves no
 * room for such deviations. */
static bool has_lost_variance(struct moments moments, enum precision precision)
{
    bool is_single = precision == PRECISION_F32;
    double least = 16 * sqrt(is_single ? FLT_MIN : DBL_MIN);
    return moments.count > 1 && (moments.mean != 0 || moments.squares != 0) &&
           sqrt(moments.squares / moments.count) < least &&
           fabs(moments.mean) * (is_single ? FLT_EPSILON : DBL_EPSILON) < least;
}

/* In double precision there is no remedy, and such an output is seldom more than a zero. */
static void report_lost_variance(struct run *run, const char *name)
{
    if (run->header->precision == PRECISION_F32)
        fail(run->work, ERROR_NO_VALUE, run->job->entry->definition->span,
             "use the precision f64, or scale it up",
             "`%s` is so small that its variance underflows in single precision", name);
    remark(run->work, NOTE_PRECISION, NO_SPAN, "scale it up, or take its logarithm",
           "`%s` is so small that its variance underflows, so its error is understated", name);
}

static void check_estimate(struct run *run, size_t row)
{
    const struct plan *plan = run->job->plan;
    const struct estimate *estimate = &run->estimates[row];
    run_require_values(run, row, run->method.paths);

    bool is_all_zero = true;
    const char *too_small = NULL, *unmoved = NULL;
    for (size_t i = 0; i < plan->lowered.outputs.count; i++) {
        struct moments moments = estimate->outputs[i];
        if (!isfinite(moments.mean) || !isfinite(moments.squares))
            fail(run->work, ERROR_NO_VALUE, plan->entry->definition->span,
                 "scale it down, or take its logarithm",
                 "`%s` is so large that its variance is infinite in %s precision",
                 plan->lowered.outputs.items[i].name,
                 run->header->precision == PRECISION_F32 ? "single" : "double");
        is_all_zero = is_all_zero && moments.mean == 0 && moments.squares == 0;
        if (!too_small && has_lost_variance(moments, run->header->precision) &&
            run->method.ranges[i] != RANGE_CONSTANT)
            too_small = plan->lowered.outputs.items[i].name;
        if (!unmoved && moments.count > 1 && moments.squares == 0 &&
            run->method.ranges[i] != RANGE_CONSTANT)
            unmoved = plan->lowered.outputs.items[i].name;
    }
    if (too_small)
        report_lost_variance(run, too_small);
    if (is_all_zero && plan->is_random)
        remark(run->work, NOTE_ALL_ZERO, NO_SPAN,
               "the event may be too rare for this many paths; or check the units, such as 20% for "
               "a volatility",
               "the result was zero on every path");
    else if (unmoved && !too_small)
        remark(run->work, NOTE_ALL_SAME, NO_SPAN, "an event may be too rare for this many paths",
               "`%s` depends on chance but was the same on every path, so its error is unknown",
               unmoved);
}

spl_result *run_result(struct run *run, size_t row)
{
    check_estimate(run, row);
    spl_result *result = result_new(run->work, run->header, &run->estimates[row]);
    const struct way *ways = run->stencils ? run->stencils[row]->ways : run->ways;
    if (ways) {
        check_greeks(run->work, job_greeks(run->job), run->bindings[row], ways,
                     &run->estimates[row]);
        keep_greeks(run->work, result, ways, &run->estimates[row]);
    }
    if (run->method.tolerance > 0 && !result->meets_tolerance && !result->is_partial)
        warn_of_cap(run, result, &run->estimates[row]);
    state_steps(run->work, &run->step_choices[row], &run->estimates[row], result);
    return result;
}

static void run_job(spl_job *job, spl_result **result)
{
    struct run run = run_begin(job);
    require_pointers(run.work, result);
    bool is_done = run_simulate(&run, run_bind_job(&run, FIT_ALL), 1);
    if (run.estimates->paths) {
        *result = run_result(&run, 0);
        (*result)->arena = work_take_kept(run.work);
    }
    if (!is_done)
        work_stop(run.work, SPL_CANCELLED);
}

spl_status spl_job_run(spl_job *job, spl_result **result)
{
    if (result)
        *result = NULL;
    RETURN_STATUS_OF(context_of(job), run_job(job, result));
}
