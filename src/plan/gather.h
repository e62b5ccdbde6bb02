/* Reading a process at fixed times that do not rise.
 *
 * A loop that reads a process follows it with a cursor, which needs no memory but starts over
 * whenever the time moves back. Where that would happen often, the process is instead walked once
 * and kept at every fixed time. Both ways give the same values. */
#ifndef SPL_PLAN_GATHER_H
#define SPL_PLAN_GATHER_H

#include "lower/lower.h"

/* A read in a loop, at fixed times. */
struct dated_read {
    const struct ir_node *node;
    size_t first, count; /* where its times lie among all the fixed times */
    bool is_repeated;    /* an enclosing loop goes through them again and again */
    bool is_gathered;
};

struct gathering {
    LIST(struct dated_read) reads;
    size_t dates; /* how many a gathered process has room for, time 0 included */
};

struct gathering gathering_find(struct work *work, const struct lowered *lowered);

/* In these two, `times` are the values of all the fixed times, in the order of lowering. */
void gathering_choose(struct work *work, struct gathering *gathering, const double *times,
                      size_t count);
bool gathering_suits(struct work *work, const struct gathering *gathering, const double *times,
                     size_t count);

const struct ir_graph *gathering_apply(struct work *work, const struct gathering *gathering,
                                       const struct ir_graph *graph);

#endif
