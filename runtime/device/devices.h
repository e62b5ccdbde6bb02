/* Finding devices, and choosing one. */
#ifndef SPL_DEVICE_DEVICES_H
#define SPL_DEVICE_DEVICES_H

#include <CL/cl.h>

#include "fault.h"
#include "kernel.h"

enum device_kind { DEVICE_GPU, DEVICE_CPU, DEVICE_OTHER, DEVICE_REFERENCE };

struct device {
    enum device_kind kind;
    char name[256], driver[256], platform_name[256];
    cl_platform_id platform;
    cl_device_id id;
    const char *flaw; /* why it cannot run a kernel, or NULL; with one, the rest is not filled in */
    unsigned compute_units, megahertz, floats_in_vector;
    cl_ulong memory, largest_buffer; /* in bytes */
    bool is_integrated;              /* a GPU that shares the host's memory */
    bool may_have_watchdog;
    bool has_f64;
    struct remedies remedies;
};

enum { MOST_DEVICES = 64 };

/* The last is the reference interpreter. */
struct device_list {
    struct device items[MOST_DEVICES + 1];
    size_t count;
    bool has_platform;
};

const struct device *device_reference(void);
const char *device_kind_name(enum device_kind kind);

/* The paths for each work-item that suit it. */
unsigned device_lanes(const struct device *device);
/* Those of the host's own processor, for when no driver has been opened. */
unsigned device_likely_lanes(void);

/* The most bytes for one buffer. A run has several, and the device may have other users. */
size_t device_room(const struct device *device);

/* What its compiler is told for every kernel. */
const char *device_options(const struct device *device);

/* Whether a kernel that was emitted before any driver was opened gives the interpreter's digits
 * there. */
bool device_can_stand_in(const struct device *device);

spl_status devices_find(struct device_list *list, struct fault *fault);

/* `wish` is an index, a kind or part of a name; NULL asks for the best. Of several that match,
 * the best is taken. It fails if all of them have a flaw. */
spl_status devices_choose(const struct device_list *list, const char *wish,
                          const struct device **device, struct fault *fault);

#endif
