/* Preloaded into splc, this replaces the machine's devices by those in the variable DEVICES, which
 * has their names with commas between. A name's words say what the device is like; without any it
 * is a sound CPU. They can be listed and chosen, but not opened. */
#include <CL/cl.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

enum { MOST = 16, NAME_BYTES = 64 };

/* Each has a platform of its own, unless its name has `sibling`. Their handles are their names. */
static char names[MOST][NAME_BYTES];
static cl_uint count;

static cl_int give_text(const char *text, size_t size, void *value)
{
    snprintf(value, size, "%s", text);
    return CL_SUCCESS;
}

static cl_int give_number(cl_ulong number, size_t size, void *value)
{
    cl_uint narrow = (cl_uint)number;
    memcpy(value, size == sizeof narrow ? (void *)&narrow : (void *)&number, size);
    return CL_SUCCESS;
}

EXPORTED cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id *platforms,
                                 cl_uint *num_platforms)
{
    *num_platforms = count = 0;
    for (const char *at = getenv("DEVICES"); at && *at && count < MOST; count++) {
        int length = (int)strcspn(at, ",");
        snprintf(names[count], NAME_BYTES, "%.*s", length, at);
        if (!strstr(names[count], "sibling") && *num_platforms < num_entries)
            platforms[(*num_platforms)++] = (cl_platform_id)names[count];
        at += length + (at[length] == ',');
    }
    return CL_SUCCESS;
}

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                  size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    (void)param_name;
    (void)param_value_size_ret;
    return give_text(strstr((const char *)platform, "mesa") ? "rusticl" : "NVIDIA CUDA",
                     param_value_size, param_value);
}

EXPORTED cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type,
                               cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices)
{
    (void)device_type;
    size_t index = (size_t)((char *)platform - (char *)names) / NAME_BYTES;
    *num_devices = 0;
    do
        devices[(*num_devices)++] = (cl_device_id)names[index++];
    while (index < count && strstr(names[index], "sibling") && *num_devices < num_entries);
    return CL_SUCCESS;
}

static bool is(cl_device_id device, const char *word)
{
    return strstr((const char *)device, word);
}

static cl_ulong number_of(cl_device_id device, cl_device_info what)
{
    switch (what) {
    case CL_DEVICE_TYPE:
        return is(device, "gpu")    ? CL_DEVICE_TYPE_GPU
               : is(device, "fpga") ? CL_DEVICE_TYPE_ACCELERATOR
                                    : CL_DEVICE_TYPE_CPU;
    case CL_DEVICE_AVAILABLE:
        return !is(device, "busy");
    case CL_DEVICE_COMPILER_AVAILABLE:
        return !is(device, "binaries");
    case CL_DEVICE_ENDIAN_LITTLE:
        return (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) != is(device, "backwards");
    case CL_DEVICE_HOST_UNIFIED_MEMORY:
        return is(device, "integrated") || !is(device, "gpu");
    case CL_DEVICE_DOUBLE_FP_CONFIG:
        return is(device, "f32") ? 0 : CL_FP_INF_NAN;
    case CL_DEVICE_SINGLE_FP_CONFIG:
        return CL_FP_ROUND_TO_NEAREST | (is(device, "finite") ? 0 : CL_FP_INF_NAN) |
               (is(device, "mesa") ? 0 : CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_MAX_COMPUTE_UNITS:
        return is(device, "large") ? 132 : 8;
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT:
        return is(device, "gpu") || is(device, "mesa") ? 1 : 8;
    default:
        return 1 << 30;
    }
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret)
{
    (void)param_value_size_ret;
    if (is(device, "mute") || (is(device, "ancient") && param_name == CL_DEVICE_DOUBLE_FP_CONFIG))
        return CL_INVALID_VALUE;
    switch (param_name) {
    case CL_DEVICE_NAME:
    case CL_DRIVER_VERSION:
        return give_text((const char *)device, param_value_size, param_value);
    case CL_DEVICE_VERSION:
        return give_text(is(device, "ancient") ? "OpenCL 1.1 Mesa 22.3" : "OpenCL 3.0 CUDA",
                         param_value_size, param_value);
    case CL_DEVICE_OPENCL_C_VERSION:
        return give_text(is(device, "old") ? "OpenCL C 1.1 " : "OpenCL C 1.2 ", param_value_size,
                         param_value);
    case CL_DEVICE_PROFILE:
        return give_text(is(device, "embedded") ? "EMBEDDED_PROFILE" : "FULL_PROFILE",
                         param_value_size, param_value);
    default:
        return give_number(number_of(device, param_name), param_value_size, param_value);
    }
}
