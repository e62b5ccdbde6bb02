/* A kernel's text, without the parts of the library that it does not use. */
#ifndef SPL_OPENCL_TRIM_H
#define SPL_OPENCL_TRIM_H

#include "base/work.h"

/* Keeps the __kernel function, and every definition that it reaches by name. */
const char *trim_kernel(struct work *work, const char *text);

#endif
