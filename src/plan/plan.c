#include "plan/plan.h"

#include <math.h>
#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "ir/rewrite.h"
#include "plan/fragment.h"

union ir_cell *plan_parameters(struct work *work, const struct entry *entry,
                               const struct argument *arguments)
{
    union ir_cell *parameters = NEW_ARRAY(work, union ir_cell, entry->parameters.count + 1);
    for (size_t i = 0; i < entry->parameters.count; i++)
        parameters[i] = arguments[i].value;
    return parameters;
}

struct length_query {
    struct work *work;
    const struct entry *entry;
    const struct argument *arguments;
    const struct ir_graph *graph;
    struct ir_node *node;
    double length;
    size_t *spent; /* operations, on all the lengths so far */
};

/* What it costs to find and schedule a length's nodes, in operations for each node of the graph. */
enum { SEARCH_OPERATIONS = 4, MOST_DIRECT_NODES = 64 };

/* Most lengths are short formulas such as `n - 1`, which need no search of the whole graph. */
static bool evaluate_directly(const struct argument *arguments, const struct ir_node *node,
                              union ir_cell *result, size_t *visits)
{
    union ir_cell cells[IR_MOST_OPERANDS] = {0};
    if (!node->is_fixed || ++*visits > MOST_DIRECT_NODES)
        return false;
    if (node->op == IR_PARAMETER) {
        *result = arguments[node->index].value;
        return arguments[node->index].is_set;
    }
    if (node->is_known) {
        result->number = node->known;
        return true;
    }
    for (unsigned i = 0; i < ir_arity(node); i++)
        if (!evaluate_directly(arguments, node->operands[i], &cells[i], visits))
            return false;
    ir_evaluate(node->op, result, (const union ir_cell *[]){cells, cells + 1, cells + 2}, 1);
    return true;
}

static void answer(struct work *work, void *data)
{
    struct length_query *query = data;
    const struct ir_schedule *schedule =
        fragment_schedule(work, query->graph, (ir_node_list){&query->node, 1});
    for (size_t id = 0; id < schedule->graph->nodes.count; id++) {
        const struct ir_node *node = schedule->graph->nodes.items[id];
        if (schedule->live.nodes[id] && node->op == IR_PARAMETER &&
            !query->arguments[node->index].is_set)
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "missing argument: `%s`, on which a length depends",
                 query->entry->parameters.items[node->index].name);
    }
    *query->spent += SEARCH_OPERATIONS * query->graph->nodes.count;
    fragment_evaluate_next(work, schedule, plan_parameters(work, query->entry, query->arguments),
                           &query->length, query->spent);
}

static double evaluate_length(const void *data, const struct ir_graph *graph, struct ir_node *node)
{
    struct length_query query = *(const struct length_query *)data;
    union ir_cell direct;
    if (evaluate_directly(query.arguments, node, &direct, &(size_t){0}))
        return direct.number;
    query.graph = graph;
    query.node = node;
    work_briefly(query.work, answer, &query);
    return query.length;
}

static const struct ir_schedule *schedule_times(struct work *work, const struct lowered *lowered)
{
    ir_node_list times = {0};
    for (size_t i = 0; i < lowered->fixed_times.count; i++)
        PUSH(work, times, lowered->fixed_times.items[i]);
    for (size_t i = 0; i < lowered->scan_times.count; i++)
        PUSH(work, times, lowered->scan_times.items[i]);
    for (size_t i = 0; i < lowered->years.count; i++)
        PUSH(work, times, lowered->years.items[i]);
    return fragment_schedule(work, lowered->graph, times);
}

/* The fixed times' values. An argument that is not set counts as 0. */
static const double *evaluate_times(struct work *work, const struct plan *plan,
                                    const struct argument *arguments)
{
    double *times = NEW_ARRAY(work, double, count_numbers(plan->times->results));
    fragment_evaluate(work, plan->times, plan_parameters(work, plan->entry, arguments), times);
    instants_fill(work, plan->instants, NULL, times);
    return times;
}

static const struct ir_graph *gather(struct work *work, struct plan *plan,
                                     const struct argument *arguments)
{
    /* Sample times are not known yet, and an argument's own expression has no grid. */
    if (!plan->options.sample_times && !plan->options.is_argument)
        plan->gathering = gathering_find(work, &plan->lowered);
    if (plan->gathering.reads.count)
        gathering_choose(work, &plan->gathering, evaluate_times(work, plan, arguments),
                         count_numbers(plan->lowered.fixed_times));
    return gathering_apply(work, &plan->gathering, plan->lowered.graph);
}

static void schedule_outputs(struct work *work, struct plan *plan, const struct ir_graph *graph)
{
    plan->varying = ir_find_varying(work, graph);
    bool *is_per_run = NEW_ARRAY(work, bool, graph->nodes.count);
    plan->longest_grid = IR_GRID_DATES;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        const struct ir_loop *loop = node->loop;
        if (loop && loop->kind == IR_LOOP_WALK && !loop->length && loop->grid == IR_GRID_FULL)
            plan->longest_grid = IR_GRID_FULL;
        is_per_run[id] = !plan->varying[id] && !node->scope.depths && !ir_is_immediate(node);
    }
    plan->path = ir_schedule(work, graph, graph->outputs, is_per_run);
    plan->setup = ir_schedule(work, graph, plan->path->inputs, NULL);
}

const struct ir_graph *plan_fuse(struct work *work, const struct plan *plan,
                                 const struct ir_graph *graph, enum optimisation level)
{
    struct ir_graph drawn = *graph;
    drawn.drawing = plan->drawing;
    return run_passes(work, &drawn, level);
}

static void limit_tables(struct work *work, const struct plan *plan, const char *hint)
{
    if (ir_table_numbers(plan->path) > LIMIT_PATH_NUMBERS)
        fail_limit(work, plan->entry->definition->span, hint, "each path has to keep more than",
                   LIMIT_PATH_NUMBERS, "numbers");
}

struct plan *plan_new(struct work *work, const struct entry *entry,
                      const struct argument *arguments, struct lower_options options,
                      struct sampling sampling)
{
    struct shape *shapes = NEW_ARRAY(work, struct shape, entry->parameters.count);
    for (size_t i = 0; i < entry->parameters.count; i++)
        shapes[i] = arguments[i].shape;
    struct plan *plan = NEW(work, struct plan);
    *plan = (struct plan){entry, options, shapes,
                          .is_random = entry_check(work, entry, shapes, options.sample_times),
                          .drawing = {sampling}};

    const struct length_query query = {work, entry, arguments, .spent = &(size_t){0}};
    plan->lowered =
        lower_entry(work, (struct lower_request){entry, shapes, options, evaluate_length, &query});
    plan->drawing.takes_own_steps = options.has_default_dt && plan->lowered.needs_own_steps;
    plan->lengths = fragment_schedule(work, plan->lowered.graph, plan->lowered.lengths);
    plan->instants =
        instants_new(work, &plan->lowered,
                     options.sample_times ? NULL : plan_parameters(work, entry, arguments));
    plan->times = schedule_times(work, &plan->lowered);
    schedule_outputs(work, plan,
                     plan_fuse(work, plan, gather(work, plan, arguments),
                               options.is_argument ? OPTIMISE_NOTHING : OPTIMISE_FULLY));
    limit_tables(work, plan, "a vector that is only mapped and folded is not kept");
    return plan;
}

const struct ir_graph *plan_for_sweep(struct work *work, const struct plan *plan,
                                      enum ir_sweep sweep)
{
    struct ir_graph graph = *gathering_apply(work, &plan->gathering, plan->lowered.graph);
    graph.sweep = sweep;
    return plan_fuse(work, plan, &graph, OPTIMISE_FULLY);
}

struct plan *plan_of_graph(struct work *work, const struct plan *plan, const struct ir_graph *graph)
{
    struct plan *extended = NEW(work, struct plan);
    *extended = *plan;
    schedule_outputs(work, extended, graph);
    limit_tables(work, extended, "ask for fewer Greeks at a time, or take them by the method bump");
    return extended;
}

struct plan *plan_halved(struct work *work, const struct plan *plan, enum ir_halving halving)
{
    struct plan *halved = NEW(work, struct plan);
    *halved = *plan;
    halved->drawing.halving = halving;
    const struct ir_graph *graph = gathering_apply(work, &plan->gathering, plan->lowered.graph);
    schedule_outputs(work, halved, plan_fuse(work, halved, graph, OPTIMISE_FULLY));
    return halved;
}

struct plan *plan_for_training(struct work *work, const struct plan *plan, ir_node_list outputs,
                               struct sampling sampling)
{
    struct plan *training = NEW(work, struct plan);
    *training = *plan;
    training->is_for_training = true;
    training->drawing.sampling = sampling;
    struct lowered *lowered = &training->lowered;
    lowered->outputs.count = count_numbers(outputs);
    lowered->outputs.items = NEW_ARRAY(work, struct output, lowered->outputs.count);
    for (size_t i = 0; i < lowered->outputs.count; i++)
        lowered->outputs.items[i] = (struct output){"observation", .type = IR_REAL};
    struct ir_graph graph = *lowered->graph;
    graph.outputs = outputs;
    schedule_outputs(
        work, training,
        plan_fuse(work, training, gathering_apply(work, &plan->gathering, &graph), OPTIMISE_FULLY));
    return training;
}

static bool is_same_shape(struct shape a, struct shape b)
{
    return a.element == b.element && a.depth == b.depth &&
           memcmp(a.lengths, b.lengths, a.depth * sizeof *a.lengths) == 0;
}

bool plan_keeps_lengths(struct work *work, const struct plan *plan, const union ir_cell *parameters)
{
    size_t count = plan->lowered.lengths.count;
    if (!count)
        return true;
    double *lengths = NEW_ARRAY(work, double, count);
    fragment_evaluate(work, plan->lengths, parameters, lengths);
    for (size_t i = 0; i < count; i++)
        if (!(fabs(lengths[i] - (double)plan->lowered.assumed_lengths.items[i]) <=
              LENGTH_TOLERANCE))
            return false;
    return true;
}

bool plan_fits(struct work *work, const struct plan *plan, const struct argument *arguments)
{
    for (size_t i = 0; i < plan->entry->parameters.count; i++)
        if (!is_same_shape(plan->shapes[i], arguments[i].shape))
            return false;
    return plan_keeps_lengths(work, plan, plan_parameters(work, plan->entry, arguments)) &&
           instants_suit(work, plan->instants, plan_parameters(work, plan->entry, arguments)) &&
           (!plan->gathering.reads.count ||
            gathering_suits(work, &plan->gathering, evaluate_times(work, plan, arguments),
                            count_numbers(plan->lowered.fixed_times)));
}

static struct ir_node *make_column(struct ir_rewriter *rewriter, const struct ir_node *old,
                                   struct ir_node draft)
{
    const bool *is_column = rewriter->state;
    if (old->op == IR_PARAMETER && is_column[old->index])
        draft.op = IR_COLUMN;
    return ir_add(rewriter->to, draft);
}

struct plan *plan_over_columns(struct work *work, const struct plan *plan, const bool *is_column)
{
    const struct lowered *lowered = &plan->lowered;
    if (plan->is_random || lowered->reads_trace || lowered->fixed_times.count ||
        lowered->lengths.count)
        return NULL;
    struct ir_graph *graph = ir_graph_new(work);
    ir_rewrite(lowered->graph, graph, make_column, (void *)is_column);
    struct plan *wide = NEW(work, struct plan);
    *wide = *plan;
    schedule_outputs(work, wide, run_passes(work, graph, OPTIMISE_FULLY));
    return wide;
}
