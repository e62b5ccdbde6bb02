#include "ir/rewrite.h"

static struct ir_loop *copy_loop(struct ir_rewriter *rewriter, const struct ir_loop *old)
{
    if (!old || rewriter->loops[old->id])
        return old ? rewriter->loops[old->id] : NULL;
    struct ir_loop *loop = ir_loop_open(rewriter->to, old->kind, copy_loop(rewriter, old->outer));
    loop->length = old->length;
    loop->grid = old->grid;
    loop->draws = old->draws;
    loop->stepping = old->stepping;
    loop->wraps = old->wraps;
    loop->may_skip_points = old->may_skip_points;
    loop->may_pause = old->may_pause;

    const bool *live = rewriter->live.variables[old->id];
    size_t *places = NEW_ARRAY(rewriter->to->work, size_t, old->variables.count);
    for (size_t i = 0; live && i < old->variables.count; i++) {
        struct ir_variable variable = old->variables.items[i];
        variable.initial = variable.next = variable.extent = NULL;
        if (live[i])
            places[i] = ir_loop_add_variable(rewriter->to, loop, variable);
    }
    rewriter->variables[old->id] = places;
    return rewriter->loops[old->id] = loop;
}

void ir_rewrite_close(const struct ir_rewriter *rewriter, const struct ir_loop *old)
{
    struct ir_loop *loop = rewriter->loops[old->id];
    for (size_t i = 0; i < old->variables.count; i++) {
        if (!rewriter->live.variables[old->id][i])
            continue;
        struct ir_variable *variable = &loop->variables.items[rewriter->variables[old->id][i]];
        variable->initial = rewriter->nodes[old->variables.items[i].initial->id];
        variable->next = rewriter->nodes[old->variables.items[i].next->id];
        if (old->variables.items[i].extent)
            variable->extent = rewriter->nodes[old->variables.items[i].extent->id];
    }
    if (old->begin) {
        loop->begin = rewriter->nodes[old->begin->id];
        loop->end = rewriter->nodes[old->end->id];
    }
    ir_loop_close(loop);
    /* What was read from outside an enclosing loop must stay readable there. */
    if (loop->kind == IR_LOOP_SEQUENCE)
        ir_loop_narrow(rewriter->to, loop);
}

static struct ir_node draft_of(struct ir_rewriter *rewriter, const struct ir_node *old)
{
    struct ir_node draft = *old;
    for (unsigned i = 0; i < ir_arity(old); i++)
        draft.operands[i] = rewriter->nodes[old->operands[i]->id];
    draft.loop = copy_loop(rewriter, old->loop);
    if (ir_variable_of(old))
        draft.variable = rewriter->variables[old->loop->id][old->variable];
    if (ir_follows_loop(old) && !draft.loop->is_closed)
        ir_rewrite_close(rewriter, old->loop);
    return draft;
}

struct ir_rewriter *ir_rewrite(const struct ir_graph *from, struct ir_graph *to, ir_rule *rule,
                               void *state)
{
    return ir_rewrite_above(from, NULL, to, rule, state);
}

struct ir_rewriter *ir_rewrite_above(const struct ir_graph *from, const bool *given,
                                     struct ir_graph *to, ir_rule *rule, void *state)
{
    struct work *work = to->work;
    struct ir_rewriter *rewriter = NEW(work, struct ir_rewriter);
    *rewriter = (struct ir_rewriter){
        .from = from,
        .to = to,
        .live = ir_find_live(work, from, from->outputs, given),
        .nodes = NEW_ARRAY(work, struct ir_node *, from->nodes.count),
        .loops = NEW_ARRAY(work, struct ir_loop *, from->loops.count),
        .variables = NEW_ARRAY(work, size_t *, from->loops.count),
        .state = state,
    };
    to->sites = from->sites;
    for (size_t id = 0; id < from->nodes.count; id++) {
        const struct ir_node *old = from->nodes.items[id];
        if (!rewriter->live.nodes[id])
            continue;
        to->span = old->span;
        struct ir_node draft = given && given[id] ? *old : draft_of(rewriter, old);
        struct ir_node *node = rule ? rule(rewriter, old, draft) : ir_add(to, draft);
        node->name = node->name ? node->name : old->name;
        rewriter->nodes[id] = node;
    }
    to->outputs.count = 0;
    for (size_t i = 0; i < from->outputs.count; i++)
        PUSH(work, to->outputs, rewriter->nodes[from->outputs.items[i]->id]);
    return rewriter;
}
