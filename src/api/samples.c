/* Single paths of a job, for pictures. They are the run's own first paths, on the interpreter. */
#include "api/fit.h"
#include "api/steps.h"
#include "base/bounds.h"
#include "plan/failure.h"
#include "plan/reference.h"

struct spl_samples {
    struct arena arena;
    bool is_random;
    size_t paths, output_count;
    const struct output *outputs;
    const double *times;
    double *values; /* each output's paths in turn */
};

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

static void check_entry(struct work *work, const spl_job *job, bool may_give_traces)
{
    struct shape *shapes = NEW_ARRAY(work, struct shape, spl_job_parameter_count(job));
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        shapes[i] = job->arguments[i].shape;
    entry_check(work, job->entry, shapes, may_give_traces);
}

static void check_without_traces(struct work *work, void *job)
{
    check_entry(work, job, false);
}

/* The type checker's own advice is for a run. */
static void require_no_traces(struct work *work, spl_job *job)
{
    check_entry(work, job, true);
    struct diagnostics unseen = {0};
    spl_status status = work_try(work, &unseen, check_without_traces, job);
    diagnostics_clear(&unseen);
    if (status == SPL_NO_MEMORY)
        work_stop(work, status);
    if (status != SPL_OK)
        fail(work, ERROR_TYPE, job->entry->definition->span, "pass the times at which to read it",
             "`%s` gives a trace, but there are no sample times", spl_job_entry(job));
}

static void simulate(struct run *run, const struct binding *binding, spl_samples *samples)
{
    struct ir_machine *machine = binding_machine(run->work, binding, samples->paths);
    double *outputs = NEW_ARRAY(run->work, double, samples->output_count);
    struct estimate estimate = {.paths = samples->paths};
    for (size_t path = 0; path < samples->paths; path++) {
        run->watch.paths_done = path;
        if (path % machine->lanes == 0 &&
            (watch_should_stop(&run->watch) || !reference_run(machine, &run->streams, path)))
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
        fail_no_value(run->work, binding, &run->streams, &estimate, samples->paths, PRECISION_F64);
}

static void sample_job(spl_job *job, const double *times, size_t time_count, size_t paths,
                       spl_samples **out)
{
    struct run run = run_begin(job);
    struct work *work = run.work;
    if (!out || (!times && time_count))
        work_stop(work, SPL_BAD_CALL);
    job_require_arguments(job, false);
    if (!paths)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "paths must be at least 1");
    if (!time_count)
        require_no_traces(work, job);
    union ir_cell *parameters = plan_parameters(work, job->entry, job->arguments);
    parameters[job->entry->parameters.count] = table_of_times(work, times, time_count);
    const struct plan *plan = job_plan(job, job->arguments, time_count);

    spl_samples *samples = work_keep(work, NULL, sizeof *samples);
    *samples = (spl_samples){
        .is_random = plan->is_random,
        .paths = plan->is_random ? paths : 1,
        .output_count = plan->lowered.outputs.count,
        .outputs = keep_outputs(work, &plan->lowered),
        .times = work_keep(work, times, time_count * sizeof *times),
    };
    if (samples->paths > SIZE_MAX / sizeof(double) / samples->output_count)
        work_stop(work, SPL_NO_MEMORY);
    samples->values =
        work_keep(work, NULL, samples->paths * samples->output_count * sizeof(double));
    run.watch.paths = samples->paths;
    if (plan->drawing.takes_own_steps)
        run.stepping.own = own_steps_for(samples->paths);
    const struct binding *binding =
        run_bind(&run, plan, fit_parameters(&run, plan, parameters, FIT_ALL));
    binding_check_times(work, binding, job->dt);
    simulate(&run, binding, samples);
    samples->arena = work_take_kept(work);
    *out = samples;
}

spl_status spl_job_sample(spl_job *job, const double *times, size_t time_count, size_t paths,
                          spl_samples **samples)
{
    RETURN_STATUS_OF(context_of(job), sample_job(job, times, time_count, paths, samples));
}

void spl_samples_free(spl_samples *samples)
{
    if (samples)
        arena_free(samples->arena);
}

bool spl_samples_are_random(const spl_samples *samples)
{
    return samples && samples->is_random;
}

size_t spl_samples_paths(const spl_samples *samples)
{
    return samples ? samples->paths : 0;
}

size_t spl_samples_output_count(const spl_samples *samples)
{
    return samples ? samples->output_count : 0;
}

const char *spl_samples_output_name(const spl_samples *samples, size_t index)
{
    return index < spl_samples_output_count(samples) ? samples->outputs[index].name : NULL;
}

double spl_samples_output_time(const spl_samples *samples, size_t index)
{
    size_t time = index < spl_samples_output_count(samples) ? samples->outputs[index].sample_time
                                                            : NO_SAMPLE_TIME;
    return time == NO_SAMPLE_TIME ? NAN : samples->times[time];
}

const double *spl_samples_values(const spl_samples *samples, size_t index)
{
    return index < spl_samples_output_count(samples) ? samples->values + index * samples->paths
                                                     : NULL;
}
