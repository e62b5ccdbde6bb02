/* A context's choice of device. */
#include "api/handles.h"

static void set_device(struct work *work, struct engine *engine, const char *name)
{
    engine->device = name ? engine_find_device(work, engine, name) : NULL;
    engine->is_named = name != NULL;
}

spl_status spl_context_set_device(spl_context *context, const char *device)
{
    RETURN_STATUS_OF(context, set_device(&context->work, &context->engine, device));
}

static void describe_devices(struct work *work, struct engine *engine, size_t *count,
                             size_t *chosen)
{
    require_pointers(work, count && chosen);
    engine_list_devices(work, engine);
    const struct device *device = engine_device(work, engine);
    *count = engine->devices.count;
    *chosen =
        device->kind == DEVICE_REFERENCE ? *count - 1 : (size_t)(device - engine->devices.items);
}

spl_status spl_context_list_devices(spl_context *context, size_t *count, size_t *chosen)
{
    RETURN_STATUS_OF(context, describe_devices(&context->work, &context->engine, count, chosen));
}

static const struct device *listed(const spl_context *context, size_t index)
{
    return context && context->engine.has_listed && index < context->engine.devices.count
               ? &context->engine.devices.items[index]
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

bool spl_device_is_integrated(const spl_context *context, size_t index)
{
    const struct device *device = listed(context, index);
    return device && device->is_integrated;
}

const char *spl_device_flaw(const spl_context *context, size_t index)
{
    const struct device *device = listed(context, index);
    return device ? device->flaw : NULL;
}

uint64_t spl_context_build_count(const spl_context *context)
{
    return context ? context->engine.builds : 0;
}
