#include "montecarlo/samples.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "engine/batch.h"
#include "engine/launches.h"
#include "montecarlo/steps.h"
#include "montecarlo/train.h"
#include "plan/failure.h"

enum {
    /* A launch's values are then still in the cache when they are handed on. */
    MOST_LAUNCH_VALUES = 1 << 20,
    LARGE_PAGE = 1 << 21,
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
             "pass the times at which to read it, as `splc sample` does with `--times`",
             "`%s` gives a trace, but there are no sample times", job->entry->definition->name);
}

/* A job that is ready to give its paths. */
struct sampler {
    struct watch watch;
    struct run run;
    const struct binding *binding;
    spl_samples block; /* the latest */
};

static struct sampler *sampler_new(struct job *job, struct sample_request request)
{
    struct work *work = job->work;
    job_require_arguments(job, false);
    if (!request.paths)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "paths must be at least 1");
    if (!request.time_count)
        require_no_traces(job);
    union ir_cell *parameters = model_parameters(work, job->entry, job->arguments);
    parameters[job->entry->parameters.count] =
        table_of_times(work, request.times, request.time_count);
    const struct model *model = job_model(job, job->arguments, request.time_count);
    if (model->filter)
        fail(work, ERROR_ARGUMENT, NO_SPAN, "run it, and give `--quantiles` for the spread",
             "an entry with a filter has no paths to plot or to sample");
    job->engine->calls++;

    struct sampler *sampler = NEW(work, struct sampler);
    *sampler = (struct sampler){
        .watch = {job->progress, job->progress_data, .paths = model->is_random ? request.paths : 1},
        .run = {job, work, &sampler->watch, model, .plan = job_plan(job, job_variant(job))},
        .block = {.is_random = model->is_random,
                  .output_count = model_outputs(model),
                  .outputs = model->lowered.outputs.items,
                  .times = request.times,
                  .stride = BLOCK_PATHS},
    };
    struct run *run = &sampler->run;
    run->streams = run_streams(run, options_sampling(&job->options), 0);
    struct stepping stepping = {.dt = options_dt(&job->options)};
    if (model->takes_own_steps)
        stepping.own = steps_for_paths(sampler->watch.paths);
    sampler->binding = run_bind(
        run, run->plan, train_fits(run, run->plan, parameters, stepping, FIT_ALL), stepping);
    binding_check_times(work, sampler->binding);
    return sampler;
}

/* Unlike a run's, a sample may be infinite. */
static void require_values(const struct sampler *sampler, uint64_t first, enum precision precision)
{
    const spl_samples *block = &sampler->block;
    bool has_failed = false;
    for (size_t i = 0; i < block->output_count; i++)
        has_failed |= has_nan(block->values + i * block->stride, block->paths);
    if (!has_failed)
        return;
    struct estimate estimate = {.paths = first + block->paths};
    for (size_t path = 0; path < block->paths; path++) {
        size_t output = 0;
        while (output < block->output_count && !isnan(block->values[output * block->stride + path]))
            output++;
        if (output < block->output_count && !estimate.failures++)
            estimate.first_failure = first + path;
    }
    const struct run *run = &sampler->run;
    failure_report(run->work, sampler->binding, &run->streams, &estimate, sampler->watch.paths,
                   precision);
}

static void simulate(struct sampler *sampler, spl_samples_taker *take, void *data)
{
    struct job *job = sampler->run.job;
    struct watch *watch = &sampler->watch;
    const struct simulation simulation = {
        &sampler->binding,    1,     &sampler->run.streams,          watch->paths,
        .keeps_values = true, watch, .skips_summaries = SKIPS_ALWAYS};
    /* One path is never worth a build. */
    bool is_lone = watch->paths == 1;
    struct launches launches = {job->work,
                                is_lone ? interpreter_new(job->work, simulation)
                                        : job_simulator(job, simulation),
                                watch, .end = blocks_for(watch->paths)};
    enum precision precision = is_lone ? PRECISION_F64 : job_check_precision(job, job->device);
    for (uint64_t block = 0; block < launches.end; block++) {
        struct launched launched;
        if (!launches_block(&launches, block,
                            MOST_LAUNCH_VALUES / BLOCK_PATHS / sampler->block.output_count,
                            &launched))
            work_stop(job->work, SPL_CANCELLED);
        sampler->block.values = launched.values;
        sampler->block.paths = paths_in_block(watch->paths, block);
        require_values(sampler, watch->paths_done, precision);
        if (!take(data, &sampler->block))
            work_stop(job->work, SPL_CANCELLED);
        watch->paths_done += sampler->block.paths;
    }
}

void samples_stream(struct job *job, struct sample_request request, spl_samples_taker *take,
                    void *data)
{
    simulate(sampler_new(job, request), take, data);
}

struct store {
    double *next; /* of the first output */
    size_t stride;
};

static bool keep_block(void *data, const spl_samples *block)
{
    struct store *store = data;
    for (size_t i = 0; i < block->output_count; i++)
        memcpy(store->next + i * store->stride, block->values + i * block->stride,
               block->paths * sizeof *block->values);
    store->next += block->paths;
    return true;
}

/* Not from an arena, which would clear it. Large pages spare most of the faults of filling it. */
static double *set_aside(struct work *work, uint64_t paths, size_t outputs)
{
    if (paths > SIZE_MAX / sizeof(double) / outputs)
        work_stop(work, SPL_NO_MEMORY);
    size_t bytes = paths * outputs * sizeof(double);
    char *memory = malloc(bytes);
    if (!memory)
        work_stop(work, SPL_NO_MEMORY);
    work_defer(work, &work->kept, free, memory);
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % LARGE_PAGE;
    if (bytes >= 2 * (size_t)LARGE_PAGE)
        madvise(memory + skipped, (bytes - skipped) / LARGE_PAGE * LARGE_PAGE, MADV_HUGEPAGE);
#endif
    return (double *)memory;
}

spl_samples *samples_take(struct job *job, struct sample_request request)
{
    struct work *work = job->work;
    struct sampler *sampler = sampler_new(job, request);
    spl_samples samples = sampler->block;
    struct store store = {set_aside(work, sampler->watch.paths, samples.output_count),
                          sampler->watch.paths};
    samples.values = store.next;
    samples.paths = samples.stride = store.stride;
    simulate(sampler, keep_block, &store);

    samples.times = work_keep(work, request.times, request.time_count * sizeof *request.times);
    samples.outputs =
        work_keep(work, samples.outputs, samples.output_count * sizeof *samples.outputs);
    for (struct output *each = samples.outputs; each < samples.outputs + samples.output_count;
         each++) {
        each->name = work_keep_string(work, each->name);
        each->vector = each->vector ? work_keep_string(work, each->vector) : NULL;
    }
    return work_keep(work, &samples, sizeof samples);
}
