/* What can be told before the paths of a date that a step tests for, when it is not one number for
 * the whole run: `dates[i]`, a date in the state, or a random time. */
#include "ir/analysis.h"
#include "lower/lowering.h"

/* All that a node may be a copy of. */
struct origins {
    ir_node_list fixed; /* reals, tables, and reads that stand for a whole sequence */
    bool has_grid_time, has_other;
};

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
        if ((node->type == IR_REAL && !is_unfixed[node->id] && !node->scope.depths) ||
            reads_fixed_sequence(node, is_unfixed))
            PUSH(work, origins.fixed, node);
        else if (time_flow_copies(node))
            for (unsigned i = ir_sources(node, sources); i-- > 0;)
                PUSH(work, pending, sources[i]);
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
