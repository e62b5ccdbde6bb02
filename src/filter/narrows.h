/* Finds the *narrow cases* of a program's choices as the interpreter runs it: ranges of a uniform
 * sample, such as an unlikely case of `categorical`, that lie between two of its thresholds or
 * beyond one. A second run can then put a sample there. */
#ifndef SPL_FILTER_NARROWS_H
#define SPL_FILTER_NARROWS_H

#include "ir/machine.h"

struct seeker {
    bool is_seeking;
    double sample, replacement; /* which takes it into one of the cases; or zeros */
    size_t cases;               /* that it has met in this run */
    double inside, excess;      /* a sample that is in one, and one over that case's chance */
};

struct narrows {
    const struct ir_machine *machine;
    struct seeker *seekers;        /* one for each lane */
    struct threshold **thresholds; /* by node id, one for each lane */
    size_t runs;
};

struct narrows narrows_new(struct work *work, const struct ir_machine *machine);
void narrows_begin_run(struct narrows *narrows);

/* After the machine has computed a node. */
void narrows_follow(const struct narrows *narrows, const struct ir_node *node);

#endif
