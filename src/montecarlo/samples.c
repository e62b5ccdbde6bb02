#include "montecarlo/samples.h"

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "montecarlo/steps.h"
#include "montecarlo/train.h"
#include "plan/failure.h"

static union ir_cell table_of_times(struct work *work, const double *times, size_t count)
{
    if (count > LIMIT_OUTPUTS)
        fail_limit(work, NO_SPAN, NULL, "the sample times are more than", LIMIT_OUTPUTS, "times");
    double *table = ir_table_new(work, count);
    for (size_t i = 0; i < count; i++) {
        if (!(times[i] >= 0 && isfinite(times[i])))
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "a sample time must be finite and at least 0");
        table[i] = times[i];
    }
    return (union ir_cell){.table = table};
}

static void check_entry(const struct job *job, bool may_give_traces)
{
    struct shape *shapes = NEW_ARRAY(job->work, struct shape, job->entry->parameters.count);
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        shapes[i] = job->arguments[i].shape;
    entry_check(job->work, job->entry, shapes, may_give_traces);
}

static void check_without_traces(struct work *work, void *job)
{
    (void)work;
    check_entry(job, false);
}

/* The type checker's own advice is for a run. */
static void require_no_traces(struct job *job)
{
    check_entry(job, true);
    struct diagnostics unseen = {0};
    spl_status status = work_try(job->work, &unseen, check_without_traces, job);
    diagnostics_clear(&unseen);
    if (status == SPL_NO_MEMORY)
        work_stop(job->work, status);
    if (status != SPL_OK)
        fail(job->work, ERROR_TYPE, job->entry->definition->span,
             "pass the times at which to read it",
             "`%s` gives a trace, but there are no sample times", job->entry->definition->name);
}

static void simulate(const struct run *run, const struct binding *binding, spl_samples *samples)
{
    struct ir_machine *machine = binding_machine(run->work, binding, samples->paths);
    double *outputs = NEW_ARRAY(run->work, double, samples->output_count);
    struct estimate estimate = {.paths = samples->paths};
    for (size_t path = 0; path < samples->paths; path++) {
        run->watch->paths_done = path;
        if (path % machine->lanes == 0 &&
            (watch_should_stop(run->watch) || !binding_run_paths(machine, &run->streams, path)))
            work_stop(run->work, SPL_CANCELLED);
        ir_machine_outputs(machine, path % machine->lanes, outputs);
        bool has_failed = false;
        for (size_t i = 0; i < samples->output_count; i++) {
            samples->values[i * samples->paths + path] = outputs[i];
            has_failed |= isnan(outputs[i]);
        }
        if (has_failed && !estimate.failures++)
            estimate.first_failure = path;
    }
    if (estimate.failures)
        failure_report(run->work, binding, &run->streams, &estimate, samples->paths, PRECISION_F64);
}

static spl_samples *make_room(struct work *work, const struct model *model, const double *times,
                              size_t paths)
{
    size_t count = model_outputs(model);
    if (paths > SIZE_MAX / sizeof(double) / count)
        work_stop(work, SPL_NO_MEMORY);
    const spl_samples samples = {
        .is_random = model->is_random,
        .paths = paths,
        .output_count = count,
        .outputs = work_keep(work, model->lowered.outputs.items, count * sizeof(struct output)),
        .times = work_keep(work, times, model->options.sample_times * sizeof *times),
        .values = work_keep(work, NULL, paths * count * sizeof(double)),
    };
    for (size_t i = 0; i < count; i++)
        samples.outputs[i].name = work_keep_string(work, samples.outputs[i].name);
    return work_keep(work, &samples, sizeof samples);
}

spl_samples *samples_take(struct job *job, const double *times, size_t time_count, size_t paths)
{
    struct work *work = job->work;
    job_require_arguments(job, false);
    if (!paths)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "paths must be at least 1");
    if (!time_count)
        require_no_traces(job);
    union ir_cell *parameters = model_parameters(work, job->entry, job->arguments);
    parameters[job->entry->parameters.count] = table_of_times(work, times, time_count);
    const struct model *model = job_model(job, job->arguments, time_count);
    spl_samples *samples = make_room(work, model, times, model->is_random ? paths : 1);

    struct watch watch = {job->progress, job->progress_data, .paths = samples->paths};
    struct run run = {job, work, &watch, model, .plan = job_plan(job, job_variant(job))};
    run.streams = run_streams(&run, options_sampling(&job->options), 0);
    struct stepping stepping = {.dt = options_dt(&job->options)};
    if (model->takes_own_steps)
        stepping.own = steps_for_paths(samples->paths);
    const struct binding *binding = run_bind(
        &run, run.plan, train_fits(&run, run.plan, parameters, stepping, FIT_ALL), stepping);
    binding_check_times(work, binding);
    simulate(&run, binding, samples);
    return samples;
}
