/* What can be told before the paths of a date that a step tests for, when it is not one number for
 * the whole run: `dates[i]`, a date in the state, or a random time. */
#include <math.h>

#include "base/diagnostic.h"
#include "ir/analysis.h"
#include "kernel/host.h"
#include "lower/lowering.h"

/* All that a node may be a copy of. */
struct origins {
    ir_node_list fixed; /* reals, tables, and reads that stand for a whole sequence */
    bool has_grid_time, has_other;
    const struct ir_node *count; /* one of the others that is a count of time in the state */
    ir_node_list resets;         /* the fixed ones, but for those that only start a state */
    bool has_unknown_bound;      /* as in `max lowest x` */
};

/* The factor of `dt` in a product. It is NaN if it is a parameter, and 0 for any other node. */
static double scale_of_dt(const struct ir_node *node, const bool *is_unfixed)
{
    for (int i = 0; i < 2 && node->op == IR_MULTIPLY; i++)
        if (trace_is_dt(node->operands[i]) && !is_unfixed[node->operands[!i]->id])
            return node->operands[!i]->is_known ? node->operands[!i]->known : NAN;
    return trace_is_dt(node);
}

/* Likewise, for a state plus or minus such a product, unless that is just the time. */
static double rate_of_count(const struct ir_node *node, const bool *is_unfixed)
{
    for (int i = 0; i < (node->op == IR_ADD ? 2 : node->op == IR_SUBTRACT); i++) {
        const struct ir_node *state = ir_unsnapped(node->operands[i]);
        if (state->op == IR_CARRIED && state->loop->kind == IR_LOOP_PROCESS &&
            state->loop->stepping != IR_STEPS_ON_DATES && !trace_of_clock(state))
            return (node->op == IR_ADD ? 1 : -1) * scale_of_dt(node->operands[!i], is_unfixed);
    }
    return 0;
}

static void note_source(struct work *work, struct origins *origins, const struct ir_node *node,
                        struct ir_node *source, const bool *is_unfixed)
{
    if (is_unfixed[source->id] || (node->op == IR_CARRIED && source != ir_variable_of(node)->next))
        return;
    PUSH(work, origins->resets, source);
    origins->has_unknown_bound |= (node->op == IR_MIN || node->op == IR_MAX) && !source->is_known;
}

static bool reads_fixed_sequence(const struct ir_node *node, const bool *is_unfixed)
{
    return node->op == IR_READ && node->loop->kind == IR_LOOP_SEQUENCE &&
           !is_unfixed[ir_variable_of(node)->next->id] && !ir_variable_of(node)->scope.depths;
}

static struct origins find_origins(struct lowering *lowering, struct ir_node *date,
                                   const bool *is_unfixed)
{
    struct work *work = lowering->work;
    struct origins origins = {0};
    struct map seen = {0};
    ir_node_list pending = {0};
    PUSH(work, pending, date);
    while (pending.count) {
        struct ir_node *node = pending.items[--pending.count], *sources[IR_MOST_SOURCES];
        void **place = map_place_of_pair(work, &seen, node, NULL);
        if (*place || node->op == IR_BLANK || (node->type != IR_REAL && node->op != IR_ITEM))
            continue;
        *place = node;
        if (rate_of_count(node, is_unfixed) != 0)
            origins.count = node;
        if ((node->type == IR_REAL && !is_unfixed[node->id] && !node->scope.depths) ||
            reads_fixed_sequence(node, is_unfixed))
            PUSH(work, origins.fixed, node);
        else if (time_flow_copies(node))
            for (unsigned i = ir_sources(node, sources); i-- > 0;) {
                note_source(work, &origins, node, sources[i], is_unfixed);
                PUSH(work, pending, sources[i]);
            }
        else
            *(node->op == IR_GRID ? &origins.has_grid_time : &origins.has_other) = true;
    }
    return origins;
}

/* Goes down through arithmetic, or only through sums, whose other operands are fixed. */
static struct ir_node *strip(struct ir_node *node, const bool *is_unfixed, bool only_sums)
{
    while (node->op == IR_ADD || node->op == IR_SUBTRACT ||
           (!only_sums && (node->op == IR_MULTIPLY || node->op == IR_DIVIDE))) {
        struct ir_node *a = node->operands[0], *b = node->operands[1];
        a = a->op == IR_SNAP ? a->operands[0] : a;
        if (is_unfixed[a->id] == is_unfixed[b->id])
            break;
        node = is_unfixed[a->id] ? a : b;
    }
    return node;
}

/* NULL stands for 0. */
static double known_or_nan(const struct ir_node *value)
{
    return !value ? 0 : value->is_known ? value->known : NAN;
}

/* An unknown number is taken to be positive, and a negative goal to be a mark such as "not yet". */
static bool heads_for(double start, double goal, bool falls)
{
    if (falls)
        return !(goal < 0 || start <= goal || start <= 0);
    return !(start >= goal || (goal <= 0 && isnan(start)));
}

/* Whether a count runs towards the value, is never set to it, and moves by more than twice the
 * margin in a day. */
static bool steps_over(struct lowering *lowering, struct ir_node *count,
                       const struct ir_node *value, double margin, const bool *is_unfixed)
{
    value = value ? ir_unsnapped(value) : NULL;
    double goal = known_or_nan(value);
    if ((value && is_unfixed[value->id]) || isinf(goal))
        return false;
    if (goal == 0 && count->op == IR_SUBTRACT && !is_unfixed[count->operands[1]->id])
        return steps_over(lowering, count->operands[0], count->operands[1], margin, is_unfixed);
    count = lowering->graph->nodes.items[ir_unsnapped(count)->id];
    struct origins origins = find_origins(lowering, count, is_unfixed);
    if (!origins.count || origins.has_unknown_bound)
        return false;
    double rate = rate_of_count(origins.count, is_unfixed);
    if (margin >= (isnan(rate) ? 1e-6 : fabs(rate) * ONE_DAY / 2))
        return false;
    for (size_t i = 0; i < origins.resets.count; i++)
        if (origins.resets.items[i] == value || known_or_nan(origins.resets.items[i]) == goal)
            return false;
    bool falls = isnan(rate) ? origins.count->op == IR_SUBTRACT : rate < 0;
    for (size_t i = 0; i < origins.fixed.count; i++)
        if (origins.fixed.items[i] != value &&
            heads_for(known_or_nan(origins.fixed.items[i]), goal, falls))
            return true;
    return !origins.fixed.count && heads_for(NAN, goal, falls);
}

/* By `==`, or as in `abs (count - value) < 1e-9`. */
static bool waits_for_value(struct lowering *lowering, const struct ir_node *test,
                            const bool *is_unfixed)
{
    for (int i = 0; i < 2 && ir_compares(test->op); i++) {
        const struct ir_node *side = ir_unsnapped(test->operands[i]),
                             *other = ir_unsnapped(test->operands[!i]);
        if (test->op == IR_EQUAL || test->op == IR_UNEQUAL
                ? steps_over(lowering, lowering->graph->nodes.items[side->id], other, 0, is_unfixed)
                : side->op == IR_ABS && other->is_known && other->known > 0 &&
                      steps_over(lowering, side->operands[0], NULL, other->known, is_unfixed))
            return true;
    }
    return false;
}

void dates_refuse_counted(struct lowering *lowering, const bool *live, const bool *is_unfixed)
{
    /* The program's own times may put a step on the value. */
    if (lowering->has_own_times)
        return;
    bool has_count = false;
    for (size_t id = 0; id < lowering->graph->nodes.count && !has_count; id++)
        has_count = live[id] && rate_of_count(lowering->graph->nodes.items[id], is_unfixed) != 0;
    for (size_t i = 0; has_count && i < lowering->conditions.count; i++) {
        const struct ir_node *test = lowering->conditions.items[i];
        if (live[test->id] && ir_loop_around(test, IR_LOOP_PROCESS) &&
            waits_for_value(lowering, test, is_unfixed))
            fail(lowering->work, ERROR_ARGUMENT, *test->span,
                 "test `t == date`, which puts the date on the grid; or ask whether the clock has "
                 "passed the value, with `<=` or `>=`",
                 "this waits for a clock in the state to have one value, but no step need fall on "
                 "it");
    }
}

struct ir_node *dates_source(struct lowering *lowering, struct ir_node *date,
                             const bool *is_unfixed)
{
    struct ir_node *source = strip(date, is_unfixed, false);
    struct origins origins = find_origins(lowering, source, is_unfixed);
    return origins.has_other || origins.has_grid_time ? strip(date, is_unfixed, true) : source;
}

static const bool *find_random(struct work *work, const struct ir_graph *graph)
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        marks[id] = graph->nodes.items[id]->op == IR_PATH || graph->nodes.items[id]->is_fitted;
    ir_spread(graph, marks, NULL);
    return marks;
}

static bool depends_on_one_process(const struct ir_node *node)
{
    const struct ir_loop *loop = node->scope.innermost;
    return loop && loop->kind == IR_LOOP_PROCESS && !loop->scope.depths &&
           node->scope.depths == UINT64_C(1) << loop->depth;
}

static void add_values(struct ir_graph *graph, ir_node_list fixed, ir_node_list *values)
{
    for (size_t i = 0; i < fixed.count; i++) {
        struct ir_node *node = fixed.items[i];
        if (node->op == IR_READ && (node->scope.depths || !node->operands[0]->is_fixed))
            node = ir_store(graph, node->loop, node->variable);
        PUSH(graph->work, *values, node);
    }
}

void dates_describe(struct lowering *lowering, struct time_test *tests, size_t count,
                    const bool *is_unfixed)
{
    struct ir_graph *graph = lowering->graph;
    const bool *is_random = count ? find_random(lowering->work, graph) : NULL;
    const bool *is_continuous = count ? ir_find_continuous(lowering->work, graph) : NULL;
    for (struct time_test *test = tests; test < tests + count; test++) {
        struct ir_node *date = test->date;
        struct origins origins = find_origins(lowering, date, is_unfixed);
        if ((origins.has_other || origins.has_grid_time) && !is_random[date->id] &&
            depends_on_one_process(date)) {
            test->kind = DATE_OF_STATE;
            struct ir_node draft = {IR_TABULATE, .operands = {date}, .loop = date->scope.innermost};
            PUSH(lowering->work, test->values, ir_add(graph, draft));
            continue;
        }
        add_values(graph, origins.fixed, &test->values);
        /* No `withTimes` can hold all the values of a continuous draw. */
        bool is_vouched_for = lowering->has_own_times && !is_continuous[date->id];
        test->kind = is_vouched_for          ? DATE_LISTED
                     : origins.has_other     ? DATE_ANYWHERE
                     : origins.has_grid_time ? DATE_ON_GRID
                                             : DATE_LISTED;
        struct ir_loop *process = ir_loop_around(test->use, IR_LOOP_PROCESS);
        if (origins.has_grid_time || (origins.has_other && !(date->scope.depths >> process->depth)))
            process->may_skip_points = false;
    }
}
