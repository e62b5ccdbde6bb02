#include "kernel.h"

#include "embedded_kernel.h"
#include "embedded_mrg32k3a.h"
#include "embedded_sobol.h"

const char *kernel_generator(enum rng rng)
{
    return rng == RNG_SOBOL ? embedded_sobol : rng == RNG_MRG32K3A ? embedded_mrg32k3a : "";
}

const char *kernel_library(void)
{
    return embedded_kernel;
}
