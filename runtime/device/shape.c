#include "device/shape.h"

#include "kernel/host.h"

enum {
    /* A GPU's compute unit hides its latencies with the first, and holds no more than the second.
     */
    ENOUGH_WORK_ITEMS = 512,
    MOST_WORK_ITEMS = 2048,
    /* Each then has several paths, which share the cost of seeding. */
    FEWEST_SHARERS = 128,
    CORE_SCRATCH_BYTES = 16 << 20,
    /* From this many work-items on, PoCL would compile the kernel again. */
    POCL_SMALL_GRID = 65535,
    MOST_BLOCKS = 1 << 18,
};

/* In additions. At two a cycle, which is a consumer card's rate in f64, a compute unit does the
 * first in a fifth of a second. One work-item, whose operations wait for each other, does the
 * second in about one. */
#define COST_OF_A_WAVE 0x1p29
#define COST_OF_THE_LONGEST_PATH 0x1p27

static bool shares_blocks(const struct shape_request *request)
{
    return request->kernel->warp > 1;
}

static double scratch_room(const struct shape_request *request)
{
    const struct device *device = request->device;
    return fmin((double)device_room(device),
                device->kind == DEVICE_CPU ? device->compute_units * (double)CORE_SCRATCH_BYTES
                                           : INFINITY);
}

/* Fewer share a block only if there is no room for their scratch. */
static size_t fewest_sharers(const struct shape_request *request)
{
    size_t sharers = shares_blocks(request) ? FEWEST_SHARERS : 1;
    while (sharers > request->kernel->group_size &&
           (double)(sharers * request->scratch_bytes) > scratch_room(request))
        sharers /= 2;
    return sharers;
}

/* Long paths get a smaller wave, which is soon over. */
static double full_wave(const struct shape_request *request)
{
    double units = request->device->compute_units;
    if (!shares_blocks(request))
        return units;
    double items = fmin(ENOUGH_WORK_ITEMS, COST_OF_A_WAVE / request->path_cost);
    return ceil(units * items * request->lanes / BLOCK_PATHS);
}

size_t shape_most_blocks(const struct shape_request *request)
{
    const struct device *device = request->device;
    double bytes = (double)request->result_bytes;
    double most = fmin(fmax((double)request->result_room / bytes, full_wave(request)),
                       (double)device_room(device) / bytes);
    most = fmin(most, shares_blocks(request) ? MOST_BLOCKS : POCL_SMALL_GRID - 1);
    if (request->scratch_bytes)
        most = fmin(most, scratch_room(request) /
                              (double)(fewest_sharers(request) * request->scratch_bytes));
    return (size_t)fmax(most, 1);
}

size_t shape_wave(const struct shape_request *request)
{
    return (size_t)fmin(fmax(full_wave(request), 1), (double)shape_most_blocks(request));
}

unsigned shape_sharing(const struct shape_request *request, size_t blocks)
{
    unsigned sharing = 0;
    while ((size_t)1 << sharing < fewest_sharers(request))
        sharing++;
    while (shares_blocks(request) && request->lanes << sharing < BLOCK_PATHS &&
           blocks << sharing < (size_t)request->device->compute_units * MOST_WORK_ITEMS &&
           (double)(2 * blocks << sharing) * (double)request->scratch_bytes <=
               scratch_room(request))
        sharing++;
    return sharing;
}

bool shape_trips_watchdog(const struct device *device, double path_cost)
{
    return device->may_have_watchdog && path_cost > COST_OF_THE_LONGEST_PATH;
}
