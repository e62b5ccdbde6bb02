/* The simulator that runs a kernel on an OpenCL device. */
#ifndef SPL_DEVICE_LAUNCHER_H
#define SPL_DEVICE_LAUNCHER_H

#include "device/launch.h"
#include "streams.h"

struct launch_request {
    const struct session *session;
    struct built_kernel *kernel;
    const struct kernel_source *source;
    size_t rows;
    uint64_t paths; /* for each row */
    bool keeps_values;
    const bool *host_sums; /* by row, whether its moments are taken from its values; or NULL */
    struct kernel_inputs inputs;
    const struct streams *streams;
    struct watch *watch;
};

/* In the order of the kernel's parameters. */
enum {
    ARGUMENT_INPUTS,
    ARGUMENT_TABLES,
    ARGUMENT_ORIGIN,
    ARGUMENT_FIRST_BLOCK,
    ARGUMENT_PATHS,
    ARGUMENT_SCRATCH,
    ARGUMENT_SUMMARIES,
    ARGUMENT_KEEPS_VALUES,
    ARGUMENT_VALUES,
    ARGUMENT_COUNT
};

struct launcher {
    struct simulator simulator;
    struct launch_request request;
    cl_mem buffers[ARGUMENT_COUNT]; /* NULL for a number */
    double *host_summaries, *host_values;
    double *mapped_values; /* doubles are mapped until the next launch, which spares a CPU a copy */
};

/* When it returns, the driver has finished compiling. The request's pointers must outlive it. */
spl_status launcher_start(struct launcher *launcher, struct launch_request request);

/* It takes a launcher that is zeroed, or that was started, even if that failed. */
void launcher_release(void *object);

#endif
