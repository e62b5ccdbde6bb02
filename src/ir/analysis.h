/* Facts about a graph. Arrays are indexed by node or loop id. */
#ifndef SPL_IR_ANALYSIS_H
#define SPL_IR_ANALYSIS_H

#include "ir/ir.h"

struct ir_liveness {
    bool *nodes;
    bool **variables; /* by loop; NULL for a loop that nothing needs */
};

/* What `roots` need. Nodes marked in `given`, which may be NULL, need nothing further. */
struct ir_liveness ir_find_live(struct work *work, const struct ir_graph *graph, ir_node_list roots,
                                const bool *given);

/* Lists the nodes to go on to, as ir_sources does. */
typedef unsigned ir_follower(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                             const void *data);

/* The outputs, and all that `follow` leads to from them. */
const bool *ir_mark_from_outputs(struct work *work, const struct ir_graph *graph,
                                 ir_follower *follow, const void *data);

/* Extends the marks to every node that depends on a marked one, but not to or through those that
 * `stops` holds for. It may be NULL. */
void ir_spread(const struct ir_graph *graph, bool *marks,
               bool (*stops)(const struct ir_node *node));

/* The same, to and through only the nodes that are `open`. */
void ir_spread_within(const struct ir_graph *graph, bool *marks, const bool *open);

/* The reals that a draw reaches by arithmetic, and not just through a comparison or a rounding.
 * Any other value could sit exactly on a threshold. */
const bool *ir_find_continuous(struct work *work, const struct ir_graph *graph);

/* A table of sums counts, as each lane adds its own. */
static inline bool ir_is_lane_source(const struct ir_node *node)
{
    return node->op == IR_PATH || node->op == IR_IS_MIRRORED || node->op == IR_COLUMN ||
           node->op == IR_ZEROS;
}

/* The nodes that differ from lane to lane. */
bool *ir_find_varying(struct work *work, const struct ir_graph *graph);

#endif
