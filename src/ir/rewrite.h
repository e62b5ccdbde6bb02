/* Copies the live part of a graph, letting a rule replace each node on the way. */
#ifndef SPL_IR_REWRITE_H
#define SPL_IR_REWRITE_H

#include "ir/analysis.h"

struct ir_rewriter {
    const struct ir_graph *from;
    struct ir_graph *to;
    struct ir_liveness live;
    struct ir_node **nodes; /* the copies, by old id */
    struct ir_loop **loops;
    size_t **variables;
    void *state; /* the rule's own */
};

/* `draft` is `old` with its operands, loop and variable already copied. A rule may add variables to
 * a loop that is still open. */
typedef struct ir_node *ir_rule(struct ir_rewriter *rewriter, const struct ir_node *old,
                                struct ir_node draft);

/* Adds to `to` and replaces its outputs. With no rule, every node is kept. */
struct ir_rewriter *ir_rewrite(const struct ir_graph *from, struct ir_graph *to, ir_rule *rule,
                               void *state);

/* The same, without what only the `given` nodes need. The rule has to replace those, and gets no
 * draft for them. */
struct ir_rewriter *ir_rewrite_above(const struct ir_graph *from, const bool *given,
                                     struct ir_graph *to, ir_rule *rule, void *state);

/* Closes the copy of a loop whose results nothing needed. */
void ir_rewrite_close(const struct ir_rewriter *rewriter, const struct ir_loop *old);

#endif
