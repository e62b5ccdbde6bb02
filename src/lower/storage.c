/* Putting vectors into tables: a table for each scalar of an element, with rows one after another.
 * A table costs nothing here; it takes memory only if something live ends up using it. */
#include "lower/lowering.h"

static struct ir_node *end_of_list(struct ir_graph *graph)
{
    return ir_add(graph, (struct ir_node){.op = IR_END});
}

static struct ir_node *add_item(struct lowering *lowering, struct ir_node *item,
                                struct ir_node *list, void *data)
{
    (void)data;
    return ir_binary(lowering->graph, IR_ITEM, item,
                     list->type == IR_LIST ? list : end_of_list(lowering->graph));
}

static struct ir_node *pack(struct lowering *lowering, struct ir_node *list, struct ir_node *same,
                            void *data)
{
    (void)same, (void)data;
    return ir_unary(lowering->graph, IR_PACK, list);
}

static struct value *pack_elements(struct lowering *lowering, const struct value *vector)
{
    struct value *lists = NULL;
    for (size_t i = vector->count; i-- > 0;) {
        struct value *items = value_stored_as_reals(lowering, vector->parts[i]);
        lists = value_zip(lowering, items, lists ? lists : items, add_item, NULL);
    }
    return value_zip(lowering, lists, lists, pack, NULL);
}

static struct value *same_element(struct lowering *lowering, const struct traversal *traversal,
                                  struct value *state, struct value *const *elements)
{
    (void)lowering, (void)traversal, (void)state;
    return elements[0];
}

static struct value *store_long_vector(struct lowering *lowering, struct value *vector)
{
    if (vector->kind != VALUE_VECTOR && vector->kind != VALUE_SEQUENCE)
        vector = lower_traverse(lowering, (struct traversal){same_element, &vector, .count = 1});
    struct value *template = vector->kind == VALUE_VECTOR
                                 ? pack_elements(lowering, vector)
                                 : loop_read(lowering, vector->parts[0], NULL);
    struct value *view = value_new(lowering, VALUE_VIEW, &template, 1);
    view->length = vector->length;
    view->extent = vector->extent;
    view->node = ir_point(lowering->graph, 0);
    view->is_whole = true;
    return view;
}

struct value *value_stored(struct lowering *lowering, struct value *value)
{
    if (value->kind == VALUE_SCALAR || value->is_whole)
        return value;
    if (value->stored)
        return value->stored;
    lower_enter(lowering);
    if (value_is_vector(value) && value->length > SHORT_VECTOR)
        return lower_leave(lowering, value->stored = store_long_vector(lowering, value));
    struct value *result = value_like(lowering, value);
    for (size_t i = 0; i < value->count; i++)
        result->parts[i] = value_stored(lowering, value->parts[i]);
    return lower_leave(lowering, value->stored = result);
}

static struct ir_node *as_real(struct ir_graph *graph, struct ir_node *node)
{
    return node->type == IR_BOOL ? ir_unary(graph, IR_INDICATOR, node) : node;
}

static struct value *with_flags(struct lowering *lowering, struct value *value)
{
    if (value->kind == VALUE_SCALAR && value->node->type == IR_BOOL) {
        struct value *number = value_scalar(lowering, as_real(lowering->graph, value->node));
        return value_new(lowering, VALUE_FLAG, &number, 1);
    }
    if (value->kind == VALUE_SCALAR || value->kind == VALUE_VIEW)
        return value;
    lower_enter(lowering);
    struct value *result = value_like(lowering, value);
    for (size_t i = 0; i < value->count; i++)
        result->parts[i] = with_flags(lowering, value->parts[i]);
    return lower_leave(lowering, result);
}

struct value *value_stored_as_reals(struct lowering *lowering, struct value *value)
{
    return with_flags(lowering, value_stored(lowering, value));
}

/* A scalar value whose node may be a table, or an empty tuple if there are no numbers. */
static struct value *flat_element(struct lowering *lowering, const struct traversal *traversal,
                                  struct value *state, struct value *const *elements)
{
    (void)traversal, (void)state;
    ir_node_list nodes = {0};
    value_flatten(lowering, elements[0], &nodes);
    if (!nodes.count)
        return value_new(lowering, VALUE_TUPLE, NULL, 0);
    return value_scalar(lowering,
                        nodes.count == 1 ? nodes.items[0] : ir_pack(lowering->graph, nodes));
}

void value_flatten(struct lowering *lowering, struct value *value, ir_node_list *nodes)
{
    lower_enter(lowering);
    ragged_refuse(value->extent);
    if (value->kind == VALUE_SCALAR) {
        PUSH(lowering->work, *nodes, as_real(lowering->graph, value->node));
    } else if (value_is_vector(value) && value->kind != VALUE_VECTOR) {
        struct value *rows =
            lower_traverse(lowering, (struct traversal){flat_element, &value, .count = 1});
        value_flatten(lowering, value_stored(lowering, rows)->parts[0], nodes);
    } else {
        for (size_t i = 0; i < value->count; i++)
            value_flatten(lowering, value->parts[i], nodes);
    }
    lower_leave(lowering, value);
}

struct ir_node *value_as_table(struct lowering *lowering, struct value *value)
{
    ir_node_list nodes = {0};
    value_flatten(lowering, value, &nodes);
    return nodes.count == 1 && nodes.items[0]->size ? nodes.items[0]
                                                    : ir_pack(lowering->graph, nodes);
}
