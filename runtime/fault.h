/* The runtime's failures: a status, and a message for the caller to pass on. */
#ifndef SPL_RUNTIME_FAULT_H
#define SPL_RUNTIME_FAULT_H

#include "splrt.h"

struct fault {
    char message[1024];
};

/* Returns SPL_DEVICE_ERROR. */
__attribute__((format(printf, 2, 3))) spl_status fault_set(struct fault *fault, const char *format,
                                                           ...);

/* Turns an OpenCL call's code into a status. `action` completes "could not ...". */
spl_status fault_check(struct fault *fault, int code, const char *action);

#endif
