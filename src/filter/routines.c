#include "filter/routines.h"

#include "embedded_filter_routines.h"

ROUTINE_FUNCTION(filter_on_host, struct filter_task, run_filter)

const struct routines filter_routines = {embedded_filter_routines, sizeof(struct filter_task),
                                         filter_on_host};

void filter_resample(struct site *site, struct filter_task task, struct routine_arrays arrays,
                     size_t cores)
{
    /* One launch does for four, if the islands keep all the cores busy. */
    if (task.is_alone && task.islands % cores == 0) {
        task.routine = FILTER_ISLAND;
        site_run_teams(site, &task, task.islands, arrays);
        return;
    }
    size_t blocks = task.islands * task.blocks;
    task.routine = FILTER_GREATEST;
    site_run(site, &task, blocks, arrays);
    task.routine = FILTER_WEIGH;
    site_run_teams(site, &task, blocks, arrays);
    task.routine = FILTER_SUM;
    site_run(site, &task, task.is_alone ? 0 : blocks, arrays);
    task.routine = FILTER_SHARE;
    site_run(site, &task, task.islands, arrays);
    task.routine = FILTER_RESAMPLE;
    site_run_teams(site, &task, blocks, arrays);
}
