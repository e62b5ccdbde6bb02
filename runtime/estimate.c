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

static spl_status launch_all(struct simulator *simulator, struct watch *watch,
                             struct estimate *estimate, struct tree *tree)
{
    size_t blocks = simulator->fewest_blocks;
    while (!is_finished(estimate, watch->paths)) {
        if (watch_should_stop(watch))
            return SPL_CANCELLED;
        uint64_t left = watch->paths - estimate->paths, room = (uint64_t)blocks * BLOCK_PATHS;
        const double *summaries = NULL;
        double start = clock_seconds();
        spl_status status =
            simulator->launch(simulator, estimate->paths, left < room ? left : room, &summaries);
        if (status != SPL_OK)
            return status;
        for (size_t i = 0; i < blocks && !is_finished(estimate, watch->paths); i++)
            add_block(estimate, tree, simulator->outputs,
                      summaries + i * summary_size(simulator->outputs));
        watch->paths_done = estimate->paths;
        blocks = next_launch_size(simulator, blocks, clock_seconds() - start);
    }
    return SPL_OK;
}

spl_status estimate_run(struct simulator *simulator, struct watch *watch, struct estimate *estimate)
{
    struct tree tree = {.levels = calloc(simulator->outputs, sizeof *tree.levels)};
    if (!tree.levels)
        return SPL_NO_MEMORY;
    *estimate = (struct estimate){.outputs = estimate->outputs};
    spl_status status = launch_all(simulator, watch, estimate, &tree);
    for (size_t i = 0; i < simulator->outputs; i++)
        estimate->outputs[i] = tree_total(&tree, i);
    free(tree.levels);
    return status;
}
