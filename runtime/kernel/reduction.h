/* The routines that reduce paths, as C. */
#ifndef SPL_RUNTIME_KERNEL_REDUCTION_H
#define SPL_RUNTIME_KERNEL_REDUCTION_H

#include "kernel/buckets.h"

#include "kernel/digests.cl"
#include "kernel/subtrees.cl"

#include "kernel/reduction.cl"

#endif
