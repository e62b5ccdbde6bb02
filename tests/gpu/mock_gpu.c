/* Preloaded into splc, this makes the OpenCL device report what an H100 does, and writes a line to
 * the file MOCK_LOG for each launch, wait and read. It refuses a launch that could overtake a
 * write.
 *
 * With MOCK_IDLE, no simulation is built or run: each gives the same numbers at once. With
 * MOCK_WATCHDOG, the card has a display. MOCK_MEMORY gives it so many MiB. */
#include <CL/cl_ext.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../support/preloaded.h"

/* Among the arguments of `estimate`. */
enum { PATHS = 4, SCRATCH = 7, SUMMARIES = 8, VALUES = 10, ARGUMENTS };

static union {
    cl_ulong number;
    cl_mem buffer;
} arguments[ARGUMENTS];

static cl_command_queue writing; /* has a write that may not have arrived */

__attribute__((format(printf, 1, 2))) static void record(const char *format, ...)
{
    const char *path = getenv("MOCK_LOG");
    FILE *log = path ? fopen(path, "a") : NULL;
    if (!log)
        return;
    va_list rest;
    va_start(rest, format);
    vfprintf(log, format, rest);
    va_end(rest);
    fclose(log);
}

static cl_ulong memory(void)
{
    const char *mebibytes = getenv("MOCK_MEMORY");
    return (mebibytes ? strtoull(mebibytes, NULL, 10) : 80000) << 20;
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret)
{
    FIND_REAL(clGetDeviceInfo);
    if (param_name == CL_DEVICE_TYPE && param_value)
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    else if (param_name == CL_DEVICE_VENDOR_ID && param_value)
        *(cl_uint *)param_value = 0x10DE;
    else if (param_name == CL_DEVICE_MAX_COMPUTE_UNITS && param_value)
        *(cl_uint *)param_value = 132;
    else if (param_name == CL_DEVICE_GLOBAL_MEM_SIZE && param_value)
        *(cl_ulong *)param_value = memory();
    else if (param_name == CL_DEVICE_MAX_MEM_ALLOC_SIZE && param_value)
        *(cl_ulong *)param_value = memory() / 4;
    else if (param_name == CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV && param_value)
        *(cl_bool *)param_value = getenv("MOCK_WATCHDOG") != NULL;
    else
        return real(device, param_name, param_value_size, param_value, param_value_size_ret);
    return CL_SUCCESS;
}

EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                              const char **strings, const size_t *lengths,
                                              cl_int *errcode_ret)
{
    FIND_REAL(clCreateProgramWithSource);
    const char *idle = "__kernel void estimate(__global int *a, __global int *b, ulong c, ulong d, "
                       "ulong e, ulong f, ulong g, __global int *h, __global int *i, ulong j, "
                       "__global int *k, __global int *l, ulong m) {}";
    bool is_idle = getenv("MOCK_IDLE") && strstr(strings[count - 1], "__kernel void estimate");
    return real(context, is_idle ? 1 : count, is_idle ? &idle : strings, lengths, errcode_ret);
}

EXPORTED cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size,
                               const void *arg_value)
{
    FIND_REAL(clSetKernelArg);
    if (arg_index < ARGUMENTS && arg_size == sizeof *arguments)
        memcpy(&arguments[arg_index], arg_value, arg_size);
    return real(kernel, arg_index, arg_size, arg_value);
}

static size_t size_of(cl_mem buffer)
{
    size_t size = 0;
    if (buffer)
        clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    return size;
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, double number)
{
    return clEnqueueFillBuffer(queue, buffer, &number, sizeof number, 0, size_of(buffer), 0, NULL,
                               NULL);
}

EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel,
                                       cl_uint work_dim, const size_t *global_work_offset,
                                       const size_t *global_work_size,
                                       const size_t *local_work_size,
                                       cl_uint num_events_in_wait_list,
                                       const cl_event *event_wait_list, cl_event *event)
{
    FIND_REAL(clEnqueueNDRangeKernel);
    if (writing && writing != command_queue)
        return CL_INVALID_OPERATION;
    char name[64] = "";
    clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL);
    bool simulates = strcmp(name, "estimate") == 0;
    record("%s %zu %zu %llu %zu\n", name, *global_work_size, *local_work_size,
           simulates ? (unsigned long long)arguments[PATHS].number : 0,
           simulates ? size_of(arguments[SCRATCH].buffer) : 0);
    if (simulates && getenv("MOCK_IDLE"))
        return fill(command_queue, arguments[SUMMARIES].buffer, 1024) |
               fill(command_queue, arguments[VALUES].buffer, 1);
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                local_work_size, num_events_in_wait_list, event_wait_list, event);
}

EXPORTED cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer,
                                     cl_bool blocking_write, size_t offset, size_t size,
                                     const void *ptr, cl_uint num_events_in_wait_list,
                                     const cl_event *event_wait_list, cl_event *event)
{
    FIND_REAL(clEnqueueWriteBuffer);
    writing = command_queue;
    return real(command_queue, buffer, blocking_write, offset, size, ptr, num_events_in_wait_list,
                event_wait_list, event);
}

EXPORTED cl_int clFinish(cl_command_queue command_queue)
{
    FIND_REAL(clFinish);
    writing = writing == command_queue ? NULL : writing;
    return real(command_queue);
}

EXPORTED cl_int clReleaseEvent(cl_event event)
{
    FIND_REAL(clReleaseEvent);
    record("wait\n");
    return real(event);
}

EXPORTED cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer,
                                    cl_bool blocking_read, size_t offset, size_t size, void *ptr,
                                    cl_uint num_events_in_wait_list,
                                    const cl_event *event_wait_list, cl_event *event)
{
    FIND_REAL(clEnqueueReadBuffer);
    record("read %zu\n", size);
    return real(command_queue, buffer, blocking_read, offset, size, ptr, num_events_in_wait_list,
                event_wait_list, event);
}

EXPORTED void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer,
                                  cl_bool blocking_map, cl_map_flags map_flags, size_t offset,
                                  size_t size, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event,
                                  cl_int *errcode_ret)
{
    FIND_REAL(clEnqueueMapBuffer);
    record("read %zu\n", size);
    return real(command_queue, buffer, blocking_map, map_flags, offset, size,
                num_events_in_wait_list, event_wait_list, event, errcode_ret);
}
