#include "device/session.h"

#include <stdio.h>
#include <stdlib.h>

#include "device/build_log.h"
#include "device/driver.h"
#include "kernel/host.h"

/* A group is a whole number of any maker's warps. */
enum { WARP_ITEMS = 32, GROUP_ITEMS = 128 };

spl_status session_new(const struct device *device, struct session **session, struct fault *fault)
{
    struct session *made = calloc(1, sizeof *made);
    if (!made)
        return SPL_NO_MEMORY;
    made->device = device;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->platform, 0};
    cl_int code = CL_SUCCESS;
    driver_lock();
    made->context = clCreateContext(properties, 1, &device->id, NULL, NULL, &code);
    driver_unlock();
    if (code == CL_SUCCESS)
        made->queue = clCreateCommandQueue(made->context, device->id, 0, &code);
    if (code == CL_SUCCESS)
        made->routine_queue = clCreateCommandQueue(made->context, device->id, 0, &code);
    if (code == CL_SUCCESS)
        *session = made;
    else
        session_free(made);
    return fault_check(fault, code, "be opened");
}

static void release_kernel(struct built_kernel *built)
{
    if (built->kernel && !driver_is_lost())
        clReleaseKernel(built->kernel);
    if (built->program && !driver_is_lost())
        clReleaseProgram(built->program);
    free(built->text);
}

static void release_queue(cl_command_queue queue)
{
    if (queue && !driver_is_lost()) {
        clFinish(queue); /* a cancelled launch may still be running */
        clReleaseCommandQueue(queue);
    }
}

void session_free(struct session *session)
{
    if (!session)
        return;
    release_queue(session->queue);
    release_queue(session->routine_queue);
    for (size_t i = 0; i < KERNELS_KEPT; i++)
        release_kernel(&session->kernels[i]);
    if (session->context && !driver_is_lost()) {
        driver_lock();
        clReleaseContext(session->context);
        driver_unlock();
    }
    free(session);
}

/* A device that wants lanes runs its work-items one after another, so a group would gain nothing.
 * It would also put the private data of them all on one thread's stack. */
static size_t warp_of(const struct device *device, const struct kernel_source *source)
{
    return device_lanes(device) == 1 && source->lanes < STRANDS ? WARP_ITEMS : 1;
}

static size_t group_size(const struct device *device, const struct kernel_source *source,
                         size_t largest)
{
    size_t size = warp_of(device, source) == 1 ? 1 : GROUP_ITEMS;
    size_t scratch_bytes = source->scratch_bytes + BRIDGE_DEPTH * source->bridge_bytes;
    while (size > 1 && (size > largest || size * scratch_bytes > device_room(device)))
        size /= 2;
    return size;
}

/* PoCL writes a kernel's code to its cache at the first launch. */
void kernel_has_launched(struct built_kernel *kernel)
{
    if (!kernel->has_launched)
        cache_seal(&kernel->cached);
    kernel->has_launched = true;
}

static spl_status build(const struct session *session, const struct kernel_source *source,
                        const char *trimmed, struct built_kernel *built, struct fault *fault)
{
    const char *name = kernel_name(source->kind);
    cl_int code = cache_find(session->device, trimmed, name, &built->cached);
    size_t size = strlen(source->text) + 1, largest = 1;
    built->text = malloc(size);
    if (!built->text)
        return SPL_NO_MEMORY;
    memcpy(built->text, source->text, size);
    built->warp = warp_of(session->device, source);

    cl_device_id device = session->device->id;
    /* Without -w, some drivers print a count of warnings on the host's standard error. */
    char options[4 * CACHE_NAME_BYTES];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -DWARP=%zu -D%s=%s %s", built->warp, name,
             built->cached.name, device_options(session->device));
    if (code == CL_SUCCESS)
        built->program = clCreateProgramWithSource(session->context, 1, &trimmed, NULL, &code);
    if (code == CL_SUCCESS &&
        build_or_log(session->device, built->program, options, fault) != SPL_OK)
        return SPL_DEVICE_ERROR;
    if (code == CL_SUCCESS)
        built->kernel = clCreateKernel(built->program, built->cached.name, &code);
    if (code == CL_SUCCESS)
        code = clGetKernelWorkGroupInfo(built->kernel, device, CL_KERNEL_WORK_GROUP_SIZE,
                                        sizeof largest, &largest, NULL);
    built->group_size = group_size(session->device, source, largest);
    return fault_check(fault, code, "build the kernel");
}

struct built_kernel *session_find(struct session *session, const struct kernel_source *source)
{
    for (size_t i = 0; i < KERNELS_KEPT; i++) {
        struct built_kernel *kept = &session->kernels[i];
        if (kept->text && strcmp(kept->text, source->text) == 0) {
            kept->last_use = ++session->uses;
            return kept;
        }
    }
    return NULL;
}

spl_status session_build(struct session *session, const struct kernel_source *source,
                         const char *trimmed, struct built_kernel **kernel, struct fault *fault)
{
    struct built_kernel built = {.last_use = ++session->uses}, *oldest = session->kernels;
    for (struct built_kernel *kept = oldest; kept < session->kernels + KERNELS_KEPT; kept++)
        oldest = kept->last_use < oldest->last_use ? kept : oldest;
    spl_status status = build(session, source, trimmed, &built, fault);
    release_kernel(status == SPL_OK ? oldest : &built);
    if (status == SPL_OK)
        *(*kernel = oldest) = built;
    return status;
}
