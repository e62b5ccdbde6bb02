/* Plain rows on an OpenCL device, where that is worth a kernel and changes no digit. */
#ifndef SPL_API_PLAIN_KERNEL_H
#define SPL_API_PLAIN_KERNEL_H

#include "api/plain.h"

/* Computes as many of the first rows as suits the device, which may be none. If it builds a kernel,
 * it sets `*ready_at` to the time when that was done. */
void plain_kernel_run(struct run *run, const struct binding *binding, struct plain_rows *rows,
                      double *ready_at);

#endif
