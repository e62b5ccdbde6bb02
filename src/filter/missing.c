#include "filter/missing.h"

#include "base/diagnostic.h"
#include "filter/density.h"
#include "ir/rewrite.h"
#include "plan/fragment.h"

enum { PARTICLES_TRIED = 4 };

/* The passes may round the two computations differently. */
#define ROUNDING 1e-9

/* The scalars that are made of constants and scalar arguments alone, and so are no series. */
static const bool *find_plain(const struct ir_graph *graph)
{
    bool *is_plain = NEW_ARRAY(graph->work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        is_plain[id] = node->is_fixed && !node->size;
        for (unsigned i = 0; i < ir_arity(node); i++)
            is_plain[id] &= is_plain[node->operands[i]->id];
    }
    return is_plain;
}

/* Those that cap a series or are compared with it. There, infinity means that there is no limit. */
static const bool *find_limits(const struct ir_graph *graph)
{
    const bool *is_plain = find_plain(graph);
    bool *is_limit = NEW_ARRAY(graph->work, bool, graph->nodes.count);
    for (size_t id = graph->nodes.count; id-- > 0;) {
        const struct ir_node *node = graph->nodes.items[id];
        bool limits = node->op == IR_MIN || node->op == IR_MAX || ir_orders(node->op);
        if (is_limit[id] || (limits && !is_plain[id]))
            for (unsigned i = 0; i < ir_arity(node); i++)
                is_limit[node->operands[i]->id] |= is_plain[node->operands[i]->id];
    }
    return is_limit;
}

static bool is_marker(const struct ir_node *node)
{
    return node->op == IR_CONSTANT && node->serial == SERIAL_OF_MISSING;
}

/* Copies the arguments, with NaN for each missing number that the data are made from. Returns NULL
 * if the data have no such source, and no `missing` of their own. */
static union ir_cell *with_nans(const struct filtering *filtering, const union ir_cell *parameters)
{
    struct work *work = filtering->job->work;
    struct ir_graph graph = *filtering->filter->lowered.graph;
    struct ir_node *data = filtering->filter->data;
    graph.work = work;
    size_t count = filtering->job->model->entry->parameters.count;
    union ir_cell *copy = NEW_ARRAY(work, union ir_cell, count + HIDDEN_PARAMETERS);
    memcpy(copy, parameters, count * sizeof *copy);
    const bool *live = ir_find_live(work, &graph, (ir_node_list){&data, 1}, NULL).nodes;
    const bool *is_limit = find_limits(&graph);
    bool has_any = false;
    for (size_t id = 0; id < graph.nodes.count; id++) {
        const struct ir_node *node = graph.nodes.items[id];
        has_any |= live[id] && is_marker(node);
        if (!live[id] || node->op != IR_PARAMETER || is_limit[id])
            continue;
        union ir_cell *cell = &copy[node->parameter];
        double *numbers = &cell->number;
        if (node->size)
            cell->table = numbers =
                memcpy(ir_table_new(work, node->size), cell->table, node->size * sizeof *numbers);
        for (size_t i = 0; i < ir_width(node); i++) {
            has_any |= numbers[i] == INFINITY;
            numbers[i] = numbers[i] == INFINITY ? NAN : numbers[i];
        }
    }
    return has_any ? copy : NULL;
}

/* Whether a comparison asks if its other side is infinite. In a short vector that is written out,
 * `y > 3` has the very constant `missing` for y, and is no such test. */
static bool tests_against(const struct ir_node *comparison, int side, const bool *is_plain)
{
    const struct ir_node *node = ir_unsnapped(comparison->operands[side]);
    if (!ir_is_constant(node, INFINITY))
        return false;
    return !is_marker(node) || !is_plain[ir_unsnapped(comparison->operands[!side])->id] ||
           (side == 1 && !ir_orders(comparison->op));
}

static bool has_test(const struct ir_graph *graph)
{
    const bool *is_plain = find_plain(graph);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (ir_compares(node->op) &&
            (tests_against(node, 0, is_plain) || tests_against(node, 1, is_plain)))
            return true;
    }
    return false;
}

static struct ir_node *spread_nans(struct ir_rewriter *rewriter, const struct ir_node *old,
                                   struct ir_node draft)
{
    struct ir_graph *graph = rewriter->to;
    if (is_marker(old))
        return ir_constant(graph, IR_REAL, NAN);
    /* A factor of `indicator (y /= missing)` discards the other, as an `if` would. */
    for (int side = 0; side < 2 && old->op == IR_MULTIPLY; side++)
        if (draft.operands[side]->op == IR_INDICATOR)
            return ir_ternary(graph, IR_CHOOSE, draft.operands[side]->operands[0],
                              draft.operands[!side], ir_constant(graph, IR_REAL, 0));
    for (int side = 1; side >= 0 && ir_compares(old->op); side--) {
        if (!tests_against(old, side, rewriter->state))
            continue;
        struct ir_node *x = rewriter->nodes[ir_unsnapped(old->operands[!side])->id];
        struct ir_node *is_number = ir_unary(graph, IR_HOLDS, ir_binary(graph, IR_EQUAL, x, x));
        draft.operands[side] = ir_constant(graph, IR_REAL, INFINITY);
        draft.operands[!side] = ir_ternary(graph, IR_CHOOSE, is_number, x, draft.operands[side]);
        break;
    }
    return ir_add(graph, draft);
}

/* A graph's outputs, as they are and with NaNs. */
struct twins {
    const struct ir_schedule *plain, *wary;
};

/* They are NULL if the graph needs a grid, which only a simulation has. */
static struct twins twins_of(const struct ir_graph *graph)
{
    struct work *work = graph->work;
    if (needs_simulation(graph))
        return (struct twins){0};
    struct ir_graph *wary = ir_graph_new(work);
    ir_rewrite(graph, wary, spread_nans, (void *)find_plain(graph));
    return (struct twins){fragment_schedule(work, graph, graph->outputs),
                          fragment_schedule(work, wary, wary->outputs)};
}

static bool is_false(double plain, double wary)
{
    return plain < INFINITY && plain != wary &&
           !(isfinite(plain) && fabs(plain - wary) <= ROUNDING * fabs(plain));
}

const bool *missing_check_data(const struct filtering *filtering, const union ir_cell *parameters)
{
    struct work *work = filtering->job->work;
    const struct filter *filter = filtering->filter;
    struct ir_node *data = filter->data;
    const union ir_cell *wary_parameters = data ? with_nans(filtering, parameters) : NULL;
    if (!wary_parameters)
        return NULL;
    struct ir_graph whole = *filter->lowered.graph, *graph = ir_graph_new(work);
    whole.outputs = (ir_node_list){&data, 1};
    ir_rewrite(&whole, graph, NULL, NULL);
    const struct twins twins = twins_of(graph);
    if (!twins.plain)
        return NULL;
    double *plain = NEW_ARRAY(work, double, data->size),
           *wary = NEW_ARRAY(work, double, data->size);
    fragment_evaluate(work, twins.plain, parameters, plain);
    fragment_evaluate(work, twins.wary, wary_parameters, wary);

    size_t width = data->size / filter->date_count;
    bool *has_gap = NEW_ARRAY(work, bool, filter->date_count);
    bool may_have_flags = width > 1 && has_test(graph);
    for (size_t date = 0; date < filter->date_count; date++) {
        size_t absent = 0;
        const double *wrong = NULL;
        for (size_t i = date * width; i < (date + 1) * width; i++) {
            absent += plain[i] == INFINITY;
            wrong = is_false(plain[i], wary[i]) ? &plain[i] : wrong;
        }
        has_gap[date] = wrong || (absent > 0 && absent < width);
        /* Another part may tell the density to ignore it, which is checked later. */
        if (wrong && !absent && !may_have_flags)
            fail(work, ERROR_FILTER, *filter->span,
                 "test for it first, as in `if p0 == missing then missing else p1 / p0`; an "
                 "argument's `inf` counts as `missing`",
                 "the observation at time %s, date %zu, is computed from a missing number, but "
                 "comes out as %s",
                 text_of_real(work, filtering->dates[date], DIGITS_BRIEF), date + 1,
                 text_of_real(work, *wrong, DIGITS_BRIEF));
    }
    return has_gap;
}

void missing_check_density(const struct filtering *filtering, const double *particles)
{
    struct work *work = filtering->job->work;
    const struct filter *filter = filtering->filter;
    size_t count = filtering->job->model->entry->parameters.count, first = 0;
    while (filtering->has_gap && first < filter->date_count && !filtering->has_gap[first])
        first++;
    if (!filtering->has_gap || first == filter->date_count)
        return;
    const struct twins twins = twins_of(density_of(work, filter, count + PARAMETER_LAST));
    union ir_cell *plain = NEW_ARRAY(work, union ir_cell, count + HIDDEN_PARAMETERS);
    memcpy(plain, filtering->whole->environment.parameters, count * sizeof *plain);
    union ir_cell *wary = with_nans(filtering, plain);
    double *when = ir_table_new(work, DATE_NUMBERS), *value = ir_table_new(work, filter->width);
    plain[count + PARAMETER_DATE].table = wary[count + PARAMETER_DATE].table = when;
    plain[count + PARAMETER_LAST].table = wary[count + PARAMETER_LAST].table = value;
    for (size_t date = first; twins.plain && date < filter->date_count; date++) {
        when[DATE_INDEX] = (double)date;
        when[DATE_TIME] = filtering->dates[date];
        for (size_t i = 0; filtering->has_gap[date] && i < PARTICLES_TRIED; i++) {
            size_t slot = i * (filtering->particles - 1) / (PARTICLES_TRIED - 1);
            memcpy(value, particles + PARTICLES_HEADER + slot * filter->width,
                   filter->width * sizeof *value);
            double density = 0, wary_density = 0;
            work_open_scope(work);
            fragment_evaluate(work, twins.plain, plain, &density);
            fragment_evaluate(work, twins.wary, wary, &wary_density);
            work_close_scope(work);
            if (isfinite(density) && is_false(density, wary_density))
                fail(work, ERROR_FILTER, *filter->span,
                     "test `y == missing` where a part of an observation may be missing",
                     "the filter's log density at time %s, date %zu, is computed from a missing "
                     "number",
                     text_of_real(work, filtering->dates[date], DIGITS_BRIEF), date + 1);
        }
    }
}
