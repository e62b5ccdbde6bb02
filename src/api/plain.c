#include "api/plain.h"

#include <stdlib.h>

#include "api/plain_kernel.h"
#include "clock.h"

/* Results are made this many at a time. */
enum { PAGE_ROWS = 256 };

struct preparation {
    struct run *run;
    const struct binding *binding;
};

static void bind_columns(struct work *work, void *data)
{
    struct preparation *preparation = data;
    spl_job *job = preparation->run->job;
    bool *is_column = NEW_ARRAY(work, bool, spl_job_parameter_count(job));
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        is_column[i] = job->memory[i].is_column;
    const struct plan *plan = plan_over_columns(work, job_plan(job, job->arguments, 0), is_column);
    if (!plan || !plan->lowered.outputs.count)
        return;
    /* For warnings, such as of dates in the place of times, the first row stands for all. */
    union ir_cell *parameters = plan_parameters(work, job->entry, job->arguments);
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        if (is_column[i] && job->memory[i].rows)
            parameters[i].number = job->memory[i].column[0];
    preparation->binding = run_bind(preparation->run, plan, parameters);
    binding_check_times(work, preparation->binding, preparation->run->job->dt);
}

/* NULL unless all rows can share a plan. */
static const struct binding *try_to_bind(struct run *run)
{
    /* A plan without the columns' values fails with SPL_BAD_ARGUMENT if one sets a length. */
    struct preparation preparation = {.run = run};
    struct diagnostics ignored = {0};
    spl_status status = work_try(run->work, &ignored, bind_columns, &preparation);
    bool has_warnings = status == SPL_OK && ignored.count;
    diagnostics_clear(&ignored);
    if (has_warnings)
        bind_columns(run->work, &preparation);
    if (status == SPL_NO_MEMORY || status == SPL_CANCELLED)
        work_stop(run->work, status);
    /* Any other fault is the program's and no row's, so have it reported. */
    if (status != SPL_OK && status != SPL_BAD_ARGUMENT)
        job_plan(run->job, run->job->arguments, 0);
    return preparation.binding;
}

static size_t result_size(const struct plain_rows *rows)
{
    return sizeof *rows->model + rows->outputs * sizeof *rows->model->outputs;
}

/* Not from an arena, which would clear it: memory that is never touched costs nothing. */
static void *set_aside(struct work *work, size_t count, size_t size)
{
    size_t bytes = 0;
    void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : malloc(bytes);
    if (!memory)
        work_stop(work, SPL_NO_MEMORY);
    return memory;
}

static void make_rows(struct run *run, size_t count, double *room, struct plain_rows **made)
{
    struct work *work = run->work;
    run->header = result_header_new(run->job, device_reference());
    size_t outputs = run->header->output_count;
    struct estimate zeros = {.paths = 1, .outputs = NEW_ARRAY(work, struct moments, outputs)};
    for (size_t i = 0; i < outputs; i++)
        zeros.outputs[i].count = 1;
    const struct plain_rows draft = {
        .count = count,
        .outputs = outputs,
        .are_values_borrowed = room && outputs == 1,
        .model = result_new(work, run->header, &zeros),
        .is_page_made = work_keep(work, NULL, (count / PAGE_ROWS + 1) * sizeof(atomic_bool)),
    };
    struct plain_rows *rows = work_keep(work, &draft, sizeof draft);
    if (pthread_mutex_init(&rows->making, NULL) != 0)
        work_stop(work, SPL_NO_MEMORY);
    *made = rows;
    rows->values =
        rows->are_values_borrowed ? room : set_aside(work, count, outputs * sizeof *rows->values);
    rows->results = set_aside(work, count, result_size(rows));
}

static void load_columns(const spl_job *job, struct ir_machine *machine, size_t first, size_t count)
{
    ir_block body = machine->schedule->body;
    for (size_t i = 0; i < body.count; i++) {
        const struct ir_node *node = body.items[i].node;
        if (node && node->op == IR_COLUMN)
            memcpy(machine->cells[node->id], job->memory[node->index].column + first,
                   count * sizeof(double));
    }
}

static void leave_gap(struct plain_rows *rows, size_t row)
{
    rows->values[row * rows->outputs] = NAN;
    rows->has_gaps = true;
}

static void take_outputs(const struct ir_machine *machine, struct plain_rows *rows, size_t first,
                         size_t count)
{
    ir_node_list results = machine->schedule->results;
    size_t outputs = rows->outputs, output = 0;
    for (size_t i = 0; i < results.count; i++) {
        const union ir_cell *cells = ir_machine_result(machine, i);
        bool is_table = results.items[i]->size;
        for (size_t j = 0; j < ir_width(results.items[i]); j++, output++) {
            for (size_t lane = 0; lane < count; lane++) {
                /* As a lone run's sum would, this turns -0 into 0. */
                double value = (is_table ? cells[lane].table[j] : cells[lane].number) + 0.0;
                rows->values[(first + lane) * outputs + output] = value;
                if (!isfinite(value))
                    leave_gap(rows, first + lane);
            }
        }
    }
}

/* The bits of a NaN exceed those of infinity. With no branch, this makes vector code. */
static bool has_nan(const double *values, size_t count)
{
    pattern found = 0;
    for (size_t i = 0; i < count; i++)
        found |= as_pattern(INFINITY) - as_pattern(fabs(values[i]));
    return signbit(as_real(found));
}

static void check_columns(const spl_job *job, struct plain_rows *rows, size_t first, size_t count)
{
    for (size_t i = 0; i < spl_job_parameter_count(job); i++) {
        const double *column = job->memory[i].column;
        bool is_bool = job->arguments[i].shape.element == ELEMENT_BOOL;
        if (!column || (!is_bool && !has_nan(column + first, count)))
            continue;
        for (size_t row = first; row < first + count; row++)
            if (is_bool ? column[row] != 1 && as_pattern(column[row]) != 0 : isnan(column[row]))
                leave_gap(rows, row);
    }
}

static void interpret_rest(struct run *run, const struct binding *binding, struct plain_rows *rows)
{
    struct ir_machine *machine = binding_machine(run->work, binding, rows->count - rows->done);
    while (rows->done < rows->count) {
        size_t first = rows->done, left = rows->count - first;
        size_t count = left < machine->lanes ? left : machine->lanes;
        load_columns(run->job, machine, first, count);
        if (!ir_machine_run(machine))
            work_stop(run->work, SPL_CANCELLED);
        take_outputs(machine, rows, first, count);
        check_columns(run->job, rows, first, count);
        run->watch.paths_done = rows->done = first + count;
    }
}

void plain_rows_run(struct run *run, size_t count, double *room, struct plain_rows **rows)
{
    const struct binding *binding = try_to_bind(run);
    if (!binding || !count || run->job->greek_request.count)
        return;
    run->watch.paths = count;
    make_rows(run, count, room, rows);
    double ready_at = clock_seconds();
    plain_kernel_run(run, binding, *rows, &ready_at);
    interpret_rest(run, binding, *rows);
    run->header->compile_seconds = ready_at - run->started_at;
    run->started_at = clock_seconds();
    run->header->run_seconds = run->started_at - ready_at;
    run->watch.paths_done = 0;
}

void plain_rows_free(struct plain_rows *rows)
{
    if (!rows)
        return;
    pthread_mutex_destroy(&rows->making);
    if (!rows->are_values_borrowed)
        free(rows->values);
    free(rows->results);
}

static double mean_of(const struct plain_rows *rows, size_t row, size_t output)
{
    return rows->values[row * rows->outputs + output];
}

static spl_result *result_at(const struct plain_rows *rows, size_t row)
{
    return (spl_result *)(rows->results + row * result_size(rows));
}

static void make_page(struct plain_rows *rows, size_t page)
{
    pthread_mutex_lock(&rows->making);
    if (!atomic_load(&rows->is_page_made[page])) {
        for (size_t row = page * PAGE_ROWS; row < (page + 1) * PAGE_ROWS; row++) {
            if (!plain_rows_have(rows, row))
                continue;
            spl_result *result = memcpy(result_at(rows, row), rows->model, result_size(rows));
            for (size_t i = 0; i < rows->outputs; i++)
                result->outputs[i].mean = mean_of(rows, row, i);
        }
        atomic_store(&rows->is_page_made[page], true);
    }
    pthread_mutex_unlock(&rows->making);
}

const spl_result *plain_rows_result(struct plain_rows *rows, size_t row)
{
    if (!plain_rows_have(rows, row))
        return NULL;
    if (!atomic_load(&rows->is_page_made[row / PAGE_ROWS]))
        make_page(rows, row / PAGE_ROWS);
    return result_at(rows, row);
}

void plain_rows_means(const struct plain_rows *rows, size_t output, double *means, size_t count)
{
    size_t known = !rows || output >= rows->outputs ? 0 : rows->done < count ? rows->done : count;
    if (known && rows->outputs == 1) {
        if (means != rows->values)
            memcpy(means, rows->values, known * sizeof *means);
    } else {
        for (size_t row = 0; row < known; row++)
            means[row] = plain_rows_have(rows, row) ? mean_of(rows, row, output) : NAN;
    }
    for (size_t row = known; row < count; row++)
        means[row] = NAN;
}
