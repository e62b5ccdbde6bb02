#include "engine/simulators.h"

#include "base/diagnostic.h"
#include "clock.h"
#include "device/launcher.h"
#include "device/summaries.h"
#include "engine/choice.h"
#include "opencl/emit.h"

/* The host may as well read this much: in all, or for each path. */
#define FEW_BYTES 0x1p18
#define FEW_BYTES_A_PATH 0.5

const struct device *job_device(struct job *job, const struct binding *row, uint64_t paths)
{
    return choice_needs_device(job, row, paths) ? engine_device(job->work, job->engine)
                                                : device_reference();
}

enum precision job_precision(const struct job *job, const struct device *device)
{
    bool is_double = device->has_f64 && options_precision(&job->options) != PRECISION_F32;
    return is_double || device->kind == DEVICE_REFERENCE ? PRECISION_F64 : PRECISION_F32;
}

enum precision job_check_precision(const struct job *job, const struct device *device)
{
    enum precision asked = options_precision(&job->options), given = job_precision(job, device);
    if (given == PRECISION_F64 && asked == PRECISION_F32 && job->model->is_random)
        remark(job->work, NOTE_PRECISION, NO_SPAN, NULL,
               "the reference interpreter always works in f64");
    if (given == PRECISION_F32 && asked == PRECISION_F64)
        fail(job->work, ERROR_DEVICE, NO_SPAN, "choose another device, or the precision f32",
             "%s has no double precision", device->name);
    if (given == PRECISION_F32 && !asked)
        remark(job->work, NOTE_PRECISION, NO_SPAN, "another device may have it",
               "%s has no double precision, so paths are computed in f32", device->name);
    return given;
}

static struct kernel_source kernel_of(struct job *job, const struct plan *plan,
                                      enum precision precision, unsigned lanes)
{
    bool gives_only_values = plan->variant.outputs.count || plan->variant.stage;
    struct emit_request request = {
        .kind = plan->variant.columns ? KERNEL_ROWS : KERNEL_ESTIMATE,
        .path = plan->path,
        .varying = plan->varying,
        .entry_name = job->entry->definition->name,
        .outputs = plan->model->lowered.outputs.items,
        .output_count = gives_only_values ? 0 : model_outputs(plan->model),
        .precision = precision,
        .gives_only_values = gives_only_values,
        .lanes = lanes,
        .remedies = (job->engine->device ? job->engine->device : device_reference())->remedies,
    };
    return emit_kernel(job->work, request);
}

struct kernel_source job_kernel(struct job *job, const struct plan *plan, enum precision precision)
{
    unsigned lanes = options_lanes(&job->options);
    return kernel_of(job, plan, precision,
                     lanes ? lanes : device_lanes(engine_device(job->work, job->engine)));
}

static enum keeping keeping_of(const struct kernel_source *source, struct simulation simulation)
{
    bool skips = simulation.skips_summaries == SKIPS_ALWAYS ||
                 (simulation.skips_summaries == SKIPS_UNLESS_SUMMED && !source->sums_paths);
    return !simulation.keeps_values ? KEEPS_SUMMARIES : skips ? KEEPS_VALUES : KEEPS_BOTH;
}

static bool stays(const struct device *device, const struct kernel_source *source,
                  struct simulation simulation)
{
    bool writes_values = simulation.keeps_values || !source->sums_paths;
    size_t numbers = summary_size(source->sums_paths * source->outputs) +
                     writes_values * source->outputs * BLOCK_PATHS;
    double paths = (double)simulation.rows * (double)simulation.paths;
    double bytes = (double)numbers * source->precision / BLOCK_PATHS;
    enum staying least = device->kind == DEVICE_CPU ? STAYS_IF_LARGE : STAYS_IF_REMOTE;
    return device->has_f64 &&
           (simulation.staying == STAYS_ALWAYS ||
            (simulation.staying >= least && bytes > FEW_BYTES_A_PATH && bytes * paths > FEW_BYTES));
}

/* The kernel on `job->device`, or NULL if the rows are for the interpreter. */
static const struct kernel_source *choose_kernel(struct job *job, struct simulation simulation)
{
    const struct plan *plan = simulation.bindings[0]->plan;
    struct kernel_source *source = NEW(job->work, struct kernel_source);
    bool needs_device = simulation.staying == STAYS_ALWAYS;
    for (size_t row = 0; row < simulation.rows && !needs_device; row++)
        needs_device = choice_needs_device(job, simulation.bindings[row], simulation.paths);
    job->device = device_reference();
    if (!job->model->is_random)
        return NULL;
    if (!needs_device) {
        const struct device *known = job->engine->device;
        *source = kernel_of(job, plan, PRECISION_F64,
                            known ? device_lanes(known) : device_likely_lanes());
        if (!choice_wants_kernel(job, source, simulation))
            return NULL;
    }
    const struct device *device = engine_device(job->work, job->engine);
    if (device->kind == DEVICE_REFERENCE || !(needs_device || device_can_stand_in(device)))
        return NULL;
    job->device = device;
    if (options_precision(&job->options) == PRECISION_F64)
        job_check_precision(job, device);
    if (source->lanes != device_lanes(device))
        *source = job_kernel(job, plan, job_precision(job, device));
    return source;
}

struct simulator *job_simulator(struct job *job, struct simulation simulation)
{
    struct work *work = job->work;
    if (simulation.rows > UINT64_MAX / blocks_for(simulation.paths))
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there are too many paths to count");
    double start = clock_seconds(), before = job->engine->compile_seconds;
    const struct kernel_source *source = choose_kernel(job, simulation);
    if (!source)
        return interpreter_new(work, simulation);

    const struct plan *plan = simulation.bindings[0]->plan;
    const union ir_cell **inputs = NEW_ARRAY(work, const union ir_cell *, simulation.rows);
    double path_cost = 0;
    for (size_t row = 0; row < simulation.rows; row++) {
        inputs[row] = simulation.bindings[row]->inputs;
        path_cost = fmax(path_cost, binding_cost(simulation.bindings[row]));
    }
    if (shape_trips_watchdog(job->device, path_cost))
        fail(work, ERROR_DEVICE, NO_SPAN, "take a larger dt, or the device `cpu`",
             "one path would keep %s busy for so long that its driver might reset it",
             job->device->name);
    struct built_kernel *kernel = engine_kernel(work, job->engine, source);
    const struct launch_request request = {
        job->engine->session,
        kernel,
        source,
        simulation.rows,
        simulation.paths,
        keeping_of(source, simulation),
        engine_site(work, stays(job->device, source, simulation) ? job->engine : NULL, &reduction),
        emit_inputs(work, plan->path, inputs, simulation.rows, source->precision),
        emit_bridge_depth(plan->path, inputs, simulation.rows),
        path_cost,
        simulation.streams,
        simulation.watch,
        simulation.states,
    };
    struct launcher *launcher = NEW(work, struct launcher);
    work_defer(work, &work->arena, launcher_release, launcher);
    engine_require(work, launcher_start(launcher, request), &launcher->simulator.fault);
    job->engine->compile_seconds = before + clock_seconds() - start;
    return &launcher->simulator;
}
