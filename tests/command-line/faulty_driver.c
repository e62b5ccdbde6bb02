/* Preloaded into splc, this gives the OpenCL driver the fault that the variable FAULT names. The
 * interruptions go to the whole process group, as a terminal's do, so splc must have its own. */
#include <CL/cl.h>
#include <errno.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../support/preloaded.h"

enum { FIRST_MEAN = 4, FIRST_SQUARES = 5 };

static bool is_fault(const char *name)
{
    const char *fault = getenv("FAULT");
    return fault && strcmp(fault, name) == 0;
}

static void interrupt_if(const char *name)
{
    if (!is_fault(name))
        return;
    kill(0, SIGINT);
    /* Another thread takes it, and should do so before this call returns. */
    sigset_t pending;
    for (int waits = 100; sigpending(&pending) == 0 && sigismember(&pending, SIGINT) && waits--;)
        usleep(10000);
    usleep(100000);
}

/* PoCL runs the system's linker, which inherits this library. */
__attribute__((constructor)) static void on_start(void)
{
    if (strstr(program_invocation_short_name, "ld"))
        interrupt_if("interrupt-link");
}

EXPORTED cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type,
                               cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices)
{
    FIND_REAL(clGetDeviceIDs);
    cl_int code = real(platform, device_type, num_entries, devices, num_devices);
    interrupt_if("interrupt-open");
    return code;
}

/* This is no fault. It gets a GPU's lanes and work-groups out of any device. */
EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret)
{
    FIND_REAL(clGetDeviceInfo);
    cl_int code = real(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (is_fault("pose-as-gpu") && param_name == CL_DEVICE_TYPE && param_value)
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    return code;
}

EXPORTED cl_int clBuildProgram(cl_program program, cl_uint num_devices,
                               const cl_device_id *device_list, const char *options,
                               void(CL_CALLBACK *pfn_notify)(cl_program, void *), void *user_data)
{
    FIND_REAL(clBuildProgram);
    char changed[256];
    snprintf(changed, sizeof changed, "%s%s", options,
             is_fault("fast-maths") ? " -cl-fast-relaxed-math" : "");
    interrupt_if("interrupt-build");
    return real(program, num_devices, device_list, changed, pfn_notify, user_data);
}

/* These strike at the second launch, so that some paths are done. */
EXPORTED cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel,
                                       cl_uint work_dim, const size_t *global_work_offset,
                                       const size_t *global_work_size,
                                       const size_t *local_work_size,
                                       cl_uint num_events_in_wait_list,
                                       const cl_event *event_wait_list, cl_event *event)
{
    FIND_REAL(clEnqueueNDRangeKernel);
    static int launches;
    if (++launches == 2) {
        if (is_fault("reset"))
            return CL_OUT_OF_RESOURCES;
        if (is_fault("abort"))
            abort();
        if (is_fault("exit"))
            exit(0);
    }
    return real(command_queue, kernel, work_dim, global_work_offset, global_work_size,
                local_work_size, num_events_in_wait_list, event_wait_list, event);
}

/* These spoil the summaries of a run in f64, whose counts are whole numbers. */
EXPORTED void *clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer,
                                  cl_bool blocking_map, cl_map_flags map_flags, size_t offset,
                                  size_t size, cl_uint num_events_in_wait_list,
                                  const cl_event *event_wait_list, cl_event *event,
                                  cl_int *errcode_ret)
{
    FIND_REAL(clEnqueueMapBuffer);
    double *numbers =
        real(command_queue, buffer, blocking_map || is_fault("drift") || is_fault("wild"),
             map_flags, offset, size, num_events_in_wait_list, event_wait_list, event, errcode_ret);
    for (size_t i = 0; is_fault("drift") && i < size / sizeof *numbers; i++)
        numbers[i] *= numbers[i] == (double)(long)numbers[i] ? 1 : 1 + 1e-11;
    static int reads;
    if (is_fault("wild") && numbers[FIRST_MEAN - 1] > 0 && ++reads == 1) {
        /* One path of 1,024 gives a million for the first output. */
        numbers[FIRST_MEAN] += 1e6 / 1024;
        numbers[FIRST_SQUARES] += 1e12;
    }
    return numbers;
}
