/* Runs and batches: handing rows to the pricers, and their results to the host. */
#include "api/handles.h"
#include "compare/compare.h"
#include "formula/formula.h"
#include "montecarlo/montecarlo.h"
#include "pde/pde.h"

/* The last takes whatever the others leave. */
static pricer *const pricers[] = {formula_price, pde_price, compare_price, montecarlo_price};

static void price(struct work *work, void *batch)
{
    (void)work;
    for (size_t i = 0; i < COUNT_OF(pricers); i++)
        pricers[i](batch);
}

/* The call reports each kind of remark once, for the first row that has it. */
static void pass_on_remarks(struct work *work, const spl_batch *batch)
{
    struct {
        const spl_diagnostic *first;
        size_t rows, last_row;
    } kinds[DIAGNOSTIC_KIND_COUNT] = {0};
    for (size_t row = 0; batch->diagnostics.count && batch->outcomes && row < batch->count; row++) {
        for (const spl_diagnostic *own = batch->outcomes[row].remarks; own;
             own = own->next_of_row) {
            if (!kinds[own->kind].first)
                kinds[own->kind].first = own;
            kinds[own->kind].rows += !kinds[own->kind].rows || kinds[own->kind].last_row != row;
            kinds[own->kind].last_row = row;
        }
    }
    for (const spl_diagnostic *each = batch->diagnostics.first; each; each = each->next) {
        size_t rows = kinds[each->kind].rows;
        if (each->row == SPL_NONE) {
            remark(work, each->kind, NO_SPAN, each->hint, "%s", each->message);
        } else if (each == kinds[each->kind].first) {
            remark(work, each->kind, NO_SPAN, each->hint, "in row %zu%s, %s", each->row,
                   rows > 1 ? text_format(work, " (and %s more)", text_of_count(work, rows - 1))
                            : "",
                   each->message);
            work->diagnostics->last->row = each->row;
        }
    }
}

/* If it is cancelled, it sets the call's status and still returns. */
static spl_batch *run_rows(struct job *job, size_t rows, bool is_lone, double *means)
{
    job_require_arguments(job, !is_lone);
    options_check_method(job->work, &job->options);
    job_greek_request(job, &job->options);
    spl_batch *batch = batch_new(job, rows);
    batch->is_lone = is_lone;
    batch->means = means;
    spl_status status = work_try(job->work, job->work->diagnostics, price, batch);
    if (status == SPL_OK)
        pass_on_remarks(job->work, batch);
    else if (status != SPL_CANCELLED)
        work_stop(job->work, status);
    job->work->status = status;
    return batch;
}

static void run_job(struct job *job, spl_result **out)
{
    require_pointers(job->work, out);
    const spl_result *result = batch_result(run_rows(job, 1, true, NULL), 0);
    if (result)
        *out = figures_hand_over((struct figures *)result->table);
}

spl_status spl_job_run(spl_job *job, spl_result **result)
{
    if (result)
        *result = NULL;
    RETURN_STATUS_OF(context_of(job), run_job(&job->own, result));
}

static size_t count_rows(const struct job *job)
{
    const struct argument *first = NULL;
    for (size_t i = 0; i < job->entry->parameters.count; i++) {
        const struct argument *argument = &job->arguments[i];
        if (!argument->is_column)
            continue;
        if (first && argument->rows != first->rows)
            fail(job->work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "the column for `%s` has %zu rows, but another has %zu",
                 job->entry->parameters.items[i].name, argument->rows, first->rows);
        first = argument;
    }
    if (!first)
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, NULL,
             "a batch needs a column for at least one parameter");
    return first->rows;
}

static void run_batch(struct job *job, spl_batch **out)
{
    require_pointers(job->work, out);
    job_require_arguments(job, true);
    *out = run_rows(job, count_rows(job), false, NULL);
    (*out)->arena = work_take_kept(job->work);
}

spl_status spl_job_run_batch(spl_job *job, spl_batch **batch)
{
    if (batch)
        *batch = NULL;
    RETURN_STATUS_OF(context_of(job), run_batch(&job->own, batch));
}

static bool overlaps_a_column(const struct job *job, const double *numbers, size_t rows)
{
    uintptr_t start = (uintptr_t)numbers, size = rows * sizeof *numbers;
    for (size_t i = 0; i < job->entry->parameters.count; i++) {
        uintptr_t column = (uintptr_t)job->arguments[i].column;
        if (column && (column < start ? start - column : column - start) < size)
            return true;
    }
    return false;
}

static void fill_means(struct job *job, size_t output, double *means, size_t capacity,
                       size_t *failures)
{
    require_pointers(job->work, failures && (means || !capacity));
    size_t rows = count_rows(job);
    if (capacity < rows)
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, NULL, "there are %zu rows, but room for %zu means",
             rows, capacity);
    if (overlaps_a_column(job, means, rows))
        fail(job->work, ERROR_ARGUMENT, NO_SPAN, "use spl_job_set_column, which copies it",
             "the means would overwrite a borrowed column");

    const spl_batch *batch = run_rows(job, rows, false, output == 0 ? means : NULL);
    spl_batch_means(batch, output, means, rows);
    bool is_whole =
        !batch->bulk.has_gaps && batch->bulk.done == rows && output < batch->bulk.outputs;
    *failures = 0;
    for (size_t row = 0; !is_whole && row < rows; row++)
        *failures += isnan(means[row]) != 0;
}

spl_status spl_job_fill_means(spl_job *job, size_t output, double *means, size_t capacity,
                              size_t *failures)
{
    RETURN_STATUS_OF(context_of(job), fill_means(&job->own, output, means, capacity, failures));
}

void spl_batch_free(spl_batch *batch)
{
    if (batch)
        arena_free(batch->arena);
}

size_t spl_batch_rows(const spl_batch *batch)
{
    return batch ? batch->count : 0;
}

const spl_result *spl_batch_result(const spl_batch *batch, size_t row)
{
    return row < spl_batch_rows(batch) ? batch_result(batch, row) : NULL;
}

const spl_diagnostic *spl_batch_error(const spl_batch *batch, size_t row)
{
    return row < spl_batch_rows(batch) && batch->outcomes ? batch->outcomes[row].error : NULL;
}

const spl_diagnostic *spl_batch_remark(const spl_batch *batch, size_t row, size_t index)
{
    const spl_diagnostic *found =
        row < spl_batch_rows(batch) && batch->outcomes ? batch->outcomes[row].remarks : NULL;
    for (; found && index; index--)
        found = found->next_of_row;
    return found;
}

size_t spl_batch_means(const spl_batch *batch, size_t output, double *means, size_t capacity)
{
    if (!batch || !means)
        return 0;
    const struct bulk *bulk = &batch->bulk;
    size_t count = batch->count < capacity ? batch->count : capacity;
    size_t known = output >= bulk->outputs ? 0 : bulk->done < count ? bulk->done : count;
    for (size_t row = 0; means != bulk->values && row < known; row++) {
        const double *values = bulk->values + row * bulk->outputs;
        means[row] = isnan(*values) ? NAN : values[output];
    }
    for (size_t row = known; row < count; row++)
        means[row] = NAN;
    for (size_t row = 0; batch->outcomes && row < count; row++)
        if (batch->outcomes[row].result)
            means[row] = spl_result_mean(batch->outcomes[row].result, output);
    return count;
}
