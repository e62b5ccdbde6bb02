#include "device/summaries.h"

#include "embedded_reduction.h"

ROUTINE_FUNCTION(reduce_on_host, struct reduction_task, run_reduction)

const struct routines reduction = {embedded_reduction, sizeof(struct reduction_task),
                                   reduce_on_host};

void summaries_clear(struct site *site, struct array *summaries, size_t outputs, size_t blocks)
{
    size_t size = blocks * summary_size(outputs) * sizeof(double);
    site_reserve(site, summaries, size, 0);
    site_zero(site, summaries, 0, size);
}

void summaries_finish(struct site *site, const struct simulator *simulator, uint64_t first_block,
                      size_t blocks, struct results results)
{
    const struct routine_arrays arrays = {{&results.summaries, &results.values}};
    struct reduction_task task = {REDUCE_DIGEST, simulator->paths, first_block, blocks,
                                  .columns = simulator->outputs};
    site_run(site, &task, blocks * simulator->outputs, arrays);
    task.routine = REDUCE_COUNT_FAILURES;
    site_run(site, &task, results.values.size ? blocks : 0, arrays);
}
