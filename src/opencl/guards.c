/* The chain rule guards each product, so that nothing flows through a zero, and the guards cost
 * more than the products. Without them a result is either the same or NaN, so one test of a step's
 * results can stand for them all. */
#include "opencl/stages.h"

enum { FEWEST_GUARDS = 3 };

static bool follows_mark(const struct emitter *emitter, const struct ir_node *node)
{
    for (unsigned i = 0; i < ir_arity(node); i++)
        if (emitter->marks[node->operands[i]->id])
            return true;
    return false;
}

static void add_result(struct emitter *emitter, struct unguarded *step, struct ir_node *node)
{
    if (emitter->marks[node->id] && !node->size)
        PUSH(emitter->work, step->results, node);
}

/* Returns false if the statements cannot be put in that order, or have too few guards. */
static bool sort_statements(struct emitter *emitter, ir_block body, struct unguarded *step)
{
    size_t guards = 0;
    for (size_t i = 0; i < body.count; i++) {
        const struct ir_node *node = body.items[i].node;
        if (!node)
            return false;
        bool is_guard = node->op == IR_CHAIN && is_varying(emitter, node);
        if (!is_guard && node->op != IR_ACCUMULATE && !follows_mark(emitter, node)) {
            PUSH(emitter->work, step->before, body.items[i]);
            continue;
        }
        emitter->marks[node->id] = true;
        PUSH(emitter->work, step->guarded, body.items[i]);
        if (node->op == IR_ACCUMULATE) {
            add_result(emitter, step, node->operands[2]);
            PUSH(emitter->work, step->after, body.items[i]);
            continue;
        }
        if (node->type != IR_REAL || node->size || node->op == IR_LOOKUP)
            return false;
        struct ir_node *copy = NEW(emitter->work, struct ir_node);
        *copy = *node;
        copy->op = is_guard ? IR_FMA : node->op;
        PUSH(emitter->work, step->attempt, {.node = copy});
        guards += is_guard;
    }
    return guards >= FEWEST_GUARDS;
}

struct unguarded guards_drop(struct emitter *emitter, const struct ir_loop *loop,
                             const bool *assigns, ir_node_list handed, ir_block body)
{
    struct unguarded step = {0};
    /* With one lane, the test would make a GPU's threads diverge. */
    if (emitter->request.lanes > 1 && sort_statements(emitter, body, &step)) {
        for (size_t i = 0; i < loop->variables.count; i++)
            if (assigns[i])
                add_result(emitter, &step, loop->variables.items[i].next);
        for (size_t i = 0; i < handed.count; i++)
            add_result(emitter, &step, handed.items[i]);
    } else {
        step.results.count = 0;
    }
    stages_clear_marks(emitter, body);
    return step.results.count ? step : (struct unguarded){.before = body};
}
