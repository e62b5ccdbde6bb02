/* Collecting the fixed times. Whether a time in a fold is fixed depends on the fold's later steps,
 * so every time is noted when it is met, and judged at the end. */
#include "base/diagnostic.h"
#include "ir/analysis.h"
#include "lower/lowering.h"

bool times_never_fixed(const struct ir_node *node)
{
    /* A scan's first step is outside its loop, and takes its `t` from the grid. */
    return node->op == IR_PATH || node->op == IR_GRID || node->is_fitted ||
           (node->loop && node->loop->kind != IR_LOOP_SEQUENCE && !ir_only_repeats(node->loop));
}

static void add_time(struct lowering *lowering, struct noted_time time)
{
    const struct ir_loop *loop = time.node->scope.innermost;
    struct attempt *attempt = traverse_attempt(lowering, loop);
    const size_t key[] = {time.node->id, time.is_scanned, time.whole ? time.whole->id + 1 : 0};
    void **place = map_place(lowering->work, &lowering->noted, key, sizeof key);
    if (*place)
        return;
    *place = time.node;
    if (!time.whole)
        PUSH(lowering->work, lowering->used_as_times, time.node);
    time_list *list = attempt ? &attempt->times : loop ? &lowering->step_times : &lowering->times;
    PUSH(lowering->work, *list, time);
}

void times_note(struct lowering *lowering, struct noted_time time)
{
    const struct ir_loop *loop = time.node->scope.innermost;
    time.is_table = time.node->size;
    if (!time.is_table && (!loop || loop->kind == IR_LOOP_SEQUENCE))
        time.node = ragged_mask_time(lowering, time.node);
    add_time(lowering, time);
}

struct replacement {
    struct ir_node *const *from, *const *to;
    unsigned visits_left;
};

static struct ir_node *replace(struct ir_graph *graph, struct ir_node *node,
                               struct replacement *how)
{
    if (node == how->from[0] || node == how->from[1])
        return how->to[node == how->from[1]];
    if (node->loop || !node->scope.depths || !how->visits_left)
        return node;
    how->visits_left--;
    struct ir_node draft = *node;
    for (unsigned i = 0; i < ir_arity(node); i++)
        draft.operands[i] = replace(graph, node->operands[i], how);
    return ir_add(graph, draft);
}

struct ir_node *times_replace(struct ir_graph *graph, struct ir_node *node,
                              struct ir_node *const from[2], struct ir_node *const to[2])
{
    return replace(graph, node, &(struct replacement){from, to, .visits_left = 500});
}

void loop_collect(struct lowering *lowering, struct ir_node *node)
{
    struct ir_graph *graph = lowering->graph;
    ir_loop_add_variable(
        graph, lowering->loop,
        (struct ir_variable){.initial = ir_blank(graph, IR_REAL, node->size), .next = node});
}

void times_note_years(struct lowering *lowering, struct value *times)
{
    ir_node_list nodes = {0};
    value_flatten(lowering, times, &nodes);
    for (size_t i = 0; i < nodes.count; i++) {
        struct ir_node *node = nodes.items[i];
        void **place = map_place(lowering->work, &lowering->noted, &node->id, sizeof node->id);
        if (!*place && !node->scope.innermost)
            PUSH(lowering->work, lowering->years, node);
        *place = node;
    }
}

void times_close_loop(struct lowering *lowering, const struct attempt *attempt)
{
    struct ir_graph *graph = lowering->graph;
    struct ir_loop *loop = attempt->loop;
    size_t first = loop->variables.count;
    for (size_t i = 0; i < attempt->times.count; i++)
        loop_collect(lowering, attempt->times.items[i].node);
    size_t first_of_fits = fits_collect(lowering, attempt);
    loop_close(lowering);
    /* The dates stay fixed even if the rest of the step uses an enclosing step's state. */
    ir_loop_narrow(graph, loop);
    for (size_t i = 0; i < attempt->times.count; i++) {
        struct noted_time time = attempt->times.items[i];
        time.node = ir_store(graph, loop, first + i);
        add_time(lowering, time);
    }
    fits_store(lowering, attempt, first_of_fits);
}

static void list_fixed_times(struct lowering *lowering, const bool *is_unfixed)
{
    struct lowered *lowered = &lowering->lowered;
    for (size_t i = 0; i < lowering->times.count; i++) {
        struct noted_time time = lowering->times.items[i];
        if (is_unfixed[time.node->id] || time.whole)
            continue;
        PUSH(lowering->work, lowered->fixed_times, time.node);
        if (time.is_scanned)
            PUSH(lowering->work, lowered->scan_times, time.node);
    }
    for (size_t i = 0; i < lowering->times.count; i++) {
        struct noted_time time = lowering->times.items[i];
        if (is_unfixed[time.node->id] || !time.whole || !is_unfixed[time.whole->id])
            continue;
        PUSH(lowering->work, lowered->fixed_times, time.node);
        lowered->arms += ir_width(time.node);
    }
}

static void require_fixed_dates(struct lowering *lowering, const bool *is_unfixed)
{
    for (size_t i = 0; i < lowering->own_dates.count; i++)
        if (is_unfixed[lowering->own_dates.items[i].node->id])
            fail(lowering->work, ERROR_LENGTH, *lowering->own_dates.items[i].span,
                 "step with `iterate`, and test for the random time in the step",
                 "the dates of `iterateOn` must depend only on constants and arguments");
}

static const bool *find_needed(const struct lowering *lowering)
{
    const struct ir_graph *graph = lowering->graph;
    ir_node_list roots = {0};
    for (size_t i = 0; i < graph->outputs.count; i++)
        PUSH(lowering->work, roots, graph->outputs.items[i]);
    for (size_t i = 0; i < lowering->lowered.fits.count; i++)
        PUSH(lowering->work, roots, lowering->lowered.fits.items[i].inputs);
    return ir_find_live(lowering->work, graph, roots, NULL).nodes;
}

static const bool *find_unfixed(const struct lowering *lowering)
{
    const struct ir_graph *graph = lowering->graph;
    bool *is_unfixed = NEW_ARRAY(lowering->work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        is_unfixed[id] = times_never_fixed(graph->nodes.items[id]);
    ir_spread(graph, is_unfixed, NULL);
    return is_unfixed;
}

static void add_watched(struct work *work, struct time_probe probe, ir_node_list *nodes)
{
    for (size_t i = 0; probe.graph && i < probe.graph->outputs.count; i++)
        PUSH(work, *nodes, (struct ir_node *)probe.nodes[i]);
}

/* What may put times on the grid, and cannot tell padding from a vector's real elements. */
static ir_node_list find_unmasked(const struct lowering *lowering, const bool *is_unfixed)
{
    ir_node_list nodes = {0};
    for (size_t i = 0; i < lowering->times.count; i++) {
        struct noted_time time = lowering->times.items[i];
        if (time.is_table && !is_unfixed[time.node->id] &&
            (!time.whole || is_unfixed[time.whole->id]))
            PUSH(lowering->work, nodes, time.node);
    }
    for (size_t i = 0; i < lowering->lowered.time_tests.count; i++)
        add_watched(lowering->work, lowering->lowered.time_tests.items[i].probe, &nodes);
    add_watched(lowering->work, lowering->lowered.own_switches, &nodes);
    return nodes;
}

bool times_settle(struct lowering *lowering)
{
    const bool *is_unfixed = find_unfixed(lowering);
    if (times_find_mixed(lowering, is_unfixed))
        return false;

    fits_settle(lowering, is_unfixed);
    require_fixed_dates(lowering, is_unfixed);
    list_fixed_times(lowering, is_unfixed);
    for (size_t i = 0; i < lowering->years.count; i++)
        if (!is_unfixed[lowering->years.items[i]->id])
            PUSH(lowering->work, lowering->lowered.years, lowering->years.items[i]);
    times_find_tests(lowering, find_needed(lowering), is_unfixed);
    if (ragged_unroll_for(lowering, find_unmasked(lowering, is_unfixed)))
        return false;
    const bool *needed = find_needed(lowering);
    traces_settle(lowering, needed, find_unfixed(lowering));
    filter_settle(lowering, needed);
    return true;
}
