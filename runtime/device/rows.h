/* The simulator that runs kernel/rows.cl, whose paths are the rows of a formula. It writes their
 * values in place, so a device that shares the host's memory copies nothing. */
#ifndef SPL_DEVICE_ROWS_H
#define SPL_DEVICE_ROWS_H

#include "device/launch.h"

/* The least that OpenCL promises for a kernel's arguments has room for these. */
enum { MOST_KERNEL_COLUMNS = 100 };

struct rows_launcher {
    struct simulator simulator;
    const struct session *session;
    struct built_kernel *kernel;
    struct watch *watch;
    struct kernel_inputs inputs;
    const double *const *columns; /* by parameter; NULL for one that has none */
    size_t parameters;
    double *values; /* row by row */
    bool *has_gaps; /* it is set if a row has no value */
};

/* The simulator's `launch`, for whole blocks. Even after a failure, the device is done with the
 * caller's memory. */
spl_status rows_launch(struct simulator *simulator, uint64_t first_block, size_t blocks);

#endif
