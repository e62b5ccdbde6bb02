#include "engine/device.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/diagnostic.h"
#include "clock.h"
#include "device/driver.h"
#include "device/site.h"
#include "opencl/trim.h"

void engine_list_devices(struct work *work, struct engine *engine)
{
    struct fault fault;
    double start = clock_seconds();
    if (!engine->has_listed)
        engine_require(work, devices_find(&engine->devices, &fault), &fault);
    engine->has_listed = true;
    engine->compile_seconds += clock_seconds() - start;
}

static const char *advice(struct work *work, const struct device_list *list)
{
    if (!list->has_platform)
        return "install an OpenCL driver: for the CPU on Debian, `sudo apt install "
               "pocl-opencl-icd`";
    if (list->count == 1)
        return "if the driver is PoCL, set POCL_CACHE_DIR to a folder that it can write to";
    struct text text = {.work = work};
    for (size_t i = 0; i < list->count; i++) {
        text_add(&text, "%s%zu: %s", i ? "; " : "the devices are ", i, list->items[i].name);
        if (list->items[i].flaw)
            text_add(&text, " (unusable: %s)", list->items[i].flaw);
    }
    return text.bytes;
}

const struct device *engine_find_device(struct work *work, struct engine *engine, const char *name)
{
    if (name && strcmp(name, device_reference()->name) == 0)
        return device_reference();

    engine_list_devices(work, engine);
    struct fault fault;
    const struct device *device = NULL;
    if (devices_choose(&engine->devices, name, &device, &fault) != SPL_OK)
        fail(work, ERROR_DEVICE, NO_SPAN, advice(work, &engine->devices), "%s", fault.message);
    if ((!name || strcasecmp(name, "best") == 0) && device->kind == DEVICE_REFERENCE)
        remark(work, NOTE_NO_DEVICE, NO_SPAN, advice(work, &engine->devices),
               "there is no %sOpenCL device, so the slow reference interpreter is used",
               engine->devices.count > 1 ? "usable " : "");
    return device;
}

static const char *name_in_environment(void)
{
    const char *name = getenv("SPL_DEVICE");
    return name && *name ? name : NULL;
}

bool engine_has_named_device(const struct engine *engine)
{
    return engine->is_named || name_in_environment();
}

const struct device *engine_device(struct work *work, struct engine *engine)
{
    if (!engine->device)
        engine->device = engine_find_device(work, engine, name_in_environment());
    return engine->device;
}

struct built_kernel *engine_kept_kernel(struct engine *engine, const struct kernel_source *source)
{
    bool is_open = engine->session && engine->session->device == engine->device;
    return is_open ? session_find(engine->session, source) : NULL;
}

struct built_kernel *engine_kernel(struct work *work, struct engine *engine,
                                   const struct kernel_source *source)
{
    struct fault fault;
    engine_require(work, driver_claim(&fault), &fault);
    struct built_kernel *kernel = engine_kept_kernel(engine, source);
    if (kernel)
        return kernel;
    if (engine->session && engine->session->device != engine->device) {
        session_free(engine->session);
        engine->session = NULL;
    }
    if (!engine->session)
        engine_require(work, session_new(engine->device, &engine->session, &fault), &fault);
    const char *trimmed = trim_kernel(work, source->text);
    engine_require(work, session_build(engine->session, source, trimmed, &kernel, &fault), &fault);
    engine->builds++;
    return kernel;
}

void engine_require_site(struct work *work, const struct site *site)
{
    engine_require(work, site->status, &site->fault);
}

struct site *engine_site(struct work *work, struct engine *engine, const struct routines *routines)
{
    struct site *site = NEW(work, struct site);
    site->routines = routines;
    if (!engine)
        return site;
    double start = clock_seconds();
    const char *text = text_format(work, "#define LANES 1\n#define PRECISION 64\n%s\n%s",
                                   kernel_library(KERNEL_ROUTINES), routines->source);
    site->kernel = engine_kernel(
        work, engine, &(struct kernel_source){text, PRECISION_F64, 1, .kind = KERNEL_ROUTINES});
    site->session = engine->session;
    site_warm_up(site);
    engine_require_site(work, site);
    engine->compile_seconds += clock_seconds() - start;
    return site;
}

static void release_array(void *array)
{
    array_release(array);
}

struct array *engine_array(struct work *work)
{
    struct array *array = NEW(work, struct array);
    work_defer(work, &work->arena, release_array, array);
    return array;
}
