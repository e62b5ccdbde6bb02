/* A number of the chain as a node, outside the sequences that it lies in. The nodes that depend on
 * their steps are copied, with given points in place of those steps. */
#include "lower/lowering.h"

/* What stands for a loop in the copy: one of its points, or a new loop. */
struct stand_in {
    const struct ir_loop *loop;
    struct stand_in *outer;
    struct ir_node *point;
    struct ir_loop *copy;
    LIST(size_t) variables; /* of the loop, in the order that the copy has them */
    struct map nodes;
};

static struct ir_node *copy_node(struct lowering *lowering, struct stand_in *inner,
                                 struct ir_node *node);

static struct stand_in *stand_in_for(struct stand_in *inner, const struct ir_loop *loop)
{
    /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): each loop of a scope has one */
    while (inner->loop != loop)
        inner = inner->outer;
    return inner;
}

static size_t copy_variable(struct lowering *lowering, struct stand_in *own, size_t variable)
{
    for (size_t i = 0; i < own->variables.count; i++)
        if (own->variables.items[i] == variable)
            return i;
    struct ir_variable old = own->loop->variables.items[variable];
    struct ir_variable draft = {.initial = copy_node(lowering, own->outer, old.initial),
                                .name = old.name};
    PUSH(lowering->work, own->variables, variable);
    return ir_loop_add_variable(lowering->graph, own->copy, draft);
}

/* `draft` takes a variable from a closed loop, and its operands are copies already. */
static struct ir_node *copy_result(struct lowering *lowering, struct stand_in *outer,
                                   struct ir_node draft)
{
    struct ir_loop *loop = draft.loop;
    if (!ir_variable_of(&draft)->scope.depths)
        return ir_add(lowering->graph, draft);
    struct stand_in own = {loop, outer, .copy = loop_open(lowering, loop->kind)};
    own.copy->length = loop->length;
    own.copy->draws = loop->draws;
    own.copy->stepping = loop->stepping;
    PUSH(lowering->work, lowering->copied_loops, {own.copy, loop});
    draft.loop = own.copy;
    draft.variable = copy_variable(lowering, &own, draft.variable);
    own.copy->begin = loop->begin;
    own.copy->end = loop->end ? copy_node(lowering, &own, loop->end) : NULL;
    for (size_t i = 0; i < own.variables.count; i++) {
        struct ir_node *next =
            copy_node(lowering, &own, loop->variables.items[own.variables.items[i]].next);
        own.copy->variables.items[i].next = next;
    }
    loop_close(lowering);
    return ir_add(lowering->graph, draft);
}

static struct ir_node *copy_carried(struct lowering *lowering, struct stand_in *own,
                                    const struct ir_node *node)
{
    struct ir_graph *graph = lowering->graph;
    if (own->copy)
        return ir_carried(graph, own->copy, copy_variable(lowering, own, node->variable));
    struct ir_node *initial = copy_node(lowering, own->outer, ir_variable_of(node)->initial);
    struct ir_node before = {.op = IR_READ,
                             .loop = node->loop,
                             .variable = node->variable,
                             .operands = {ir_unary(graph, IR_PREVIOUS, own->point)}};
    struct ir_node *is_first = ir_binary(graph, IR_SAME_POINT, own->point, ir_point(graph, 0));
    return ir_ternary(graph, IR_PICK, is_first, initial, copy_result(lowering, own->outer, before));
}

static struct ir_node *copy_anew(struct lowering *lowering, struct stand_in *own,
                                 const struct ir_node *node)
{
    if (node->op == IR_STEP)
        return own->copy ? ir_step(lowering->graph, own->copy) : own->point;
    if (node->op == IR_CARRIED)
        return copy_carried(lowering, own, node);
    struct ir_node draft = *node;
    for (unsigned i = 0; i < ir_arity(node); i++)
        draft.operands[i] = copy_node(lowering, own, node->operands[i]);
    return node->loop ? copy_result(lowering, own, draft) : ir_add(lowering->graph, draft);
}

static struct ir_node *copy_node(struct lowering *lowering, struct stand_in *inner,
                                 struct ir_node *node)
{
    if (!node->scope.innermost)
        return node;
    struct stand_in *own = stand_in_for(inner, node->scope.innermost);
    void **place = map_place_of_pair(lowering->work, &own->nodes, node, NULL);
    if (!*place) {
        lower_enter(lowering);
        *place = copy_anew(lowering, own, node);
        lower_leave(lowering, NULL);
    }
    return *place;
}

struct ir_scope instance_scope(struct chain_number number)
{
    return ir_scope_with_state(number.node ? number.node->scope : number.process->scope);
}

struct ir_node *instance_of(struct lowering *lowering, struct chain_number number,
                            struct ir_node *const *points, struct ir_node *time)
{
    struct ir_graph *graph = lowering->graph;
    struct stand_in *inner = NULL, **end = &inner;
    for (struct ir_loop *loop = instance_scope(number).innermost; loop; loop = loop->outer) {
        *end = NEW(lowering->work, struct stand_in);
        **end = (struct stand_in){loop, .point = points[loop->depth]};
        end = &(*end)->outer;
    }
    if (number.node)
        return copy_node(lowering, inner, number.node);
    times_note(lowering, (struct noted_time){.node = time});
    struct ir_node read = {
        .op = IR_READ,
        .loop = number.process,
        .variable = number.variable,
        .operands = {ir_binary(graph, IR_LOCATE, ir_grid(graph, IR_GRID_FULL), time)}};
    struct ir_node *value = copy_result(lowering, inner, read);
    if (value->size)
        value = ir_binary(graph, IR_LOOKUP, value, ir_point(graph, number.element));
    return number.is_logarithm ? ir_unary(graph, IR_EXP, value) : value;
}
