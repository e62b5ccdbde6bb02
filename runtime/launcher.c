#include "launcher.h"

#include <stdlib.h>

#include "clock.h"

#define LONGEST_NAP_SECONDS 0.002
#define ASKING_SECONDS 0.02
/* A cancelled launch gets this long to end. After that it is left to run out on its own. */
#define GRACE_SECONDS 0.3

enum {
    SUMMARY_BUFFER_BYTES = 8 << 20,
    SCRATCH_BUFFER_BYTES = 64 << 20,
    /* From this many work-items on, PoCL would compile the kernel again. */
    POCL_SMALL_GRID = 65535,
};

/* In the order of the kernel's parameters. */
enum {
    ARGUMENT_INPUTS,
    ARGUMENT_TABLES,
    ARGUMENT_ORIGIN,
    ARGUMENT_FIRST_BLOCK,
    ARGUMENT_PATHS,
    ARGUMENT_SCRATCH,
    ARGUMENT_SUMMARIES
};

struct launcher {
    struct simulator simulator;
    struct launch_request request;
    cl_mem inputs, tables, scratch, summaries;
    double *host_summaries;
};

/* Polling, unlike waiting, lets the host cancel in the middle of a launch. */
static spl_status await(const struct launcher *launcher, cl_event event)
{
    struct watch *watch = launcher->request.watch;
    double start = clock_seconds(), asked = start;
    for (;;) {
        cl_int state = CL_COMPLETE;
        cl_int code =
            clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        if (code != CL_SUCCESS || state <= CL_COMPLETE)
            return fault_check(launcher->request.fault, code == CL_SUCCESS ? state : code,
                               "run the kernel");

        double now = clock_seconds();
        if (watch->is_cancelled && now - asked > GRACE_SECONDS)
            return SPL_CANCELLED;
        if (!watch->is_cancelled && now - asked > ASKING_SECONDS) {
            watch_should_stop(watch);
            asked = now;
        }
        double nap = fmin(LONGEST_NAP_SECONDS, (now - start) / 64);
        nanosleep(&(struct timespec){.tv_nsec = (long)(nap * 1e9)}, NULL);
    }
}

static cl_int set_number(const struct launcher *launcher, cl_uint argument, cl_ulong value)
{
    return clSetKernelArg(launcher->request.kernel->kernel, argument, sizeof value, &value);
}

static spl_status run_kernel(const struct launcher *launcher, uint64_t first_block, size_t blocks)
{
    const struct launch_request *request = &launcher->request;
    cl_command_queue queue = request->session->queue;

    size_t group = request->kernel->group_size, items = blocks * group;

    cl_event event = NULL;
    cl_int code = set_number(launcher, ARGUMENT_FIRST_BLOCK, first_block);
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(queue, request->kernel->kernel, 1, NULL, &items, &group, 0,
                                      NULL, &event);
    if (code == CL_SUCCESS)
        code = clFlush(queue);
    spl_status status = code == CL_SUCCESS ? await(launcher, event)
                                           : fault_check(request->fault, code, "launch the kernel");
    if (event)
        clReleaseEvent(event);
    return status;
}

/* From the floats at the start of the array. */
static void widen(double *values, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        float narrow;
        memcpy(&narrow, (const char *)values + i * sizeof narrow, sizeof narrow);
        values[i] = narrow;
    }
}

static spl_status launch(struct simulator *simulator, uint64_t first_block, size_t blocks,
                         const double **summaries)
{
    const struct launcher *launcher = (struct launcher *)simulator;
    const struct launch_request *request = &launcher->request;
    spl_status status = run_kernel(launcher, first_block, blocks);
    if (status != SPL_OK)
        return status;

    size_t size = summary_size(simulator->outputs);
    *summaries = launcher->host_summaries;
    cl_int code = clEnqueueReadBuffer(request->session->queue, launcher->summaries, CL_TRUE, 0,
                                      blocks * size * request->source->precision,
                                      launcher->host_summaries, 0, NULL, NULL);
    if (request->source->precision == PRECISION_F32)
        widen(launcher->host_summaries, blocks * size);
    for (size_t i = 0; code == CL_SUCCESS && i < blocks; i++)
        if (launcher->host_summaries[i * size + SUMMARY_HEADER] !=
            (double)paths_in_block(simulator->paths, first_block + i))
            return fault_set(request->fault, "the device miscounted its paths, so its driver or "
                                             "its memory is at fault");
    return fault_check(request->fault, code, "return its results");
}

static size_t smaller(size_t a, uint64_t b)
{
    return a < b ? a : (size_t)b;
}

static size_t scratch_of_block(const struct launch_request *request)
{
    return request->kernel->group_size * request->source->scratch_bytes;
}

static void size_launches(struct launcher *launcher)
{
    const struct launch_request *request = &launcher->request;
    const struct device *device = request->session->device;
    size_t most = SUMMARY_BUFFER_BYTES / (summary_size(request->source->outputs) * sizeof(double));
    if (device->kind == DEVICE_CPU)
        most = smaller(most, (POCL_SMALL_GRID - 1) / request->kernel->group_size);
    if (request->source->scratch_bytes)
        most = smaller(most, 1 + SCRATCH_BUFFER_BYTES / scratch_of_block(request));
    launcher->simulator.most_blocks = smaller(most, request->rows * blocks_for(request->paths));
    launcher->simulator.fewest_blocks =
        smaller(launcher->simulator.most_blocks, device->compute_units);
}

/* With `contents` it is an input, and without them the kernel's to write. */
static cl_int pass_buffer(const struct launcher *launcher, cl_uint argument, cl_mem *buffer,
                          const void *contents, size_t size)
{
    cl_int code = CL_SUCCESS;
    cl_mem_flags flags = contents ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
    *buffer =
        clCreateBuffer(launcher->request.session->context, flags, size, (void *)contents, &code);
    return code == CL_SUCCESS
               ? clSetKernelArg(launcher->request.kernel->kernel, argument, sizeof(cl_mem), buffer)
               : code;
}

static cl_int pass_arguments(struct launcher *launcher, size_t summary_bytes)
{
    const struct launch_request *request = &launcher->request;
    /* A buffer cannot be empty. */
    size_t scratch_bytes =
        launcher->simulator.most_blocks * scratch_of_block(request) + sizeof(double);
    cl_int code = pass_buffer(launcher, ARGUMENT_INPUTS, &launcher->inputs, request->inputs.bytes,
                              request->inputs.size);
    if (code == CL_SUCCESS)
        code = pass_buffer(launcher, ARGUMENT_TABLES, &launcher->tables, request->streams->tables,
                           streams_table_size(request->streams->sampling.rng) * sizeof(uint64_t));
    if (code == CL_SUCCESS)
        code = pass_buffer(launcher, ARGUMENT_SCRATCH, &launcher->scratch, NULL, scratch_bytes);
    if (code == CL_SUCCESS)
        code = pass_buffer(launcher, ARGUMENT_SUMMARIES, &launcher->summaries, NULL, summary_bytes);
    return code == CL_SUCCESS ? set_number(launcher, ARGUMENT_ORIGIN, request->streams->origin)
                              : code;
}

static spl_status set_paths(const struct launcher *launcher, uint64_t paths)
{
    return fault_check(launcher->request.fault, set_number(launcher, ARGUMENT_PATHS, paths),
                       "take its inputs");
}

/* PoCL generates code at the first launch, so make that an empty one. */
static spl_status warm_up(struct launcher *launcher)
{
    spl_status status = set_paths(launcher, 0);
    if (status == SPL_OK)
        status = run_kernel(launcher, 0, 1);
    launcher->request.kernel->has_launched = status == SPL_OK;
    return status;
}

static spl_status prepare(struct launcher *launcher)
{
    const struct launch_request *request = &launcher->request;
    size_launches(launcher);
    size_t size =
        launcher->simulator.most_blocks * summary_size(request->source->outputs) * sizeof(double);
    launcher->host_summaries = malloc(size);
    if (!launcher->host_summaries)
        return SPL_NO_MEMORY;
    spl_status status =
        fault_check(request->fault, pass_arguments(launcher, size), "take its inputs");
    if (status == SPL_OK && !request->kernel->has_launched)
        status = warm_up(launcher);
    return status == SPL_OK ? set_paths(launcher, request->paths) : status;
}

spl_status launcher_new(struct launch_request request, struct simulator **simulator)
{
    struct launcher *launcher = calloc(1, sizeof *launcher);
    if (!launcher)
        return SPL_NO_MEMORY;
    *launcher = (struct launcher){
        .simulator = {request.source->outputs, request.rows, request.paths, .launch = launch},
        .request = request};
    spl_status status = prepare(launcher);
    if (status == SPL_OK)
        *simulator = &launcher->simulator;
    else
        launcher_free(&launcher->simulator);
    return status;
}

void launcher_free(struct simulator *simulator)
{
    struct launcher *launcher = (struct launcher *)simulator;
    if (!launcher)
        return;
    cl_mem buffers[] = {launcher->inputs, launcher->tables, launcher->scratch, launcher->summaries};
    for (size_t i = 0; i < sizeof buffers / sizeof(cl_mem); i++)
        if (buffers[i])
            clReleaseMemObject(buffers[i]);
    free(launcher->host_summaries);
    free(launcher);
}
