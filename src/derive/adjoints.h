/* The adjoint of each node, while the reverse sweep adds to it. A node that is used inside loops
 * has its adjoint carried through their reversals. */
#ifndef SPL_DERIVE_ADJOINTS_H
#define SPL_DERIVE_ADJOINTS_H

#include "ir/ir.h"

/* An open loop of the reverse sweep, or the graph outside all of them. */
struct level {
    struct ir_loop *loop;
    struct level *outer;
    LIST(struct passenger) passengers;
};

struct adjoint {
    struct ir_node *sum; /* NULL is 0 */
    struct level *level; /* where `sum` is */
    bool is_borrowed;    /* it is a table that cannot be added to */
};

struct adjoints {
    struct ir_graph *graph;
    struct adjoint *of_nodes; /* by source id */
    struct level **homes;     /* by source loop, the level that goes back through its steps */
    struct level top, *level;
};

struct adjoints *adjoints_new(const struct ir_graph *from, struct ir_graph *to);

/* `source` is the loop whose steps it reverses, or NULL. */
void adjoints_enter(struct adjoints *adjoints, struct ir_loop *loop, const struct ir_loop *source);
/* Closes its loop. */
void adjoints_leave(struct adjoints *adjoints);

/* The node's adjoint at the current level, for the caller to add to. */
struct adjoint *adjoint_of(struct adjoints *adjoints, const struct ir_node *node);

/* Adds a real or a table to the adjoint of a table, from `point` on. */
void adjoint_add_at(struct adjoints *adjoints, const struct ir_node *table, struct ir_node *point,
                    struct ir_node *value);
/* Adds a value of the node's own size. */
void adjoint_add(struct adjoints *adjoints, const struct ir_node *node, struct ir_node *value);

/* Once all its users have added theirs. */
struct adjoint adjoint_take(struct adjoints *adjoints, const struct ir_node *node);

/* The sum as a real or a table of that size that nothing else refers to. */
struct ir_node *adjoint_sum(const struct adjoints *adjoints, struct adjoint adjoint, size_t size);

#endif
