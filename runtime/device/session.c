#include "device/session.h"

#include <stdio.h>
#include <stdlib.h>

#include "device/build_log.h"
#include "device/driver.h"
#include "embedded_alone.h"
#include "kernel/host.h"

/* PoCL keeps a whole group's private data on one thread's stack, and an overflow kills the host. */
enum { GROUP_PRIVATE_BYTES = 256 << 10 };
enum { GROUP_SCRATCH_BYTES = 16 << 20 };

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

void session_free(struct session *session)
{
    if (!session)
        return;
    if (session->queue && !driver_is_lost()) {
        clFinish(session->queue); /* a cancelled launch may still be running */
        clReleaseCommandQueue(session->queue);
    }
    for (size_t i = 0; i < KERNELS_KEPT; i++)
        release_kernel(&session->kernels[i]);
    if (session->context && !driver_is_lost()) {
        driver_lock();
        clReleaseContext(session->context);
        driver_unlock();
    }
    free(session);
}

/* On a CPU one work-item with lanes already fills a core, and a group would only add barriers. */
static bool works_alone(const struct device *device, const struct kernel_source *source)
{
    return source->lanes >= (device->kind == DEVICE_CPU ? 2 : FEWEST_LANES_AHEAD);
}

static size_t group_size(const struct device *device, const struct kernel_source *source,
                         size_t largest)
{
    size_t size = works_alone(device, source) ? 1 : LARGEST_GROUP / source->lanes;
    while (size > 1 && (size > largest || size * source->private_bytes > GROUP_PRIVATE_BYTES ||
                        size * source->scratch_bytes > GROUP_SCRATCH_BYTES))
        size /= 2;
    return size;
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
    const char *texts[] = {works_alone(session->device, source) ? embedded_alone : "\n", trimmed};

    cl_device_id device = session->device->id;
    /* Without -w, some drivers print a count of warnings on the host's standard error. */
    char options[4 * CACHE_NAME_BYTES];
    snprintf(options, sizeof options, "-cl-std=CL1.2 -w -D%s=%s %s", name, built->cached.name,
             device_options(session->device));
    if (code == CL_SUCCESS)
        built->program = clCreateProgramWithSource(session->context, 2, texts, NULL, &code);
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
