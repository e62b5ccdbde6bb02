#include "fit/train.h"

struct training_paths training_paths_new(const struct training_set *set)
{
    struct workspace *workspace = set->workspace;
    size_t size = chunks_for(set->paths) * CHUNK;
    struct training_paths chosen = {NEW_ARRAY(workspace->work, size_t, set->width),
                                    .places = workspace_take(workspace, size / 2)};
    size_t first = workspace_take(workspace, set->width * size);
    for (size_t i = 0; i < set->width; i++)
        chosen.vectors[i] = first + i * size;
    return chosen;
}

void training_paths_select(const struct training_set *set, struct training_paths *chosen)
{
    struct workspace *workspace = set->workspace;
    size_t used = workspace->used, chunks = chunks_for(set->paths);
    struct fit_task task = {FIT_SELECT,
                            set->paths,
                            .to = chosen->vectors[0],
                            .table = set->columns,
                            .places = chosen->places,
                            .width = set->width,
                            .size = chunks * CHUNK};
    task.from = workspace_take(workspace, chunks * CHUNK / 2);
    task.other = workspace_take(workspace, chunks / 2 + 1);
    workspace_run_chunks(workspace, task);
    task.routine = FIT_SUM_COUNTS;
    workspace_run(workspace, task, 1);
    task.routine = FIT_GATHER;
    workspace_run_chunks(workspace, task);
    const uint32_t *last = workspace_read(workspace, task.other + chunks / 2, sizeof(double));
    chosen->count = last[chunks % 2];
    workspace->used = used;
}

const struct digest *fit_digests(const struct training_set *set)
{
    struct workspace *workspace = set->workspace;
    size_t used = workspace->used, size = blocks_for(set->paths) * sizeof(struct digest);
    const struct fit_task task = {FIT_DIGEST, set->paths,
                                  .to = workspace_take(workspace, size / sizeof(double)),
                                  .table = set->columns + (set->width - 1) * COLUMN_DOUBLES};
    workspace_run(workspace, task, blocks_for(set->paths));
    workspace->used = used;
    return workspace_read(workspace, task.to, size);
}
