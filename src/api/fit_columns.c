/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for madvise */
#define _DEFAULT_SOURCE
#include "api/fit_columns.h"

#include <sys/mman.h>
#include <unistd.h>

#include "clock.h"
#include "launcher.h"
#include "opencl/emit.h"
#include "plan/reference.h"

/* Launches double in size while they take less than this. */
#define QUICK_LAUNCH_SECONDS 0.05
/* Their values are copied twice, so they stop growing before those outgrow the cache. */
enum { CACHED_VALUES = 1 << 18 };

double *columns_new(struct work *work, size_t count, size_t paths)
{
    char *room = work_allocate(work, paths, count * sizeof(double));
#ifdef MADV_POPULATE_WRITE
    /* Faulting the pages in one by one takes longer than the simulation that fills them. */
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), offset = (uintptr_t)room % page;
    madvise(room - offset, offset + paths * count * sizeof(double), MADV_POPULATE_WRITE);
#endif
    return (double *)room;
}

static void keep_block(const struct column_request *request, size_t outputs, size_t block,
                       const double *values)
{
    for (size_t i = 0; i < outputs; i++)
        if (request->columns[i])
            memcpy(request->columns[i] + block * BLOCK_PATHS, values + i * BLOCK_PATHS,
                   paths_in_block(request->paths, block) * sizeof *values);
}

static spl_status fill_columns(const struct column_request *request, struct simulator *simulator)
{
    size_t end = blocks_for(request->paths), affordable = simulator->fewest_blocks;
    for (size_t first = 0; first < end;) {
        if (watch_should_stop(&request->run->watch))
            return SPL_CANCELLED;
        size_t blocks = end - first < affordable ? end - first : affordable;
        struct launched launched;
        double start = clock_seconds();
        spl_status status = simulator->launch(simulator, first, blocks, &launched);
        if (status != SPL_OK)
            return status;
        if (clock_seconds() - start < QUICK_LAUNCH_SECONDS &&
            2 * blocks <= simulator->most_blocks &&
            2 * blocks * BLOCK_PATHS * simulator->outputs <= CACHED_VALUES)
            affordable = 2 * blocks;
        for (size_t i = 0; i < blocks; i++)
            keep_block(request, simulator->outputs, first++,
                       launched.values + i * simulator->outputs * BLOCK_PATHS);
    }
    return SPL_OK;
}

static spl_status fill_on_device(const struct column_request *request,
                                 const struct binding *binding, const struct device *device,
                                 struct fault *fault)
{
    struct run *run = request->run;
    spl_context *context = run->job->context;
    double start = clock_seconds();
    /* The run itself notes or refuses a precision that the device lacks. */
    enum precision precision =
        device->has_f64 && run->job->precision != PRECISION_F32 ? PRECISION_F64 : PRECISION_F32;
    struct kernel_source source = job_kernel(run->job, request->plan, KERNEL_ESTIMATE, precision);
    const union ir_cell *inputs = binding->inputs;
    struct launch_request launch = {
        .session = context_session(context, device),
        .source = &source,
        .rows = 1,
        .paths = request->paths,
        .keeps_values = true,
        .inputs = emit_inputs(run->work, request->plan->path, &inputs, 1, precision),
        .streams = request->streams,
        .watch = &run->watch,
        .fault = fault,
    };
    /* Nothing may escape from here on, as a launcher holds OpenCL objects. */
    struct simulator *launcher = NULL;
    spl_status status =
        session_kernel(context->session, &source, &launch.kernel, &context->builds, fault);
    if (status == SPL_OK)
        status = launcher_new(launch, &launcher);
    *request->build_seconds += clock_seconds() - start;
    if (status == SPL_OK)
        status = fill_columns(request, launcher);
    launcher_free(launcher);
    return status;
}

void simulate_columns(struct work *work, void *data)
{
    const struct column_request *request = data;
    const struct binding *binding = run_bind(request->run, request->plan, request->parameters);
    const struct device *device = context_device(request->run->job->context);
    struct fault fault = {0};
    spl_status status =
        device->kind == DEVICE_REFERENCE
            ? fill_columns(request,
                           reference_new(work, &binding, 1, request->streams, request->paths, true))
            : fill_on_device(request, binding, device, &fault);
    if (status == SPL_CANCELLED)
        work_stop(work, status);
    require_success(work, status, &fault);
}
