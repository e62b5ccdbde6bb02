/* Where training keeps a number for each path: on the host or on a device, with the same digits.
 * The host steers, and reads only sums and small samples. */
#ifndef SPL_FIT_WORKSPACE_H
#define SPL_FIT_WORKSPACE_H

#include "base/work.h"
#include "device/site.h"
#include "fit/routines.h"

extern const struct routines fit_routines;

/* It is a stack: setting `used` back gives up what was taken since. A place in it counts doubles,
 * and is never 0. */
struct workspace {
    struct work *work;
    struct site *site;
    struct array *room, *kept;
    size_t used;
};

/* Some numbers in it. */
struct vector {
    size_t place, count;
};

/* Both give a place. The first has room for whole chunks, and is not cleared. */
size_t workspace_take(struct workspace *workspace, size_t count);
size_t workspace_put(struct workspace *workspace, const void *bytes, size_t size);

void workspace_zero(struct workspace *workspace, size_t place, size_t count);
void workspace_write(struct workspace *workspace, size_t place, const void *bytes, size_t size);
/* A copy in the arena. It ends the call if anything has failed so far. */
void *workspace_read(struct workspace *workspace, size_t place, size_t size);

/* So many items of a task, by teams if its routine says so. */
void workspace_run(struct workspace *workspace, struct fit_task task, size_t items);
/* The same, with an item for each chunk of the task's count. */
void workspace_run_chunks(struct workspace *workspace, struct fit_task task);

/* How many chunks to take at a time, if each needs so many doubles. The host keeps to its cache. */
size_t workspace_chunks_at_once(const struct workspace *workspace, size_t count, size_t doubles);

static inline size_t chunks_for(size_t count)
{
    return (count + CHUNK - 1) / CHUNK;
}

/* The first few. */
static inline struct vector vector_head(struct vector vector, size_t most)
{
    return (struct vector){vector.place, vector.count < most ? vector.count : most};
}

double *workspace_numbers(struct workspace *workspace, struct vector vector);

/* None may be NaN. */
struct range workspace_range(struct workspace *workspace, struct vector vector);

struct survey workspace_survey(struct workspace *workspace, struct vector vector,
                               struct range bounds, double scale);

/* Of `sign` times the numbers. Those whose target is `left_out` do not count. */
struct extremes workspace_extremes(struct workspace *workspace, struct vector vector, double sign,
                                   size_t targets, double left_out);

#endif
