#include "api/run.h"

#include "clock.h"
#include "launcher.h"
#include "opencl/emit.h"
#include "plan/failure.h"
#include "plan/reference.h"

struct run run_begin(spl_job *job)
{
    struct run run = {.job = job,
                      .work = &job->context->work,
                      .watch = {job->progress, .data = job->progress_data},
                      .started_at = clock_seconds()};
    run.streams =
        (struct streams){job->sampling, .tables = NEW_ARRAY(run.work, uint64_t,
                                                            streams_table_size(job->sampling.rng))};
    streams_seed(&run.streams, job->seed);
    return run;
}

uint64_t run_paths(const struct run *run)
{
    return run->job->plan->is_random ? run->job->paths : 1;
}

struct binding *run_bind(struct run *run, const struct plan *plan, const union ir_cell *parameters)
{
    struct ir_environment environment = {
        .parameters = parameters, .should_stop = watch_should_stop, .data = &run->watch};
    return plan_bind(run->work, plan, environment, run->job->dt);
}

static spl_status estimate_rows(struct run *run, struct simulator *simulator)
{
    double ready_at = clock_seconds();
    spl_status status = estimate_run(simulator, &run->watch, run->estimates);
    run->header->compile_seconds = ready_at - run->started_at;
    run->started_at = clock_seconds();
    run->header->run_seconds = run->started_at - ready_at;
    return status;
}

static spl_status simulate_on_device(struct run *run, const struct device *device, size_t rows,
                                     struct fault *fault)
{
    spl_context *context = run->job->context;
    const union ir_cell **inputs = NEW_ARRAY(run->work, const union ir_cell *, rows);
    for (size_t row = 0; row < rows; row++)
        inputs[row] = run->bindings[row]->inputs;
    struct kernel_source source =
        job_kernel(run->job, run->bindings[0]->plan, run->header->precision);
    struct session *session = context_session(context, device);
    struct launch_request request = {
        .session = session,
        .source = &source,
        .rows = rows,
        .paths = run_paths(run),
        .inputs =
            emit_inputs(run->work, run->bindings[0]->plan->path, inputs, rows, source.precision),
        .streams = &run->streams,
        .watch = &run->watch,
        .fault = fault,
    };
    /* Nothing may escape from here on, as the launcher holds OpenCL objects. */
    struct simulator *launcher = NULL;
    spl_status status = session_kernel(session, &source, &request.kernel, &context->builds, fault);
    if (status == SPL_OK)
        status = launcher_new(request, &launcher);
    if (status == SPL_OK)
        status = estimate_rows(run, launcher);
    launcher_free(launcher);
    return status;
}

bool run_simulate(struct run *run, const struct binding *const *bindings, size_t rows)
{
    const struct plan *plan = run->job->plan;
    const struct device *device =
        plan->is_random ? context_device(run->job->context) : device_reference();
    run->bindings = bindings;
    run->header = result_header_new(run->job, device);
    run->estimates = NEW_ARRAY(run->work, struct estimate, rows);
    for (size_t row = 0; row < rows; row++)
        run->estimates[row].outputs =
            NEW_ARRAY(run->work, struct moments, plan->lowered.outputs.count);

    struct fault fault = {0};
    spl_status status = device->kind == DEVICE_REFERENCE
                            ? estimate_rows(run, reference_new(run->work, bindings, rows,
                                                               &run->streams, run_paths(run)))
                            : simulate_on_device(run, device, rows, &fault);
    if (status != SPL_CANCELLED)
        require_success(run->work, status, &fault);
    return status == SPL_OK;
}

static void check_estimate(struct run *run, size_t row)
{
    const struct plan *plan = run->job->plan;
    const struct estimate *estimate = &run->estimates[row];
    if (estimate->failures)
        fail_no_value(run->work, run->bindings[row], &run->streams, estimate, run_paths(run),
                      run->header->precision);

    bool is_all_zero = true;
    for (size_t i = 0; i < plan->lowered.outputs.count; i++) {
        struct moments moments = estimate->outputs[i];
        if (!isfinite(moments.mean) || !isfinite(moments.squares))
            fail(run->work, ERROR_NO_VALUE, plan->entry->definition->span,
                 "scale it down, or take its logarithm",
                 "`%s` is so large that its variance is infinite in %s precision",
                 plan->lowered.outputs.items[i].name,
                 run->header->precision == PRECISION_F32 ? "single" : "double");
        is_all_zero = is_all_zero && moments.mean == 0 && moments.squares == 0;
    }
    if (is_all_zero && plan->is_random)
        remark(run->work, NOTE_ALL_ZERO, NO_SPAN,
               "the event may be too rare for this many paths; or check the units, such as 20% for "
               "a volatility",
               "the result was zero on every path");
}

spl_result *run_result(struct run *run, size_t row)
{
    check_estimate(run, row);
    spl_result *result = result_new(run->work, run->header, &run->estimates[row]);
    result->is_partial = result->paths < run_paths(run);
    result->steps = run->bindings[row]->steps;
    return result;
}

static void run_job(spl_job *job, spl_result **result)
{
    struct run run = run_begin(job);
    require_pointers(run.work, result);
    job_require_arguments(job, false);
    const struct plan *plan = job_plan(job, job->arguments, 0);
    run.watch.paths = run_paths(&run);
    const struct binding *binding =
        run_bind(&run, plan, plan_parameters(run.work, job->entry, job->arguments));
    bool is_done = run_simulate(&run, &binding, 1);
    if (run.estimates->paths) {
        *result = run_result(&run, 0);
        (*result)->arena = work_take_kept(run.work);
    }
    if (!is_done)
        work_stop(run.work, SPL_CANCELLED);
}

spl_status spl_job_run(spl_job *job, spl_result **result)
{
    if (result)
        *result = NULL;
    RETURN_STATUS_OF(context_of(job), run_job(job, result));
}
