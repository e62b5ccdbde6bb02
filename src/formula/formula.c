#include "formula/formula.h"

#include <stdlib.h>

#include "engine/simulators.h"
#include "formula/kernel.h"

struct attempt {
    spl_batch *batch;
    const struct binding *binding; /* NULL unless all rows can share a plan */
};

static void bind_columns(struct work *work, void *data)
{
    struct attempt *attempt = data;
    struct job *job = attempt->batch->job;
    const struct model *model = job_model(job, job->arguments, 0);
    const struct lowered *lowered = &model->lowered;
    if (model->is_random || lowered->reads_trace || lowered->fixed_times.count ||
        lowered->lengths.count || !lowered->outputs.count || job->options.greeks.count) {
        job_plan(job, job_variant(job));
        return;
    }
    bool *columns = NEW_ARRAY(work, bool, job->entry->parameters.count);
    union ir_cell *parameters = model_parameters(work, job->entry, job->arguments);
    for (size_t i = 0; i < job->entry->parameters.count; i++) {
        columns[i] = job->arguments[i].is_column;
        /* For warnings, such as of dates in the place of times, the first row stands for all. */
        if (columns[i] && job->arguments[i].rows)
            parameters[i].number = job->arguments[i].column[0];
    }
    struct ir_environment environment = {
        .parameters = parameters, .should_stop = watch_should_stop, .data = &attempt->batch->watch};
    const struct binding *binding =
        binding_new(work, job_plan(job, (struct variant){.columns = columns}), environment,
                    (struct stepping){.dt = options_dt(&job->options)});
    binding_check_times(work, binding);
    attempt->binding = binding;
}

/* Without the columns' values it fails with SPL_BAD_ARGUMENT if one sets a length. Any other fault
 * is the program's and no row's, so it is met again to be reported. */
static const struct binding *try_to_bind(spl_batch *batch)
{
    struct work *work = batch->job->work;
    for (size_t i = 0; i < batch->job->entry->parameters.count; i++)
        if (batch->job->arguments[i].vectors)
            return NULL;
    struct attempt attempt = {.batch = batch};
    struct diagnostics ignored = {0};
    spl_status status = work_try(work, &ignored, bind_columns, &attempt);
    bool has_news = ignored.count && status != SPL_BAD_ARGUMENT;
    diagnostics_clear(&ignored);
    if (status == SPL_NO_MEMORY || status == SPL_CANCELLED)
        work_stop(work, status);
    if (has_news)
        bind_columns(work, &attempt);
    return attempt.binding;
}

/* Not from an arena, which would clear it: memory that is never touched costs nothing. */
static void *set_aside(struct work *work, size_t count, size_t size)
{
    size_t bytes = 0;
    void *memory = __builtin_mul_overflow(count, size, &bytes) ? NULL : malloc(bytes);
    if (!memory)
        work_stop(work, SPL_NO_MEMORY);
    work_defer(work, &work->kept, free, memory);
    return memory;
}

static void load_columns(const struct job *job, struct ir_machine *machine, size_t first,
                         size_t count)
{
    ir_block body = machine->schedule->body;
    for (size_t i = 0; i < body.count; i++) {
        const struct ir_node *node = body.items[i].node;
        if (node && node->op == IR_COLUMN)
            memcpy(machine->cells[node->id], job->arguments[node->parameter].column + first,
                   count * sizeof(double));
    }
}

static void leave_gap(struct bulk *bulk, size_t row)
{
    bulk->values[row * bulk->outputs] = NAN;
    bulk->has_gaps = true;
}

static void take_outputs(const struct ir_machine *machine, struct bulk *bulk, size_t first,
                         size_t count)
{
    ir_node_list results = machine->schedule->results;
    size_t outputs = bulk->outputs, output = 0;
    for (size_t i = 0; i < results.count; i++) {
        const union ir_cell *cells = ir_machine_result(machine, i);
        bool is_table = results.items[i]->size;
        for (size_t j = 0; j < ir_width(results.items[i]); j++, output++) {
            for (size_t lane = 0; lane < count; lane++) {
                /* As a lone run's sum would, this turns -0 into 0. */
                double value = (is_table ? cells[lane].table[j] : cells[lane].number) + 0.0;
                bulk->values[(first + lane) * outputs + output] = value;
                if (!isfinite(value))
                    leave_gap(bulk, first + lane);
            }
        }
    }
}

static void check_columns(const struct job *job, struct bulk *bulk, size_t first, size_t count)
{
    for (size_t i = 0; i < job->entry->parameters.count; i++) {
        const double *column = job->arguments[i].column;
        bool is_bool = job->arguments[i].shape.element == ELEMENT_BOOL;
        if (!column || (!is_bool && !has_nan(column + first, count)))
            continue;
        for (size_t row = first; row < first + count; row++)
            if (is_bool ? column[row] != 1 && as_pattern(column[row]) != 0 : isnan(column[row]))
                leave_gap(bulk, row);
    }
}

static void interpret_rest(spl_batch *batch, const struct binding *binding)
{
    struct bulk *bulk = &batch->bulk;
    if (bulk->done == batch->count)
        return;
    struct ir_machine *machine =
        binding_machine(batch->job->work, binding, batch->count - bulk->done);
    while (bulk->done < batch->count && !batch->watch.is_cancelled) {
        size_t first = bulk->done, left = batch->count - first;
        size_t count = left < machine->lanes ? left : machine->lanes;
        load_columns(batch->job, machine, first, count);
        if (!ir_machine_run(machine))
            return;
        take_outputs(machine, bulk, first, count);
        check_columns(batch->job, bulk, first, count);
        batch->watch.paths_done = bulk->done = first + count;
    }
}

static const struct figures *state_rows(spl_batch *batch, struct effort effort)
{
    const struct job *job = batch->job;
    struct figures *table = figures_new(job->work, 1);
    batch_state_job(table, job, effort);
    figures_whole(table, RUN_PATHS, OF_RUN, 1);
    figures_whole(table, RUN_STEPS, OF_RUN, 0);
    figures_whole(table, RUN_STEPS_TAKEN, OF_RUN, 0);
    if (job->options.tolerance > 0)
        figures_whole(table, RUN_MEETS_TOLERANCE, OF_RUN, true);
    for (size_t i = 0; i < batch->bulk.outputs; i++)
        batch_state_exact(table, job, i, 0);
    figures_finish(table);
    figures_repeat(table, batch->bulk.done, batch->bulk.values,
                   set_aside(job->work, batch->count, sizeof(spl_result)));
    return table;
}

void formula_price(spl_batch *batch)
{
    const struct binding *binding = batch->is_lone ? NULL : try_to_bind(batch);
    if (!binding || !batch->count)
        return;
    struct work *work = batch->job->work;
    struct bulk *bulk = &batch->bulk;
    bulk->outputs = model_outputs(binding->plan->model);
    bulk->values = batch->means && bulk->outputs == 1
                       ? batch->means
                       : set_aside(work, batch->count, bulk->outputs * sizeof *bulk->values);
    batch->watch.paths = batch->count;
    const struct device *device = formula_run_kernel(batch, binding);
    interpret_rest(batch, binding);
    if (!batch->means)
        bulk->table = state_rows(batch, batch_lap(batch, device, PRECISION_F64));
    batch->watch.paths_done = 0;
    if (batch->watch.is_cancelled)
        work_stop(work, SPL_CANCELLED);
}
