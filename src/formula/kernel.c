#include "formula/kernel.h"

#include "clock.h"
#include "device/driver.h"
#include "device/rows.h"
#include "engine/launches.h"
#include "engine/simulators.h"
#include "opencl/emit.h"

/* Costs are those of ir_op_cost: the interpreter gets through about 10^10 a second. */
enum {
    /* A host that passes this much at once is likely to do so again. */
    LARGE_BATCH_ROWS = 1 << 17,
    LARGE_BATCH_COST = 1 << 27,
    FIRST_LAUNCH_COST = 1 << 29,
    MOST_LAUNCH_BLOCKS = 1 << 10,
    /* A cancelled launch has to run out, as it writes to the host's memory. */
    MOST_ROW_COST = 1 << 19,
};

/* A book in smaller batches gets a kernel if it costs about twice as much as starting a driver. */
#define LARGE_BOOK_COST 0x1p33

/* Of one row. It is infinite if the block is not for a device. */
static double cost_of(ir_block block)
{
    double cost = 0;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        const struct ir_loop *loop = block.items[i].loop;
        if (node)
            cost += ir_op_is_the_drivers(node->op) ? INFINITY : ir_op_cost(node->op);
        else if (loop->kind == IR_LOOP_WALK && loop->length)
            cost += (double)loop->length * cost_of(block.items[i].body);
        else
            cost = INFINITY;
    }
    return cost;
}

static bool is_worth_kernel(const struct job *job, size_t rows, double row_cost)
{
    if (row_cost > MOST_ROW_COST || job->entry->parameters.count > MOST_KERNEL_COLUMNS ||
        rows < BLOCK_ROWS || driver_is_lost())
        return false;
    return (rows >= LARGE_BATCH_ROWS && (double)rows * row_cost >= LARGE_BATCH_COST) ||
           (double)job->options.book_rows * row_cost >= LARGE_BOOK_COST;
}

static void find_device(struct work *work, void *engine)
{
    engine_device(work, engine);
}

/* The kernel only saves time, so a device that cannot be had is no fault, nor worth a note. */
static const struct device *optional_device(struct job *job)
{
    struct diagnostics ignored = {0};
    bool is_found = work_try(job->work, &ignored, find_device, job->engine) == SPL_OK;
    /* A run that needs the device is still to be told that there is none. */
    const struct device *device = is_found ? job->engine->device : device_reference();
    if (ignored.count)
        job->engine->device = NULL;
    diagnostics_clear(&ignored);
    return device;
}

/* What kernel/rows.cl has to know of the columns. */
static struct text describe_columns(struct work *work, const struct job *job)
{
    struct text text = {.work = work};
    text_add(&text, "#define BLOCK_ROWS %d\n#define PARAMETERS %zu\n#define COLUMNS(X)", BLOCK_ROWS,
             job->entry->parameters.count);
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        if (job->arguments[i].is_column)
            text_add(&text, " X(%zu, %s)", i,
                     job->arguments[i].shape.element == ELEMENT_BOOL ? "bool" : "real");
    text_add(&text, "\n");
    return text;
}

static struct kernel_source emit_rows(struct job *job, const struct plan *plan)
{
    struct kernel_source source = job_kernel(job, plan, PRECISION_F64);
    struct text text = describe_columns(job->work, job);
    text_add_bytes(&text, source.text, strlen(source.text));
    source.text = text.bytes;
    return source;
}

const struct device *formula_run_kernel(spl_batch *batch, const struct binding *binding)
{
    struct job *job = batch->job;
    struct work *work = job->work;
    const struct ir_schedule *path = binding->plan->path;
    double row_cost = cost_of(path->body);
    const struct device *device =
        is_worth_kernel(job, batch->count, row_cost) ? optional_device(job) : device_reference();
    if (device->kind == DEVICE_REFERENCE || !device->has_f64)
        return device_reference();
    double start = clock_seconds();
    struct kernel_source source = emit_rows(job, binding->plan);
    if (source.scratch_bytes)
        return device_reference();
    struct built_kernel *kernel = engine_kernel(work, job->engine, &source);
    job->engine->compile_seconds += clock_seconds() - start;

    const double **columns = NEW_ARRAY(work, const double *, job->entry->parameters.count);
    for (size_t i = 0; i < job->entry->parameters.count; i++)
        columns[i] = job->arguments[i].column;
    const union ir_cell *inputs = binding->inputs;
    struct rows_launcher launcher = {
        {batch->bulk.outputs, 1, batch->count, 1, MOST_LAUNCH_BLOCKS, .launch = rows_launch},
        job->engine->session,
        kernel,
        &batch->watch,
        emit_inputs(work, path, &inputs, 1, PRECISION_F64),
        columns,
        job->entry->parameters.count,
        batch->bulk.values,
        &batch->bulk.has_gaps,
    };
    struct launches launches = {work, &launcher.simulator, &batch->watch, batch->count / BLOCK_ROWS,
                                .affordable = FIRST_LAUNCH_COST / row_cost / BLOCK_ROWS};
    for (size_t block = 0; block < launches.end &&
                           launches_block(&launches, block, UINT64_MAX, &(struct launched){0});
         block++)
        batch->watch.paths_done = batch->bulk.done += BLOCK_ROWS;
    return device;
}
