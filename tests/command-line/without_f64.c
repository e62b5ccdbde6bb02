/* Preloaded into splc, this makes every OpenCL device deny that it has double precision. */
#include <CL/cl.h>
#include <dlfcn.h>
#include <string.h>

__attribute__((visibility("default"))) cl_int
clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                void *param_value, size_t *param_value_size_ret)
{
    cl_int (*query)(cl_device_id, cl_device_info, size_t, void *, size_t *) = NULL;
    void *symbol = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    memcpy((void *)&query, (const void *)&symbol, sizeof query);
    cl_int code = query(device, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_DEVICE_DOUBLE_FP_CONFIG && param_value)
        memset(param_value, 0, param_value_size);
    return code;
}
