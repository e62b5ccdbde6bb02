/* Taking elements out of vectors. No point that reaches the IR lies outside its table. */
#include "lower/lowering.h"

static struct value *unrolled(struct lowering *lowering, struct value *vector)
{
    struct value *result = value_new(lowering, VALUE_VECTOR, NULL, vector->length);
    for (size_t i = 0; i < vector->length; i++)
        result->parts[i] = value_nth(lowering, vector, i);
    return result;
}

/* The element that a template has in a row of its tables. */
static struct value *fill_in(struct lowering *lowering, struct value *template, struct ir_node *row)
{
    struct ir_graph *graph = lowering->graph;
    if (template->kind == VALUE_SCALAR)
        return template->node->size
                   ? value_scalar(lowering, ir_binary(graph, IR_LOOKUP, template->node, row))
                   : template;

    lower_enter(lowering);
    struct value *result = value_like(lowering, template);
    for (size_t i = 0; i < template->count; i++)
        result->parts[i] = template->kind == VALUE_VIEW
                               ? template->parts[i]
                               : fill_in(lowering, template->parts[i], row);
    if (template->kind == VALUE_FLAG)
        result = value_scalar(lowering, ir_binary(graph, IR_UNEQUAL, result->parts[0]->node,
                                                  ir_constant(graph, IR_REAL, 0)));
    if (template->kind == VALUE_VIEW) {
        result->node = row;
        result->is_whole = false;
        result = result->length <= SHORT_VECTOR ? unrolled(lowering, result) : result;
    }
    return lower_leave(lowering, result);
}

struct value *value_element(struct lowering *lowering, struct value *vector, struct ir_node *point)
{
    struct ir_graph *graph = lowering->graph;
    bool is_constant = point->op == IR_CONSTANT;
    if (vector->kind == VALUE_VECTOR && is_constant)
        return vector->parts[(size_t)point->number];
    if (vector->kind == VALUE_RANGE && (is_constant || point->op == IR_STEP))
        return value_scalar(lowering, is_constant ? ir_constant(graph, IR_REAL, point->number)
                                                  : ir_unary(graph, IR_POSITION, point));
    if (vector->kind == VALUE_SEQUENCE)
        return fill_in(lowering, loop_read(lowering, vector->parts[0], point), ir_point(graph, 0));
    if (vector->kind == VALUE_GUARDED) {
        lower_enter(lowering);
        return lower_leave(
            lowering, value_if_found(lowering, value_element(lowering, vector->parts[0], point),
                                     vector->node));
    }
    if (vector->kind != VALUE_VIEW)
        vector = value_stored(lowering, vector);
    return fill_in(lowering, vector->parts[0],
                   ir_flatten(graph, vector->node, vector->length, point));
}

struct value *value_nth(struct lowering *lowering, struct value *vector, size_t index)
{
    return value_element(lowering, vector, ir_point(lowering->graph, index));
}

struct value *value_if_found(struct lowering *lowering, struct value *value, struct ir_node *point)
{
    struct ir_graph *graph = lowering->graph;
    if (value->kind == VALUE_SCALAR)
        return value_scalar(lowering, ir_binary(graph, IR_IF_FOUND, point, value->node));
    if (value_is_function(value) || value_is_distribution(value)) {
        struct ir_node *is_found =
            ir_binary(graph, IR_IF_FOUND, point, ir_constant(graph, IR_BOOL, 1));
        return lift_choice(lowering, value_scalar(lowering, is_found), value, value);
    }
    if (value_is_vector(value) && value->kind != VALUE_VECTOR) {
        struct value *guarded = value_new(lowering, VALUE_GUARDED, &value, 1);
        guarded->length = value->length;
        guarded->extent = value->extent;
        guarded->node = point;
        return guarded;
    }
    lower_enter(lowering);
    struct value *result = value_like(lowering, value);
    for (size_t i = 0; i < value->count; i++)
        result->parts[i] = value_if_found(lowering, value->parts[i], point);
    return lower_leave(lowering, result);
}

static struct value *choose_element(struct lowering *lowering, const struct value *vector,
                                    struct ir_node *index)
{
    struct ir_graph *graph = lowering->graph;
    struct value *chosen = vector->parts[0];
    for (size_t i = 1; i < vector->count; i++) {
        struct ir_node *is_reached =
            ir_binary(graph, IR_GREATER, index, ir_constant(graph, IR_REAL, (double)i - 0.5));
        times_note_seam(lowering, is_reached);
        chosen =
            lift_choice(lowering, value_scalar(lowering, is_reached), vector->parts[i], chosen);
    }
    return chosen;
}

/* Whether the index is an element of a `range` or a knot's index, and the vector is long enough. */
static bool needs_no_check(const struct lowering *lowering, const struct value *vector,
                           const struct ir_node *index)
{
    if (index->op != IR_POSITION)
        return false;
    const struct ir_node *point = index->operands[0];
    const struct attempt *attempt = traverse_attempt(lowering, point->loop);
    if (vector->extent)
        return attempt && attempt->extent == vector->extent;
    return (point->op == IR_SEARCH ? point->operands[0]->size : point->loop->length) <=
           vector->length;
}

struct value *value_index(struct lowering *lowering, struct value *vector, struct ir_node *index)
{
    struct ir_graph *graph = lowering->graph;
    if (is_missing(vector))
        return vector;
    bool is_addressable = vector->length > SHORT_VECTOR && value_is_data(vector);
    if (is_addressable && needs_no_check(lowering, vector, index))
        return value_element(lowering, vector, index->operands[0]);

    struct ir_node *point = ir_binary(graph, IR_INDEX, index, lengths_of(lowering, vector));
    if (point->is_known && point->known >= 0)
        return value_nth(lowering, vector, (size_t)point->known);
    struct value *found =
        !vector->length   ? value_scalar(lowering, ir_constant(graph, IR_REAL, 0))
        : point->is_known ? value_nth(lowering, vector, 0)
        : is_addressable
            ? value_element(lowering, vector, ir_binary(graph, IR_LATER, point, ir_point(graph, 0)))
            : choose_element(lowering, vector, index);
    return value_if_found(lowering, found, point);
}

struct value *value_of_table(struct lowering *lowering, struct ir_node *table, struct shape shape)
{
    struct value *template = value_scalar(lowering, table);
    for (unsigned level = shape.depth; level-- > 0;) {
        template = value_new(lowering, VALUE_VIEW, &template, 1);
        template->length = shape.lengths[level];
    }
    return fill_in(lowering, template, ir_point(lowering->graph, 0));
}
