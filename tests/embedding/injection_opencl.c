/* An OpenCL driver that fails on demand. Leak checkers cannot see its objects, so they are
 * counted. */
#include <CL/cl.h>

#include "injection.h"

#define RETURN_IF_STRUCK(name) \
    if (injection_strikes(FAIL_OPENCL, #name)) \
    return CL_OUT_OF_RESOURCES

#define EXPAND(...) __VA_ARGS__

#define FALLIBLE(name, parameters, arguments) \
    WRAPPER(cl_int, name, EXPAND parameters) \
    { \
        RETURN_IF_STRUCK(name); \
        return __real_##name arguments; \
    }

#define CREATOR(type, name, parameters, arguments) \
    WRAPPER(type, name, EXPAND parameters, cl_int *code) \
    { \
        *code = CL_OUT_OF_HOST_MEMORY; \
        type made = \
            injection_strikes(FAIL_OPENCL, #name) ? NULL : __real_##name(EXPAND arguments, code); \
        injection.opencl_objects += made != NULL; \
        return made; \
    }

/* Nothing could be done about a failure to clean up, so none is injected. */
#define RELEASER(type, name) \
    WRAPPER(cl_int, name, type object) \
    { \
        injection.opencl_objects--; \
        return __real_##name(object); \
    }

WRAPPER(cl_int, clFinish, cl_command_queue queue)
{
    return __real_clFinish(queue);
}

typedef void CL_CALLBACK context_notice(const char *, const void *, size_t, void *);
typedef void CL_CALLBACK build_notice(cl_program, void *);

CREATOR(cl_context, clCreateContext,
        (const cl_context_properties *properties, cl_uint count, const cl_device_id *devices,
         context_notice *notice, void *data),
        (properties, count, devices, notice, data))
CREATOR(cl_command_queue, clCreateCommandQueue,
        (cl_context context, cl_device_id device, cl_command_queue_properties properties),
        (context, device, properties))
CREATOR(cl_program, clCreateProgramWithSource,
        (cl_context context, cl_uint count, const char **texts, const size_t *lengths),
        (context, count, texts, lengths))
CREATOR(cl_kernel, clCreateKernel, (cl_program program, const char *name), (program, name))
CREATOR(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size, void *bytes),
        (context, flags, size, bytes))

WRAPPER(void *, clEnqueueMapBuffer, cl_command_queue queue, cl_mem buffer, cl_bool blocks,
        cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count, const cl_event *waits,
        cl_event *event, cl_int *code)
{
    *code = CL_OUT_OF_HOST_MEMORY;
    if (injection_strikes(FAIL_OPENCL, "clEnqueueMapBuffer"))
        return NULL;
    injection.opencl_objects += 1 + (event != NULL);
    return __real_clEnqueueMapBuffer(queue, buffer, blocks, flags, offset, size, wait_count, waits,
                                     event, code);
}

WRAPPER(cl_int, clEnqueueUnmapMemObject, cl_command_queue queue, cl_mem buffer, void *bytes,
        cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    injection.opencl_objects--;
    return __real_clEnqueueUnmapMemObject(queue, buffer, bytes, wait_count, waits, event);
}

RELEASER(cl_context, clReleaseContext)
RELEASER(cl_command_queue, clReleaseCommandQueue)
RELEASER(cl_program, clReleaseProgram)
RELEASER(cl_kernel, clReleaseKernel)
RELEASER(cl_mem, clReleaseMemObject)
RELEASER(cl_event, clReleaseEvent)

FALLIBLE(clWaitForEvents, (cl_uint count, const cl_event *events), (count, events))
FALLIBLE(clGetPlatformIDs, (cl_uint room, cl_platform_id *platforms, cl_uint *count),
         (room, platforms, count))
FALLIBLE(clGetPlatformInfo,
         (cl_platform_id platform, cl_platform_info what, size_t room, void *value, size_t *size),
         (platform, what, room, value, size))
FALLIBLE(clGetDeviceIDs,
         (cl_platform_id platform, cl_device_type type, cl_uint room, cl_device_id *devices,
          cl_uint *count),
         (platform, type, room, devices, count))
FALLIBLE(clGetDeviceInfo,
         (cl_device_id device, cl_device_info what, size_t room, void *value, size_t *size),
         (device, what, room, value, size))
FALLIBLE(clBuildProgram,
         (cl_program program, cl_uint count, const cl_device_id *devices, const char *options,
          build_notice *notice, void *data),
         (program, count, devices, options, notice, data))
FALLIBLE(clGetProgramBuildInfo,
         (cl_program program, cl_device_id device, cl_program_build_info what, size_t room,
          void *value, size_t *size),
         (program, device, what, room, value, size))
FALLIBLE(clGetProgramInfo,
         (cl_program program, cl_program_info what, size_t room, void *value, size_t *size),
         (program, what, room, value, size))
FALLIBLE(clGetKernelWorkGroupInfo,
         (cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info what, size_t room,
          void *value, size_t *size),
         (kernel, device, what, room, value, size))
FALLIBLE(clSetKernelArg, (cl_kernel kernel, cl_uint index, size_t size, const void *value),
         (kernel, index, size, value))
FALLIBLE(clFlush, (cl_command_queue queue), (queue))
FALLIBLE(clEnqueueReadBuffer,
         (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
          void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event),
         (queue, buffer, blocks, offset, size, bytes, wait_count, waits, event))

FALLIBLE(clEnqueueWriteBuffer,
         (cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset, size_t size,
          const void *bytes, cl_uint wait_count, const cl_event *waits, cl_event *event),
         (queue, buffer, blocks, offset, size, bytes, wait_count, waits, event))
FALLIBLE(clEnqueueFillBuffer,
         (cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_size,
          size_t offset, size_t size, cl_uint wait_count, const cl_event *waits, cl_event *event),
         (queue, buffer, pattern, pattern_size, offset, size, wait_count, waits, event))
FALLIBLE(clEnqueueCopyBuffer,
         (cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
          size_t size, cl_uint wait_count, const cl_event *waits, cl_event *event),
         (queue, from, to, from_offset, to_offset, size, wait_count, waits, event))

WRAPPER(cl_int, clEnqueueNDRangeKernel, cl_command_queue queue, cl_kernel kernel,
        cl_uint dimensions, const size_t *offset, const size_t *items, const size_t *group,
        cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    RETURN_IF_STRUCK(clEnqueueNDRangeKernel);
    cl_int code = __real_clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, items, group,
                                                wait_count, waits, event);
    injection.opencl_objects += code == CL_SUCCESS && event;
    return code;
}

/* Either the question fails, or it answers that the kernel did. Waiting makes the number of polls
 * the same on every run. */
WRAPPER(cl_int, clGetEventInfo, cl_event event, cl_event_info what, size_t room, void *value,
        size_t *size)
{
    RETURN_IF_STRUCK(clGetEventInfo);
    __real_clWaitForEvents(1, &event);
    cl_int code = __real_clGetEventInfo(event, what, room, value, size);
    if (what == CL_EVENT_COMMAND_EXECUTION_STATUS && injection_strikes(FAIL_OPENCL, "the kernel"))
        *(cl_int *)value = CL_OUT_OF_RESOURCES;
    return code;
}
