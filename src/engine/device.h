/* The device that a context's jobs run on, and the kernels built for it. */
#ifndef SPL_ENGINE_DEVICE_H
#define SPL_ENGINE_DEVICE_H

#include "base/work.h"
#include "device/session.h"

/* A zeroed one has opened nothing. */
struct engine {
    struct device_list devices;
    bool has_listed;
    const struct device *device; /* NULL until one is needed */
    struct session *session;
    uint64_t builds;
    double compile_seconds; /* all that its jobs have spent on getting ready to launch */
};

void engine_list_devices(struct work *work, struct engine *engine);

/* `name` is as spl_context_set_device takes it. NULL asks for the best. */
const struct device *engine_find_device(struct work *work, struct engine *engine, const char *name);

/* The device to run on, which is chosen now if it has not been. */
const struct device *engine_device(struct work *work, struct engine *engine);

/* Opens that device, and builds the kernel unless it is kept. */
struct built_kernel *engine_kernel(struct work *work, struct engine *engine,
                                   const struct kernel_source *source);

/* Ends the call if the runtime failed. */
void engine_require(struct work *work, spl_status status, const struct fault *fault);

#endif
