#include "device/devices.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "device/driver.h"

enum { MOST_PLATFORMS = 16 };

const struct device *device_reference(void)
{
    static const struct device reference = {
        .kind = DEVICE_REFERENCE, .name = "reference", .has_f64 = true};
    return &reference;
}

const char *device_kind_name(enum device_kind kind)
{
    static const char *const names[] = {"gpu", "cpu", "other", "reference"};
    return names[kind];
}

/* A CPU driver does not vectorise across work-items, and going four times as wide as the hardware
 * hides latency. */
unsigned device_lanes(const struct device *device)
{
    return device->kind != DEVICE_CPU ? 1 : device->doubles_in_vector < 8 ? 16 : 32;
}

unsigned device_likely_lanes(void)
{
    struct device host = {.kind = DEVICE_CPU};
#ifdef __x86_64__
    host.doubles_in_vector = __builtin_cpu_supports("avx512f") ? 8 : 4;
#endif
    return device_lanes(&host);
}

/* Normals are made in single precision, and must be the same on every device. */
const char *device_options(const struct device *device)
{
    return device->can_round_f32 ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
}

static cl_int describe(struct device *device)
{
    cl_device_type type = 0;
    cl_uint units = 0;
    cl_device_fp_config doubles = 0, singles = 0;
    cl_int code =
        clGetDeviceInfo(device->id, CL_DEVICE_NAME, sizeof device->name, device->name, NULL);
    if (code == CL_SUCCESS)
        code = clGetDeviceInfo(device->id, CL_DRIVER_VERSION, sizeof device->driver, device->driver,
                               NULL);
    if (code == CL_SUCCESS)
        code = clGetDeviceInfo(device->id, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    if (code == CL_SUCCESS)
        code = clGetDeviceInfo(device->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetDeviceInfo(device->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL);
    if (code == CL_SUCCESS)
        code =
            clGetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof singles, &singles, NULL);
    if (code == CL_SUCCESS)
        code = clGetDeviceInfo(device->id, CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
                               sizeof device->doubles_in_vector, &device->doubles_in_vector, NULL);
    device->kind = type & CL_DEVICE_TYPE_GPU   ? DEVICE_GPU
                   : type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU
                                               : DEVICE_OTHER;
    device->compute_units = units ? units : 1;
    device->has_f64 = doubles != 0;
    device->can_round_f32 = singles & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    return code;
}

static cl_int add_platform(struct device_list *list, cl_platform_id platform)
{
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
    for (cl_uint i = 0; code == CL_SUCCESS && i < count && list->count < MOST_DEVICES; i++) {
        struct device *device = &list->items[list->count];
        *device = (struct device){.platform = platform, .id = ids[i]};
        code = describe(device);
        list->count += code == CL_SUCCESS;
    }
    return code == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : code;
}

/* One broken driver does not hide the devices of the others. */
static cl_int add_platforms(struct device_list *list)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    cl_int code = clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    if (code != CL_SUCCESS)
        return code == CL_PLATFORM_NOT_FOUND_KHR ? CL_SUCCESS : code;
    list->has_platform = count > 0;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++) {
        cl_int own = add_platform(list, platforms[i]);
        code = own == CL_SUCCESS ? code : own;
    }
    return list->count ? CL_SUCCESS : code;
}

spl_status devices_find(struct device_list *list, struct fault *fault)
{
    spl_status status = driver_claim(fault);
    if (status != SPL_OK)
        return status;
    list->count = 0;
    driver_lock();
    cl_int code = add_platforms(list);
    driver_unlock();
    if (code == CL_SUCCESS && !list->has_platform)
        driver_disclaim();
    if (code == CL_SUCCESS)
        list->items[list->count++] = *device_reference();
    return fault_check(fault, code, "be listed");
}

static bool contains_ignoring_case(const char *text, const char *part)
{
    for (; *text; text++)
        if (strncasecmp(text, part, strlen(part)) == 0)
            return true;
    return false;
}

static bool matches(const struct device_list *list, size_t index, const char *wish)
{
    const struct device *device = &list->items[index];
    if (!wish || strcasecmp(wish, "best") == 0)
        return true;
    if (strspn(wish, "0123456789") == strlen(wish) && strlen(wish) <= 2)
        return *wish && strtoul(wish, NULL, 10) == index;
    if (strcasecmp(wish, "gpu") == 0 || strcasecmp(wish, "cpu") == 0)
        return strcasecmp(wish, device_kind_name(device->kind)) == 0;
    return contains_ignoring_case(device->name, wish);
}

spl_status devices_choose(const struct device_list *list, const char *wish,
                          const struct device **device, struct fault *fault)
{
    const struct device *best = NULL;
    for (size_t i = 0; i < list->count; i++)
        if (matches(list, i, wish) && (!best || list->items[i].kind < best->kind))
            best = &list->items[i];
    if (!best)
        return fault_set(fault, "no device matches `%.100s`", wish ? wish : "");
    *device = best;
    return SPL_OK;
}
