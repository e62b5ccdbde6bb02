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

/* Extends the marks to every node that depends on a marked one. */
void ir_spread(const struct ir_graph *graph, bool *marks);

/* The nodes that differ from path to path. */
bool *ir_find_varying(struct work *work, const struct ir_graph *graph);

/* Lists the nodes that a node's value is directly made from, and returns their count. */
enum { IR_MOST_SOURCES = IR_MOST_OPERANDS + 4 };
unsigned ir_sources(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES]);

#endif
