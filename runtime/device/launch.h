/* One launch of any kernel. */
#ifndef SPL_DEVICE_LAUNCH_H
#define SPL_DEVICE_LAUNCH_H

#include "device/session.h"
#include "simulator.h"

/* Waits for an event that follows the kernel's launch, and releases it. After SPL_CANCELLED the
 * kernel may still be running. */
spl_status launch_await(struct built_kernel *kernel, cl_event event, struct watch *watch,
                        struct fault *fault);

/* Runs a work-group for each block, and waits. `code` is that of setting the kernel's arguments. */
spl_status launch_kernel(const struct session *session, struct built_kernel *kernel, cl_int code,
                         size_t blocks, struct watch *watch, struct fault *fault);

#endif
