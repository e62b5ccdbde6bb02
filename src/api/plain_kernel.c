#include "api/plain_kernel.h"

#include "clock.h"
#include "driver.h"
#include "opencl/emit.h"
#include "rows.h"

/* Costs are those of ir_op_cost: the interpreter gets through about 10^10 a second. */
enum {
    FEWEST_ROWS = 1 << 17,
    LEAST_BATCH_COST = 1 << 27,
    /* The host can cancel only between launches, so they are kept short. */
    MOST_LAUNCH_COST = 1 << 29,
    MOST_LAUNCH_ROWS = 1 << 20,
    MOST_ROW_COST = MOST_LAUNCH_COST / (8 * BLOCK_ROWS),
};

/* Whether every device gives the interpreter's digits. Drivers have their own functions for some
 * operators, and others take a short cut that only a kernel knows. */
static bool is_same_everywhere(enum ir_op op)
{
    switch (op) {
    case IR_POWER:
    case IR_POWER_BY_LOG:
    case IR_SIN:
    case IR_COS:
    case IR_TAN:
    case IR_TANH:
    case IR_MOD:
    case IR_EXP_FOLLOWING:
        return false;
    default:
        return true;
    }
}

/* Of one row. It is infinite if the block is not for a device. */
static double cost_of(ir_block block)
{
    double cost = 0;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        const struct ir_loop *loop = block.items[i].loop;
        if (node)
            cost += is_same_everywhere(node->op) ? ir_op_cost(node->op) : INFINITY;
        else if (loop->kind == IR_LOOP_WALK && loop->length)
            cost += (double)loop->length * cost_of(block.items[i].body);
        else
            cost = INFINITY;
    }
    return cost;
}

/* NULL if the interpreter is to do the work. */
static const struct device *device_for(spl_job *job, size_t rows, double row_cost)
{
    if (rows < FEWEST_ROWS || (double)rows * row_cost < LEAST_BATCH_COST ||
        row_cost > MOST_ROW_COST || spl_job_parameter_count(job) > MOST_KERNEL_COLUMNS ||
        driver_is_lost())
        return NULL;
    const struct device *device = context_device(job->context);
    return device->kind != DEVICE_REFERENCE && device->has_f64 ? device : NULL;
}

/* What kernel/rows.cl has to know of the columns. */
static struct text describe_columns(struct work *work, const spl_job *job)
{
    struct text text = {.work = work};
    text_add(&text, "#define BLOCK_ROWS %d\n#define PARAMETERS %zu\n#define COLUMNS(X)", BLOCK_ROWS,
             spl_job_parameter_count(job));
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        if (job->memory[i].is_column)
            text_add(&text, " X(%zu, %s)", i,
                     job->arguments[i].shape.element == ELEMENT_BOOL ? "bool" : "real");
    text_add(&text, "\n");
    return text;
}

static struct kernel_source emit_rows(struct work *work, spl_job *job, const struct plan *plan)
{
    struct kernel_source source = job_kernel(job, plan, KERNEL_ROWS, PRECISION_F64);
    struct text text = describe_columns(work, job);
    text_add_bytes(&text, source.text, strlen(source.text));
    source.text = text.bytes;
    return source;
}

void plain_kernel_run(struct run *run, const struct binding *binding, struct plain_rows *rows,
                      double *ready_at)
{
    struct work *work = run->work;
    spl_job *job = run->job;
    const struct ir_schedule *path = binding->plan->path;
    double row_cost = cost_of(path->body);
    const struct device *device = device_for(job, rows->count, row_cost);
    if (!device)
        return;
    struct kernel_source source = emit_rows(work, job, binding->plan);
    if (source.scratch_bytes)
        return;

    const double **columns = NEW_ARRAY(work, const double *, spl_job_parameter_count(job));
    for (size_t i = 0; i < spl_job_parameter_count(job); i++)
        columns[i] = job->memory[i].column;
    const union ir_cell *inputs = binding->inputs;
    struct session *session = context_session(job->context, device);
    struct built_kernel *kernel = NULL;
    struct fault fault;
    require_success(work, session_kernel(session, &source, &kernel, &job->context->builds, &fault),
                    &fault);
    const struct rows_launch launch = {
        .session = session,
        .kernel = kernel,
        .inputs = emit_inputs(work, path, &inputs, 1, PRECISION_F64),
        .columns = columns,
        .parameters = spl_job_parameter_count(job),
        .outputs = rows->outputs,
        .values = rows->values,
    };
    run->header->device = work_keep(work, device->name, strlen(device->name) + 1);
    *ready_at = clock_seconds();

    size_t most = (size_t)fmin(MOST_LAUNCH_ROWS, MOST_LAUNCH_COST / row_cost);
    while (rows->count - rows->done >= BLOCK_ROWS) {
        if (watch_should_stop(&run->watch))
            work_stop(work, SPL_CANCELLED);
        size_t left = rows->count - rows->done;
        size_t count = (left < most ? left : most) / BLOCK_ROWS * BLOCK_ROWS;
        require_success(work, rows_run(&launch, rows->done, count, &rows->has_gaps, &fault),
                        &fault);
        run->watch.paths_done = rows->done += count;
    }
}
