#include "kernel.h"

#include "embedded_kernel.h"
#include "embedded_mesh_kernel.h"
#include "embedded_mrg32k3a.h"
#include "embedded_routine_library.h"
#include "embedded_rows_kernel.h"
#include "embedded_sobol.h"

const char *kernel_generator(enum rng rng)
{
    return rng == RNG_SOBOL ? embedded_sobol : rng == RNG_MRG32K3A ? embedded_mrg32k3a : "";
}

const char *kernel_library(enum kernel_kind kind)
{
    return kind == KERNEL_ROUTINES ? embedded_routine_library
           : kind == KERNEL_MESH   ? embedded_mesh_kernel
           : kind == KERNEL_ROWS   ? embedded_rows_kernel
                                   : embedded_kernel;
}

const char *kernel_name(enum kernel_kind kind)
{
    return kind == KERNEL_ROUTINES ? "routines"
           : kind == KERNEL_MESH   ? "mesh"
           : kind == KERNEL_ROWS   ? "rows"
                                   : "estimate";
}
