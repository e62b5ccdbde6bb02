#include "prober.h"

#include <stdio.h>

#include "device/devices.h"
#include "embedded_probes.h"
#include "streams.h"
#include "support.h"

enum { GROUP = 8 };

bool prober_open_device(struct prober *prober, unsigned lanes, bool is_single)
{
    static struct device_list list;
    struct fault fault;
    const struct device *device = NULL;
    assert_int_equal(devices_find(&list, &fault), SPL_OK);
    assert_int_equal(devices_choose(&list, NULL, &device, &fault), SPL_OK);
    if (device->kind == DEVICE_REFERENCE)
        return false;

    const char *text = embedded_probes;
    char options[96];
    snprintf(options, sizeof options, "-w -DLANES=%u -DPRECISION=%d %s", lanes, is_single ? 32 : 64,
             device_options(device));
    prober->is_single = is_single;
    prober->lanes = lanes;
    prober->context = clCreateContext(NULL, 1, &device->id, NULL, NULL, NULL);
    prober->queue = clCreateCommandQueue(prober->context, device->id, 0, NULL);
    prober->program = clCreateProgramWithSource(prober->context, 1, &text, NULL, NULL);
    assert_int_equal(clBuildProgram(prober->program, 0, NULL, options, NULL, NULL), CL_SUCCESS);
    return true;
}

void prober_close(struct prober *prober)
{
    if (!prober->context)
        return;
    clReleaseProgram(prober->program);
    clReleaseCommandQueue(prober->queue);
    clReleaseContext(prober->context);
}

static cl_mem buffer_of(const struct prober *prober, const uint64_t *values, size_t count,
                        size_t room)
{
    cl_mem buffer =
        clCreateBuffer(prober->context, CL_MEM_READ_WRITE, room * sizeof *values, NULL, NULL);
    assert_int_equal(clEnqueueWriteBuffer(prober->queue, buffer, CL_TRUE, 0, count * sizeof *values,
                                          values, 0, NULL, NULL),
                     CL_SUCCESS);
    return buffer;
}

static void apply_on_device(const struct prober *prober, cl_int which, const uint64_t *jumps,
                            uint64_t *values, size_t count)
{
    size_t group = GROUP, items = (count / prober->lanes / group + 1) * group;
    cl_mem table = buffer_of(prober, jumps, STREAM_JUMPS, STREAM_JUMPS);
    cl_mem buffer = buffer_of(prober, values, count, items * prober->lanes);
    cl_kernel kernel = clCreateKernel(prober->program, "probe_all", NULL);
    clSetKernelArg(kernel, 0, sizeof which, &which);
    clSetKernelArg(kernel, 1, sizeof(cl_mem), &table);
    clSetKernelArg(kernel, 2, sizeof(cl_mem), &buffer);
    assert_int_equal(
        clEnqueueNDRangeKernel(prober->queue, kernel, 1, NULL, &items, &group, 0, NULL, NULL),
        CL_SUCCESS);
    assert_int_equal(clEnqueueReadBuffer(prober->queue, buffer, CL_TRUE, 0, count * sizeof *values,
                                         values, 0, NULL, NULL),
                     CL_SUCCESS);
    clReleaseKernel(kernel);
    clReleaseMemObject(buffer);
    clReleaseMemObject(table);
}

void prober_apply(const struct prober *prober, enum probe which, uint64_t *values, size_t count)
{
    uint64_t single_steps[STREAM_JUMPS];
    streams_at(single_steps, 0, 1);
    if (prober->context) {
        apply_on_device(prober, (cl_int)which, single_steps, values, count);
        return;
    }
    for (size_t i = 0; i < count; i++)
        values[i] = probe((int)which, single_steps, values[i]);
}
