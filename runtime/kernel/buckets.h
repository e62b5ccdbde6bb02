/* The keys and slots of sketches, as C. */
#ifndef SPL_RUNTIME_KERNEL_BUCKETS_H
#define SPL_RUNTIME_KERNEL_BUCKETS_H

#include "kernel/routine.h"

#include "kernel/buckets.cl"

#endif
