/* The parts of the kernel library that the host runs too. */
#ifndef SPL_RUNTIME_KERNEL_HOST_H
#define SPL_RUNTIME_KERNEL_HOST_H

#include "lanes.h"

#include "kernel/coefficients.cl"
#include "kernel/format.cl"
#include "kernel/grid.cl"
#include "kernel/knots.cl"
#include "kernel/moments.cl"
#include "kernel/remedies.cl"
#include "mwc64x.cl"

#include "kernel/exp.cl"
#include "path.cl"

#include "kernel/maths.cl"
#include "mrg32k3a.cl"
#include "sobol.cl"

#include "kernel/tables.cl"
#include "kernel/variates.cl"

#include "kernel/quantile.cl"

#include "kernel/bridge.cl"
#include "kernel/sequential.cl"
#include "kernel/slopes.cl"
#include "kernel/tails.cl"

#endif
