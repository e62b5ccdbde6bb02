/* Runs the kernel of kernel/rows.cl. A device that shares the host's memory copies nothing. */
#ifndef SPL_RUNTIME_ROWS_H
#define SPL_RUNTIME_ROWS_H

#include "session.h"

/* The least that OpenCL promises for a kernel's arguments has room for these. */
enum { MOST_KERNEL_COLUMNS = 100 };

struct rows_launch {
    const struct session *session;
    const struct built_kernel *kernel;
    struct kernel_inputs inputs;
    const double *const *columns; /* by parameter; NULL for one that has none */
    size_t parameters, outputs;
    double *values; /* row by row */
};

/* Computes `count` rows, a multiple of BLOCK_ROWS. It sets `*has_gaps` if one has no value. Even
 * after a failure, the device is done with the caller's memory. */
spl_status rows_run(const struct rows_launch *launch, size_t first, size_t count, bool *has_gaps,
                    struct fault *fault);

#endif
