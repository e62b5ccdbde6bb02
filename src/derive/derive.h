/* Pathwise derivatives of a fused graph. They are taken after all the passes, so that the graph's
 * own outputs keep every bit. The graph has to have been made for that sweep. */
#ifndef SPL_DERIVE_DERIVE_H
#define SPL_DERIVE_DERIVE_H

#include "ir/ir.h"

/* A parameter, or one of its elements. */
struct direction {
    size_t parameter, element;
};

typedef LIST(struct direction) direction_list;

/* Both copy `from` into the empty graph `to`, outputs included. */

/* For each direction, the derivative of each output: a table for a table. */
ir_node_list *derive_forward(const struct ir_graph *from, struct ir_graph *to,
                             const struct direction *directions, size_t count);

/* For each number in the outputs, its derivative by each of the first `count` parameters: a table
 * for a table, and NULL for one that is not marked or not used. */
ir_node_list *derive_reverse(const struct ir_graph *from, struct ir_graph *to,
                             const bool *parameters, size_t count);

/* False if a marked parameter reaches a loop that ends when it will, which has no tape. */
bool derive_can_reverse(struct work *work, const struct ir_graph *graph, const bool *parameters,
                        size_t count);

#endif
