#include "derive/copier.h"

struct copier copier_new(const struct ir_graph *from, struct ir_graph *to)
{
    struct work *work = to->work;
    to->drawing = from->drawing;
    return (struct copier){
        .work = work,
        .graph = to,
        .source = ir_schedule(work, from, from->outputs, NULL),
        .nodes = NEW_ARRAY(work, struct ir_node *, from->nodes.count),
        .loops = NEW_ARRAY(work, struct loop_copy, from->loops.count),
    };
}

static struct ir_node *new_copy(const struct copier *copier, const struct ir_node *node)
{
    if (node->loop) {
        const struct loop_copy *loop = &copier->loops[node->loop->id];
        return node->op == IR_STEP      ? loop->step
               : node->op == IR_CARRIED ? loop->states[node->variable]
                                        : ir_result(copier->graph, loop->loop, node->variable);
    }
    if (node->op == IR_WITH_SLOPE && !copier->graph->sweep)
        return copy_of(copier, node->operands[0]);

    struct ir_node draft = *node;
    for (unsigned i = 0; i < ir_arity(node); i++)
        draft.operands[i] = copy_of(copier, node->operands[i]);
    const struct ir_loop *home = node->scope.innermost;
    if (copier->draws_in_any_order && ir_is_samples(node) && home && home->kind == IR_LOOP_WALK)
        draft.window = 1 + node->id;
    return ir_add(copier->graph, draft);
}

void copier_node(struct copier *copier, const struct ir_node *node)
{
    copier->graph->span = node->span;
    struct ir_node *copy = copier->nodes[node->id] = new_copy(copier, node);
    copy->name = copy->name ? copy->name : node->name;
}

void copier_outputs(const struct copier *copier)
{
    ir_node_list outputs = copier->source->results;
    for (size_t i = 0; i < outputs.count; i++)
        PUSH(copier->work, copier->graph->outputs, copy_of(copier, outputs.items[i]));
}

struct ir_loop *copier_open(struct copier *copier, const struct ir_loop *source,
                            struct ir_loop *outer, struct ir_node *const *starts)
{
    struct ir_graph *graph = copier->graph;
    struct ir_loop *loop = ir_loop_open(graph, source->kind, outer);
    loop->length = source->length;
    loop->grid = source->grid;
    loop->begin = copy_of(copier, source->begin);
    loop->end = source->kind == IR_LOOP_WALK ? copy_of(copier, source->end) : NULL;

    struct ir_node **states = NEW_ARRAY(copier->work, struct ir_node *, source->variables.count);
    struct ir_node *unused = ir_constant(graph, IR_REAL, 0);
    for (size_t i = 0; i < source->variables.count; i++) {
        struct ir_variable variable = source->variables.items[i];
        bool is_kept = starts ? is_state(copier, source, i) : ir_carries(copier->source, source, i);
        if (is_kept) {
            variable.initial = starts ? starts[i] : copy_of(copier, variable.initial);
            variable.next = NULL;
        }
        ir_loop_add_variable(graph, loop,
                             is_kept ? variable
                                     : (struct ir_variable){.initial = unused, .next = unused});
        states[i] = ir_carried(graph, loop, i);
    }
    copier->loops[source->id] = (struct loop_copy){loop, ir_step(graph, loop), states};
    return loop;
}

void copier_close(struct copier *copier, const struct ir_loop *source, struct ir_loop *loop)
{
    for (size_t i = 0; i < source->variables.count; i++)
        if (!loop->variables.items[i].next)
            loop->variables.items[i].next = copy_of(copier, source->variables.items[i].next);
    if (!loop->end)
        loop->end = copy_of(copier, source->end);
    ir_loop_close(loop);
}

struct application copier_application(const struct copier *copier, const struct ir_node *node)
{
    struct application application = {node->op, .value = copy_of(copier, node)};
    for (unsigned i = 0; i < ir_arity(node); i++)
        application.operands[i] = copy_of(copier, node->operands[i]);
    return application;
}
