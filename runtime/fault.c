#include "fault.h"

#include <CL/cl.h>
#include <stdarg.h>
#include <stdio.h>

spl_status fault_set(struct fault *fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(fault->message, sizeof fault->message, format, arguments);
    va_end(arguments);
    return SPL_DEVICE_ERROR;
}

static const char *meaning(int code)
{
    switch (code) {
    case CL_DEVICE_NOT_AVAILABLE:
        return "it is not available";
    case CL_COMPILER_NOT_AVAILABLE:
        return "its driver has no compiler";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return "it is out of memory";
    case CL_OUT_OF_RESOURCES:
        return "it ran out of resources, or was reset";
    case CL_OUT_OF_HOST_MEMORY:
        return "its driver is out of memory";
    case CL_BUILD_PROGRAM_FAILURE:
        return "its compiler failed, or could not write its cache";
    default:
        return "its driver refused";
    }
}

spl_status fault_check(struct fault *fault, int code, const char *action)
{
    if (code == CL_SUCCESS)
        return SPL_OK;
    return fault_set(fault, "the device could not %s: %s (OpenCL error %d)", action, meaning(code),
                     code);
}
