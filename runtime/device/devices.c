#include "device/devices.h"

#include <CL/cl_ext.h>
#include <stdlib.h>
#include <string.h>

#include "device/driver.h"

enum { MOST_PLATFORMS = 16, SHARES_OF_MEMORY = 16, NVIDIA = 0x10DE };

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
 * hides latency. One that does, as Mesa's llvmpipe, reports no vectors, and would only unroll the
 * lanes. */
unsigned device_lanes(const struct device *device)
{
    if (device->kind != DEVICE_CPU || device->floats_in_vector < 2)
        return 1;
    return device->floats_in_vector < 16 ? 16 : 32;
}

unsigned device_likely_lanes(void)
{
    struct device host = {.kind = DEVICE_CPU, .floats_in_vector = 4};
#ifdef __x86_64__
    host.floats_in_vector = __builtin_cpu_supports("avx512f") ? 16 : 8;
#endif
    return device_lanes(&host);
}

/* Normals are made in single precision, and must be the same on every device. */
const char *device_options(const struct device *device)
{
    return device->remedies.corrects_singles ? "" : "-cl-fp32-correctly-rounded-divide-sqrt";
}

size_t device_room(const struct device *device)
{
    cl_ulong share = device->memory / SHARES_OF_MEMORY;
    return (size_t)(share < device->largest_buffer ? share : device->largest_buffer);
}

bool device_can_stand_in(const struct device *device)
{
    return device->has_f64 && !device->remedies.corrects_singles &&
           !device->remedies.hides_operands;
}

/* No query tells whether a compiler keeps to IEEE 754, so all are doubted but these, whose code
 * comes from LLVM's exact arithmetic. */
static bool is_trusted(const char *platform_name)
{
    static const char *const starts[] = {"Portable Computing Language", "NVIDIA CUDA",
                                         "AMD Accelerated Parallel Processing", "Intel(R) OpenCL",
                                         "Oclgrind"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (strncmp(platform_name, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

/* Once a question has failed, no more are asked. */
struct inquiry {
    cl_device_id id;
    cl_int code;
};

static void ask(struct inquiry *inquiry, cl_device_info what, void *answer, size_t size)
{
    if (inquiry->code == CL_SUCCESS)
        inquiry->code = clGetDeviceInfo(inquiry->id, what, size, answer, NULL);
}

static cl_uint ask_number(struct inquiry *inquiry, cl_device_info what)
{
    cl_uint answer = 0;
    ask(inquiry, what, &answer, sizeof answer);
    return answer;
}

static cl_ulong ask_long(struct inquiry *inquiry, cl_device_info what)
{
    cl_ulong answer = 0;
    ask(inquiry, what, &answer, sizeof answer);
    return answer;
}

/* The answer is as "OpenCL 3.0 CUDA" or "OpenCL C 1.2". */
static bool is_before_1_2(struct inquiry *inquiry, cl_device_info what)
{
    char text[256] = "", *end = NULL;
    ask(inquiry, what, text, sizeof text - 1);
    unsigned long major = strtoul(text + strcspn(text, "0123456789"), &end, 10);
    return major < 1 || (major == 1 && strtoul(end + (*end == '.'), NULL, 10) < 2);
}

/* An old device would refuse the later questions. */
static const char *find_flaw(struct inquiry *inquiry)
{
    if (is_before_1_2(inquiry, CL_DEVICE_VERSION))
        return "its driver is older than OpenCL 1.2";
    if (!ask_number(inquiry, CL_DEVICE_AVAILABLE))
        return "its driver says that it is not available";
    if (!ask_number(inquiry, CL_DEVICE_COMPILER_AVAILABLE))
        return "its driver has no compiler";
    if (is_before_1_2(inquiry, CL_DEVICE_OPENCL_C_VERSION))
        return "its compiler is older than OpenCL C 1.2";
    char profile[64] = "";
    ask(inquiry, CL_DEVICE_PROFILE, profile, sizeof profile - 1);
    if (strcmp(profile, "FULL_PROFILE") != 0)
        return "it has only OpenCL's embedded profile";
    const cl_device_fp_config needed = CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST;
    if ((ask_long(inquiry, CL_DEVICE_SINGLE_FP_CONFIG) & needed) != needed)
        return "it lacks NaN or rounding to the nearest";
    bool is_little_endian = ask_number(inquiry, CL_DEVICE_ENDIAN_LITTLE);
    if (is_little_endian != (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__))
        return "its byte order is not the host's";
    return NULL;
}

static cl_int describe(struct device *device)
{
    struct inquiry inquiry = {.id = device->id};
    inquiry.code = clGetPlatformInfo(device->platform, CL_PLATFORM_NAME,
                                     sizeof device->platform_name, device->platform_name, NULL);
    ask(&inquiry, CL_DEVICE_NAME, device->name, sizeof device->name);
    ask(&inquiry, CL_DRIVER_VERSION, device->driver, sizeof device->driver);
    cl_device_type type = ask_long(&inquiry, CL_DEVICE_TYPE);
    device->kind = type & CL_DEVICE_TYPE_GPU   ? DEVICE_GPU
                   : type & CL_DEVICE_TYPE_CPU ? DEVICE_CPU
                                               : DEVICE_OTHER;
    device->flaw = find_flaw(&inquiry);
    if (device->flaw)
        return inquiry.code;

    cl_uint units = ask_number(&inquiry, CL_DEVICE_MAX_COMPUTE_UNITS);
    device->compute_units = units ? units : 1;
    device->megahertz = ask_number(&inquiry, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    device->floats_in_vector = ask_number(&inquiry, CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT);
    device->is_integrated =
        device->kind == DEVICE_GPU && ask_number(&inquiry, CL_DEVICE_HOST_UNIFIED_MEMORY);
    device->memory = ask_long(&inquiry, CL_DEVICE_GLOBAL_MEM_SIZE);
    device->largest_buffer = ask_long(&inquiry, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    /* Only NVIDIA's driver tells. */
    device->may_have_watchdog =
        device->kind == DEVICE_GPU && (ask_number(&inquiry, CL_DEVICE_VENDOR_ID) != NVIDIA ||
                                       ask_number(&inquiry, CL_DEVICE_KERNEL_EXEC_TIMEOUT_NV));
    device->has_f64 = ask_long(&inquiry, CL_DEVICE_DOUBLE_FP_CONFIG) != 0;
    device->remedies = (struct remedies){
        .hides_operands = !is_trusted(device->platform_name),
        .corrects_singles =
            !(ask_long(&inquiry, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT),
    };
    return inquiry.code;
}

/* A device that cannot be described is left out. */
static cl_int add_platform(struct device_list *list, cl_platform_id platform)
{
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
    if (code != CL_SUCCESS)
        return code == CL_DEVICE_NOT_FOUND ? CL_SUCCESS : code;
    for (cl_uint i = 0; i < count && i < MOST_DEVICES && list->count < MOST_DEVICES; i++) {
        struct device *device = &list->items[list->count];
        *device = (struct device){.platform = platform, .id = ids[i]};
        cl_int own = describe(device);
        list->count += own == CL_SUCCESS;
        code = own == CL_SUCCESS ? code : own;
    }
    return code;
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
