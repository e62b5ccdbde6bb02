/* The runtime returns statuses, where the code above it escapes. */
#ifndef SPL_BASE_RUNTIME_H
#define SPL_BASE_RUNTIME_H

#include "base/diagnostic.h"
#include "fault.h"

/* Ends the call if the runtime failed. */
static inline void engine_require(struct work *work, spl_status status, const struct fault *fault)
{
    if (status == SPL_DEVICE_ERROR)
        fail(work, ERROR_DEVICE, NO_SPAN, NULL, "%s", fault->message);
    if (status != SPL_OK)
        work_stop(work, status);
}

#endif
