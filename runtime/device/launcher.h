/* The simulator that runs a kernel on an OpenCL device. Launches take turns with two sets of
 * buffers, so that one runs while the one before is merged. */
#ifndef SPL_DEVICE_LAUNCHER_H
#define SPL_DEVICE_LAUNCHER_H

#include "device/launch.h"
#include "device/shape.h"
#include "device/site.h"
#include "streams.h"

struct launch_request {
    const struct session *session;
    struct built_kernel *kernel;
    const struct kernel_source *source;
    size_t rows;
    uint64_t paths; /* for each row */
    enum keeping keeping;
    struct site *site; /* with the routines `reduction`; the results go there */
    struct kernel_inputs inputs;
    int bridge_depth;
    double path_cost;
    const struct streams *streams;
    struct watch *watch;
    struct states states;
};

/* What the kernel writes. For the host it is mapped, which spares a CPU a copy. */
struct written {
    struct array array;
    void *mapped;
};

struct turn {
    uint64_t first_block;
    size_t blocks;
    struct written summaries, values;
};

struct launcher {
    struct simulator simulator;
    struct launch_request request;
    struct shape_request shape;
    struct site device;                           /* for its own buffers; it has no routines */
    struct array inputs, tables, scratch, states; /* the last is a copy of those on the host */
    struct turn turns[2], *running, *ended;
    cl_event event;      /* that ends the running launch */
    struct results made; /* from what the kernel wrote, where that does not serve as it is */
};

/* When it returns, the driver has finished compiling. The request's pointers must outlive it. */
spl_status launcher_start(struct launcher *launcher, struct launch_request request);

/* It takes a launcher that is zeroed, or that was started, even if that failed. */
void launcher_release(void *object);

#endif
