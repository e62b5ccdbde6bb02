/* An open device, and the kernels lately built for it. */
#ifndef SPL_DEVICE_SESSION_H
#define SPL_DEVICE_SESSION_H

#include "device/cache.h"
#include "device/devices.h"
#include "kernel.h"

enum { KERNELS_KEPT = 32 };

struct built_kernel {
    char *text;
    cl_program program;
    cl_kernel kernel;
    struct cache_entry cached;
    size_t group_size, warp; /* the second is its WARP */
    uint64_t last_use;       /* 0 for an empty place */
    bool has_launched;
};

struct session {
    const struct device *device;
    cl_context context;
    cl_command_queue queue;
    cl_command_queue routine_queue; /* so that routines need not wait for a simulation */
    struct built_kernel kernels[KERNELS_KEPT];
    uint64_t uses;
};

spl_status session_new(const struct device *device, struct session **session, struct fault *fault);
void session_free(struct session *session);

/* NULL unless it is kept. A kernel lasts until KERNELS_KEPT others have been asked for. */
struct built_kernel *session_find(struct session *session, const struct kernel_source *source);

/* It is to be told once a launch has ended. */
void kernel_has_launched(struct built_kernel *kernel);

/* The driver gets `trimmed`, which is as much of the source's text as is needed. */
spl_status session_build(struct session *session, const struct kernel_source *source,
                         const char *trimmed, struct built_kernel **kernel, struct fault *fault);

#endif
