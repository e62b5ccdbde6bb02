/* A step that tests `t == date` would never see that date unless it were on the grid. This finds
 * the conditions that depend on a step's time, however they are written, and what else they depend
 * on. A run looks for their dates once it has its arguments: see plan/instants.c. */
#include <math.h>

#include "base/diagnostic.h"
#include "ir/analysis.h"
#include "lower/lowering.h"

/* By node id, within one step of the processes that are surveyed. */
struct survey {
    struct lowering *lowering;
    const struct ir_graph *graph;
    bool *is_open;    /* it passes on what its operands tell, unlike a trace's state or value */
    bool *is_timed;   /* it depends on `t` or on `t - dt`; `dt` alone does not count */
    bool *is_unknown; /* it depends on more than those and the arguments */
    enum ir_watch *conditions;
};

static bool *new_marks(const struct survey *survey)
{
    return NEW_ARRAY(survey->lowering->work, bool, survey->graph->nodes.count);
}

/* `iterateOn` has its dates, and gains nothing from others. */
static struct survey survey_steps(struct lowering *lowering, bool of_own_steps)
{
    const struct ir_graph *graph = lowering->graph;
    struct survey survey = {lowering, .graph = graph};
    bool *is_not_time = new_marks(&survey);
    survey.is_open = new_marks(&survey);
    survey.is_timed = new_marks(&survey);
    survey.is_unknown = new_marks(&survey);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        const struct ir_loop *process = trace_of_clock(node);
        survey.is_timed[id] = process && process->stepping != IR_STEPS_ON_DATES &&
                              (process->stepping == IR_STEPS_OWN) == of_own_steps;
        is_not_time[id] = !survey.is_timed[id];
        survey.is_unknown[id] = times_never_fixed(node) && !survey.is_timed[id];
        survey.is_open[id] = !times_never_fixed(node) && !survey.is_timed[id] &&
                             node->op != IR_LOCATE && !trace_is_dt(node);
    }
    ir_spread_within(graph, survey.is_unknown, is_not_time);
    ir_spread_within(graph, survey.is_timed, survey.is_open);
    return survey;
}

/* What the timed nodes for which `holds` lead to. */
static const bool *mark_from(const struct survey *survey, bool (*holds)(const struct ir_node *node))
{
    bool *marks = new_marks(survey);
    for (size_t id = 0; id < survey->graph->nodes.count; id++)
        marks[id] = survey->is_timed[id] && holds(survey->graph->nodes.items[id]);
    ir_spread_within(survey->graph, marks, survey->is_open);
    return marks;
}

static bool is_end_of_step(const struct ir_node *node)
{
    return trace_of_time(node) ? node->operands[1]->op == IR_STEP
                               : node->op == IR_ADD && trace_of_clock(node);
}

static bool is_start_of_step(const struct ir_node *node)
{
    return trace_of_clock(node) && !is_end_of_step(node);
}

static bool is_held(const struct ir_node *node)
{
    return node->op == IR_FROZEN ||
           (node->op == IR_WITH_SLOPE && node->operands[1]->op == IR_CONSTANT);
}

static unsigned follow_unfrozen(const struct ir_node *node,
                                struct ir_node *sources[IR_MOST_SOURCES], const void *data)
{
    (void)data;
    return node->op == IR_FROZEN ? 0 : ir_sources(node, sources);
}

/* What the states of processes are made from, apart from the searches behind frozen values. */
static const bool *find_felt(const struct survey *survey)
{
    struct ir_graph graph = *survey->graph;
    graph.outputs = (ir_node_list){0};
    for (size_t id = 0; id < graph.nodes.count; id++) {
        struct ir_node *node = graph.nodes.items[id];
        if (node->loop && node->loop->kind == IR_LOOP_PROCESS)
            PUSH(graph.work, graph.outputs, node);
    }
    return ir_mark_from_outputs(graph.work, &graph, follow_unfrozen, NULL);
}

/* One that looks at both ends of a step misses nothing in between, and one that the prelude has
 * `_held` makes no jump. */
static ir_node_list find_conditions(struct survey *survey, const bool *live)
{
    struct lowering *lowering = survey->lowering;
    const bool *at_end = mark_from(survey, is_end_of_step),
               *at_start = mark_from(survey, is_start_of_step), *held = mark_from(survey, is_held);
    const bool *is_felt = find_felt(survey);
    survey->conditions = NEW_ARRAY(lowering->work, enum ir_watch, survey->graph->nodes.count);
    ir_node_list conditions = {0};
    for (size_t i = 0; i < lowering->conditions.count; i++) {
        size_t id = lowering->conditions.items[i]->id;
        if (!live[id] || !is_felt[id] || at_end[id] == at_start[id] || held[id] ||
            survey->conditions[id] || ir_loop_around(lowering->conditions.items[i], IR_LOOP_WHILE))
            continue;
        survey->conditions[id] = at_end[id] ? IR_WATCH_END : IR_WATCH_START;
        PUSH(lowering->work, conditions, lowering->conditions.items[i]);
    }
    return conditions;
}

static bool is_sum(enum ir_op op)
{
    return op == IR_ADD || op == IR_SUBTRACT;
}

static unsigned follow_lasting(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                               const void *vanishes)
{
    return ((const bool *)vanishes)[node->id] ? 0 : ir_sources(node, sources);
}

/* What reaches a state other than through a factor of `dt`. The rest is a rate or a volatility,
 * which does not care how many steps it holds for. */
static const bool *find_payments(const struct survey *survey)
{
    struct work *work = survey->lowering->work;
    struct ir_graph graph = *survey->graph;
    bool *vanishes = new_marks(survey);
    graph.outputs = (ir_node_list){0};
    for (size_t id = 0; id < graph.nodes.count; id++) {
        struct ir_node *node = graph.nodes.items[id];
        bool a = ir_arity(node) > 0 && vanishes[node->operands[0]->id],
             b = ir_arity(node) > 1 && vanishes[node->operands[1]->id];
        vanishes[id] = trace_is_dt(node) || (node->op == IR_MULTIPLY && (a || b)) ||
                       (node->op == IR_DIVIDE && a && !b) || (is_sum(node->op) && a && b) ||
                       (a && (node->op == IR_SQRT || node->op == IR_NEGATE || node->op == IR_SNAP));
        if ((node->op == IR_DIVIDE && b) ||
            (node->op == IR_CARRIED && node->loop->kind == IR_LOOP_PROCESS))
            PUSH(work, graph.outputs, node);
    }
    return ir_mark_from_outputs(work, &graph, follow_lasting, vanishes);
}

static bool rounds(const struct ir_node *node)
{
    return node->op == IR_FLOOR || node->op == IR_ROUND;
}

/* No condition shows where `vols[floor t]`, `floor t > floor (t - dt)` or `mod t 1 < dt` switches,
 * so a process that has one has to take every step. */
static void keep_switches(const struct survey *survey, const bool *live)
{
    const struct ir_graph *graph = survey->graph;
    const bool *at_end = mark_from(survey, is_end_of_step),
               *at_start = mark_from(survey, is_start_of_step), *held = mark_from(survey, is_held);
    bool *jumps = new_marks(survey), *open = new_marks(survey);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        open[id] = survey->is_timed[id] && !survey->conditions[id] && !(at_end[id] && at_start[id]);
        jumps[id] = open[id] && rounds(node) && !held[id];
    }
    ir_spread_within(graph, jumps, open);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (live[id] && node->op == IR_CARRIED && node->loop->stepping == IR_STEPS_EXACT &&
            jumps[ir_variable_of(node)->next->id])
            node->loop->may_skip_points = false;
        bool is_crossing =
            ir_compares(node->op) && survey->is_timed[id] && !held[id] &&
            ((at_end[id] && at_start[id]) || trace_is_dt(ir_unsnapped(node->operands[0])) ||
             trace_is_dt(ir_unsnapped(node->operands[1])));
        if (live[id] && is_crossing &&
            ir_loop_around(node, IR_LOOP_PROCESS)->stepping == IR_STEPS_EXACT)
            ir_loop_around(node, IR_LOOP_PROCESS)->may_skip_points = false;
    }
}

/* Of all the roots, or of those that depend on `unknown`. */
static struct time_probe probe_of(const struct survey *survey, ir_node_list roots,
                                  const struct ir_node *unknown)
{
    const struct ir_graph *graph = survey->graph;
    bool *is_reached = new_marks(survey), *is_hidden = new_marks(survey);
    if (unknown) {
        is_reached[unknown->id] = true;
        ir_spread_within(graph, is_reached, survey->is_open);
    }
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        is_hidden[id] = survey->is_unknown[id] && !survey->is_timed[id] && !is_reached[id] &&
                        (node->type == IR_REAL || node->type == IR_BOOL || node->op == IR_LOCATE);
    }
    struct probe_request request = {.is_timed = survey->is_timed,
                                    .is_hidden = is_hidden,
                                    .conditions = survey->conditions,
                                    .unknown = unknown};
    for (size_t i = 0; i < roots.count; i++)
        if (!unknown || is_reached[roots.items[i]->id])
            PUSH(survey->lowering->work, request.roots, roots.items[i]);
    return probe_new(survey->lowering, request);
}

static bool is_linear(enum ir_op op)
{
    return is_sum(op) || op == IR_MULTIPLY || op == IR_DIVIDE || op == IR_NEGATE;
}

/* The time in any unit, and from any origin. */
static const bool *find_clocks(const struct survey *survey)
{
    bool *marks = new_marks(survey), *open = new_marks(survey);
    for (size_t id = 0; id < survey->graph->nodes.count; id++) {
        const struct ir_node *node = survey->graph->nodes.items[id];
        marks[id] = survey->is_timed[id] && trace_of_clock(node);
        open[id] = survey->is_timed[id] && !survey->is_unknown[id] &&
                   (is_linear(node->op) || node->op == IR_SNAP);
    }
    ir_spread_within(survey->graph, marks, open);
    return marks;
}

/* What the node subtracts from a clock, compares with one, or the like, if that is unknown. */
static struct ir_node *unknown_date(const struct survey *survey, const bool *is_clock,
                                    const struct ir_node *node)
{
    if (ir_arity(node) != 2 || node->op == IR_MULTIPLY ||
        !(is_linear(node->op) || ir_compares(node->op) || node->op == IR_MOD))
        return NULL;
    struct ir_node *a = node->operands[0], *b = node->operands[1];
    a = a->op == IR_SNAP ? a->operands[0] : a;
    struct ir_node *other = is_clock[a->id] ? b : is_clock[b->id] ? a : NULL;
    return other && survey->is_unknown[other->id] ? other : NULL;
}

/* A probe has one unknown, so it finds no window in `t - start == delay`. */
static void refuse_random_sums(const struct survey *survey, const bool *is_clock,
                               ir_node_list conditions)
{
    const bool *is_continuous = ir_find_continuous(survey->lowering->work, survey->graph);
    for (size_t i = 0; i < 2 * conditions.count; i++) {
        const struct ir_node *test = conditions.items[i / 2];
        if (test->op != IR_EQUAL && test->op != IR_UNEQUAL)
            continue;
        const struct ir_node *sum = ir_unsnapped(test->operands[i % 2]),
                             *other = test->operands[1 - i % 2];
        if (is_linear(sum->op) && unknown_date(survey, is_clock, sum) &&
            survey->is_unknown[other->id] && !survey->is_timed[other->id] &&
            (is_continuous[sum->id] || is_continuous[other->id]))
            fail(survey->lowering->work, ERROR_ARGUMENT, *test->span,
                 "ask whether the step has passed it, with `t - dt < date && date <= t`",
                 "this tests for a time that is not known before the paths, so no step need fall "
                 "on it");
    }
}

static void add_unknown_dates(const struct survey *survey, ir_node_list conditions,
                              const bool *is_unfixed)
{
    struct lowering *lowering = survey->lowering;
    /* Describing a date adds nodes, for which the marks have no room. */
    LIST(struct time_test) tests = {0};
    const bool *is_clock = find_clocks(survey);
    refuse_random_sums(survey, is_clock, conditions);
    const bool *is_used = ir_find_live(lowering->work, survey->graph, conditions, NULL).nodes;
    bool *is_seen = new_marks(survey);
    for (size_t id = 0; id < survey->graph->nodes.count; id++) {
        const struct ir_node *node = survey->graph->nodes.items[id];
        struct ir_node *date = is_used[id] ? unknown_date(survey, is_clock, node) : NULL;
        date = date ? dates_source(lowering, date, is_unfixed) : NULL;
        if (!date || is_seen[date->id])
            continue;
        is_seen[date->id] = true;
        struct time_test test = {probe_of(survey, conditions, date), date, .use = node};
        if (test.probe.graph)
            PUSH(lowering->work, tests, test);
    }
    dates_describe(lowering, tests.items, tests.count, is_unfixed);
    for (size_t i = 0; i < tests.count; i++)
        PUSH(lowering->work, lowering->lowered.time_tests, tests.items[i]);
}

static void find_own_switches(struct lowering *lowering, const bool *live)
{
    ir_node_list results = {0};
    for (size_t id = 0; id < lowering->graph->nodes.count; id++) {
        const struct ir_node *node = lowering->graph->nodes.items[id];
        if (live[id] && node->op == IR_CARRIED && node->loop->stepping == IR_STEPS_OWN)
            PUSH(lowering->work, results, ir_variable_of(node)->next);
    }
    if (!results.count || !lowering->request.options.has_default_dt)
        return;
    struct survey survey = survey_steps(lowering, true);
    find_conditions(&survey, live);
    lowering->lowered.own_switches = probe_of(&survey, results, NULL);
}

void times_find_tests(struct lowering *lowering, const bool *live, const bool *is_unfixed)
{
    if (!lowering->lowered.reads_trace)
        return;
    if (lowering->request.options.has_default_dt)
        dates_refuse_counted(lowering, live, is_unfixed);
    find_own_switches(lowering, live);
    struct survey survey = survey_steps(lowering, false);
    ir_node_list conditions = find_conditions(&survey, live);
    keep_switches(&survey, live);
    if (!conditions.count)
        return;
    lowering->lowered.may_pay = find_payments(&survey);
    for (size_t i = 0; i < conditions.count; i++) {
        struct ir_loop *process = ir_loop_around(conditions.items[i], IR_LOOP_PROCESS);
        process->may_pause |= process->stepping == IR_STEPS_EXACT &&
                              lowering->lowered.may_pay[conditions.items[i]->id];
    }
    PUSH(lowering->work, lowering->lowered.time_tests,
         {.probe = probe_of(&survey, conditions, NULL)});
    add_unknown_dates(&survey, conditions, is_unfixed);
    lowering->lowered.no_time = ir_constant(lowering->graph, IR_REAL, NAN);
}
