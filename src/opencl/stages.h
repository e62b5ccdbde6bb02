/* How the steps of an innermost loop are written out. Nothing here changes a digit.
 *
 * A loop may be cut into two stages, which each go through all its steps. A stage may have a
 * second, shorter body for the steps in which a mask is off or a shared factor is 0. */
#ifndef SPL_OPENCL_STAGES_H
#define SPL_OPENCL_STAGES_H

#include "opencl/emitter.h"

enum { MOST_STAGES = 2 };

struct stage {
    ir_block head; /* gives the key; the lanes share it, and it follows from the step alone */
    ir_block body;
    bool *assigns; /* by variable */
    const struct ir_node
        *key;         /* of the head, or NULL: the short body runs where it is 0 or False */
    bool is_key_true; /* or instead where it is True */
    ir_block short_body;
};

struct stages {
    struct stage each[MOST_STAGES];
    size_t count;
    bool is_plain;       /* it has no loop inside, and no memory, so it can be written twice */
    ir_node_list handed; /* by the first stage to the second, each in a table */
};

/* A loop that would gain nothing has one stage, with the whole of its body and no head. */
struct stages stages_of(struct emitter *emitter, const struct ir_statement *statement);

/* A step that first tries its derivatives without the guards of the chain rule. If any of `results`
 * is then NaN, `guarded` takes the place of `attempt` and `after`. */
struct unguarded {
    ir_block before, attempt, after, guarded;
    ir_node_list results; /* if there are none, `before` is the whole step */
};

/* guards.c: for a plain body, which assigns those variables and hands on those nodes. */
struct unguarded guards_drop(struct emitter *emitter, const struct ir_loop *loop,
                             const bool *assigns, ir_node_list handed, ir_block body);

/* What stages.c is made of. Each of these finds `emitter->marks` clear, and leaves it so. */

/* fission.c: cuts the only stage's body in two, if that pays. The new ones have no head. */
void fission_cut(struct emitter *emitter, const struct ir_loop *loop, struct stages *stages);

/* zeros.c: `body` for the steps in which `key`, a node of `head`, is 0 or False, or else True. Some
 * of its nodes stand in for those of the graph, and have their ids. */
ir_block zeros_assume(struct emitter *emitter, ir_block head, ir_block body,
                      const struct ir_node *key, bool is_true);

void stages_clear_marks(struct emitter *emitter, ir_block block);

#endif
