/* Maps, folds and scans. Over a long vector the step is lowered once, as a sequence. It is lowered
 * once for each element if the vector is short, or if the step turns out to need that. */
#include "base/diagnostic.h"
#include "lower/lowering.h"

/* Random values that are written out one by one are already in registers. */
enum { LONGEST_UNROLLED_LITERAL = 32 };

/* One of the vectors, which must all have one length. */
static const struct value *common_shape(struct lowering *lowering,
                                        const struct traversal *traversal)
{
    const struct value *first = NULL;
    for (size_t i = 0; i < traversal->count; i++) {
        const struct value *input = traversal->inputs[i];
        if (!value_is_vector(input))
            continue;
        if (first)
            ragged_require_same(first, input);
        if (first && first->length != input->length)
            fail(lowering->work, ERROR_LENGTH, *lowering->graph->span, NULL,
                 "vectors that are combined must have equal lengths, but one has %zu and another "
                 "%zu",
                 first->length, input->length);
        first = input;
    }
    require_value(lowering, first);
    return first;
}

static struct value *take_step(struct lowering *lowering, const struct traversal *traversal,
                               struct value *state, struct ir_node *point)
{
    struct value *elements[IR_MOST_OPERANDS];
    for (size_t i = 0; i < traversal->count; i++) {
        struct value *input = traversal->inputs[i];
        elements[i] = value_is_vector(input) ? value_element(lowering, input, point) : input;
    }
    return traversal->step(lowering, traversal, state, elements);
}

static struct value *traverse_unrolled(struct lowering *lowering, const struct traversal *traversal,
                                       size_t length)
{
    struct value **results = NEW_ARRAY(lowering->work, struct value *, length),
                 *state = traversal->state;
    for (size_t i = 0; i < length; i++) {
        results[i] = take_step(lowering, traversal, state, ir_point(lowering->graph, i));
        if (state) {
            value_match_shapes(lowering, state, results[i], "successive states");
            state = results[i];
        }
    }
    return traversal->is_fold ? state : vector_of(lowering, results, length);
}

static struct ir_node *add_output(struct lowering *lowering, struct ir_node *next,
                                  struct ir_node *same, void *data)
{
    (void)same, (void)data;
    struct ir_graph *graph = lowering->graph;
    struct ir_variable variable = {.initial = ir_blank(graph, next->type, next->size),
                                   .next = next};
    return ir_carried(graph, lowering->loop, ir_loop_add_variable(graph, lowering->loop, variable));
}

static void close_attempt(struct lowering *lowering, const struct attempt *attempt)
{
    for (size_t i = 0; attempt->extent && i < attempt->loop->variables.count; i++)
        attempt->loop->variables.items[i].extent = attempt->extent->end;
    times_close_loop(lowering, attempt);
}

static struct value *traverse_in_loop(struct lowering *lowering, const struct traversal *traversal,
                                      struct attempt *attempt)
{
    struct ir_loop *loop = attempt->loop;
    struct ir_node *outer_stream = traversal->draws ? loop_open_stream(lowering) : NULL;
    struct value *state = traversal->state ? loop_carry(lowering, traversal->state) : NULL;
    struct value *result = take_step(lowering, traversal, state, ir_step(lowering->graph, loop));
    if (!value_is_data(result))
        traverse_unroll(attempt);
    if (state)
        loop_set_next(lowering, state, result);
    if (outer_stream)
        loop_close_stream(lowering, outer_stream);
    if (traversal->is_fold) {
        close_attempt(lowering, attempt);
        return attempt->extent
                   ? ragged_last_state(lowering, attempt->extent, state)
                   : loop_read(lowering, state, ir_point(lowering->graph, loop->length - 1));
    }

    struct value *template = value_stored_as_reals(lowering, result);
    ragged_refuse_within(template, attempt);
    template = value_zip(lowering, template, template, add_output, NULL);
    close_attempt(lowering, attempt);
    struct value *sequence = value_new(lowering, VALUE_SEQUENCE, &template, 1);
    sequence->loop = loop;
    sequence->length = loop->length;
    sequence->extent = attempt->extent;
    return sequence;
}

/* What was lowered stays in the graph as dead code, so its loops have to be well formed. */
static void abandon_loops(struct lowering *lowering, const struct ir_loop *outer)
{
    while (lowering->loop != outer) {
        struct ir_loop *loop = lowering->loop;
        for (size_t i = 0; i < loop->variables.count; i++)
            loop->variables.items[i].next = loop->variables.items[i].initial;
        loop_close(lowering);
    }
}

/* Returns NULL if the step asks to be unrolled. */
static struct value *attempt_loop(struct lowering *lowering, const struct traversal *traversal,
                                  const struct value *shape)
{
    struct ir_node *const stream = lowering->stream;
    const struct span *const span = lowering->graph->span;
    const unsigned depth = lowering->depth;
    struct attempt *const attempt = NEW(lowering->work, struct attempt);
    attempt->loop = loop_open(lowering, IR_LOOP_SEQUENCE);
    attempt->loop->length = shape->length;
    attempt->extent = shape->extent;
    attempt->may_be_empty = (shape->extent && !shape->extent->least) ||
                            (lowering->attempt && lowering->attempt->may_be_empty);
    attempt->outer = lowering->attempt;
    attempt->site = span;
    attempt->draws = traversal->draws;
    lowering->attempt = attempt;
    PUSH(lowering->work, lowering->attempts, attempt);
    if (setjmp(attempt->unroll) == 0) {
        struct value *result = traverse_in_loop(lowering, traversal, attempt);
        lowering->attempt = attempt->outer;
        return result;
    }
    abandon_loops(lowering, attempt->loop->outer);
    if (lowering->chain)
        chain_restart(lowering->chain);
    lowering->attempt = attempt->outer;
    lowering->stream = stream;
    lowering->graph->span = span;
    lowering->depth = depth;
    return NULL;
}

struct attempt *traverse_attempt(const struct lowering *lowering, const struct ir_loop *loop)
{
    struct attempt *attempt = lowering->attempt;
    while (attempt && attempt->loop != loop)
        attempt = attempt->outer;
    return attempt;
}

void traverse_unroll(struct attempt *attempt)
{
    longjmp(attempt->unroll, 1);
}

static bool is_fixed(struct lowering *lowering, struct value *value)
{
    if (value->kind == VALUE_SCALAR)
        return value->node->is_fixed;
    lower_enter(lowering);
    bool all_are = true;
    for (size_t i = 0; all_are && i < value->count; i++)
        all_are = is_fixed(lowering, value->parts[i]);
    lower_leave(lowering, value);
    return all_are;
}

static bool suits_loop(struct lowering *lowering, const struct traversal *traversal, size_t length)
{
    if (length <= SHORT_VECTOR || traversal->is_unrolled ||
        (traversal->state && !value_is_data(traversal->state)) || times_mix_here(lowering))
        return false;
    for (size_t i = 0; i < traversal->count; i++) {
        struct value *input = traversal->inputs[i];
        if (input->kind == VALUE_VECTOR &&
            (!value_is_data(input) ||
             (length <= LONGEST_UNROLLED_LITERAL && !is_fixed(lowering, input))))
            return false;
    }
    return true;
}

/* A time that is read in an empty loop is not fixed, so a later read must note it again. */
static void forget_applications(struct lowering *lowering, size_t first)
{
    for (; lowering->tentative.count > first; lowering->tentative.count--)
        *LAST(lowering->tentative) = NULL;
}

struct value *lower_traverse(struct lowering *lowering, struct traversal traversal)
{
    lower_enter(lowering);
    const struct value *shape = common_shape(lowering, &traversal);
    size_t first_tentative = lowering->tentative.count;
    struct value *result = suits_loop(lowering, &traversal, shape->length)
                               ? attempt_loop(lowering, &traversal, shape)
                               : NULL;
    if (shape->extent || !result)
        forget_applications(lowering, first_tentative);
    if (result)
        return lower_leave(lowering, result);
    ragged_refuse(shape->extent);
    return lower_leave(lowering, traverse_unrolled(lowering, &traversal, shape->length));
}
