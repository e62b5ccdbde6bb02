#include "kernel.h"

#include "embedded_kernel.h"

const char *kernel_library(void)
{
    return embedded_kernel;
}
