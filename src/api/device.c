/* A context's choice of device. */
#include <stdlib.h>
#include <string.h>

#include "api/handles.h"
#include "driver.h"

static void list_devices(spl_context *context)
{
    struct fault fault;
    if (!context->has_listed)
        require_success(&context->work, devices_find(&context->devices, &fault), &fault);
    context->has_listed = true;
}

static const char *advice(struct work *work, const struct device_list *list)
{
    if (!list->has_platform)
        return "install an OpenCL driver: for the CPU on Debian, `sudo apt install "
               "pocl-opencl-icd`";
    if (list->count == 1)
        return "if the driver is PoCL, set POCL_CACHE_DIR to a folder that it can write to";
    struct text text = {.work = work};
    for (size_t i = 0; i < list->count; i++)
        text_add(&text, "%s%zu: %s", i ? "; " : "the devices are ", i, list->items[i].name);
    return text.bytes;
}

static const struct device *choose(spl_context *context, const char *wish)
{
    struct work *work = &context->work;
    if (wish && strcmp(wish, device_reference()->name) == 0)
        return device_reference();

    list_devices(context);
    struct fault fault;
    const struct device *device = NULL;
    if (devices_choose(&context->devices, wish, &device, &fault) != SPL_OK)
        fail(work, ERROR_DEVICE, NO_SPAN, advice(work, &context->devices), "%s", fault.message);
    if (!wish && device->kind == DEVICE_REFERENCE)
        remark(work, NOTE_NO_DEVICE, NO_SPAN, advice(work, &context->devices),
               "there is no OpenCL device, so the slow reference interpreter is used");
    return device;
}

const struct device *context_device(spl_context *context)
{
    if (!context->device) {
        const char *wish = getenv("SPL_DEVICE");
        context->device = choose(context, wish && *wish ? wish : NULL);
    }
    return context->device;
}

struct session *context_session(spl_context *context, const struct device *device)
{
    struct fault fault;
    require_success(&context->work, driver_claim(&fault), &fault);
    if (context->session && context->session->device != device) {
        session_free(context->session);
        context->session = NULL;
    }
    if (!context->session)
        require_success(&context->work, session_new(device, &context->session, &fault), &fault);
    return context->session;
}

spl_status spl_context_set_device(spl_context *context, const char *device)
{
    RETURN_STATUS_OF(context, context->device = device ? choose(context, device) : NULL);
}

static void describe_devices(spl_context *context, size_t *count, size_t *chosen)
{
    require_pointers(&context->work, count && chosen);
    list_devices(context);
    const struct device *device = context_device(context);
    *count = context->devices.count;
    *chosen =
        device->kind == DEVICE_REFERENCE ? *count - 1 : (size_t)(device - context->devices.items);
}

spl_status spl_context_list_devices(spl_context *context, size_t *count, size_t *chosen)
{
    RETURN_STATUS_OF(context, describe_devices(context, count, chosen));
}

static const struct device *listed(const spl_context *context, size_t index)
{
    return context && context->has_listed && index < context->devices.count
               ? &context->devices.items[index]
               : NULL;
}

const char *spl_device_name(const spl_context *context, size_t index)
{
    const struct device *device = listed(context, index);
    return device ? device->name : NULL;
}

const char *spl_device_kind(const spl_context *context, size_t index)
{
    const struct device *device = listed(context, index);
    return device ? device_kind_name(device->kind) : NULL;
}

const char *spl_device_driver(const spl_context *context, size_t index)
{
    const struct device *device = listed(context, index);
    return device ? device->driver : NULL;
}

bool spl_device_has_f64(const spl_context *context, size_t index)
{
    const struct device *device = listed(context, index);
    return device && device->has_f64;
}

uint64_t spl_context_build_count(const spl_context *context)
{
    return context ? context->builds : 0;
}
