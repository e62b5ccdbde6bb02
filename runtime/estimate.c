#include "estimate.h"

#include "clock.h"

/* Short enough for a GPU's watchdog and for Ctrl-C, and long enough to hide a launch's overhead. */
#define LAUNCH_SECONDS 0.1

enum { FASTEST_GROWTH = 64, PATHS_TO_COUNT_FAILURES = 1 << 20 };

bool watch_should_stop(void *watch)
{
    struct watch *own = watch;
    if (own->callback && !own->is_cancelled)
        own->is_cancelled = !own->callback(own->data, own->paths_done, own->paths);
    return own->is_cancelled;
}

struct driver {
    struct simulation simulation;
    uint64_t end;      /* no block from here on is wanted */
    double affordable; /* the blocks that the next launch may have */

    /* The last launch. */
    uint64_t first;
    size_t blocks;
    struct launched own, halved;
};

static size_t launch_size(const struct driver *driver, uint64_t first, uint64_t row_block)
{
    const struct simulation *simulation = &driver->simulation;
    const struct method *method = simulation->method;
    double wanted = driver->affordable;
    /* What lies past the next checkpoint may not be needed. */
    if (method->tolerance > 0)
        wanted = fmin(wanted, (double)(next_checkpoint(method, row_block) - row_block));
    size_t wave = simulation->simulator->fewest_blocks, most = simulation->simulator->most_blocks;
    size_t waves = (size_t)fmin(wanted, (double)most) / wave, blocks = (waves ? waves : 1) * wave;
    if (simulation->halved && blocks > simulation->halved->most_blocks)
        blocks = simulation->halved->most_blocks;
    return driver->end - first < blocks ? (size_t)(driver->end - first) : blocks;
}

static spl_status launch(struct driver *driver, uint64_t first, uint64_t row_block)
{
    struct simulator *own = driver->simulation.simulator, *halved = driver->simulation.halved;
    if (watch_should_stop(driver->simulation.watch))
        return SPL_CANCELLED;
    size_t blocks = launch_size(driver, first, row_block);
    double start = clock_seconds();
    spl_status status = own->launch(own, first, blocks, &driver->own);
    if (status == SPL_OK && halved)
        status = halved->launch(halved, first, blocks, &driver->halved);
    driver->first = first;
    driver->blocks = blocks;
    driver->affordable =
        (double)blocks * fmin(FASTEST_GROWTH, LAUNCH_SECONDS / (clock_seconds() - start));
    return status;
}

/* The first block with failures decides which step they are counted at. */
static void count_failures(struct estimate *estimate, const double *summary, bool is_halved,
                           uint64_t first_path)
{
    if (!estimate->failures) {
        estimate->first_failure = first_path + (uint64_t)summary[SUMMARY_FIRST_FAILURE];
        estimate->fails_when_halved = is_halved;
    }
    if (estimate->fails_when_halved == is_halved)
        estimate->failures += (uint64_t)summary[SUMMARY_FAILURES];
}

static bool add_block(const struct driver *driver, size_t index, struct tally *tally,
                      struct estimate *estimate)
{
    size_t outputs = tally->method->outputs, columns = method_columns(tally->method);
    size_t at = index * summary_size(columns);
    struct block block = {.digests = digests_of(driver->own.summaries + at)};
    count_failures(estimate, driver->own.summaries + at, false, tally->end * BLOCK_PATHS);
    if (method_needs_values(tally->method))
        block.values = driver->own.values + index * columns * BLOCK_PATHS;
    if (driver->halved.values) {
        count_failures(estimate, driver->halved.summaries + index * summary_size(outputs), true,
                       tally->end * BLOCK_PATHS);
        block.halved_values = driver->halved.values + index * outputs * BLOCK_PATHS;
    }
    estimate->paths += (uint64_t)block.digests->moments.count;
    driver->simulation.watch->paths_done += (uint64_t)block.digests->moments.count;
    return tally_add(tally, block);
}

static spl_status advance(struct driver *driver, size_t row, struct tally *tally,
                          struct estimate *estimate)
{
    uint64_t row_start = row * blocks_for(tally->method->paths);
    while (row_start + tally->end < driver->end && !is_complete(tally) &&
           !(estimate->failures && estimate->paths >= PATHS_TO_COUNT_FAILURES)) {
        uint64_t block = row_start + tally->end;
        spl_status status =
            block < driver->first + driver->blocks ? SPL_OK : launch(driver, block, tally->end);
        if (status != SPL_OK)
            return status;
        if (!add_block(driver, (size_t)(block - driver->first), tally, estimate))
            return SPL_NO_MEMORY;
    }
    return SPL_OK;
}

spl_status estimate_run(struct simulation simulation, struct estimate *estimates)
{
    size_t rows = simulation.simulator->rows;
    struct driver driver = {simulation, .end = rows * blocks_for(simulation.method->paths)};
    struct tally tally;
    spl_status status = tally_start(&tally, simulation.method, 0) ? SPL_OK : SPL_NO_MEMORY;
    for (size_t row = 0; row < rows && status == SPL_OK; row++) {
        status = advance(&driver, row, &tally, &estimates[row]);
        if (status != SPL_NO_MEMORY)
            estimate_from_tally(&estimates[row], &tally);
        tally_clear(&tally);
    }
    tally_free(&tally);
    return status;
}

spl_status estimate_range(struct simulation simulation, struct tally *tally, uint64_t end,
                          struct estimate *estimate)
{
    return advance(&(struct driver){simulation, .end = end}, 0, tally, estimate);
}
