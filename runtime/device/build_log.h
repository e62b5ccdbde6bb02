/* The record of a kernel that a driver would not build, for the user to send to us. */
#ifndef SPL_DEVICE_BUILD_LOG_H
#define SPL_DEVICE_BUILD_LOG_H

#include "device/devices.h"

/* Builds the program, and turns the driver's answer into a status. After a failure, the message
 * quotes the compiler's first error, and names a file in the temporary folder that holds its whole
 * log, the device, the options and the source. */
spl_status build_or_log(const struct device *device, cl_program program, const char *options,
                        struct fault *fault);

#endif
