#include "device/launcher.h"

#include <stdlib.h>

#include "statistics/strands.h"

enum {
    SUMMARY_BUFFER_BYTES = 8 << 20,
    CPU_SUMMARY_BUFFER_BYTES = 2 << 20, /* there it is the host's memory, and is held twice */
    VALUE_BUFFER_BYTES = 16 << 20,
    SCRATCH_BUFFER_BYTES = 64 << 20,
    CORE_SCRATCH_BYTES = 16 << 20,
    /* From this many work-items on, PoCL would compile the kernel again. */
    POCL_SMALL_GRID = 65535,
};

/* All are set for each launch, as two launchers may share a kernel. */
static cl_int set_arguments(const struct launcher *launcher, uint64_t first_block, uint64_t paths)
{
    const cl_ulong numbers[ARGUMENT_COUNT] = {
        [ARGUMENT_ORIGIN] = launcher->request.streams->origin,
        [ARGUMENT_FIRST_BLOCK] = first_block,
        [ARGUMENT_PATHS] = paths,
        [ARGUMENT_KEEPS_VALUES] = launcher->request.keeps_values,
    };
    cl_kernel kernel = launcher->request.kernel->kernel;
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < ARGUMENT_COUNT && code == CL_SUCCESS; i++)
        code = launcher->buffers[i]
                   ? clSetKernelArg(kernel, i, sizeof(cl_mem), &launcher->buffers[i])
                   : clSetKernelArg(kernel, i, sizeof *numbers, &numbers[i]);
    return code;
}

static spl_status run_kernel(struct launcher *launcher, uint64_t first_block, size_t blocks,
                             uint64_t paths)
{
    const struct launch_request *request = &launcher->request;
    return launch_kernel(request->session, request->kernel,
                         set_arguments(launcher, first_block, paths), blocks, request->watch,
                         &launcher->simulator.fault);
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

static cl_int read_back(const struct launcher *launcher, size_t argument, double *to, size_t count)
{
    enum precision precision = launcher->request.source->precision;
    cl_int code = clEnqueueReadBuffer(launcher->request.session->queue, launcher->buffers[argument],
                                      CL_TRUE, 0, count * precision, to, 0, NULL, NULL);
    if (code == CL_SUCCESS && precision == PRECISION_F32)
        widen(to, count);
    return code;
}

static size_t values_of_block(const struct launch_request *request)
{
    return request->keeps_values ? request->source->outputs * BLOCK_PATHS : 0;
}

static void unmap_values(struct launcher *launcher)
{
    if (launcher->mapped_values)
        clEnqueueUnmapMemObject(launcher->request.session->queue,
                                launcher->buffers[ARGUMENT_VALUES], launcher->mapped_values, 0,
                                NULL, NULL);
    launcher->mapped_values = NULL;
}

static cl_int fetch_values(struct launcher *launcher, size_t count, const double **values)
{
    if (launcher->request.source->precision == PRECISION_F32)
        return read_back(launcher, ARGUMENT_VALUES, launcher->host_values, count);
    cl_int code = CL_SUCCESS;
    *values = launcher->mapped_values =
        clEnqueueMapBuffer(launcher->request.session->queue, launcher->buffers[ARGUMENT_VALUES],
                           CL_TRUE, CL_MAP_READ, 0, count * sizeof(double), 0, NULL, NULL, &code);
    return code;
}

static void sum_again(const struct launcher *launcher, uint64_t first_block, size_t blocks,
                      struct launched launched)
{
    const struct simulator *simulator = &launcher->simulator;
    for (size_t i = 0; i < blocks; i++) {
        struct launched block = launched_from(launched, simulator->outputs, i);
        if (!block.values ||
            !launcher->request.host_sums[(first_block + i) / blocks_for(simulator->paths)])
            continue;
        size_t count = paths_in_block(simulator->paths, first_block + i);
        for (size_t output = 0; output < simulator->outputs; output++) {
            struct strands strands = {0};
            for (size_t place = 0; place < count; place++)
                strands_add(&strands, place, block.values[output * BLOCK_PATHS + place]);
            digests_of(block.summaries)[output].moments = strands_moments(&strands, count);
        }
    }
}

static spl_status launch(struct simulator *simulator, uint64_t first_block, size_t blocks,
                         struct launched *launched)
{
    struct launcher *launcher = (struct launcher *)simulator;
    const struct launch_request *request = &launcher->request;
    unmap_values(launcher);
    spl_status status = run_kernel(launcher, first_block, blocks, request->paths);
    if (status != SPL_OK)
        return status;

    size_t size = summary_size(simulator->outputs);
    *launched = (struct launched){launcher->host_summaries, launcher->host_values};
    cl_int code = read_back(launcher, ARGUMENT_SUMMARIES, launcher->host_summaries, blocks * size);
    if (code == CL_SUCCESS && request->keeps_values)
        code = fetch_values(launcher, blocks * values_of_block(request), &launched->values);
    for (size_t i = 0; code == CL_SUCCESS && i < blocks; i++)
        if (launcher->host_summaries[i * size + SUMMARY_HEADER] !=
            (double)paths_in_block(simulator->paths, first_block + i))
            return fault_set(&simulator->fault, "the device miscounted its paths, so its driver or "
                                                "its memory is at fault");
    if (code == CL_SUCCESS && request->host_sums)
        sum_again(launcher, first_block, blocks, *launched);
    return fault_check(&simulator->fault, code, "return its results");
}

static size_t smaller(size_t a, uint64_t b)
{
    return a < b ? a : (size_t)b;
}

static size_t scratch_of_block(const struct launch_request *request)
{
    return request->kernel->group_size * request->source->scratch_bytes;
}

/* A CPU pays for the first touch of each page, and needs only a few blocks for each core. */
static size_t scratch_of_launch(const struct device *device)
{
    return device->kind == DEVICE_CPU
               ? smaller(SCRATCH_BUFFER_BYTES, (uint64_t)device->compute_units * CORE_SCRATCH_BYTES)
               : SCRATCH_BUFFER_BYTES;
}

static void size_launches(struct launcher *launcher)
{
    const struct launch_request *request = &launcher->request;
    const struct device *device = request->session->device;
    size_t room = device->kind == DEVICE_CPU ? CPU_SUMMARY_BUFFER_BYTES : SUMMARY_BUFFER_BYTES;
    size_t most = 1 + room / (summary_size(request->source->outputs) * sizeof(double));
    if (device->kind == DEVICE_CPU)
        most = smaller(most, (POCL_SMALL_GRID - 1) / request->kernel->group_size);
    if (request->source->scratch_bytes)
        most = smaller(most, 1 + scratch_of_launch(device) / scratch_of_block(request));
    if (request->keeps_values)
        most = smaller(most, 1 + VALUE_BUFFER_BYTES / (values_of_block(request) * sizeof(double)));
    launcher->simulator.most_blocks = smaller(most, request->rows * blocks_for(request->paths));
    launcher->simulator.fewest_blocks =
        smaller(launcher->simulator.most_blocks, device->compute_units);
}

static cl_int make_buffers(struct launcher *launcher, size_t summary_bytes, size_t value_bytes)
{
    const struct launch_request *request = &launcher->request;
    const struct streams *streams = request->streams;
    /* One without contents is the kernel's to write. None may be empty. */
    const struct kernel_inputs wanted[ARGUMENT_COUNT] = {
        [ARGUMENT_INPUTS] = request->inputs,
        [ARGUMENT_TABLES] = {streams->tables,
                             streams_table_size(streams->sampling.rng) * sizeof(uint64_t)},
        [ARGUMENT_SCRATCH].size =
            launcher->simulator.most_blocks * scratch_of_block(request) + sizeof(double),
        [ARGUMENT_SUMMARIES].size = summary_bytes,
        [ARGUMENT_VALUES].size = value_bytes + sizeof(double),
    };
    cl_int code = CL_SUCCESS;
    for (size_t i = 0; i < ARGUMENT_COUNT && code == CL_SUCCESS; i++) {
        cl_mem_flags flags =
            wanted[i].bytes ? CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR : CL_MEM_READ_WRITE;
        if (wanted[i].size)
            launcher->buffers[i] = clCreateBuffer(request->session->context, flags, wanted[i].size,
                                                  (void *)wanted[i].bytes, &code);
    }
    return code;
}

static spl_status prepare(struct launcher *launcher)
{
    const struct launch_request *request = &launcher->request;
    size_launches(launcher);
    size_t bytes = launcher->simulator.most_blocks * sizeof(double);
    size_t summary_bytes = bytes * summary_size(request->source->outputs);
    size_t value_bytes = bytes * values_of_block(request);
    launcher->host_summaries = malloc(summary_bytes);
    bool widens = value_bytes && request->source->precision == PRECISION_F32;
    launcher->host_values = widens ? malloc(value_bytes) : NULL;
    if (!launcher->host_summaries || (widens && !launcher->host_values))
        return SPL_NO_MEMORY;
    spl_status status =
        fault_check(&launcher->simulator.fault, make_buffers(launcher, summary_bytes, value_bytes),
                    "take its inputs");
    /* PoCL generates code at the first launch, so make that an empty one. */
    return status != SPL_OK || request->kernel->has_launched ? status
                                                             : run_kernel(launcher, 0, 1, 0);
}

void launcher_release(void *object)
{
    struct launcher *launcher = object;
    unmap_values(launcher);
    for (size_t i = 0; i < ARGUMENT_COUNT; i++)
        if (launcher->buffers[i])
            clReleaseMemObject(launcher->buffers[i]);
    free(launcher->host_values);
    free(launcher->host_summaries);
}

spl_status launcher_start(struct launcher *launcher, struct launch_request request)
{
    *launcher =
        (struct launcher){{request.source->outputs, request.rows, request.paths, .launch = launch},
                          .request = request};
    return prepare(launcher);
}
