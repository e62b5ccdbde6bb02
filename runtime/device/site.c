#include "device/site.h"

#include <stdlib.h>

#include "device/driver.h"

enum {
    /* The host pays for the first touch of each page, and is quickest within its caches. */
    HOST_ROOM = 16 << 20,
    /* A larger array would only take longer to allocate. */
    LARGEST_ROOM = 1 << 30,
    /* On a CPU, so many work-items share a task, to even out the cores' loads. */
    SHARES_OF_A_CORE = 8,
};

size_t site_room(const struct site *site)
{
    if (!site->session || site->session->device->kind == DEVICE_CPU)
        return HOST_ROOM;
    size_t room = device_room(site->session->device);
    return room < LARGEST_ROOM ? room : LARGEST_ROOM;
}

static void check(struct site *site, cl_int code, const char *action)
{
    site->status = fault_check(&site->fault, code, action);
}

void array_release(struct array *array)
{
    if (array->buffer && !driver_is_lost())
        clReleaseMemObject(array->buffer);
    free(array->bytes);
    *array = (struct array){0};
}

void site_reserve(struct site *site, struct array *array, size_t size, size_t kept)
{
    if (site->status != SPL_OK || size <= array->size)
        return;
    if (!kept)
        array_release(array);
    struct array grown = {.size = size};
    if (site->session) {
        cl_int code = CL_SUCCESS;
        grown.buffer = clCreateBuffer(site->session->context, CL_MEM_READ_WRITE, size, NULL, &code);
        if (code == CL_SUCCESS && kept)
            code = clEnqueueCopyBuffer(site->session->routine_queue, array->buffer, grown.buffer, 0,
                                       0, kept, 0, NULL, NULL);
        check(site, code, "make room for its results");
    } else if ((grown.bytes = realloc(array->bytes, size))) {
        array->bytes = NULL;
    } else {
        site->status = SPL_NO_MEMORY;
    }
    array_release(array);
    *array = grown;
}

void site_zero(struct site *site, const struct array *array, size_t offset, size_t size)
{
    /* Some drivers copy the pattern over and over. */
    static const char zeros[128];
    size_t pattern_size = sizeof zeros;
    while ((offset | size) % pattern_size)
        pattern_size /= 2;
    if (site->status != SPL_OK || !size)
        return;
    if (site->session)
        check(site,
              clEnqueueFillBuffer(site->session->routine_queue, array->buffer, zeros, pattern_size,
                                  offset, size, 0, NULL, NULL),
              "clear its memory");
    else
        memset(array->bytes + offset, 0, size);
}

void site_write(struct site *site, const struct array *array, size_t offset, size_t size,
                const void *bytes)
{
    if (site->status != SPL_OK || !size)
        return;
    if (site->session)
        check(site,
              clEnqueueWriteBuffer(site->session->routine_queue, array->buffer, CL_TRUE, offset,
                                   size, bytes, 0, NULL, NULL),
              "take its inputs");
    else
        memcpy(array->bytes + offset, bytes, size);
}

void site_read(struct site *site, const struct array *array, size_t offset, size_t size,
               void *bytes)
{
    if (!size)
        return;
    if (site->status == SPL_OK && site->session)
        check(site,
              clEnqueueReadBuffer(site->session->routine_queue, array->buffer, CL_TRUE, offset,
                                  size, bytes, 0, NULL, NULL),
              "return its results");
    else if (site->status == SPL_OK)
        memcpy(bytes, array->bytes + offset, size);
    if (site->status != SPL_OK)
        memset(bytes, 0, size);
}

static void enqueue(struct site *site, const void *task, size_t items, size_t team,
                    struct routine_arrays arrays)
{
    const struct device *device = site->session->device;
    size_t shares = (size_t)device->compute_units * SHARES_OF_A_CORE;
    size_t share = site->kernel->warp == 1 ? 1 + items / shares : 1;
    size_t group = site->kernel->group_size,
           work_items = (items ? (items - 1) / share + 1 : 1) * team;
    work_items += (group - work_items % group) % group;

    cl_kernel kernel = site->kernel->kernel;
    const cl_ulong numbers[] = {items, team, share};
    cl_uint index = 0;
    cl_int code = clSetKernelArg(kernel, index++, site->routines->task_size, task);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers && code == CL_SUCCESS; i++)
        code = clSetKernelArg(kernel, index++, sizeof *numbers, &numbers[i]);
    for (size_t i = 0; i < ROUTINE_ARRAYS && code == CL_SUCCESS; i++) {
        cl_mem buffer = arrays.each[i] ? arrays.each[i]->buffer : NULL;
        code = clSetKernelArg(kernel, index++, sizeof(cl_mem), &buffer);
    }
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(site->session->routine_queue, kernel, 1, NULL, &work_items,
                                      &group, 0, NULL, NULL);
    check(site, code == CL_SUCCESS ? clFlush(site->session->routine_queue) : code,
          "launch the kernel");
}

static void run(struct site *site, const void *task, size_t items, bool by_teams,
                struct routine_arrays arrays)
{
    if (site->status != SPL_OK || !items)
        return;
    if (site->session) {
        enqueue(site, task, items, by_teams ? site->kernel->warp : 1, arrays);
        return;
    }
    void *pointers[ROUTINE_ARRAYS];
    for (size_t i = 0; i < ROUTINE_ARRAYS; i++)
        pointers[i] = arrays.each[i] ? arrays.each[i]->bytes : NULL;
    site->routines->run_on_host(task, pointers, items);
}

void site_run(struct site *site, const void *task, size_t items, struct routine_arrays arrays)
{
    run(site, task, items, false, arrays);
}

void site_run_teams(struct site *site, const void *task, size_t items, struct routine_arrays arrays)
{
    run(site, task, items, true, arrays);
}

/* PoCL generates code at the first launch, so make that an empty one. */
void site_warm_up(struct site *site)
{
    if (!site->session || site->kernel->has_launched)
        return;
    void *task = calloc(1, site->routines->task_size);
    if (task)
        enqueue(site, task, 0, 1, (struct routine_arrays){0});
    else
        site->status = SPL_NO_MEMORY;
    free(task);
    site_finish(site);
    if (site->status == SPL_OK)
        kernel_has_launched(site->kernel);
}

void site_finish(struct site *site)
{
    if (site->status == SPL_OK && site->session)
        check(site, clFinish(site->session->routine_queue), "run the kernel");
}
