#include "fit/workspace.h"

#include "base/runtime.h"
#include "embedded_fit_routines.h"

ROUTINE_FUNCTION(fit_on_host, struct fit_task, run_fit)

const struct routines fit_routines = {embedded_fit_routines, sizeof(struct fit_task), fit_on_host};

enum { CACHE_LINE_DOUBLES = 8 };

static size_t take(struct workspace *workspace, size_t count)
{
    /* Rows are quicker on whole cache lines. */
    size_t misfit = (uintptr_t)workspace->room->bytes / sizeof(double) % CACHE_LINE_DOUBLES;
    size_t before = workspace->used,
           place = before + CACHE_LINE_DOUBLES - (before + misfit) % CACHE_LINE_DOUBLES;
    workspace->used = place + count;
    /* A chunk may start anywhere in a vector, and is always read whole. */
    size_t size = (workspace->used + CHUNK) * sizeof(double);
    if (size > workspace->room->size)
        site_reserve(workspace->site, workspace->room, size + size / 4, before * sizeof(double));
    return place;
}

size_t workspace_take(struct workspace *workspace, size_t count)
{
    return take(workspace, chunks_for(count) * CHUNK);
}

size_t workspace_put(struct workspace *workspace, const void *bytes, size_t size)
{
    size_t place = take(workspace, size / sizeof(double));
    workspace_write(workspace, place, bytes, size);
    return place;
}

void workspace_zero(struct workspace *workspace, size_t place, size_t count)
{
    site_zero(workspace->site, workspace->room, place * sizeof(double), count * sizeof(double));
}

void workspace_write(struct workspace *workspace, size_t place, const void *bytes, size_t size)
{
    site_write(workspace->site, workspace->room, place * sizeof(double), size, bytes);
}

void *workspace_read(struct workspace *workspace, size_t place, size_t size)
{
    const struct site *site = workspace->site;
    void *bytes = work_allocate(workspace->work, size, 1);
    site_read(workspace->site, workspace->room, place * sizeof(double), size, bytes);
    engine_require(workspace->work, site->status, &site->fault);
    return bytes;
}

void workspace_run(struct workspace *workspace, struct fit_task task, size_t items)
{
    bool is_by_teams =
        task.routine == FIT_GATHER || (task.routine >= FIT_LOAD && task.routine != FIT_DOTS);
    (is_by_teams ? site_run_teams : site_run)(
        workspace->site, &task, items, (struct routine_arrays){{workspace->room, workspace->kept}});
}

void workspace_run_chunks(struct workspace *workspace, struct fit_task task)
{
    workspace_run(workspace, task, chunks_for(task.count));
}

size_t workspace_chunks_at_once(const struct workspace *workspace, size_t count, size_t doubles)
{
    size_t most =
        workspace->site->session ? site_room(workspace->site) / 4 / (doubles * sizeof(double)) : 0;
    return most < 1 ? 1 : most < chunks_for(count) ? most : chunks_for(count);
}

double *workspace_numbers(struct workspace *workspace, struct vector vector)
{
    return workspace_read(workspace, vector.place, vector.count * sizeof(double));
}

static size_t runs_of(struct vector vector)
{
    return (vector.count + SURVEY_RUN - 1) / SURVEY_RUN;
}

/* Returns a finding of that size for each run. */
static const void *find(struct workspace *workspace, struct fit_task task, struct vector vector,
                        size_t size)
{
    size_t used = workspace->used;
    task.count = vector.count;
    task.from = vector.place;
    task.to = workspace_take(workspace, runs_of(vector) * size / sizeof(double));
    workspace_run(workspace, task, runs_of(vector));
    workspace->used = used;
    return workspace_read(workspace, task.to, runs_of(vector) * size);
}

static struct survey survey(struct workspace *workspace, struct fit_task task, struct vector vector)
{
    const struct survey *runs = find(workspace, task, vector, sizeof *runs);
    struct survey all = {.range = {INFINITY, -INFINITY}};
    for (size_t i = 0; i < runs_of(vector); i++)
        all = surveys_join(all, runs[i]);
    return all;
}

struct range workspace_range(struct workspace *workspace, struct vector vector)
{
    return survey(workspace, (struct fit_task){.routine = FIT_RANGE}, vector).range;
}

struct survey workspace_survey(struct workspace *workspace, struct vector vector,
                               struct range bounds, double scale)
{
    return survey(workspace, (struct fit_task){FIT_SURVEY, .bounds = bounds, .factor = scale},
                  vector);
}

struct extremes workspace_extremes(struct workspace *workspace, struct vector vector, double sign,
                                   size_t targets, double left_out)
{
    const struct fit_task task = {FIT_EXTREMES, .other = targets, .factor = sign,
                                  .value = left_out};
    const struct extremes *runs = find(workspace, task, vector, sizeof *runs);
    struct extremes all;
    extremes_start(&all);
    for (size_t i = 0; i < runs_of(vector); i++)
        for (size_t j = 0; j < EXTREMES; j++)
            extremes_offer(&all, runs[i].largest[j], runs[i].target);
    return all;
}
