/* A formula's rows on an OpenCL device, where that is worth a kernel and changes no digit. */
#ifndef SPL_FORMULA_KERNEL_H
#define SPL_FORMULA_KERNEL_H

#include "engine/batch.h"
#include "plan/binding.h"

/* Computes as many of the first rows as suits the device, and returns that device. It is the
 * interpreter if they were none. */
const struct device *formula_run_kernel(spl_batch *batch, const struct binding *binding);

#endif
