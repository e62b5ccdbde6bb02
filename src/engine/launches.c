#include "engine/launches.h"

#include "clock.h"
#include "device/site.h"
#include "engine/device.h"

/* Short enough for a GPU's watchdog and for Ctrl-C, and long enough to hide a launch's overhead. */
#define LAUNCH_SECONDS 0.1
/* After a longer one, starting the next early would gain nothing, and might hold up its results. */
#define LONGEST_OVERLAPPED 0.25

enum { FASTEST_GROWTH = 64 };

static bool require(const struct launches *launches, spl_status status)
{
    if (status != SPL_CANCELLED)
        engine_require(launches->work, status, &launches->simulator->fault);
    return status == SPL_OK;
}

/* It is whole waves, and leaves no part of one to be launched alone. */
static size_t size_of_launch(const struct launches *launches, uint64_t first, uint64_t most)
{
    const struct simulator *simulator = launches->simulator;
    double wanted = fmin(launches->affordable, fmin((double)most, (double)simulator->most_blocks));
    size_t wave = simulator->fewest_blocks, waves = (size_t)wanted / wave;
    size_t blocks = (waves ? waves : 1) * wave;
    uint64_t left = launches->end - first;
    if (left >= blocks + wave)
        return blocks;
    return left <= simulator->most_blocks ? (size_t)left : waves > 1 ? blocks - wave : blocks;
}

static bool start(struct launches *launches, uint64_t first, uint64_t most)
{
    struct simulator *simulator = launches->simulator;
    size_t blocks = size_of_launch(launches, first, most);
    launches->running = (struct launch){first, blocks, .start = clock_seconds()};
    return require(launches, simulator->launch(simulator, first, blocks));
}

static bool wait(struct launches *launches)
{
    struct simulator *simulator = launches->simulator;
    if (simulator->wait && !require(launches, simulator->wait(simulator)))
        return false;
    struct launch *ended = &launches->ended;
    *ended = launches->running;
    launches->running.blocks = 0;
    ended->seconds = clock_seconds() - ended->start;
    launches->affordable =
        (double)ended->blocks * fmin(FASTEST_GROWTH, LAUNCH_SECONDS / ended->seconds);
    return true;
}

bool launches_reach(struct launches *launches, uint64_t block, uint64_t most)
{
    struct simulator *simulator = launches->simulator;
    const struct launch *ended = &launches->ended;
    if (block < ended->first + ended->blocks)
        return true;
    while (block >= ended->first + ended->blocks)
        if (watch_should_stop(launches->watch) ||
            (!launches->running.blocks && !start(launches, block, most)) || !wait(launches))
            return false;
    launches->is_copied = false;

    uint64_t next = ended->first + ended->blocks;
    if (simulator->wait && next < launches->end && next - block < most &&
        ended->seconds < LONGEST_OVERLAPPED && !start(launches, next, most - (next - block)))
        return false;
    return !simulator->collect || require(launches, simulator->collect(simulator));
}

static void copy_to_host(struct launches *launches, struct array from, size_t numbers,
                         struct array **to)
{
    struct site host = {0}, *site = launches->simulator->site;
    size_t size = from.size ? launches->ended.blocks * numbers * sizeof(double) : 0;
    *to = *to ? *to : engine_array(launches->work);
    site_reserve(&host, *to, size, 0);
    engine_require_site(launches->work, &host);
    site_read(site, &from, 0, size, (*to)->bytes);
    engine_require_site(launches->work, site);
}

bool launches_block(struct launches *launches, uint64_t block, uint64_t most,
                    struct launched *launched)
{
    const struct simulator *simulator = launches->simulator;
    if (!launches_reach(launches, block, most))
        return false;
    struct results results = simulator->results;
    if (simulator->site && !launches->is_copied) {
        copy_to_host(launches, results.summaries, summary_size(simulator->outputs),
                     &launches->summaries);
        copy_to_host(launches, results.values, simulator->outputs * BLOCK_PATHS, &launches->values);
        launches->is_copied = true;
    }
    if (simulator->site)
        results = (struct results){*launches->summaries, *launches->values};
    *launched = launched_from(results, simulator->outputs, (size_t)(block - launches->ended.first));
    return true;
}
