#include "engine/simulators.h"

#include "base/diagnostic.h"
#include "clock.h"
#include "device/launcher.h"
#include "opencl/emit.h"

const struct device *job_device(struct job *job)
{
    return job->model->is_random ? engine_device(job->work, job->engine) : device_reference();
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

struct kernel_source job_kernel(struct job *job, const struct plan *plan, enum precision precision)
{
    bool is_for_training = plan->variant.outputs.count;
    unsigned lanes = options_lanes(&job->options);
    struct emit_request request = {
        .kind = plan->variant.columns ? KERNEL_ROWS : KERNEL_ESTIMATE,
        .path = plan->path,
        .varying = plan->varying,
        .entry_name = job->entry->definition->name,
        .outputs = plan->model->lowered.outputs.items,
        .output_count = is_for_training ? 0 : model_outputs(plan->model),
        .precision = precision,
        .is_for_training = is_for_training,
        .lanes = lanes ? lanes : device_lanes(engine_device(job->work, job->engine)),
    };
    return emit_kernel(job->work, request);
}

struct simulator *job_simulator(struct job *job, struct simulation simulation)
{
    struct work *work = job->work;
    if (simulation.rows > UINT64_MAX / blocks_for(simulation.paths))
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there are too many paths to count");
    const struct device *device = job_device(job);
    if (device->kind == DEVICE_REFERENCE)
        return interpreter_new(work, simulation);

    double start = clock_seconds();
    const struct plan *plan = simulation.bindings[0]->plan;
    const union ir_cell **inputs = NEW_ARRAY(work, const union ir_cell *, simulation.rows);
    for (size_t row = 0; row < simulation.rows; row++)
        inputs[row] = simulation.bindings[row]->inputs;
    struct kernel_source *source = NEW(work, struct kernel_source);
    *source = job_kernel(job, plan, job_precision(job, device));
    struct built_kernel *kernel = engine_kernel(work, job->engine, source);
    const struct launch_request request = {
        job->engine->session,
        kernel,
        source,
        simulation.rows,
        simulation.paths,
        simulation.keeps_values,
        emit_inputs(work, plan->path, inputs, simulation.rows, source->precision),
        simulation.streams,
        simulation.watch,
    };
    struct launcher *launcher = NEW(work, struct launcher);
    work_defer(work, &work->arena, launcher_release, launcher);
    engine_require(work, launcher_start(launcher, request), &launcher->simulator.fault);
    job->engine->compile_seconds += clock_seconds() - start;
    return &launcher->simulator;
}
