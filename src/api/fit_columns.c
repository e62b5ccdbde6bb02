/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for madvise */
#define _DEFAULT_SOURCE
#include "api/fit_columns.h"

#include <sys/mman.h>
#include <unistd.h>

#include "api/simulators.h"
#include "clock.h"

/* Launches double in size while they take less than this. */
#define QUICK_LAUNCH_SECONDS 0.05
/* Their values are read once more, so they stop growing before those outgrow the cache. */
enum { CACHED_VALUES = 1 << 20 };

char *columns_room(struct work *work, size_t paths, size_t bytes_of_path)
{
    char *room = work_allocate(work, paths, bytes_of_path);
#ifdef MADV_POPULATE_WRITE
    /* Faulting the pages in one by one takes longer than the simulation that fills them. */
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), offset = (uintptr_t)room % page;
    const size_t size = offset + paths * bytes_of_path;
    madvise(room - offset, size, MADV_HUGEPAGE);
    madvise(room - offset, size, MADV_POPULATE_WRITE);
#endif
    return room;
}

static void keep_block(const struct column_request *request, size_t outputs, size_t block,
                       const double *values)
{
    for (size_t i = 0; i < outputs; i++)
        column_store(&request->columns[i], block * BLOCK_PATHS, values + i * BLOCK_PATHS,
                     paths_in_block(request->paths, block));
}

static spl_status fill_columns(const struct column_request *request, struct simulator *simulator)
{
    size_t end = blocks_for(request->paths), affordable = simulator->fewest_blocks;
    for (size_t first = 0; first < end;) {
        if (watch_should_stop(&request->run->watch))
            return SPL_CANCELLED;
        size_t blocks = end - first < affordable ? end - first : affordable;
        struct launched launched;
        double start = clock_seconds();
        spl_status status = simulator->launch(simulator, first, blocks, &launched);
        if (status != SPL_OK)
            return status;
        if (clock_seconds() - start < QUICK_LAUNCH_SECONDS &&
            2 * blocks <= simulator->most_blocks &&
            2 * blocks * BLOCK_PATHS * simulator->outputs <= CACHED_VALUES)
            affordable = 2 * blocks;
        for (size_t i = 0; i < blocks; i++)
            keep_block(request, simulator->outputs, first++,
                       launched.values + i * simulator->outputs * BLOCK_PATHS);
    }
    return SPL_OK;
}

struct filling {
    const struct column_request *request;
    double started_at;
};

static spl_status fill(struct simulator *const *simulators, void *data)
{
    const struct filling *filling = data;
    *filling->request->build_seconds += clock_seconds() - filling->started_at;
    return fill_columns(filling->request, *simulators);
}

void simulate_columns(struct work *work, void *data)
{
    const struct column_request *request = data;
    const struct binding *binding = run_bind(request->run, request->plan, request->parameters);
    const struct simulator_request simulation = {
        {{&binding, 1}}, request->streams, request->paths, true, &request->run->watch};
    if (!with_simulators(request->run->job, simulation, fill,
                         &(struct filling){request, clock_seconds()}))
        work_stop(work, SPL_CANCELLED);
}
