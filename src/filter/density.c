#include "filter/density.h"

#include "ir/rewrite.h"
#include "plan/fragment.h"

enum { MOST_SIGHTS = 16 };

/* Where the density finds the numbers of a particle's value. */
struct sources {
    bool *is_given;
    size_t *places; /* by node id */
    size_t parameter, width;
};

static struct ir_node *read_particle(struct ir_rewriter *rewriter, const struct ir_node *old,
                                     struct ir_node draft)
{
    const struct sources *sources = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    if (!sources->is_given[old->id])
        return ir_add(graph, draft);
    struct ir_node *table = ir_add(graph, (struct ir_node){.op = IR_PARAMETER,
                                                           .type = IR_REAL,
                                                           .size = sources->width,
                                                           .parameter = sources->parameter});
    struct ir_node *own =
        ir_slice(graph, table, ir_point(graph, sources->places[old->id]), old->size);
    return old->type == IR_BOOL ? ir_binary(graph, IR_UNEQUAL, own, ir_constant(graph, IR_REAL, 0))
                                : own;
}

const struct ir_graph *density_of(struct work *work, const struct filter *filter, size_t parameter)
{
    struct ir_graph whole = *filter->lowered.graph, *graph = ir_graph_new(work);
    struct sources sources = {NEW_ARRAY(work, bool, whole.nodes.count),
                              NEW_ARRAY(work, size_t, whole.nodes.count), parameter, filter->width};
    for (size_t i = 0, place = 0; i + 1 < whole.outputs.count; i++) {
        const struct ir_node *node = whole.outputs.items[i];
        node = node->op == IR_INDICATOR ? node->operands[0] : node;
        sources.is_given[node->id] = !node->is_fixed;
        sources.places[node->id] = place;
        place += ir_width(node);
    }
    whole.outputs = (ir_node_list){&LAST(whole.outputs), 1};
    ir_rewrite_above(&whole, sources.is_given, graph, read_particle, &sources);
    return graph;
}

bool needs_simulation(const struct ir_graph *graph)
{
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (graph->nodes.items[id]->op == IR_GRID || graph->nodes.items[id]->op == IR_PATH)
            return true;
    return false;
}

static bool is_date_index(const struct ir_node *node, const struct filter *filter)
{
    return node->op == IR_LOOKUP && node->operands[0]->op == IR_PARAMETER &&
           node->operands[0]->parameter == filter->date->parameter &&
           ir_is_constant(node->operands[1], DATE_INDEX);
}

ir_node_list density_sights(const struct filtering *filtering)
{
    struct work *work = filtering->job->work;
    const struct plan *plan = filtering->whole->plan;
    const struct ir_graph *graph = plan->path->graph;
    bool *is_observed = NEW_ARRAY(work, bool, graph->nodes.count);
    bool *is_listed = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        is_observed[id] = is_date_index(graph->nodes.items[id], filtering->filter);
    ir_spread(graph, is_observed, NULL);
    ir_node_list sights = {0};
    for (size_t id = 0; filtering->job->model->particles.state > 1 && id < graph->nodes.count;
         id++) {
        const struct ir_node *user = graph->nodes.items[id];
        for (unsigned i = 0; is_observed[id] && plan->path->live.nodes[id] && i < ir_arity(user);
             i++) {
            struct ir_node *node = user->operands[i];
            bool is_made = ir_op_info(node->op)->opencl && node->type == IR_REAL && !node->size;
            if (is_made && plan->varying[node->id] && !node->scope.depths &&
                !is_observed[node->id] && !is_listed[node->id] && sights.count < MOST_SIGHTS) {
                PUSH(work, sights, node);
                is_listed[node->id] = true;
            }
        }
    }
    return sights;
}

/* NaN stands for any number. A sum with `-inf` is `-inf` whatever its other term is, and a branch
 * on an unknown number is known if both its arms agree. */
static struct ir_node *absorb_nans(struct ir_rewriter *rewriter, const struct ir_node *old,
                                   struct ir_node draft)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_node *node = ir_add(graph, draft), *never = ir_constant(graph, IR_REAL, -INFINITY);
    unsigned terms = old->op == IR_ADD ? 2 : old->op == IR_SUBTRACT;
    for (unsigned i = 0; i < terms; i++)
        node = ir_ternary(
            graph, IR_CHOOSE,
            ir_unary(graph, IR_HOLDS, ir_binary(graph, IR_EQUAL, draft.operands[i], never)), never,
            node);
    if (old->op == IR_CHOOSE && old->type == IR_REAL && !old->size)
        node =
            ir_ternary(graph, IR_CHOOSE,
                       ir_unary(graph, IR_HOLDS,
                                ir_binary(graph, IR_EQUAL, draft.operands[1], draft.operands[2])),
                       draft.operands[1], node);
    return node;
}

struct ruling {
    const struct ir_schedule *density;
    bool *is_continuous; /* for each number of the value */
};

const struct ruling *ruling_new(const struct filtering *filtering)
{
    struct work *work = filtering->job->work;
    const struct ir_graph *whole = filtering->filter->lowered.graph;
    const struct ir_graph *plain = density_of(
        work, filtering->filter, filtering->job->model->entry->parameters.count + PARAMETER_LAST);
    if (needs_simulation(plain))
        return NULL;
    struct ir_graph *graph = ir_graph_new(work);
    ir_rewrite(plain, graph, absorb_nans, NULL);
    struct ruling *ruling = NEW(work, struct ruling);
    *ruling = (struct ruling){fragment_schedule(work, graph, graph->outputs),
                              NEW_ARRAY(work, bool, filtering->filter->width)};
    const bool *is_continuous = ir_find_continuous(work, whole);
    for (size_t i = 0, place = 0; i + 1 < whole->outputs.count; i++)
        for (size_t j = 0; j < ir_width(whole->outputs.items[i]); j++)
            ruling->is_continuous[place++] = is_continuous[whole->outputs.items[i]->id];
    return ruling;
}

bool ruling_excludes(const struct filtering *filtering, size_t date, double *value)
{
    struct work *work = filtering->job->work;
    const struct ruling *ruling = filtering->ruling;
    if (!ruling)
        return false;
    for (size_t i = 0; i < filtering->filter->width; i++)
        value[i] = ruling->is_continuous[i] ? NAN : value[i];
    work_open_scope(work);
    size_t count = filtering->job->model->entry->parameters.count;
    union ir_cell *parameters = NEW_ARRAY(work, union ir_cell, count + HIDDEN_PARAMETERS);
    memcpy(parameters, filtering->whole->environment.parameters, count * sizeof *parameters);
    double *when = ir_table_new(work, DATE_NUMBERS), density = 0;
    when[DATE_INDEX] = (double)date;
    when[DATE_TIME] = filtering->dates[date];
    parameters[count + PARAMETER_DATE].table = when;
    parameters[count + PARAMETER_LAST].table = value;
    fragment_evaluate(work, ruling->density, parameters, &density);
    work_close_scope(work);
    return density == -INFINITY;
}
