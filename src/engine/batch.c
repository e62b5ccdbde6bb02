#include "engine/batch.h"

#include <string.h>

#include "clock.h"

static void clear_diagnostics(void *diagnostics)
{
    diagnostics_clear(diagnostics);
}

spl_batch *batch_new(struct job *job, size_t count)
{
    spl_batch *batch = work_keep(job->work, NULL, sizeof *batch);
    *batch = (spl_batch){.count = count,
                         .job = job,
                         .watch = {job->progress, .data = job->progress_data},
                         .lap_start = clock_seconds(),
                         .lap_compile_seconds = job->engine->compile_seconds};
    job->engine->calls++;
    work_defer(job->work, &job->work->kept, clear_diagnostics, &batch->diagnostics);
    return batch;
}

static bool is_in_bulk(const spl_batch *batch, size_t row)
{
    return row < batch->bulk.done && !isnan(batch->bulk.values[row * batch->bulk.outputs]);
}

bool batch_is_open(const spl_batch *batch, size_t row)
{
    return !is_in_bulk(batch, row) &&
           !(batch->outcomes && (batch->outcomes[row].result || batch->outcomes[row].error));
}

const spl_result *batch_result(const spl_batch *batch, size_t row)
{
    if (is_in_bulk(batch, row))
        return &batch->bulk.table->results[row];
    return batch->outcomes ? batch->outcomes[row].result : NULL;
}

static struct argument argument_of_row(const struct job *job, size_t parameter, size_t row)
{
    const struct argument *all = &job->arguments[parameter];
    if (!all->is_column)
        return *all;
    if (!all->vectors)
        return job_scalar_argument(job, parameter, ELEMENT_REAL, all->column[row]);
    const double *table = all->vectors[row];
    struct shape shape = {ELEMENT_REAL, 1, {(size_t)table_length(table)}};
    job_require_numbers(job, parameter, table, shape.lengths[0]);
    return (struct argument){true, shape, .value.table = table};
}

struct argument *batch_arguments(const spl_batch *batch, size_t row)
{
    const struct job *job = batch->job;
    size_t count = job->entry->parameters.count;
    struct argument *arguments = NEW_ARRAY(job->work, struct argument, count);
    for (size_t i = 0; i < count; i++)
        arguments[i] = argument_of_row(job, i, row);
    return arguments;
}

static struct outcome *outcome_of(spl_batch *batch, size_t row)
{
    if (batch->count > SIZE_MAX / sizeof *batch->outcomes)
        work_stop(batch->job->work, SPL_NO_MEMORY);
    if (!batch->outcomes)
        batch->outcomes = work_keep(batch->job->work, NULL, batch->count * sizeof *batch->outcomes);
    return &batch->outcomes[row];
}

/* Gives the row all diagnostics from `first` on. */
static void assign(spl_batch *batch, size_t row, spl_diagnostic *first)
{
    for (spl_diagnostic *each = first; each; each = each->next) {
        /* It is said once, when some row first needs a device, but holds for them all. */
        if (each->kind == NOTE_NO_DEVICE)
            continue;
        each->row = row;
        if (each->severity == SPL_ERROR)
            continue;
        spl_diagnostic **end = &outcome_of(batch, row)->remarks;
        while (*end)
            end = &(*end)->next_of_row;
        *end = each;
    }
    /* The limit on remarks is for each row. */
    memset(batch->diagnostics.remarks, 0, sizeof batch->diagnostics.remarks);
}

bool batch_try(spl_batch *batch, size_t row, work_step *step, void *data)
{
    struct work *work = batch->job->work;
    const spl_diagnostic *before = batch->diagnostics.last;
    spl_status status =
        work_try(work, batch->is_lone ? work->diagnostics : &batch->diagnostics, step, data);
    assign(batch, row, before ? before->next : batch->diagnostics.first);
    if (status == SPL_OK)
        return true;
    if (batch->is_lone || status == SPL_NO_MEMORY || status == SPL_CANCELLED)
        work_stop(work, status);
    outcome_of(batch, row)->error = batch->diagnostics.last;
    return false;
}

void batch_settle(spl_batch *batch, size_t row, const spl_result *result)
{
    outcome_of(batch, row)->result = result;
}

struct effort batch_lap(spl_batch *batch, const struct device *device, enum precision precision)
{
    double now = clock_seconds(), all_compiling = batch->job->engine->compile_seconds;
    double compiling = all_compiling - batch->lap_compile_seconds;
    struct effort effort = {device->name, precision, compiling, now - batch->lap_start - compiling};
    batch->lap_start = now;
    batch->lap_compile_seconds = all_compiling;
    return effort;
}

void batch_state_job(struct figures *table, const struct job *job, struct effort effort)
{
    static const char *const generators[] = {
        [RNG_MWC64X] = "mwc64x", [RNG_MRG32K3A] = "mrg32k3a", [RNG_SOBOL] = "sobol"};
    const struct options *options = &job->options;
    figures_whole(table, RUN_IS_RANDOM, OF_RUN, job->model->is_random);
    FIGURES_NUMBERS(table, RUN_DT, OF_RUN, options_dt(options));
    if (!job->model->options.takes_limits) {
        figures_whole(table, RUN_SEED, OF_RUN, options->seed);
        figures_word(table, RUN_RNG, OF_RUN, generators[options_sampling(options).rng]);
        figures_whole(table, RUN_IS_ANTITHETIC, OF_RUN, options->antithetic);
    }
    if (options->tolerance > 0)
        FIGURES_NUMBERS(table, RUN_TOLERANCE, OF_RUN, options->tolerance);
    figures_word(table, RUN_PRECISION, OF_RUN, effort.precision == PRECISION_F32 ? "f32" : "f64");
    figures_word(table, RUN_DEVICE, OF_RUN, effort.device);
    FIGURES_NUMBERS(table, RUN_COMPILE_SECONDS, OF_RUN, effort.compile_seconds, effort.run_seconds);
    for (size_t i = 0; i < model_outputs(job->model); i++) {
        const struct output *output = &job->model->lowered.outputs.items[i];
        figures_word(table, MEAN_NAME, OF_OUTPUT(i), output->name);
        if (output->type == IR_BOOL)
            figures_whole(table, MEAN_IS_BOOL, OF_OUTPUT(i), true);
        if (output->is_lower_bound)
            figures_whole(table, MEAN_IS_LOWER_BOUND, OF_OUTPUT(i), true);
    }
}

void batch_state_exact(struct figures *table, const struct job *job, size_t output, double value)
{
    FIGURES_NUMBERS(table, MEAN_VALUE, OF_OUTPUT(output), value, 0, 0, 0, value, value);
    for (size_t i = 0; i < job->options.quantiles.count; i++)
        FIGURES_NUMBERS(table, QUANTILE_LEVEL, ((struct place){output, i}),
                        job->options.quantiles.items[i].number, value, value, value, value, value,
                        value);
}
