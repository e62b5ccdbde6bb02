/* The built-in functions of vectors. */
#include <math.h>

#include "base/diagnostic.h"
#include "lower/lowering.h"

struct value *vector_of(struct lowering *lowering, struct value *const *elements, size_t count)
{
    for (size_t i = 1; i < count; i++)
        value_match_shapes(lowering, elements[0], elements[i], "the elements of a vector");
    return value_new(lowering, VALUE_VECTOR, elements, count);
}

struct value *vector_range(struct lowering *lowering, size_t length)
{
    struct value *vector = value_new(lowering, length > SHORT_VECTOR ? VALUE_RANGE : VALUE_VECTOR,
                                     NULL, length > SHORT_VECTOR ? 0 : length);
    vector->length = length;
    for (size_t i = 0; i < vector->count; i++)
        vector->parts[i] = value_scalar(lowering, ir_constant(lowering->graph, IR_REAL, (double)i));
    return vector;
}

static struct value *call_function(struct lowering *lowering, const struct traversal *traversal,
                                   struct value *state, struct value *const *elements)
{
    struct value *result = (struct value *)traversal->data;
    if (state)
        result = lower_apply(lowering, result, state);
    for (size_t i = 0; i < traversal->count; i++)
        result = lower_apply(lowering, result, elements[i]);
    return result;
}

struct value *vector_map(struct lowering *lowering, struct value *function, struct value *vector)
{
    return lower_traverse(lowering,
                          (struct traversal){call_function, &vector, .count = 1, .data = function});
}

struct each_draw {
    struct value *distribution;
    size_t series; /* from which each element numbers its draws */
};

static struct value *sample_once(struct lowering *lowering, const struct traversal *traversal,
                                 struct value *state, struct value *const *elements)
{
    (void)state, (void)elements;
    const struct each_draw *each = traversal->data;
    lowering->series = each->series;
    return lower_sample(lowering, each->distribution);
}

struct value *vector_draw(struct lowering *lowering, struct value *count,
                          struct value *distribution)
{
    struct value *indices = vector_range(lowering, lengths_evaluate(lowering, count->node));
    struct each_draw each = {distribution, lowering->series};
    return lower_traverse(lowering, (struct traversal){sample_once, &indices, .count = 1,
                                                       .draws = true, .data = &each});
}

static struct value *element_of_either(struct lowering *lowering, const struct traversal *traversal,
                                       struct value *state, struct value *const *elements)
{
    (void)state;
    struct ir_graph *graph = lowering->graph;
    struct value *const *halves = traversal->data;
    struct ir_node *index = elements[0]->node, *split = lengths_of(lowering, halves[0]);
    struct ir_node *is_in_front = ir_binary(graph, IR_LESS, index, split),
                   *beyond = ir_binary(graph, IR_SUBTRACT, index, split);
    if (is_in_front->is_known)
        return is_in_front->known != 0 ? value_index(lowering, halves[0], index)
                                       : value_index(lowering, halves[1], beyond);
    times_note_seam(lowering, is_in_front);
    struct value *front = value_index(lowering, halves[0], index);
    return lift_choice(lowering, value_scalar(lowering, is_in_front), front,
                       value_index(lowering, halves[1], beyond));
}

static struct value *append(struct lowering *lowering, struct value *const *halves)
{
    struct value *front = halves[0], *back = halves[1];
    require_value(lowering, value_is_vector(front));
    if (!front->length || !back->length)
        return front->length ? front : back;
    value_match_shapes(lowering, value_nth(lowering, front, 0), value_nth(lowering, back, 0),
                       "the elements of a vector");
    size_t length = front->length + back->length;
    lengths_limit(lowering, (double)length);
    if (front->kind != VALUE_VECTOR || back->kind != VALUE_VECTOR) {
        struct value *indices =
            lengths_range(lowering, ir_binary(lowering->graph, IR_ADD, lengths_of(lowering, front),
                                              lengths_of(lowering, back)));
        return lower_traverse(
            lowering, (struct traversal){element_of_either, &indices, .count = 1, .data = halves});
    }
    struct value *both = value_new(lowering, VALUE_VECTOR, NULL, length);
    for (size_t i = 0; i < length; i++) {
        lower_enter(lowering);
        both->parts[i] = lower_leave(lowering, i < front->count ? front->parts[i]
                                                                : back->parts[i - front->count]);
    }
    return both;
}

static struct value *sort(struct lowering *lowering, struct value *vector);

static struct value *infinite_if_padding(struct lowering *lowering,
                                         const struct traversal *traversal, struct value *state,
                                         struct value *const *elements)
{
    (void)state;
    struct value *vector = (struct value *)traversal->data;
    struct ir_node *point = elements[0]->node->operands[0];
    return value_scalar(lowering,
                        ragged_mask(lowering->graph, vector->extent, point,
                                    value_element(lowering, vector, point)->node, INFINITY));
}

/* Infinite padding stays at the end. */
static struct value *sort_ragged(struct lowering *lowering, struct value *vector)
{
    if (times_mix_here(lowering))
        ragged_refuse(vector->extent);
    struct value *indices = vector_range(lowering, vector->length);
    struct value *padded =
        lower_traverse(lowering, (struct traversal){infinite_if_padding, &indices, .count = 1,
                                                    .data = value_stored(lowering, vector)});
    struct value *sorted = sort(lowering, padded);
    sorted->extent = vector->extent;
    return sorted;
}

static struct value *sort(struct lowering *lowering, struct value *vector)
{
    struct ir_graph *graph = lowering->graph;
    if (vector->extent)
        return sort_ragged(lowering, vector);
    if (vector->length > SHORT_VECTOR)
        return value_of_table(lowering, ir_unary(graph, IR_SORT, value_as_table(lowering, vector)),
                              (struct shape){.depth = 1, .lengths = {vector->length}});
    struct value *sorted = value_new(lowering, VALUE_VECTOR, vector->parts, vector->count);
    for (size_t end = 1; end < sorted->count; end++) {
        for (size_t i = end; i > 0; i--) {
            struct ir_node *a = sorted->parts[i - 1]->node, *b = sorted->parts[i]->node;
            sorted->parts[i - 1] = value_scalar(lowering, ir_binary(graph, IR_MIN, a, b));
            sorted->parts[i] = value_scalar(lowering, ir_binary(graph, IR_MAX, a, b));
        }
    }
    return sorted;
}

static struct value *cholesky(struct lowering *lowering, struct value *matrix)
{
    size_t order = matrix->length;
    if (!order)
        return matrix;
    const struct value *row = value_nth(lowering, matrix, 0);
    require_value(lowering, value_is_vector(row));
    ragged_refuse(matrix->extent ? matrix->extent : row->extent);
    if (row->length != order)
        fail(lowering->work, ERROR_LENGTH, *lowering->graph->span, NULL,
             "`cholesky` needs a square matrix, but this one has %zu row%s of length %zu", order,
             text_plural(order), row->length);
    struct ir_node *factor =
        ir_unary(lowering->graph, IR_CHOLESKY, value_as_table(lowering, matrix));
    return value_of_table(lowering, factor, (struct shape){.depth = 2, .lengths = {order, order}});
}

struct value *vector_search(struct lowering *lowering, struct value *knots, struct ir_node *x)
{
    struct ir_graph *graph = lowering->graph;
    require_value(lowering, value_is_vector(knots));
    ragged_refuse(knots->extent);
    if (knots->length <= 1)
        return value_scalar(lowering, ir_constant(graph, IR_REAL, 0));
    const struct value *stored = knots->kind == VALUE_VIEW ? knots : value_stored(lowering, knots);
    bool is_a_table = stored->kind == VALUE_VIEW && stored->parts[0]->node->size == knots->length;
    struct ir_node *table = is_a_table ? stored->parts[0]->node : value_as_table(lowering, knots);
    struct ir_node draft = {.op = IR_SEARCH, .operands = {table, ir_point(graph, table->size), x}};
    return value_scalar(lowering, ir_unary(graph, IR_POSITION, ties_add(lowering, draft)));
}

struct value *vector_call(struct lowering *lowering, const struct value *call)
{
    struct value **arguments = call->parts, *last = arguments[call->count - 1];
    if (call->builtin == BUILTIN_RANGE)
        return lengths_range(lowering, last->node);
    require_value(lowering, value_is_vector(last));
    struct traversal traversal = {call_function, &last, .count = 1, .data = arguments[0]};
    switch (call->builtin) {
    case BUILTIN_LENGTH:
        return value_scalar(lowering, lengths_of(lowering, last));
    case BUILTIN_APPEND:
        return append(lowering, arguments);
    case BUILTIN_SORT:
        return sort(lowering, last);
    case BUILTIN_CHOLESKY:
        return cholesky(lowering, last);
    case BUILTIN_ZIP_WITH:
        traversal.inputs = arguments + 1;
        traversal.count = 2;
        break;
    case BUILTIN_FOLDL:
    case BUILTIN_SCANL:
        traversal.state = arguments[1];
        traversal.is_fold = call->builtin == BUILTIN_FOLDL;
        break;
    default:
        break;
    }
    return lower_traverse(lowering, traversal);
}
