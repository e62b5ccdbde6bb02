/* The simulator that runs a kernel on an OpenCL device. */
#ifndef SPL_RUNTIME_LAUNCHER_H
#define SPL_RUNTIME_LAUNCHER_H

#include "estimate.h"
#include "session.h"
#include "streams.h"

struct launch_request {
    const struct session *session;
    struct built_kernel *kernel;
    const struct kernel_source *source;
    size_t rows;
    uint64_t paths; /* for each row */
    bool keeps_values;
    struct kernel_inputs inputs;
    const struct streams *streams;
    struct watch *watch;
    struct fault *fault;
};

/* When it returns, the driver has finished compiling. The request's pointers must outlive it,
 * apart from `kernel`, which the session must only go on keeping. */
spl_status launcher_new(struct launch_request request, struct simulator **simulator);
void launcher_free(struct simulator *simulator);

#endif
