#include "engine/launches.h"

#include "clock.h"
#include "engine/device.h"

/* Short enough for a GPU's watchdog and for Ctrl-C, and long enough to hide a launch's overhead. */
#define LAUNCH_SECONDS 0.1

enum { FASTEST_GROWTH = 64 };

static bool launch(struct launches *launches, uint64_t first, uint64_t most)
{
    struct simulator *simulator = launches->simulator;
    if (watch_should_stop(launches->watch))
        return false;
    double wanted = fmin(launches->affordable, fmin((double)most, (double)simulator->most_blocks));
    size_t wave = simulator->fewest_blocks, waves = (size_t)wanted / wave;
    size_t blocks = (waves ? waves : 1) * wave;
    launches->first = first;
    launches->blocks = launches->end - first < blocks ? (size_t)(launches->end - first) : blocks;

    double start = clock_seconds();
    spl_status status = simulator->launch(simulator, first, launches->blocks, &launches->launched);
    if (status == SPL_CANCELLED)
        return false;
    engine_require(launches->work, status, &simulator->fault);
    launches->affordable =
        (double)launches->blocks * fmin(FASTEST_GROWTH, LAUNCH_SECONDS / (clock_seconds() - start));
    return true;
}

bool launches_block(struct launches *launches, uint64_t block, uint64_t most,
                    struct launched *launched)
{
    if (block >= launches->first + launches->blocks && !launch(launches, block, most))
        return false;
    *launched = launched_from(launches->launched, launches->simulator->outputs,
                              (size_t)(block - launches->first));
    return true;
}
