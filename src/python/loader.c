/* The module is not linked to OpenCL's loader, so that it imports where there is none. Its OpenCL
 * names are weak, and the library calls no other until this one has found a platform. */
#include <CL/cl_ext.h>

__typeof__(clGetPlatformIDs) __real_clGetPlatformIDs __attribute__((weak));
__typeof__(clGetPlatformIDs) __wrap_clGetPlatformIDs;

cl_int __wrap_clGetPlatformIDs(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return __real_clGetPlatformIDs ? __real_clGetPlatformIDs(room, platforms, count)
                                   : CL_PLATFORM_NOT_FOUND_KHR;
}
