/* Copies a fused graph in the order of its schedule. A loop may be copied many times; each node
 * then stands for its latest copy. */
#ifndef SPL_DERIVE_COPIER_H
#define SPL_DERIVE_COPIER_H

#include "derive/rules.h"
#include "ir/schedule.h"

/* What the nodes that name a loop stand for. */
struct loop_copy {
    struct ir_loop *loop; /* for its results */
    struct ir_node *step;
    struct ir_node **states; /* by variable */
};

struct copier {
    struct work *work;
    struct ir_graph *graph;
    const struct ir_schedule *source;
    bool draws_in_any_order;
    struct ir_node **nodes;  /* by source id */
    struct loop_copy *loops; /* by source id */
};

struct copier copier_new(const struct ir_graph *from, struct ir_graph *to);

static inline struct ir_node *copy_of(const struct copier *copier, const struct ir_node *node)
{
    return copier->nodes[node->id];
}

/* Whether it is live, and holds a state rather than collecting. */
static inline bool is_state(const struct copier *copier, const struct ir_loop *loop, size_t index)
{
    return ir_carries(copier->source, loop, index) && !loop->variables.items[index].collects;
}

void copier_node(struct copier *copier, const struct ir_node *node);
void copier_outputs(const struct copier *copier);

/* The copy has the source's bounds, and its variables in their places. With `starts`, those are the
 * initial values of its states, and it collects nothing. */
struct ir_loop *copier_open(struct copier *copier, const struct ir_loop *source,
                            struct ir_loop *outer, struct ir_node *const *starts);
/* Once its body has been copied. */
void copier_close(struct copier *copier, const struct ir_loop *source, struct ir_loop *loop);

struct application copier_application(const struct copier *copier, const struct ir_node *node);

#endif
