#include "plan/model.h"

#include <math.h>
#include <string.h>

#include "base/diagnostic.h"
#include "plan/fragment.h"

union ir_cell *model_parameters(struct work *work, const struct entry *entry,
                                const struct argument *arguments)
{
    union ir_cell *parameters =
        NEW_ARRAY(work, union ir_cell, entry->parameters.count + HIDDEN_PARAMETERS);
    parameters[entry->parameters.count + PARAMETER_DATE].table = ir_table_new(work, DATE_NUMBERS);
    for (size_t i = 0; i < entry->parameters.count; i++)
        parameters[i] = arguments[i].value;
    return parameters;
}

struct length_query {
    struct work *work;
    const struct entry *entry;
    const struct argument *arguments;
    size_t *spent; /* operations, on all the lengths so far */
};

/* What it costs to find and schedule a length's nodes, in operations for each node of the graph. */
enum { SEARCH_OPERATIONS = 4 };

static void evaluate_length(const void *data, const struct ir_graph *graph, struct ir_node *length,
                            double *values)
{
    const struct length_query *query = data;
    struct work *work = query->work;
    if (length->op == IR_PARAMETER && query->arguments[length->parameter].is_set) {
        *values = query->arguments[length->parameter].value.number;
        return;
    }
    work_open_scope(work);
    const struct ir_schedule *schedule = fragment_schedule(work, graph, (ir_node_list){&length, 1});
    for (size_t id = 0; id < schedule->graph->nodes.count; id++) {
        const struct ir_node *node = schedule->graph->nodes.items[id];
        if (schedule->live.nodes[id] && node->op == IR_PARAMETER &&
            node->parameter == query->entry->parameters.count + PARAMETER_DATE)
            fail(work, ERROR_FILTER, *length->span, "take a fixed length, and mask with `if`",
                 "in a filter, a length cannot depend on the date or on the observation");
        if (schedule->live.nodes[id] && node->op == IR_PARAMETER &&
            !query->arguments[node->parameter].is_set)
            fail(work, ERROR_ARGUMENT, NO_SPAN, NULL,
                 "missing argument: `%s`, on which a length depends",
                 query->entry->parameters.items[node->parameter].name);
    }
    *query->spent += SEARCH_OPERATIONS * graph->nodes.count;
    fragment_evaluate_next(work, schedule, model_parameters(work, query->entry, query->arguments),
                           values, query->spent);
    work_close_scope(work);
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
static const double *evaluate_times(struct work *work, const struct model *model,
                                    const struct argument *arguments)
{
    double *times = NEW_ARRAY(work, double, fragment_numbers(model->times->results));
    fragment_evaluate(work, model->times, model_parameters(work, model->entry, arguments), times);
    instants_fill(work, model->instants, NULL, times);
    return times;
}

/* An argument that is not set counts as 1, which leaves times apart and weights in play. */
static struct lowered lower_for(struct work *work, const struct model *model,
                                const struct argument *arguments)
{
    const struct entry *entry = model->entry;
    union ir_cell *values = model_parameters(work, entry, arguments);
    for (size_t i = 0; i < entry->parameters.count; i++)
        values[i] = arguments[i].is_set ? values[i] : (union ir_cell){.number = 1};
    const struct length_query query = {work, entry, arguments, &(size_t){0}};
    return lower_entry(work,
                       (struct lower_request){entry, model->shapes, model->options, evaluate_length,
                                              &query, values, entry->parameters.count});
}

/* All the arguments' numbers, one after another. */
static number_list numbers_of(struct work *work, const struct model *model,
                              const struct argument *arguments)
{
    number_list numbers = {0};
    for (size_t i = 0; i < model->entry->parameters.count; i++) {
        struct argument argument = arguments[i];
        for (size_t j = 0; j < shape_size(argument.shape); j++)
            PUSH(work, numbers,
                 !argument.is_set       ? NAN
                 : argument.shape.depth ? argument.value.table[j]
                                        : argument.value.number);
    }
    return numbers;
}

static void prepare_times(struct work *work, struct model *model, const struct argument *arguments)
{
    model->takes_own_steps = model->options.has_default_dt && model->lowered.needs_own_steps;
    model->lengths = fragment_schedule(work, model->lowered.graph, model->lowered.lengths);
    model->instants = instants_new(
        work, &model->lowered,
        model->options.sample_times ? NULL : model_parameters(work, model->entry, arguments));
    model->times = schedule_times(work, &model->lowered);
}

struct model *model_new(struct work *work, const struct entry *entry,
                        const struct argument *arguments, struct lower_options options)
{
    struct shape *shapes = NEW_ARRAY(work, struct shape, entry->parameters.count);
    for (size_t i = 0; i < entry->parameters.count; i++)
        shapes[i] = arguments[i].shape;
    struct model *model = NEW(work, struct model);
    *model = (struct model){entry, options, shapes,
                            .is_random = entry_check(work, entry, shapes, options.sample_times)};

    model->lowered = lower_for(work, model, arguments);
    if (model->lowered.completions.count)
        model->completed_for = numbers_of(work, model, arguments);
    prepare_times(work, model, arguments);
    if (model->lowered.filter) {
        struct model *filter = NEW(work, struct model);
        *filter =
            (struct model){entry, options, shapes, true, .lowered = model->lowered.filter->lowered};
        model->particles = particles_new(work, model->lowered.filter);
        prepare_times(work, filter, arguments);
        model->filter = filter;
    }
    /* Sample times are not known yet, and an argument's own expression has no grid. */
    if (!options.sample_times && !options.is_argument)
        model->gathering = gathering_find(work, &model->lowered);
    if (model->gathering.reads.count)
        gathering_choose(work, &model->gathering, evaluate_times(work, model, arguments),
                         fragment_numbers(model->lowered.fixed_times));
    return model;
}

static bool is_same_shape(struct shape a, struct shape b)
{
    return a.element == b.element && a.depth == b.depth &&
           memcmp(a.lengths, b.lengths, a.depth * sizeof *a.lengths) == 0;
}

bool model_keeps_lengths(struct work *work, const struct model *model,
                         const union ir_cell *parameters)
{
    size_t count = model->lowered.assumed_lengths.count;
    if (!count)
        return true;
    double *lengths = NEW_ARRAY(work, double, count);
    fragment_evaluate(work, model->lengths, parameters, lengths);
    for (size_t i = 0; i < count; i++)
        if (!(fabs(lengths[i] - (double)model->lowered.assumed_lengths.items[i]) <=
              LENGTH_TOLERANCE))
            return false;
    return true;
}

static bool are_same_numbers(number_list a, number_list b)
{
    return a.count == b.count && (!a.count || !memcmp(a.items, b.items, a.count * sizeof *a.items));
}

/* What a state needs hangs on the order of the dates, and on any weight that is 0. */
static bool keeps_states(struct work *work, const struct model *model,
                         const struct argument *arguments)
{
    if (!model->lowered.completions.count)
        return true;
    work_open_scope(work);
    bool does =
        are_same_numbers(model->completed_for, numbers_of(work, model, arguments)) ||
        are_same_numbers(model->lowered.completions, lower_for(work, model, arguments).completions);
    work_close_scope(work);
    return does;
}

bool model_fits(struct work *work, const struct model *model, const struct argument *arguments)
{
    for (size_t i = 0; i < model->entry->parameters.count; i++)
        if (!is_same_shape(model->shapes[i], arguments[i].shape))
            return false;
    return model_keeps_lengths(work, model, model_parameters(work, model->entry, arguments)) &&
           keeps_states(work, model, arguments) &&
           (!model->filter || model_fits(work, model->filter, arguments)) &&
           instants_suit(work, model->instants, model_parameters(work, model->entry, arguments)) &&
           (!model->gathering.reads.count ||
            gathering_suits(work, &model->gathering, evaluate_times(work, model, arguments),
                            fragment_numbers(model->lowered.fixed_times)));
}
