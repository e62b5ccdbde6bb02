/* For a library that is preloaded in front of the OpenCL driver. */
#ifndef SPL_TESTS_PRELOADED_H
#define SPL_TESTS_PRELOADED_H

#include <dlfcn.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))

/* Declares `real`, the driver's own function of that name. */
#define FIND_REAL(name) \
    __typeof__(name) *real = NULL; \
    memcpy((void *)&real, (const void *)&(void *){dlsym(RTLD_NEXT, #name)}, sizeof real)

#endif
