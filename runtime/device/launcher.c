#include "device/launcher.h"

#include "device/driver.h"
#include "device/summaries.h"

/* On a CPU they are the host's memory, and more would not make a launch any quicker. */
enum { CPU_SUMMARY_BYTES = 2 << 20 };

static bool writes_values(const struct launch_request *request)
{
    return request->keeping != KEEPS_SUMMARIES || !request->source->sums_paths;
}

/* These two count the numbers that the kernel writes for one block. */
static size_t summary_numbers(const struct launch_request *request)
{
    return summary_size(request->source->sums_paths ? request->source->outputs : 0);
}

static size_t value_numbers(const struct launch_request *request)
{
    return writes_values(request) ? request->source->outputs * BLOCK_PATHS : 0;
}

static spl_status status_of(struct launcher *launcher, const struct site *site)
{
    if (site->status != SPL_OK)
        launcher->simulator.fault = site->fault;
    return site->status;
}

static void load(struct site *device, struct array *array, const void *bytes, size_t size)
{
    site_reserve(device, array, size, 0);
    site_write(device, array, 0, size, bytes);
    /* The kernel's queue is another, and a blocking write may return before the bytes arrive. */
    site_finish(device);
}

static void unmap(const struct launcher *launcher, struct written *written)
{
    if (written->mapped && !driver_is_lost())
        clEnqueueUnmapMemObject(launcher->request.session->queue, written->array.buffer,
                                written->mapped, 0, NULL, NULL);
    written->mapped = NULL;
}

static cl_int map(struct launcher *launcher, struct written *written, size_t first, size_t end,
                  cl_event *event)
{
    size_t bytes = launcher->request.source->precision;
    cl_int code = CL_SUCCESS;
    written->mapped = clEnqueueMapBuffer(launcher->request.session->queue, written->array.buffer,
                                         CL_FALSE, CL_MAP_READ, first * bytes,
                                         (end - first) * bytes, 0, NULL, event, &code);
    return code;
}

/* All are set for each launch, as two launchers may share a kernel. */
static cl_int enqueue(struct launcher *launcher, const struct turn *turn, uint64_t paths,
                      unsigned sharing)
{
    const struct launch_request *request = &launcher->request;
    const struct {
        const struct array *array;
        cl_ulong number;
    } arguments[] = {
        {.array = &launcher->inputs},
        {.array = &launcher->tables},
        {.number = request->streams->origin},
        {.number = turn->first_block},
        {.number = paths},
        {.number = sharing},
        {.number = request->bridge_depth},
        {.array = &launcher->scratch},
        {.array = &turn->summaries.array},
        {.number = request->keeping},
        {.array = &turn->values.array},
        {.array = request->states.columns && request->site->session ? request->states.array
                                                                    : &launcher->states},
        {.number = request->states.columns},
    };
    cl_kernel kernel = request->kernel->kernel;
    cl_int code = CL_SUCCESS;
    for (cl_uint i = 0; i < sizeof arguments / sizeof *arguments && code == CL_SUCCESS; i++)
        code = arguments[i].array
                   ? clSetKernelArg(kernel, i, sizeof(cl_mem), &arguments[i].array->buffer)
                   : clSetKernelArg(kernel, i, sizeof(cl_ulong), &arguments[i].number);
    size_t items = turn->blocks << sharing;
    return code != CL_SUCCESS
               ? code
               : clEnqueueNDRangeKernel(request->session->queue, kernel, 1, NULL, &items,
                                        &request->kernel->group_size, 0, NULL, NULL);
}

/* If the results stay on the device, the host looks only at the last block's header. */
static size_t first_mapped_block(const struct launcher *launcher, const struct turn *turn)
{
    return launcher->simulator.site ? turn->blocks - 1 : 0;
}

static spl_status start(struct launcher *launcher, uint64_t first_block, size_t blocks,
                        uint64_t paths)
{
    const struct launch_request *request = &launcher->request;
    struct turn *turn = launcher->running = &launcher->turns[launcher->ended == launcher->turns];
    unsigned sharing = shape_sharing(&launcher->shape, blocks);
    size_t bytes = blocks * request->source->precision, warp = request->kernel->warp;
    site_finish(request->site);
    unmap(launcher, &turn->summaries);
    unmap(launcher, &turn->values);
    turn->first_block = first_block;
    turn->blocks = blocks;
    site_reserve(&launcher->device, &turn->summaries.array, bytes * summary_numbers(request), 0);
    site_reserve(&launcher->device, &turn->values.array, bytes * value_numbers(request), 0);
    site_reserve(&launcher->device, &launcher->scratch,
                 ((blocks << sharing) + warp - 1) / warp * warp * launcher->shape.scratch_bytes, 0);
    if (request->states.columns && !request->site->session)
        load(&launcher->device, &launcher->states, request->states.array->bytes,
             bytes * request->states.columns * BLOCK_PATHS);
    if (request->site->status != SPL_OK || launcher->device.status != SPL_OK)
        return status_of(launcher, request->site->status ? request->site : &launcher->device);

    cl_int code = enqueue(launcher, turn, paths, sharing);
    if (code == CL_SUCCESS && !launcher->simulator.site && writes_values(request))
        code = map(launcher, &turn->values, 0, blocks * value_numbers(request), NULL);
    size_t first = first_mapped_block(launcher, turn) * summary_numbers(request);
    size_t end =
        launcher->simulator.site ? first + SUMMARY_HEADER : blocks * summary_numbers(request);
    if (code == CL_SUCCESS)
        code = map(launcher, &turn->summaries, first, end, &launcher->event);
    return fault_check(&launcher->simulator.fault,
                       code == CL_SUCCESS ? clFlush(request->session->queue) : code,
                       "launch the kernel");
}

static spl_status launch(struct simulator *simulator, uint64_t first_block, size_t blocks)
{
    return start((struct launcher *)simulator, first_block, blocks, simulator->paths);
}

static spl_status wait(struct simulator *simulator)
{
    struct launcher *launcher = (struct launcher *)simulator;
    const struct launch_request *request = &launcher->request;
    cl_event event = launcher->event;
    launcher->event = NULL;
    launcher->ended = launcher->running;
    return launch_await(request->kernel, event, request->watch, &simulator->fault);
}

static bool has_all_paths(const struct launcher *launcher, const struct turn *turn)
{
    const struct launch_request *request = &launcher->request;
    bool has_them = true;
    for (size_t first = first_mapped_block(launcher, turn), i = first; i < turn->blocks; i++) {
        size_t place = (i - first) * summary_numbers(request) + SUMMARY_PATHS;
        double paths = request->source->precision == PRECISION_F32
                           ? ((const float *)turn->summaries.mapped)[place]
                           : ((const double *)turn->summaries.mapped)[place];
        has_them &= paths == (double)paths_in_block(request->paths, turn->first_block + i);
    }
    return has_them;
}

/* What the kernel wrote, as doubles at the site. */
static struct array doubles_of(struct launcher *launcher, const struct written *written,
                               size_t count, struct array *widened)
{
    struct site *site = launcher->request.site;
    struct array array = site->session
                             ? written->array
                             : (struct array){written->mapped, .size = written->array.size};
    if (launcher->request.source->precision == PRECISION_F64)
        return array;
    site_reserve(site, widened, count * sizeof(double), 0);
    site_run_teams(site, &(struct reduction_task){REDUCE_WIDEN, .count = count}, blocks_for(count),
                   (struct routine_arrays){{&array, widened}});
    return *widened;
}

static spl_status collect(struct simulator *simulator)
{
    struct launcher *launcher = (struct launcher *)simulator;
    const struct launch_request *request = &launcher->request;
    struct turn *turn = launcher->ended;
    struct results *results = &simulator->results, *made = &launcher->made;
    if (!has_all_paths(launcher, turn))
        return fault_set(&simulator->fault, "the device miscounted its paths, so its driver or "
                                            "its memory is at fault");
    if (writes_values(request))
        results->values = doubles_of(launcher, &turn->values, turn->blocks * value_numbers(request),
                                     &made->values);
    if (request->source->sums_paths && request->keeping != KEEPS_VALUES) {
        results->summaries = doubles_of(launcher, &turn->summaries,
                                        turn->blocks * summary_numbers(request), &made->summaries);
    } else if (request->keeping != KEEPS_VALUES) {
        summaries_clear(request->site, &made->summaries, simulator->outputs, turn->blocks);
        results->summaries = made->summaries;
        summaries_finish(request->site, simulator, turn->first_block, turn->blocks, *results);
    }
    if (request->keeping == KEEPS_SUMMARIES)
        results->values = (struct array){0};
    return status_of(launcher, request->site);
}

static struct shape_request shape_of(const struct launch_request *request)
{
    const struct device *device = request->session->device;
    const struct kernel_source *source = request->source;
    bool is_small = device->kind == DEVICE_CPU && !writes_values(request);
    return (struct shape_request){
        device,
        request->kernel,
        source->lanes,
        request->path_cost,
        source->scratch_bytes + (size_t)request->bridge_depth * source->bridge_bytes,
        (summary_size(source->outputs) + value_numbers(request)) * sizeof(double),
        is_small ? CPU_SUMMARY_BYTES : site_room(request->site),
    };
}

spl_status launcher_start(struct launcher *launcher, struct launch_request request)
{
    *launcher =
        (struct launcher){{request.source->outputs, request.rows, request.paths, .launch = launch,
                           wait, collect, .site = request.site->session ? request.site : NULL},
                          request,
                          shape_of(&request),
                          .device.session = request.session};
    double blocks = (double)request.rows * (double)blocks_for(request.paths);
    launcher->simulator.most_blocks =
        (size_t)fmin((double)shape_most_blocks(&launcher->shape), blocks);
    launcher->simulator.fewest_blocks = (size_t)fmin((double)shape_wave(&launcher->shape), blocks);
    load(&launcher->device, &launcher->inputs, request.inputs.bytes, request.inputs.size);
    load(&launcher->device, &launcher->tables, request.streams->tables,
         streams_table_size(request.streams->sampling.rng) * sizeof(uint64_t));
    if (request.kernel->has_launched)
        return status_of(launcher, &launcher->device);
    /* PoCL generates code at the first launch, so make that an empty one. */
    spl_status status = start(launcher, 0, 1, 0);
    return status == SPL_OK ? wait(&launcher->simulator) : status;
}

void launcher_release(void *object)
{
    struct launcher *launcher = object;
    if (launcher->event && !driver_is_lost())
        clReleaseEvent(launcher->event);
    for (struct turn *turn = launcher->turns; turn < launcher->turns + 2; turn++) {
        unmap(launcher, &turn->summaries);
        unmap(launcher, &turn->values);
        array_release(&turn->summaries.array);
        array_release(&turn->values.array);
    }
    struct array *arrays[] = {&launcher->inputs,         &launcher->tables,      &launcher->scratch,
                              &launcher->made.summaries, &launcher->made.values, &launcher->states};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        array_release(arrays[i]);
}
