/* Ragged vectors, whose length differs between the steps of the maps and folds around them.
 *
 * The lengths of all those steps are worked out here, into a table. The vector has room for the
 * longest. Its other places are padding, which may be computed but never counts: a fold is read at
 * the last real element, and an index beyond that is outside. Whatever cannot ignore padding has
 * the enclosing loop unrolled, so that each length is a constant again. */
#include <math.h>

#include "base/bounds.h"
#include "ir/analysis.h"
#include "lower/lowering.h"

void ragged_refuse(const struct extent *extent)
{
    if (extent)
        traverse_unroll(extent->attempt);
}

void ragged_require_same(const struct value *a, const struct value *b)
{
    if (a->extent != b->extent)
        ragged_refuse(a->extent ? a->extent : b->extent);
}

void ragged_refuse_within(const struct value *value, const struct attempt *attempt)
{
    if (value->extent && value->extent->attempt == attempt)
        ragged_refuse(value->extent);
    size_t count = value_is_vector(value) && value->count ? 1 : value->count;
    for (size_t i = 0; i < count; i++)
        ragged_refuse_within(value->parts[i], attempt);
}

struct ir_node *ragged_mask(struct ir_graph *graph, const struct extent *extent,
                            struct ir_node *point, struct ir_node *value, double padding)
{
    return ir_ternary(graph, IR_PICK, ir_binary(graph, IR_EARLIER, point, extent->end), value,
                      ir_constant(graph, IR_REAL, padding));
}

/* Whether the node is made of constants, arguments and the steps of open sequences alone. */
static bool is_per_run(struct lowering *lowering, struct ir_node *length, bool *has_parameter)
{
    struct work *work = lowering->work;
    struct map seen = {0};
    ir_node_list pending = {0};
    PUSH(work, pending, length);
    while (pending.count) {
        struct ir_node *node = pending.items[--pending.count], *sources[IR_MOST_SOURCES];
        void **place = map_place_of_pair(work, &seen, node, NULL);
        if (*place)
            continue;
        *place = node;
        if (times_never_fixed(node) || (node->op == IR_CARRIED && !node->loop->is_closed))
            return false;
        *has_parameter |= node->op == IR_PARAMETER;
        for (unsigned i = ir_sources(node, sources); i-- > 0;)
            PUSH(work, pending, sources[i]);
    }
    return true;
}

/* The length, or 0 in a step that is itself padding. */
static struct ir_node *without_padding(struct lowering *lowering, struct ir_node *length)
{
    struct ir_graph *graph = lowering->graph;
    for (const struct attempt *attempt = lowering->attempt; attempt; attempt = attempt->outer)
        if (attempt->extent && (length->scope.depths >> attempt->loop->depth & 1))
            length = ragged_mask(graph, attempt->extent, ir_step(graph, attempt->loop), length, 0);
    return length;
}

/* The node's values in all the steps of the loops that it depends on, from `depth` inwards. */
static struct ir_node *table_of_steps(struct lowering *lowering, struct ir_node *node,
                                      unsigned depth, struct ir_node **points)
{
    const struct ir_loop *original = NULL;
    for (const struct ir_loop *loop = node->scope.innermost; loop; loop = loop->outer)
        if (loop->depth >= depth && (node->scope.depths >> loop->depth & 1))
            original = loop;
    if (!original)
        return instance_of(lowering, (struct chain_number){.node = node}, points, NULL);
    struct ir_loop *loop = loop_open(lowering, IR_LOOP_SEQUENCE);
    loop->length = original->length;
    points[original->depth] = ir_step(lowering->graph, loop);
    loop_collect(lowering, table_of_steps(lowering, node, original->depth + 1, points));
    loop_close(lowering);
    return ir_store(lowering->graph, loop, 0);
}

static double count_steps(struct ir_scope scope)
{
    double count = 1;
    for (const struct ir_loop *loop = scope.innermost; loop; loop = loop->outer)
        count *= scope.depths >> loop->depth & 1 ? (double)loop->length : 1;
    return count;
}

/* Rounds the lengths, and finds their range. Returns false if one is no length. */
static bool measure(double *lengths, size_t count, struct extent *extent)
{
    extent->least = SIZE_MAX;
    for (size_t i = 0; i < count; i++) {
        double whole = round(lengths[i]);
        if (!(fabs(lengths[i] - whole) <= LENGTH_TOLERANCE && whole >= 0 &&
              whole <= LIMIT_VECTOR_LENGTH))
            return false;
        lengths[i] = fabs(whole);
        extent->least = (size_t)whole < extent->least ? (size_t)whole : extent->least;
        extent->most = (size_t)whole > extent->most ? (size_t)whole : extent->most;
    }
    return true;
}

/* Equal lengths must have one extent, however they are written, for vectors to be combined. */
static void **place_of_lengths(struct lowering *lowering, struct ir_scope scope, double *lengths,
                               size_t count)
{
    lengths[count] = (double)scope.innermost->id;
    lengths[count + 1] = (double)scope.depths;
    return map_place(lowering->work, &lowering->extents, lengths, (count + 2) * sizeof *lengths);
}

static struct extent *extent_new(struct lowering *lowering, struct ir_node *length,
                                 struct attempt *attempt)
{
    struct work *work = lowering->work;
    struct ir_graph *graph = lowering->graph;
    bool has_parameter = false;
    length = without_padding(lowering, length);
    if (count_steps(length->scope) > LIMIT_VECTOR_LENGTH ||
        !is_per_run(lowering, length, &has_parameter))
        traverse_unroll(attempt);
    struct ir_node *table =
        table_of_steps(lowering, length, 0, (struct ir_node *[LIMIT_LOOP_DEPTH]){0});
    double *lengths = NEW_ARRAY(work, double, table->size + 2);
    lowering->request.evaluate(lowering->request.data, graph, table, lengths);
    struct extent *extent = NEW(work, struct extent);
    /* Unrolled, the length is refused only if a step really needs it. */
    if (!measure(lengths, table->size, extent))
        traverse_unroll(attempt);
    if (has_parameter) {
        PUSH(work, lowering->lowered.lengths, table);
        for (size_t i = 0; i < table->size; i++)
            PUSH(work, lowering->lowered.assumed_lengths, (size_t)lengths[i]);
    }
    void **place = place_of_lengths(lowering, length->scope, lengths, table->size);
    if (*place)
        return *place;

    /* The host's table decides, since a kernel in single precision might round otherwise. */
    struct ir_node *row = ir_place_of_steps(graph, length->scope);
    extent->length = ir_unary(graph, IR_ROUND, ir_binary(graph, IR_LOOKUP, table, row));
    extent->end = ir_binary(graph, IR_INDEX, extent->length,
                            ir_constant(graph, IR_REAL, (double)extent->most + 1));
    extent->attempt = attempt;
    *map_place_of_pair(work, &lowering->extents, extent->length, NULL) = extent;
    return *place = extent;
}

struct value *ragged_range(struct lowering *lowering, struct ir_node *length,
                           struct attempt *attempt)
{
    void **place = map_place_of_pair(lowering->work, &lowering->extents, length, NULL);
    if (!*place)
        *place = extent_new(lowering, length, attempt);
    const struct extent *extent = *place;
    if (extent->least == extent->most)
        return vector_range(lowering, extent->most);
    attempt->has_ragged = true;
    /* A short vector would be unrolled. */
    struct value *range =
        vector_range(lowering, extent->most > SHORT_VECTOR ? extent->most : SHORT_VECTOR + 1);
    range->extent = extent;
    return range;
}

static struct ir_node *unless_empty(struct lowering *lowering, struct ir_node *last,
                                    struct ir_node *carried, void *is_filled)
{
    return ir_ternary(lowering->graph, IR_PICK, is_filled, last, ir_variable_of(carried)->initial);
}

struct value *ragged_last_state(struct lowering *lowering, const struct extent *extent,
                                const struct value *carried)
{
    struct ir_graph *graph = lowering->graph;
    struct value *last = loop_read(lowering, carried, ir_unary(graph, IR_PREVIOUS, extent->end));
    return extent->least ? last
                         : value_zip(lowering, last, carried, unless_empty,
                                     ir_binary(graph, IR_EARLIER, ir_point(graph, 0), extent->end));
}

struct ir_node *ragged_mask_time(struct lowering *lowering, struct ir_node *time)
{
    struct ir_graph *graph = lowering->graph;
    for (const struct attempt *attempt = lowering->attempt; attempt; attempt = attempt->outer) {
        if (!attempt->extent)
            continue;
        if (time->scope.depths >> attempt->loop->depth & 1)
            time = ragged_mask(graph, attempt->extent, ir_step(graph, attempt->loop), time, 0);
        else if (!attempt->extent->least)
            time = ragged_mask(graph, attempt->extent, ir_point(graph, 0), time, 0);
    }
    return time;
}

bool ragged_unroll_for(struct lowering *lowering, ir_node_list nodes)
{
    if (!nodes.count || !lowering->extents.count)
        return false;
    struct ir_liveness live = ir_find_live(lowering->work, lowering->graph, nodes, NULL);
    bool is_any_new = false;
    for (size_t i = 0; i < lowering->attempts.count; i++) {
        struct attempt *attempt = lowering->attempts.items[i];
        if (live.variables[attempt->loop->id] && (attempt->extent || attempt->has_ragged))
            is_any_new |=
                times_unroll_site(lowering, attempt->extent ? attempt->extent->attempt : attempt);
    }
    return is_any_new;
}
