/* The device that a context's jobs run on, and the kernels built for it. */
#ifndef SPL_ENGINE_DEVICE_H
#define SPL_ENGINE_DEVICE_H

#include "base/runtime.h"
#include "device/session.h"

struct array;
struct routines;
struct site;

/* The work that the interpreter has done in a kernel's place. */
struct unbuilt_kernel {
    uint64_t key, calls, last_call;
    double seconds;
};

/* A zeroed one has opened nothing. */
struct engine {
    struct device_list devices;
    bool has_listed;
    const struct device *device; /* NULL until one is needed */
    bool is_named;               /* by the host */
    struct session *session;
    struct unbuilt_kernel unbuilt[KERNELS_KEPT];
    uint64_t builds, calls;
    double compile_seconds; /* all that its jobs have spent on getting ready to launch */
};

void engine_list_devices(struct work *work, struct engine *engine);

/* `name` is as spl_context_set_device takes it. NULL asks for the best. */
const struct device *engine_find_device(struct work *work, struct engine *engine, const char *name);

/* By the host or by the environment. */
bool engine_has_named_device(const struct engine *engine);

/* The device to run on, which is chosen now if it has not been. */
const struct device *engine_device(struct work *work, struct engine *engine);

/* NULL unless it has been built for that device. */
struct built_kernel *engine_kept_kernel(struct engine *engine, const struct kernel_source *source);

/* Opens that device, and builds the kernel unless it is kept. */
struct built_kernel *engine_kernel(struct work *work, struct engine *engine,
                                   const struct kernel_source *source);

/* A site for those routines on that device, or on the host if `engine` is NULL. */
struct site *engine_site(struct work *work, struct engine *engine, const struct routines *routines);

/* An empty array, which is released with the arena. */
struct array *engine_array(struct work *work);

/* Ends the call if anything has failed there. */
void engine_require_site(struct work *work, const struct site *site);

#endif
