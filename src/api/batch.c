/* Batches: a job run once for each row of its columns.
 *
 * Rows are taken in groups that fit one plan. A group shares its launches, and then its memory is
 * freed. A plain entry is first tried with a row in each of the interpreter's lanes. */
#include "api/run.h"
#include "opencl/emit.h"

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
    struct row rows[];
};

struct batching {
    struct run run;
    spl_batch *batch;
    struct diagnostics diagnostics;
    size_t first_open; /* all rows before it are settled */

    /* The group in hand. */
    size_t row; /* the one that a step is for */
    struct argument *arguments;
    const struct binding **bindings;
    size_t *rows, count, numbers;
};

static bool is_settled(const struct row *row)
{
    return row->result || row->error;
}

static const double *column_of(const spl_job *job, size_t parameter)
{
    return job->memory[parameter].is_column ? job->memory[parameter].table + 1 : NULL;
}

static size_t count_rows(const spl_job *job)
{
    struct work *work = &job->context->work;
    const double *first = NULL;
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        const double *column = column_of(job, i);
        if (column && first && column[-1] != first[-1])
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "the column for `%s` has %.0f rows, but another has %.0f",
                 spl_job_parameter_name(job, i), column[-1], first[-1]);
        first = first ? first : column;
    }
    if (!first)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
             "a batch needs a column for at least one parameter");
    return (size_t)first[-1];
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

static void bind_row(struct work *work, void *data)
{
    struct batching *batching = data;
    spl_job *job = batching->run.job;
    struct argument *arguments = batching->arguments;
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        arguments[i] = column_of(job, i) ? job_scalar_argument(job, i, ELEMENT_REAL,
                                                               column_of(job, i)[batching->row])
                                         : job->arguments[i];
    if (batching->count && !plan_fits(work, job->plan, arguments))
        return;
    const struct plan *plan = batching->count ? job->plan : job_plan(job, arguments, 0);
    const struct binding *binding =
        run_bind(&batching->run, plan, plan_parameters(work, job->entry, arguments));
    batching->bindings[batching->count] = binding;
    batching->rows[batching->count++] = batching->row;
    batching->numbers += binding->steps + emit_row_size(plan->path, binding->inputs) +
                         ir_table_numbers(plan->setup) + plan->lowered.outputs.count;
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
    batching->rows = NEW_ARRAY(work, size_t, MOST_ROWS);
    batching->count = batching->numbers = 0;
    /* Looking only so far ahead keeps the time linear when rows differ in their lengths. */
    for (size_t row = batching->first_open, seen = 0;
         row < batch->row_count && seen < MOST_ROWS && batching->numbers < GROUP_NUMBERS; row++) {
        if (is_settled(&batch->rows[row]))
            continue;
        try_row(batching, row, bind_row);
        seen++;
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

/* Leaves a row open if anything is wrong with it, for a group to find out what. */
static void take_lane(struct batching *batching, const struct ir_machine *machine, size_t lane,
                      size_t row, double *outputs)
{
    struct run *run = &batching->run;
    for (size_t i = 0; i < spl_job_parameter_count(run->job); i++) {
        double number = column_of(run->job, i) ? column_of(run->job, i)[row] : 0;
        if (isnan(number) || (run->job->arguments[i].shape.element == ELEMENT_BOOL && number != 1 &&
                              (number != 0 || signbit(number))))
            return;
    }
    ir_machine_outputs(machine, lane, outputs);
    for (size_t i = 0; i < run->header->output_count; i++) {
        if (!isfinite(outputs[i]))
            return;
        /* As a lone run's sum would, this turns -0 into 0. */
        run->estimates->outputs[i] = (struct moments){1, outputs[i] + 0.0, 0};
    }
    batching->batch->rows[row].result = result_new(run->work, run->header, run->estimates);
}

static void load_columns(const spl_job *job, struct ir_machine *machine, size_t first, size_t count)
{
    ir_block body = machine->schedule->body;
    for (size_t i = 0; i < body.count; i++) {
        const struct ir_node *node = body.items[i].node;
        for (size_t lane = 0; node && node->op == IR_COLUMN && lane < count; lane++)
            machine->cells[node->id][lane].number = column_of(job, node->index)[first + lane];
    }
}

static void run_in_lanes(struct work *work, void *data)
{
    struct batching *batching = data;
    struct run *run = &batching->run;
    spl_job *job = run->job;
    bool *is_column = NEW_ARRAY(work, bool, spl_job_parameter_count(job));
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        is_column[i] = column_of(job, i);
    const struct plan *plan = plan_over_columns(work, job_plan(job, job->arguments, 0), is_column);
    if (!plan)
        return;

    size_t rows = run->watch.paths = batching->batch->row_count;
    struct ir_machine *machine = binding_machine(
        work, run_bind(run, plan, plan_parameters(work, job->entry, job->arguments)), rows);
    double *outputs = NEW_ARRAY(work, double, plan->lowered.outputs.count);
    run->header = result_header_new(job, device_reference());
    run->estimates = NEW(work, struct estimate);
    *run->estimates = (struct estimate){
        1, .outputs = NEW_ARRAY(work, struct moments, plan->lowered.outputs.count)};
    for (size_t first = 0; first < rows; first += machine->lanes) {
        size_t count = rows - first < machine->lanes ? rows - first : machine->lanes;
        load_columns(job, machine, first, count);
        if (!ir_machine_run(machine))
            work_stop(work, SPL_CANCELLED);
        for (size_t lane = 0; lane < count; lane++)
            take_lane(batching, machine, lane, first + lane, outputs);
        run->watch.paths_done = first + count;
    }
    run->watch.paths_done = 0;
}

static void run_rows(struct work *work, void *data)
{
    struct batching *batching = data;
    const spl_batch *batch = batching->batch;
    /* A plan without the columns' values fails with SPL_BAD_ARGUMENT if one sets a length. */
    struct diagnostics ignored = {0};
    spl_status status = work_try(work, &ignored, run_in_lanes, batching);
    diagnostics_clear(&ignored);
    if (status == SPL_NO_MEMORY || status == SPL_CANCELLED)
        work_stop(work, status);
    /* Any other fault is the program's and no row's, so have it reported. */
    if (status != SPL_OK && status != SPL_BAD_ARGUMENT)
        job_plan(batching->run.job, batching->run.job->arguments, 0);

    while (batching->first_open < batch->row_count) {
        if (is_settled(&batch->rows[batching->first_open]))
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

static void run_batch(spl_job *job, spl_batch **out)
{
    struct batching batching = {.run = run_begin(job)};
    struct work *work = batching.run.work;
    require_pointers(work, out);
    job_require_arguments(job, true);
    size_t rows = count_rows(job);
    spl_batch *batch = batching.batch =
        work_keep(work, NULL, sizeof *batch + rows * sizeof *batch->rows);
    batch->row_count = rows;

    spl_status status = work_try(work, work->diagnostics, run_rows, &batching);
    if (status == SPL_OK)
        status = work_try(work, work->diagnostics, pass_on_notes, &batching.diagnostics);
    if (status == SPL_OK || status == SPL_CANCELLED) {
        batch->diagnostics = batching.diagnostics;
        batch->arena = work_take_kept(work);
        *out = batch;
    } else {
        diagnostics_clear(&batching.diagnostics);
    }
    work->status = status;
}

spl_status spl_job_run_batch(spl_job *job, spl_batch **batch)
{
    if (batch)
        *batch = NULL;
    RETURN_STATUS_OF(context_of(job), run_batch(job, batch));
}

void spl_batch_free(spl_batch *batch)
{
    if (!batch)
        return;
    diagnostics_clear(&batch->diagnostics);
    arena_free(batch->arena);
}

size_t spl_batch_rows(const spl_batch *batch)
{
    return batch ? batch->row_count : 0;
}

const spl_result *spl_batch_result(const spl_batch *batch, size_t row)
{
    return row < spl_batch_rows(batch) ? batch->rows[row].result : NULL;
}

const spl_diagnostic *spl_batch_error(const spl_batch *batch, size_t row)
{
    return row < spl_batch_rows(batch) ? batch->rows[row].error : NULL;
}

void spl_batch_means(const spl_batch *batch, size_t output, double *means)
{
    for (size_t row = 0; means && row < spl_batch_rows(batch); row++)
        means[row] = spl_result_mean(batch->rows[row].result, output);
}
