/* Where the compiler and the runtime meet: a kernel, and what it takes to launch it. */
#ifndef SPL_RUNTIME_KERNEL_H
#define SPL_RUNTIME_KERNEL_H

#include <stdbool.h>
#include <stddef.h>

#include "sampling.h"

/* The bytes of a real along a path. */
enum precision { PRECISION_F32 = 4, PRECISION_F64 = 8 };

/* A lane holds a path in kernel/estimate.cl, and a row of a formula in kernel/rows.cl. Routines are
 * in kernel/routine.cl. kernel/mesh.cl is a whole kernel. */
enum kernel_kind { KERNEL_ESTIMATE, KERNEL_ROWS, KERNEL_ROUTINES, KERNEL_MESH };

/* The rows of one work-group of KERNEL_ROWS. */
enum { BLOCK_ROWS = 1024 };

/* What a kernel has to do for itself on some device. kernel/remedies.cl has both. */
struct remedies {
    bool hides_operands;   /* from a compiler that may fold 0 * x to 0 */
    bool corrects_singles; /* where f32 quotients and roots cannot be had correctly rounded */
};

struct kernel_source {
    const char *text;
    enum precision precision;
    unsigned lanes;
    size_t outputs;
    size_t scratch_bytes; /* of global memory, for one work-item */
    size_t bridge_bytes;  /* more of it, for each level of a Brownian bridge */
    bool sums_paths;      /* or else it gives only their values */
    enum kernel_kind kind;
};

struct kernel_inputs {
    const void *bytes;
    size_t size;
};

/* The OpenCL C that a kernel starts with. It needs LANES, PRECISION, ANTITHETIC, OUTPUTS,
 * SUMS_PATHS, PRIVATE_TALLIES, SCRATCH_REALS, BRIDGE_REALS, HIDES_OPERANDS, CORRECTS_SINGLES and
 * SIMULATE defined, and the function SIMULATE after it. Routines need only LANES and PRECISION. */
const char *kernel_library(enum kernel_kind kind);

/* What follows it for that generator. Sobol's needs SOBOL_REPLICATES defined. */
const char *kernel_generator(enum rng rng);

/* The name of its __kernel function. */
const char *kernel_name(enum kernel_kind kind);

#endif
