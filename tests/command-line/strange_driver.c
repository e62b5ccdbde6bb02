/* Preloaded into splc, this makes the driver one that SPL does not know, and that cannot round
 * f32 quotients and roots correctly. It then gets them wrong in the last place. */
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../support/preloaded.h"

#define ONE_UP "0x1.000002p0f"

EXPORTED cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name,
                                  size_t param_value_size, void *param_value,
                                  size_t *param_value_size_ret)
{
    FIND_REAL(clGetPlatformInfo);
    cl_int code = real(platform, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_PLATFORM_NAME && param_value)
        snprintf(param_value, param_value_size, "Stranger");
    return code;
}

EXPORTED cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name,
                                size_t param_value_size, void *param_value,
                                size_t *param_value_size_ret)
{
    FIND_REAL(clGetDeviceInfo);
    cl_int code = real(device, param_name, param_value_size, param_value, param_value_size_ret);
    /* With the variable BOASTS, it claims to round correctly all the same. */
    if (param_name == CL_DEVICE_SINGLE_FP_CONFIG && param_value && !getenv("BOASTS"))
        *(cl_device_fp_config *)param_value &= ~CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    return code;
}

/* Nor does it tell why a build failed. */
EXPORTED cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device,
                                      cl_program_build_info param_name, size_t param_value_size,
                                      void *param_value, size_t *param_value_size_ret)
{
    FIND_REAL(clGetProgramBuildInfo);
    return param_name == CL_PROGRAM_BUILD_LOG ? CL_OUT_OF_RESOURCES
                                              : real(program, device, param_name, param_value_size,
                                                     param_value, param_value_size_ret);
}

static void replace_all(char *text, const char *old, const char *new)
{
    for (char *at = text; at && (at = strstr(at, old)); at += strlen(new)) {
        memmove(at + strlen(new), at + strlen(old), strlen(at + strlen(old)) + 1);
        for (size_t i = 0; new[i]; i++)
            at[i] = new[i];
    }
}

/* The source is in its last text. */
EXPORTED cl_program clCreateProgramWithSource(cl_context context, cl_uint count,
                                              const char **strings, const size_t *lengths,
                                              cl_int *errcode_ret)
{
    FIND_REAL(clCreateProgramWithSource);
    const char *source = strings[count - 1];
    char *spoiled = calloc(strlen(source) + 1, 8);
    if (!spoiled)
        abort();
    memcpy(spoiled, source, strlen(source) + 1);
    replace_all(spoiled, "single_divide(a, b) ((a) /", "single_divide(a, b) ((a) * " ONE_UP " /");
    replace_all(spoiled, "single_sqrt sqrt", "single_sqrt " ONE_UP " * sqrt");
    char *path = strstr(spoiled, "SCALAR float") ? strstr(spoiled, "/* One path of") : NULL;
    replace_all(path, " / ", " * " ONE_UP " / ");
    replace_all(path, "sqrt(", ONE_UP " * sqrt(");
    strings[count - 1] = spoiled;
    cl_program program = real(context, count, strings, lengths, errcode_ret);
    strings[count - 1] = source;
    free(spoiled);
    return program;
}
