/* Running a job: this is where the compiler's plan meets the runtime. */
#include "api/result.h"
#include "clock.h"
#include "driver.h"
#include "launcher.h"
#include "opencl/emit.h"
#include "plan/failure.h"
#include "plan/reference.h"

struct run {
    spl_job *job;
    struct work *work;
    const struct binding *binding;
    struct streams streams;
    struct watch watch;
    struct fault fault;
    struct estimate estimate;
    double ready_at;
};

static const double *argument_values(const spl_job *job)
{
    struct work *work = &job->context->work;
    size_t count = spl_job_parameter_count(job), missing = 0;
    double *values = NEW_ARRAY(work, double, count);
    struct text names = {.work = work};
    for (size_t i = 0; i < count; i++) {
        values[i] = job->arguments[i].number;
        if (!job->arguments[i].is_set)
            text_add(&names, "%s`%s`", missing++ ? ", " : "", spl_job_parameter_name(job, i));
    }
    if (missing)
        fail(work, ERROR_ARGUMENT, NO_SPAN, job_parameters_hint(job), "missing argument%s: %s",
             text_plural(missing), names.bytes);
    return values;
}

static spl_status simulate(struct run *run, struct simulator *simulator)
{
    run->ready_at = clock_seconds();
    return estimate_run(simulator, &run->watch, &run->estimate);
}

static struct session *open_session(struct run *run, const struct device *device)
{
    spl_context *context = run->job->context;
    require_success(run->work, driver_claim(&run->fault), &run->fault);
    if (context->session && context->session->device != device) {
        session_free(context->session);
        context->session = NULL;
    }
    if (!context->session)
        require_success(run->work, session_new(device, &context->session, &run->fault),
                        &run->fault);
    return context->session;
}

static spl_status simulate_on_device(struct run *run, const struct device *device)
{
    struct kernel_source source = job_kernel(run->job);
    struct session *session = open_session(run, device);
    struct launch_request request = {
        .session = session,
        .outputs = source.outputs,
        .inputs = emit_inputs(run->work, run->binding->plan->path, run->binding->inputs),
        .streams = &run->streams,
        .watch = &run->watch,
        .fault = &run->fault,
    };
    /* Nothing may escape from here on, as the launcher holds OpenCL objects. */
    struct simulator *launcher = NULL;
    spl_status status =
        session_kernel(session, &source, &request.kernel, &run->job->context->builds, &run->fault);
    if (status == SPL_OK)
        status = launcher_new(request, &launcher);
    if (status == SPL_OK)
        status = simulate(run, launcher);
    launcher_free(launcher);
    return status;
}

static void check_estimate(struct run *run)
{
    const struct plan *plan = run->binding->plan;
    if (run->estimate.failures)
        fail_no_value(run->work, run->binding, &run->streams, &run->estimate, run->watch.paths);

    bool is_all_zero = true;
    for (size_t i = 0; i < plan->lowered.output_names.count; i++) {
        struct moments moments = run->estimate.outputs[i];
        if (!isfinite(moments.mean) || !isfinite(moments.squares))
            fail(run->work, ERROR_NO_VALUE, plan->entry->definition->span,
                 "scale it down, or take its logarithm",
                 "`%s` is so large that its variance is infinite in double precision",
                 plan->lowered.output_names.items[i]);
        is_all_zero = is_all_zero && moments.mean == 0 && moments.squares == 0;
    }
    if (is_all_zero && plan->is_random)
        remark(run->work, NOTE_ALL_ZERO, NO_SPAN,
               "the event may be too rare for this many paths; or check the units, such as 20% for "
               "a volatility",
               "the result was zero on every path");
}

static void run_job(spl_job *job, spl_result **result)
{
    struct work *work = &job->context->work;
    require_pointers(work, result);
    double start = clock_seconds();
    const struct plan *plan = job_plan(job);
    size_t outputs = plan->lowered.output_names.count;
    struct run run = {
        .job = job,
        .work = work,
        .watch = {job->progress, job->progress_data, .paths = plan->is_random ? job->paths : 1},
        .estimate = {.outputs = NEW_ARRAY(work, struct moments, outputs)},
    };
    struct ir_environment environment = {
        .parameters = argument_values(job), .should_stop = watch_should_stop, .data = &run.watch};
    run.binding = plan_bind(work, plan, environment, job->dt);
    streams_seed(&run.streams, job->seed);

    const struct device *device =
        plan->is_random ? context_device(job->context) : device_reference();
    spl_status status = device->kind == DEVICE_REFERENCE
                            ? simulate(&run, reference_new(work, run.binding, &run.streams))
                            : simulate_on_device(&run, device);
    if (status != SPL_CANCELLED || !run.estimate.paths)
        require_success(work, status, &run.fault);
    check_estimate(&run);

    spl_result head = {
        .is_random = plan->is_random,
        .is_partial = status == SPL_CANCELLED,
        .paths = run.estimate.paths,
        .steps = run.binding->steps,
        .seed = job->seed,
        .dt = job->dt,
        .compile_seconds = run.ready_at - start,
        .run_seconds = clock_seconds() - run.ready_at,
        .device = device->name,
        .output_count = outputs,
    };
    *result = result_new(work, &head, plan->lowered.output_names.items, run.estimate.outputs);
    work->status = status;
}

spl_status spl_job_run(spl_job *job, spl_result **result)
{
    if (result)
        *result = NULL;
    RETURN_STATUS_OF(context_of(job), run_job(job, result));
}
