/* The forward sweep: beside each value goes its derivative in each direction. It needs no memory,
 * and what the host computes once a run gets its derivatives there too. */
#include "derive/copier.h"
#include "derive/derive.h"

struct tangents {
    struct direction direction;
    const bool *active;
    struct ir_node **nodes; /* by source id; NULL is 0 */
    size_t **variables;     /* by source loop: one more than the tangent's index, or 0 */
};

struct forward {
    struct copier copier;
    struct tangents *tangents;
    size_t count;
    struct map zero_tables;
};

static struct ir_node *zero_like(struct forward *forward, const struct ir_node *node)
{
    struct ir_graph *graph = forward->copier.graph;
    if (!node->size || node->op == IR_BLANK)
        return ir_blank(graph, IR_REAL, node->size);
    void **place = map_place(graph->work, &forward->zero_tables, &node->size, sizeof node->size);
    if (!*place)
        *place = derive_places(graph, node->size, ir_constant(graph, IR_REAL, -1));
    return *place;
}

static struct ir_node *tangent_of(struct forward *forward, const struct tangents *tangents,
                                  const struct ir_node *node)
{
    return tangents->nodes[node->id] ? tangents->nodes[node->id] : zero_like(forward, node);
}

static struct ir_node *tangent_of_pack(struct forward *forward, const struct tangents *tangents,
                                       const struct ir_node *list)
{
    ir_node_list items = {0};
    for (; list->op == IR_ITEM; list = list->operands[1])
        PUSH(forward->copier.work, items, tangent_of(forward, tangents, list->operands[0]));
    return ir_pack(forward->copier.graph, items);
}

static struct ir_node *tangent_of_operator(const struct forward *forward,
                                           const struct tangents *tangents,
                                           const struct ir_node *node)
{
    struct application application = copier_application(&forward->copier, node);
    struct ir_node *sum = NULL;
    /* From the last, so that a product is fused with what is added to it. */
    for (unsigned i = ir_arity(node); i-- > 0;) {
        struct ir_node *slope = tangents->nodes[node->operands[i]->id];
        if (slope && derive_flows(node, i))
            sum = derive_add(forward->copier.graph, &application, i, slope, sum);
    }
    return sum;
}

static struct ir_node *new_tangent(struct forward *forward, const struct tangents *tangents,
                                   const struct ir_node *node)
{
    const struct copier *copier = &forward->copier;
    struct ir_graph *graph = copier->graph;
    struct ir_node *const *operands = node->operands;
    switch (node->op) {
    case IR_PARAMETER: {
        double element = (double)tangents->direction.element;
        return node->size ? derive_places(graph, node->size, ir_constant(graph, IR_REAL, element))
                          : ir_constant(graph, IR_REAL, 1);
    }
    case IR_CARRIED:
    case IR_RESULT:
        return (node->op == IR_CARRIED ? ir_carried : ir_result)(
            graph, copier->loops[node->loop->id].loop,
            tangents->variables[node->loop->id][node->variable] - 1);
    case IR_ITEM:
        return NULL;
    case IR_PACK:
        return tangent_of_pack(forward, tangents, operands[0]);
    case IR_SORT:
        return derive_transform(graph, IR_SORT_BY, copy_of(copier, operands[0]),
                                tangent_of(forward, tangents, operands[0]));
    case IR_CHOLESKY:
        return derive_transform(graph, IR_CHOLESKY_SLOPE, copy_of(copier, node),
                                tangent_of(forward, tangents, operands[0]));
    case IR_LOOKUP:
        return ir_binary(graph, IR_LOOKUP, tangent_of(forward, tangents, operands[0]),
                         copy_of(copier, operands[1]));
    case IR_CHOOSE:
    case IR_PICK: {
        struct ir_node *first = tangent_of(forward, tangents, operands[1]);
        return ir_ternary(graph, node->op, copy_of(copier, operands[0]), first,
                          tangent_of(forward, tangents, operands[2]));
    }
    default:
        return tangent_of_operator(forward, tangents, node);
    }
}

static void add_variables(struct forward *forward, struct tangents *tangents,
                          const struct ir_loop *source, struct ir_loop *loop)
{
    const struct copier *copier = &forward->copier;
    size_t *places = NEW_ARRAY(copier->work, size_t, source->variables.count);
    for (size_t i = 0; i < source->variables.count; i++) {
        struct ir_variable variable = source->variables.items[i];
        if (!ir_carries(copier->source, source, i) ||
            !is_active_variable(tangents->active, &variable))
            continue;
        variable.initial = tangent_of(forward, tangents, variable.initial);
        variable.name = "tangent";
        places[i] = 1 + ir_loop_add_variable(copier->graph, loop, variable);
    }
    tangents->variables[source->id] = places;
}

static void finish_variables(struct forward *forward, const struct tangents *tangents,
                             const struct ir_loop *source, struct ir_loop *loop)
{
    const size_t *places = tangents->variables[source->id];
    for (size_t i = 0; i < source->variables.count; i++)
        if (places[i])
            loop->variables.items[places[i] - 1].next =
                tangent_of(forward, tangents, source->variables.items[i].next);
}

static void sweep_block(struct forward *forward, ir_block block, struct ir_loop *outer)
{
    struct tangents *all = forward->tangents, *end = all + forward->count;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        const struct ir_loop *source = block.items[i].loop;
        if (node) {
            copier_node(&forward->copier, node);
            for (struct tangents *tangents = all; tangents < end; tangents++)
                if (tangents->active[node->id])
                    tangents->nodes[node->id] = new_tangent(forward, tangents, node);
            continue;
        }
        struct ir_loop *loop = copier_open(&forward->copier, source, outer, NULL);
        for (struct tangents *tangents = all; tangents < end; tangents++)
            add_variables(forward, tangents, source, loop);
        sweep_block(forward, block.items[i].body, loop);
        for (const struct tangents *tangents = all; tangents < end; tangents++)
            finish_variables(forward, tangents, source, loop);
        copier_close(&forward->copier, source, loop);
    }
}

static struct tangents tangents_new(struct work *work, const struct ir_graph *graph,
                                    struct direction direction)
{
    bool *parameters = NEW_ARRAY(work, bool, direction.parameter + 1);
    parameters[direction.parameter] = true;
    return (struct tangents){direction,
                             derive_active(work, graph, parameters, direction.parameter + 1),
                             NEW_ARRAY(work, struct ir_node *, graph->nodes.count),
                             NEW_ARRAY(work, size_t *, graph->loops.count)};
}

ir_node_list *derive_forward(const struct ir_graph *from, struct ir_graph *to,
                             const struct direction *directions, size_t count)
{
    struct work *work = to->work;
    struct forward forward = {copier_new(from, to), NEW_ARRAY(work, struct tangents, count),
                              .count = count};
    for (size_t i = 0; i < count; i++)
        forward.tangents[i] = tangents_new(work, from, directions[i]);
    sweep_block(&forward, forward.copier.source->body, NULL);
    copier_outputs(&forward.copier);

    ir_node_list *derivatives = NEW_ARRAY(work, ir_node_list, count);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < from->outputs.count; j++)
            PUSH(work, derivatives[i],
                 tangent_of(&forward, &forward.tangents[i], from->outputs.items[j]));
    return derivatives;
}
