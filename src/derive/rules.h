/* The derivative of each operator on reals. One rule serves both sweeps, as multiplying by a number
 * is its own transpose. */
#ifndef SPL_DERIVE_RULES_H
#define SPL_DERIVE_RULES_H

#include "ir/analysis.h"

static inline bool has_no_slope(const struct ir_node *node)
{
    return (node->type != IR_REAL && node->type != IR_LIST) || node->op == IR_FLOOR ||
           node->op == IR_ROUND || node->op == IR_GUIDE || node->op == IR_FROZEN ||
           node->op == IR_ARBITRAGE;
}

/* The reals and tables that the marked ones among the first `count` parameters reach by arithmetic.
 */
const bool *derive_active(struct work *work, const struct ir_graph *graph, const bool *parameters,
                          size_t count);

static inline bool is_active_variable(const bool *active, const struct ir_variable *variable)
{
    return variable->type == IR_REAL &&
           (active[variable->initial->id] || active[variable->next->id]);
}

/* Whether a derivative flows through that operand of a pure operator. */
bool derive_flows(const struct ir_node *node, unsigned operand);

/* An operator, with its operands and its value as they are in the graph being built. */
struct application {
    enum ir_op op;
    struct ir_node *operands[IR_MOST_OPERANDS], *value;
};

/* `sum` plus `slope` times the derivative by that operand. `sum` may be NULL, for 0. */
struct ir_node *derive_add(struct ir_graph *graph, const struct application *application,
                           unsigned operand, struct ir_node *slope, struct ir_node *sum);

/* The operator `transform` on `first` and `second` side by side, and what it makes of `second`. */
struct ir_node *derive_transform(struct ir_graph *graph, enum ir_op transform,
                                 struct ir_node *first, struct ir_node *second);

/* The table of 0, 1, 2, ...; or with `place`, of zeros and a 1 there. */
struct ir_node *derive_places(struct ir_graph *graph, size_t size, struct ir_node *place);

#endif
