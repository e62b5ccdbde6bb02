/* `filtered`. Its process has a grid of its own, so it is lowered as a program of its own, though
 * in the entry's graph, where the values that it closes over are. The entry then only picks
 * particles from two tables. */
#include <math.h>
#include <string.h>

#include "base/diagnostic.h"
#include "ir/analysis.h"
#include "lower/lowering.h"

static _Noreturn void refuse(const struct lowering *lowering, const char *hint, const char *message)
{
    fail(lowering->work, ERROR_FILTER, *lowering->graph->span, hint, "%s", message);
}

static struct ir_node *hidden(struct lowering *lowering, enum hidden_parameter which, size_t size,
                              const char *name)
{
    return ir_add(lowering->graph,
                  (struct ir_node){.op = IR_PARAMETER,
                                   .type = IR_REAL,
                                   .size = size,
                                   .parameter = lowering->request.entry->parameters.count + which,
                                   .is_fitted = size == IR_GRID_SIZED,
                                   .name = name});
}

static struct ir_node *add_number(struct lowering *lowering, struct ir_node *leaf,
                                  struct ir_node *same, void *filter)
{
    (void)same;
    ((struct filter *)filter)->width += ir_width(leaf);
    PUSH(lowering->work, lowering->graph->outputs,
         leaf->type == IR_BOOL ? ir_unary(lowering->graph, IR_INDICATOR, leaf) : leaf);
    return leaf;
}

/* Whether all its numbers are infinite. */
static struct ir_node *is_skipped(struct lowering *lowering, struct value *observation)
{
    struct ir_graph *graph = lowering->graph;
    struct ir_node *missing = ir_constant(graph, IR_REAL, INFINITY);
    ir_node_list parts = {0};
    value_flatten(lowering, observation, &parts);
    struct ir_node *all_are = ir_constant(graph, IR_BOOL, parts.count > 0);
    for (size_t i = 0; i < parts.count; i++) {
        for (size_t j = 0; j < ir_width(parts.items[i]); j++) {
            struct ir_node *number = parts.items[i]->size
                                         ? ir_slice(graph, parts.items[i], ir_point(graph, j), 0)
                                         : parts.items[i];
            all_are =
                ir_binary(graph, IR_AND, all_are, ir_binary(graph, IR_EQUAL, number, missing));
        }
    }
    return ir_unary(graph, IR_HOLDS, all_are);
}

/* Gives the graph the value's numbers and the log density at one date. Returns the value. */
static struct value *observe(struct lowering *own, struct value *const *arguments,
                             struct filter *filter)
{
    struct ir_graph *graph = own->graph;
    filter->date = hidden(own, PARAMETER_DATE, DATE_NUMBERS, "date");
    struct ir_node *time = ir_slice(graph, filter->date, ir_point(graph, DATE_TIME), 0);
    filter->dates = value_as_table(own, arguments[0]);
    times_note(own, (struct noted_time){.node = filter->dates});
    own->has_own_times = true;

    struct value *trace = lower_sample(own, arguments[3]);
    struct value *value = lower_apply(own, trace, value_scalar(own, time));
    value = value_stored(own, value);
    value_zip(own, value, value, add_number, filter);
    struct value *observation = value_index(
        own, arguments[1], ir_slice(graph, filter->date, ir_point(graph, DATE_INDEX), 0));
    ir_node_list data = {0};
    value_flatten(own, arguments[1], &data);
    filter->data = data.count ? ir_pack(graph, data) : NULL;
    struct value *density = lower_apply(own, lower_apply(own, arguments[2], value), observation);
    PUSH(own->work, graph->outputs,
         ir_ternary(graph, IR_CHOOSE, is_skipped(own, observation), ir_constant(graph, IR_REAL, 0),
                    density->node));
    return value;
}

/* Whether the filter takes the value, or something that is made from it. */
static bool is_used(struct lowering *own, const struct value *value, struct ir_liveness live)
{
    if (value->kind == VALUE_SCALAR)
        return live.nodes[value->node->id];
    if (value->kind == VALUE_SEQUENCE)
        return live.variables[value->loop->id];
    if (value_is_function(value))
        return *map_place_of_pair(own->work, &own->applied, value, NULL);
    size_t used = 0;
    for (size_t i = 0; i < value->count; i++)
        used += is_used(own, value->parts[i], live);
    /* Some of a vector's numbers may be in the filter by coincidence. */
    return value_is_vector(value) ? used == value->count : used > 0;
}

/* Gives the filter the times of each `withTimes` that is around it, or around what it is given. */
static void take_added_times(const struct lowering *lowering, struct lowering *own,
                             struct filter *filter)
{
    const struct ir_graph *graph = own->graph;
    ir_node_list roots = {0};
    PUSH(own->work, roots, filter->dates);
    for (size_t i = 0; i < graph->outputs.count; i++)
        PUSH(own->work, roots, graph->outputs.items[i]);
    const struct ir_liveness live = ir_find_live(own->work, graph, roots, NULL);
    const bool *is_random = ir_find_varying(own->work, graph);
    for (size_t i = 0; i < lowering->added_times.count; i++) {
        struct added_times added = lowering->added_times.items[i];
        if (added.value && !is_used(own, added.value, live))
            continue;
        for (size_t j = 0; j < added.times.count; j++) {
            struct ir_node *time = added.times.items[j];
            if (is_random[time->id])
                continue;
            if (time->scope.depths)
                refuse(lowering, "put one `withTimes`, with all the times, around the process",
                       "a filter cannot take its times from a `withTimes` in a map or a fold");
            times_note(own, (struct noted_time){.node = time});
        }
    }
}

/* Notes which parameters the filter's arguments depend on, and refuses what they may not. */
static void check_sources(struct lowering *lowering, const struct lowering *own,
                          struct filter *filter, size_t first_own)
{
    const struct ir_graph *graph = lowering->graph;
    size_t parameters = lowering->request.entry->parameters.count;
    ir_node_list roots = {0};
    const ir_node_list lists[] = {graph->outputs, own->used_as_times, own->lowered.lengths};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t j = 0; j < lists[i].count; j++)
            PUSH(lowering->work, roots, lists[i].items[j]);
    const bool *live = ir_find_live(lowering->work, graph, roots, NULL).nodes;
    bool has_fit = own->fits.count, reads_outside = false;
    filter->reaches = NEW_ARRAY(lowering->work, bool, parameters);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        has_fit |= live[id] && node->is_fitted;
        reads_outside |= live[id] && id < first_own && node->op == IR_LOCATE &&
                         !ir_is_constant(node->operands[1], 0);
        if (live[id] && node->op == IR_PARAMETER && node->parameter < parameters)
            filter->reaches[node->parameter] = true;
    }
    if (has_fit)
        refuse(lowering, "`forecast` and `bermudan` may use what the filter gives",
               "the arguments of a filter cannot have a fit");
    if (live[lowering->stream->id])
        refuse(lowering, "draw it in the process, so that each particle has its own",
               "the arguments of a filter cannot depend on a sample that is drawn outside it");
    if (reads_outside)
        refuse(lowering, "the filter has a grid of its own, so use a formula for that number",
               "the arguments of a filter cannot depend on a scan or a process that is read "
               "outside it, at another time");
}

static void check_call(const struct lowering *lowering, struct value *const *arguments)
{
    if (lowering->loop || lowering->is_in_filter)
        refuse(lowering, "draw from it once, in the entry's own `do` block",
               "a filter cannot be in a step, in `draws` or `compound`, or in another filter");
    if (lowering->lowered.filter)
        refuse(lowering, "filter one process whose state is a pair of the two",
               "an entry can draw from one filter, once, and not in a step or in `draws`");
    if (is_missing(arguments[0]) || !arguments[0]->length)
        refuse(lowering, NULL, "a filter needs some dates, in order");
    if (is_missing(arguments[1]) || arguments[1]->length != arguments[0]->length)
        fail(lowering->work, ERROR_FILTER, *lowering->graph->span,
             "write `missing` for an observation that was not made",
             "a filter's data must have the length of its dates, but it has %zu observation%s for "
             "%zu date%s",
             arguments[1]->length, text_plural(arguments[1]->length), arguments[0]->length,
             text_plural(arguments[0]->length));
}

struct value *filter_lower(struct lowering *lowering, struct value *const *arguments)
{
    check_call(lowering, arguments);
    struct ir_graph *graph = lowering->graph;
    const struct ir_sites sites = graph->sites;
    struct filter *filter = NEW(lowering->work, struct filter);
    struct hindsight hindsight = {0};
    struct value *value = NULL;
    size_t first_own = graph->nodes.count;
    for (bool is_settled = false; !is_settled;) {
        /* The serial keeps its draws apart from the entry's. */
        struct lowering own =
            lowering_new(lowering->work, lowering->request, graph, &hindsight,
                         ir_add(graph, (struct ir_node){.op = IR_PATH, .serial = 1}));
        own.is_in_filter = true;
        own.steps = lowering->steps;
        own.depth = lowering->depth;
        own.literals = lowering->literals;
        graph->sites = (struct ir_sites){0};
        graph->outputs = (ir_node_list){0};
        *filter = (struct filter){.date_count = arguments[0]->length, .span = graph->span};
        value = observe(&own, arguments, filter);
        take_added_times(lowering, &own, filter);
        check_sources(lowering, &own, filter, first_own);
        is_settled = lowering_settle(&own, &lowering->steps);
        lowering->literals = own.literals;
        filter->lowered = own.lowered;
    }
    filter->lowered.graph = memcpy(NEW(lowering->work, struct ir_graph), graph, sizeof *graph);
    graph->sites = sites;
    graph->outputs = (ir_node_list){0};
    graph->span = filter->span;
    lowering->lowered.filter = lowering->filter = filter;
    return value;
}

struct pick {
    struct ir_node *table, *row; /* a row has the numbers of one particle at one date */
    size_t width, next;
};

static struct ir_node *pick_leaf(struct lowering *lowering, struct ir_node *leaf,
                                 struct ir_node *same, void *data)
{
    (void)same;
    struct ir_graph *graph = lowering->graph;
    struct pick *pick = data;
    struct ir_node *zero = ir_constant(graph, IR_REAL, 0);
    ir_node_list numbers = {0};
    for (size_t i = 0; i < ir_width(leaf); i++) {
        struct ir_node *place = ir_point(graph, PARTICLES_HEADER + pick->next++);
        struct ir_node *number = ir_binary(graph, IR_LOOKUP, pick->table,
                                           ir_flatten(graph, pick->row, pick->width, place));
        PUSH(lowering->work, numbers, ir_binary(graph, IR_KNOWN_AT, number, zero));
    }
    if (leaf->size)
        return ir_pack(graph, numbers);
    return leaf->type == IR_BOOL ? ir_binary(graph, IR_UNEQUAL, *numbers.items, zero)
                                 : *numbers.items;
}

static struct ir_node *point_within(struct ir_graph *graph, struct ir_node *index,
                                    struct ir_node *length)
{
    return ir_binary(graph, IR_LATER, ir_binary(graph, IR_INDEX, index, length),
                     ir_point(graph, 0));
}

struct value *filter_particle(struct lowering *lowering, struct value *const *arguments)
{
    struct ir_graph *graph = lowering->graph;
    struct filter *filter = lowering->filter;
    struct ir_node *date = arguments[1]->node;
    bool is_last = date->is_known && date->known < 0;
    struct pick pick = {
        hidden(lowering, is_last ? PARAMETER_LAST : PARAMETER_EARLIER, IR_GRID_SIZED, "particles"),
        .width = filter->width};
    struct ir_node *count = ir_slice(graph, pick.table, ir_point(graph, 0), 0);
    struct ir_node *slot =
        ir_unary(graph, IR_FLOOR, ir_binary(graph, IR_MULTIPLY, arguments[2]->node, count));
    pick.row = point_within(graph, slot, count);
    if (!is_last) {
        size_t dates = filter->date_count - 1;
        pick.row =
            ir_flatten(graph, pick.row, dates,
                       point_within(graph, date, ir_constant(graph, IR_REAL, (double)dates)));
        lowering->earlier_particles = pick.table;
    }
    return value_zip(lowering, arguments[0], arguments[0], pick_leaf, &pick);
}

void filter_settle(struct lowering *lowering, const bool *live)
{
    struct filter *filter = lowering->filter;
    if (!filter)
        return;
    filter->keeps_earlier = lowering->earlier_particles && live[lowering->earlier_particles->id];
    for (size_t i = 0; i < lowering->lowered.outputs.count; i++) {
        const char *name = lowering->lowered.outputs.items[i].name;
        if (strcmp(name, FILTER_LIKELIHOOD) == 0 || strcmp(name, FILTER_ESS) == 0)
            fail(lowering->work, ERROR_FILTER, *filter->span, "give yours another name",
                 "the filter adds an output `%s`, but the entry has one already", name);
    }
}
