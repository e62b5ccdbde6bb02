/* The planning half of fusion: how each read gets its value, and which reads share a walk. */
#ifndef SPL_PASSES_GROUPS_H
#define SPL_PASSES_GROUPS_H

#include "ir/analysis.h"

/* Reads and stores that depend on the same loops and not on each other, so that one walk serves
 * them all. */
struct read_group {
    ir_node_list reads;
    bool has_one_point;
    bool needs_all_points; /* for a store, or a point that differs from lane to lane */
    /* It is read in a step, always of the same path and at a point that all paths share. So each
     * step can go on from where the last one stopped. */
    bool can_resume;
};

/* Whether it is a read at its step's own or previous point, which joins that step's walk. */
bool groups_in_step(const struct ir_node *read);

/* By node id; NULL for a read that is in step. */
struct read_group **groups_find(struct work *work, const struct ir_graph *graph, const bool *live);

#endif
