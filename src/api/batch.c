/* Batches: a job run once for each row of its columns.
 *
 * Rows are taken in groups that fit one plan. A group shares its launches, and then its memory is
 * freed. A plain entry is first tried with a row in each lane, which leaves only its gaps. */
#include "api/fit.h"
#include "api/greek_rows.h"
#include "api/plain.h"
#include "api/steps.h"
#include "opencl/emit.h"
#include "plan/fragment.h"

/* A group ends once its rows have this many grid points and inputs. */
enum { GROUP_NUMBERS = 1 << 20 };

struct row {
    const spl_result *result;
    const spl_diagnostic *error;
};

struct spl_batch {
    struct arena arena;
    struct diagnostics diagnostics; /* of all the rows */
    size_t row_count;
    struct plain_rows *plain; /* may be NULL */
    struct row *rows;         /* for those that `plain` lacks; NULL if it has them all */
};

struct batching {
    struct run run;
    spl_batch *batch;
    struct diagnostics diagnostics;
    double *room;      /* the host's, for the first output; may be NULL */
    size_t first_open; /* all rows before it are settled */

    /* The group in hand. */
    size_t row; /* the one that a step is for */
    struct argument *arguments;
    const struct binding **bindings, **halved_bindings;
    const struct stencil **stencils;
    size_t *rows, count, numbers;
};

static bool is_settled(const spl_batch *batch, size_t row)
{
    return plain_rows_have(batch->plain, row) || batch->rows[row].result || batch->rows[row].error;
}

static size_t count_rows(const spl_job *job)
{
    struct work *work = &job->context->work;
    const struct argument_memory *first = NULL;
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        const struct argument_memory *memory = &job->memory[i];
        if (!memory->is_column)
            continue;
        if (first && memory->rows != first->rows)
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "the column for `%s` has %zu rows, but another has %zu",
                 spl_job_parameter_name(job, i), memory->rows, first->rows);
        first = memory;
    }
    if (!first)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
             "a batch needs a column for at least one parameter");
    return first->rows;
}

/* Runs a step for one row. A fault of the row's own settles it; any other ends the batch. */
static void try_row(struct batching *batching, size_t row, work_step *step)
{
    struct work *work = batching->run.work;
    batching->row = row;
    spl_status status = work_try(work, &batching->diagnostics, step, batching);
    if (status == SPL_NO_MEMORY || status == SPL_CANCELLED)
        work_stop(work, status);
    if (status != SPL_OK)
        batching->batch->rows[row].error = batching->diagnostics.last;
}

static size_t numbers_of(const struct binding *binding)
{
    const struct plan *plan = binding->plan;
    return binding_steps(binding) + emit_row_size(plan->path, binding->inputs) +
           ir_table_numbers(plan->setup) + count_numbers(plan->path->results);
}

static void bind_row(struct work *work, void *data)
{
    struct batching *batching = data;
    struct run *run = &batching->run;
    spl_job *job = run->job;
    struct argument *arguments = batching->arguments;
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        arguments[i] =
            job->memory[i].is_column
                ? job_scalar_argument(job, i, ELEMENT_REAL, job->memory[i].column[batching->row])
                : job->arguments[i];
    if (batching->count && !plan_fits(work, job->plan, arguments))
        return;
    if (!batching->count) {
        job_plan(job, arguments, 0);
        run->halved_plan = run->own_halved_plan = NULL;
        run->halved_bindings = run_wants_bias(run) ? batching->halved_bindings : NULL;
    }
    const struct binding *binding =
        bind_with_steps(run, plan_parameters(work, job->entry, arguments), FIT_ALL,
                        &run->step_choices[batching->count]);
    if (run->halved_bindings)
        run->halved_bindings[batching->count] = run_bind_halved(run, binding);
    const struct stencil *stencil =
        job_greeks(job) ? bind_greeks(run, binding, choose_greek_ways(run, binding)) : NULL;
    run->stencils = stencil ? batching->stencils : NULL;
    batching->stencils[batching->count] = stencil;
    batching->bindings[batching->count] = binding;
    batching->rows[batching->count++] = batching->row;
    batching->numbers += numbers_of(binding);
    for (size_t i = 0; stencil && i < stencil->points.count; i++)
        batching->numbers += numbers_of(stencil->points.items[i]->binding);
}

static void take_result(struct work *work, void *data)
{
    (void)work;
    struct batching *batching = data;
    batching->batch->rows[batching->row].result = run_result(&batching->run, batching->count);
}

static void run_group(struct work *work, void *data)
{
    struct batching *batching = data;
    struct run *run = &batching->run;
    const spl_batch *batch = batching->batch;
    batching->arguments = NEW_ARRAY(work, struct argument, spl_job_parameter_count(run->job));
    batching->bindings = NEW_ARRAY(work, const struct binding *, MOST_ROWS);
    batching->halved_bindings = NEW_ARRAY(work, const struct binding *, MOST_ROWS);
    batching->stencils = NEW_ARRAY(work, const struct stencil *, MOST_ROWS);
    run->step_choices = NEW_ARRAY(work, struct step_choice, MOST_ROWS);
    batching->rows = NEW_ARRAY(work, size_t, MOST_ROWS);
    batching->count = batching->numbers = 0;
    /* Looking only so far ahead keeps the time linear when rows differ in their lengths. */
    for (size_t row = batching->first_open, seen = 0;
         row < batch->row_count && seen < MOST_ROWS && batching->numbers < GROUP_NUMBERS; row++) {
        if (is_settled(batch, row))
            continue;
        try_row(batching, row, bind_row);
        seen++;
        /* A halved plan that failed may be large, and only the group's end frees it. */
        if (!batching->count && run->job->has_bias)
            break;
    }
    size_t count = batching->count;
    if (!count)
        return;

    uint64_t paths = run_paths(run);
    run->watch.paths =
        paths > UINT64_MAX / batch->row_count ? UINT64_MAX : paths * batch->row_count;
    bool is_done = run_simulate(run, batching->bindings, count);
    for (batching->count = 0; batching->count < count; batching->count++)
        if (run->estimates[batching->count].paths)
            try_row(batching, batching->rows[batching->count], take_result);
    if (!is_done)
        work_stop(work, SPL_CANCELLED);
}

static void run_rows(struct work *work, void *data)
{
    struct batching *batching = data;
    spl_batch *batch = batching->batch;
    plain_rows_run(&batching->run, batch->row_count, batching->room, &batch->plain);
    if (batch->plain && !batch->plain->has_gaps)
        return;

    if (batch->row_count > SIZE_MAX / sizeof *batch->rows)
        work_stop(work, SPL_NO_MEMORY);
    batch->rows = work_keep(work, NULL, batch->row_count * sizeof *batch->rows);
    while (batching->first_open < batch->row_count) {
        if (is_settled(batch, batching->first_open))
            batching->first_open++;
        else
            work_briefly(work, run_group, batching);
    }
}

static void pass_on_notes(struct work *work, void *data)
{
    const struct diagnostics *of_rows = data;
    uint64_t kinds_seen = 0;
    for (const spl_diagnostic *note = of_rows->first; note; note = note->next) {
        if (note->severity != SPL_ERROR && !(kinds_seen >> note->kind & 1))
            remark(work, note->kind, NO_SPAN, note->hint, "in at least one row, %s", note->message);
        kinds_seen |= UINT64_C(1) << note->kind;
    }
}

static void run_batch(spl_job *job, double *room, spl_batch **out)
{
    struct batching batching = {.run = run_begin(job), .room = room};
    struct work *work = batching.run.work;
    require_pointers(work, out);
    job_require_arguments(job, true);
    size_t rows = count_rows(job);
    spl_batch *batch = batching.batch = work_keep(work, NULL, sizeof *batch);
    batch->row_count = rows;

    spl_status status = work_try(work, work->diagnostics, run_rows, &batching);
    if (status == SPL_OK)
        status = work_try(work, work->diagnostics, pass_on_notes, &batching.diagnostics);
    if (status == SPL_OK || status == SPL_CANCELLED) {
        batch->diagnostics = batching.diagnostics;
        batch->arena = work_take_kept(work);
        *out = batch;
    } else {
        plain_rows_free(batch->plain);
        diagnostics_clear(&batching.diagnostics);
    }
    work->status = status;
}

spl_status spl_job_run_batch(spl_job *job, spl_batch **batch)
{
    if (batch)
        *batch = NULL;
    RETURN_STATUS_OF(context_of(job), run_batch(job, NULL, batch));
}

static bool overlaps_a_column(const spl_job *job, const double *numbers, size_t rows)
{
    uintptr_t start = (uintptr_t)numbers, size = rows * sizeof *numbers;
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        uintptr_t column = (uintptr_t)job->memory[i].column;
        if (column && (column < start ? start - column : column - start) < size)
            return true;
    }
    return false;
}

static void fill_means(spl_job *job, size_t output, double *means, size_t capacity,
                       size_t *failures)
{
    struct work *work = &job->context->work;
    require_pointers(work, failures && (means || !capacity));
    size_t rows = count_rows(job);
    if (capacity < rows)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there are %zu rows, but room for %zu means",
             rows, capacity);
    if (overlaps_a_column(job, means, rows))
        fail(work, ERROR_ARGUMENT, NO_SPAN, "use spl_job_set_column, which copies it",
             "the means would overwrite a borrowed column");

    spl_batch *batch = NULL;
    run_batch(job, output == 0 ? means : NULL, &batch);
    if (!batch)
        return;
    spl_batch_means(batch, output, means, rows);
    const struct plain_rows *plain = batch->plain;
    bool is_whole = plain && !plain->has_gaps && plain->done == rows && output < plain->outputs;
    *failures = 0;
    for (size_t row = 0; !is_whole && row < rows; row++)
        *failures += isnan(means[row]) != 0;
    spl_batch_free(batch);
}

spl_status spl_job_fill_means(spl_job *job, size_t output, double *means, size_t capacity,
                              size_t *failures)
{
    RETURN_STATUS_OF(context_of(job), fill_means(job, output, means, capacity, failures));
}

void spl_batch_free(spl_batch *batch)
{
    if (!batch)
        return;
    plain_rows_free(batch->plain);
    diagnostics_clear(&batch->diagnostics);
    arena_free(batch->arena);
}

size_t spl_batch_rows(const spl_batch *batch)
{
    return batch ? batch->row_count : 0;
}

const spl_result *spl_batch_result(const spl_batch *batch, size_t row)
{
    if (row >= spl_batch_rows(batch))
        return NULL;
    const spl_result *result = plain_rows_result(batch->plain, row);
    return result || !batch->rows ? result : batch->rows[row].result;
}

const spl_diagnostic *spl_batch_error(const spl_batch *batch, size_t row)
{
    return row < spl_batch_rows(batch) && batch->rows ? batch->rows[row].error : NULL;
}

size_t spl_batch_means(const spl_batch *batch, size_t output, double *means, size_t capacity)
{
    if (!batch || !means)
        return 0;
    size_t count = batch->row_count < capacity ? batch->row_count : capacity;
    plain_rows_means(batch->plain, output, means, count);
    for (size_t row = 0; batch->rows && row < count; row++)
        if (batch->rows[row].result)
            means[row] = spl_result_mean(batch->rows[row].result, output);
    return count;
}
