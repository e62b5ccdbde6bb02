/* OpenCL drivers keep state for the whole process. This is the library's only global state, and it
 * does no more than guard theirs. */
#ifndef SPL_DEVICE_DRIVER_H
#define SPL_DEVICE_DRIVER_H

#include "fault.h"

/* True in a forked child, where the driver's threads are gone and any call to it could hang. */
bool driver_is_lost(void);

/* Claims the driver for this process, or fails if it is lost. */
spl_status driver_claim(struct fault *fault);

/* Where there is no driver, a forked child has nothing to lose. */
void driver_disclaim(void);

/* PoCL reports no devices to a second thread while the first is still finding them. */
void driver_lock(void);
void driver_unlock(void);

#endif
