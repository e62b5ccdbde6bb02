/* How large a kernel's launches are, from what its device reports. */
#ifndef SPL_DEVICE_SHAPE_H
#define SPL_DEVICE_SHAPE_H

#include "device/session.h"

struct shape_request {
    const struct device *device;
    const struct built_kernel *kernel;
    unsigned lanes;
    double path_cost;     /* roughly, in additions */
    size_t scratch_bytes; /* for one work-item */
    size_t result_bytes;  /* for one block */
    size_t result_room;   /* for one launch's, unless the device needs more to be full */
};

/* A launch has whole waves, each of which fills the device, and no more blocks than fit. */
size_t shape_wave(const struct shape_request *request);
size_t shape_most_blocks(const struct shape_request *request);

/* In a launch of so many blocks, each is shared by 2 to this power of work-items. */
unsigned shape_sharing(const struct shape_request *request, size_t blocks);

/* Whether one path could outlast the watchdog that resets a GPU which seems stuck. */
bool shape_trips_watchdog(const struct device *device, double path_cost);

#endif
