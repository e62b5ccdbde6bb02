#include "api/simulators.h"

#include "launcher.h"
#include "opencl/emit.h"
#include "plan/reference.h"

const struct device *job_device(spl_job *job)
{
    return job->plan->is_random ? context_device(job->context) : device_reference();
}

static struct launch_request launch_for(spl_job *job, const struct simulator_request *request,
                                        struct bound_rows rows, struct fault *fault)
{
    struct work *work = &job->context->work;
    const struct device *device = job_device(job);
    const struct plan *plan = rows.bindings[0]->plan;
    const union ir_cell **inputs = NEW_ARRAY(work, const union ir_cell *, rows.count);
    for (size_t row = 0; row < rows.count; row++)
        inputs[row] = rows.bindings[row]->inputs;
    struct kernel_source *source = NEW(work, struct kernel_source);
    *source = job_kernel(job, plan, KERNEL_ESTIMATE, precision_on(job, device));
    return (struct launch_request){
        .session = context_session(job->context, device),
        .source = source,
        .rows = rows.count,
        .paths = request->paths,
        .keeps_values = request->keeps_values,
        .inputs = emit_inputs(work, plan->path, inputs, rows.count, source->precision),
        .streams = request->streams,
        .watch = request->watch,
        .fault = fault,
    };
}

static spl_status open_launcher(spl_context *context, struct launch_request request,
                                struct simulator **launcher)
{
    spl_status status = session_kernel(context->session, request.source, &request.kernel,
                                       &context->builds, request.fault);
    return status == SPL_OK ? launcher_new(request, launcher) : status;
}

static spl_status on_device(spl_job *job, const struct simulator_request *request,
                            simulator_task *task, void *data, struct fault *fault)
{
    struct launch_request launches[MOST_SIMULATORS] = {0};
    for (size_t i = 0; i < MOST_SIMULATORS; i++)
        if (request->rows[i].count)
            launches[i] = launch_for(job, request, request->rows[i], fault);

    /* Nothing may escape from here on. */
    struct simulator *launchers[MOST_SIMULATORS] = {0};
    spl_status status = SPL_OK;
    for (size_t i = 0; i < MOST_SIMULATORS && status == SPL_OK; i++)
        if (launches[i].rows)
            status = open_launcher(job->context, launches[i], &launchers[i]);
    if (status == SPL_OK)
        status = task(launchers, data);
    for (size_t i = 0; i < MOST_SIMULATORS; i++)
        launcher_free(launchers[i]);
    return status;
}

static spl_status interpreted(struct work *work, const struct simulator_request *request,
                              simulator_task *task, void *data)
{
    struct simulator *interpreters[MOST_SIMULATORS] = {0};
    for (size_t i = 0; i < MOST_SIMULATORS; i++)
        if (request->rows[i].count)
            interpreters[i] =
                reference_new(work, request->rows[i].bindings, request->rows[i].count,
                              request->streams, request->paths, request->keeps_values);
    return task(interpreters, data);
}

bool with_simulators(spl_job *job, struct simulator_request request, simulator_task *task,
                     void *data)
{
    struct work *work = &job->context->work;
    for (size_t i = 0; i < MOST_SIMULATORS; i++)
        if (request.rows[i].count > UINT64_MAX / blocks_for(request.paths))
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there are too many paths to count");
    struct fault fault = {0};
    spl_status status = job_device(job)->kind == DEVICE_REFERENCE
                            ? interpreted(work, &request, task, data)
                            : on_device(job, &request, task, data, &fault);
    if (status != SPL_CANCELLED)
        require_success(work, status, &fault);
    return status == SPL_OK;
}
