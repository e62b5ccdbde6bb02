#include "estimate.h"

#include <stdlib.h>

#include "clock.h"

/* Short enough for a GPU's watchdog and for Ctrl-C, and long enough to hide a launch's overhead. */
#define LAUNCH_SECONDS 0.1

enum { TREE_LEVELS = 64, FASTEST_GROWTH = 64, PATHS_TO_COUNT_FAILURES = 1 << 20 };

bool watch_should_stop(void *watch)
{
    struct watch *own = watch;
    if (own->callback && !own->is_cancelled)
        own->is_cancelled = !own->callback(own->data, own->paths_done, own->paths);
    return own->is_cancelled;
}

/* A binary tree over the blocks, kept like a binary counter: level i holds 2^i blocks when bit i of
 * the count is set. */
struct tree {
    uint64_t blocks;
    struct moments (*levels)[TREE_LEVELS]; /* for each output */
};

static void tree_add(struct tree *tree, size_t output, struct moments block)
{
    int level = 0;
    for (; tree->blocks >> level & 1; level++)
        block = moments_merge(tree->levels[output][level], block);
    tree->levels[output][level] = block;
}

static struct moments tree_total(const struct tree *tree, size_t output)
{
    struct moments total = {0};
    for (int level = 0; level < TREE_LEVELS; level++)
        if (tree->blocks >> level & 1)
            total = moments_merge(tree->levels[output][level], total);
    return total;
}

static bool is_finished(const struct estimate *estimate, uint64_t paths)
{
    return estimate->paths == paths ||
           (estimate->failures && estimate->paths >= PATHS_TO_COUNT_FAILURES);
}

static void add_block(struct estimate *estimate, struct tree *tree, size_t outputs,
                      const double *summary)
{
    if (!estimate->failures)
        estimate->first_failure = estimate->paths + (uint64_t)summary[SUMMARY_FIRST_FAILURE];
    estimate->failures += (uint64_t)summary[SUMMARY_FAILURES];
    estimate->paths += (uint64_t)summary[SUMMARY_HEADER];
    for (size_t i = 0; i < outputs; i++) {
        struct moments block;
        memcpy(&block, summary + summary_size(i), sizeof block);
        tree_add(tree, i, block);
    }
    tree->blocks++;
}

static size_t next_launch_size(const struct simulator *simulator, size_t blocks, double seconds)
{
    double wanted = (double)blocks * fmin(FASTEST_GROWTH, LAUNCH_SECONDS / seconds);
    size_t waves = (size_t)fmin(wanted, (double)simulator->most_blocks) / simulator->fewest_blocks;
    return (waves ? waves : 1) * simulator->fewest_blocks;
}

struct tally {
    struct simulator *simulator;
    struct watch *watch;
    struct estimate *estimates;
    struct tree tree; /* of the current row */
    size_t row;
};

static uint64_t next_block(const struct tally *tally)
{
    return tally->row * blocks_for(tally->simulator->paths) + tally->tree.blocks;
}

static void end_row(struct tally *tally)
{
    for (size_t i = 0; i < tally->simulator->outputs; i++)
        tally->estimates[tally->row].outputs[i] = tree_total(&tally->tree, i);
    tally->tree.blocks = 0;
    tally->row++;
}

static void add_launch(struct tally *tally, const double *summaries, uint64_t first, size_t blocks)
{
    const struct simulator *simulator = tally->simulator;
    while (next_block(tally) < first + blocks) {
        struct estimate *estimate = &tally->estimates[tally->row];
        const double *summary =
            summaries + (next_block(tally) - first) * summary_size(simulator->outputs);
        add_block(estimate, &tally->tree, simulator->outputs, summary);
        tally->watch->paths_done += (uint64_t)summary[SUMMARY_HEADER];
        if (is_finished(estimate, simulator->paths))
            end_row(tally);
    }
}

static spl_status launch_all(struct tally *tally)
{
    struct simulator *simulator = tally->simulator;
    size_t blocks = simulator->fewest_blocks;
    while (tally->row < simulator->rows) {
        if (watch_should_stop(tally->watch))
            return SPL_CANCELLED;
        uint64_t first = next_block(tally),
                 left = simulator->rows * blocks_for(simulator->paths) - first;
        blocks = left < blocks ? (size_t)left : blocks;
        const double *summaries = NULL;
        double start = clock_seconds();
        spl_status status = simulator->launch(simulator, first, blocks, &summaries);
        if (status != SPL_OK)
            return status;
        add_launch(tally, summaries, first, blocks);
        blocks = next_launch_size(simulator, blocks, clock_seconds() - start);
    }
    return SPL_OK;
}

spl_status estimate_run(struct simulator *simulator, struct watch *watch,
                        struct estimate *estimates)
{
    struct tally tally = {simulator, watch, estimates,
                          .tree.levels = calloc(simulator->outputs, sizeof *tally.tree.levels)};
    if (!tally.tree.levels)
        return SPL_NO_MEMORY;
    for (size_t row = 0; row < simulator->rows; row++)
        estimates[row] = (struct estimate){.outputs = estimates[row].outputs};
    spl_status status = launch_all(&tally);
    if (tally.row < simulator->rows)
        end_row(&tally);
    free(tally.tree.levels);
    return status;
}
