#include "greeks/derived.h"

#include "derive/densities.h"
#include "derive/smooth.h"
#include "ir/verify.h"

/* A direction adds most of the path's cost again, and a reverse sweep about three times it. Both
 * also lengthen the kernel, which bounds how many it can have. */
enum { FEW_DIRECTIONS = 8, DIRECTIONS_FOR_A_SWEEP = 4, MOST_DIRECTIONS = 32, MOST_SWEEPS = 8 };

struct choice {
    struct work *work;
    struct greeks *greeks;
    bool has_second_order, has_elements; /* whether those may be pathwise */
    struct map sources;
};

static bool is_pathwise(const struct choice *choice, struct direction direction)
{
    const struct greeks *greeks = choice->greeks;
    enum greek_method forced = greeks->options[direction.parameter].method;
    if (greeks->model->shapes[direction.parameter].depth && !choice->has_elements)
        return false;
    const struct dependence *dependence = &greeks->dependences[direction.parameter];
    bool wants_bump = dependence->has_jump && greeks->options[direction.parameter].bump > 0;
    return forced ? forced == METHOD_ADJOINT : !dependence->obstacle && !wants_bump;
}

static bool is_pathwise_twice(const struct choice *choice, struct derivative wanted)
{
    const struct dependence *first = &choice->greeks->dependences[wanted.by[0].parameter],
                            *second = &choice->greeks->dependences[wanted.by[1].parameter];
    return choice->has_second_order && is_pathwise(choice, wanted.by[0]) &&
           is_pathwise(choice, wanted.by[1]) && !(first->has_kink && second->has_kink) &&
           !first->is_rearranged && !second->is_rearranged;
}

static size_t source_for(struct choice *choice, struct derivative derivative)
{
    const size_t key[] = {derivative.order, derivative.by[0].parameter, derivative.by[0].element,
                          derivative.by[1].parameter, derivative.by[1].element};
    void **place = map_place(choice->work, &choice->sources, key, sizeof key);
    if (!*place) {
        PUSH(choice->work, choice->greeks->derivatives, derivative);
        size_t *source = *place = NEW(choice->work, size_t);
        *source = choice->greeks->derivatives.count;
    }
    return *(size_t *)*place;
}

static void choose_source(struct choice *choice, struct greek *greek)
{
    struct derivative wanted = greek->wanted;
    bool is_twice = wanted.order == 2 && is_pathwise_twice(choice, wanted);
    greek->source = is_twice ? source_for(choice, wanted) : 0;
    for (unsigned i = wanted.order; i-- > 0;)
        greek->moves[i] = !is_twice;
    /* Of `curve:s`, it is `s` that should move. */
    unsigned first =
        wanted.order == 2 && choice->greeks->model->shapes[wanted.by[1].parameter].depth;
    for (unsigned i = 0; !greek->source && i < wanted.order; i++) {
        unsigned own = i ^ first;
        greek->moves[own] = !is_pathwise(choice, wanted.by[own]);
        if (!greek->moves[own])
            greek->source = source_for(choice, (struct derivative){1, {wanted.by[own]}});
    }
}

static void choose_sources(struct work *work, struct greeks *greeks, bool has_second_order,
                           bool has_elements)
{
    struct choice choice = {work, greeks, has_second_order, .has_elements = has_elements};
    greeks->derivatives.count = 0;
    for (size_t i = 0; i < greeks->list.count; i++)
        choose_source(&choice, &greeks->list.items[i]);
}

static size_t place_of(struct work *work, direction_list *directions, struct direction direction)
{
    for (size_t i = 0; i < directions->count; i++)
        if (is_same_direction(directions->items[i], direction))
            return i;
    PUSH(work, *directions, direction);
    return directions->count - 1;
}

static void append(struct work *work, ir_node_list *list, struct ir_node *const *nodes,
                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        PUSH(work, *list, nodes[i]);
}

/* Returns the graph with gauges on what the marked parameters move. */
static struct ir_graph *gauge(struct work *work, const struct model *model, struct variant variant,
                              const bool *marks, bool has_kinks, struct gauged *gauged)
{
    struct ir_graph *graph = plan_lowered(work, model, variant);
    const bool *turns =
        dependence_turns(work, graph, marks, model->entry->parameters.count, has_kinks);
    struct ir_graph *with_gauges = gauges_add(graph, turns, &gauged->gauges);
    gauged->plan = NULL;
    if (!gauged->gauges.places)
        return graph;
    gauged->may_blend = densities_may_jump(with_gauges);
    gauged->plan =
        plan_schedule(work, model, variant, passes_run(work, with_gauges, OPTIMISE_FULLY));
    return with_gauges;
}

static const struct ir_graph *fuse_for(struct work *work, struct greeks *greeks,
                                       struct variant variant, enum ir_sweep sweep)
{
    const struct model *model = greeks->model;
    bool *marks = NEW_ARRAY(work, bool, model->entry->parameters.count);
    for (size_t i = 0; i < greeks->derivatives.count; i++) {
        size_t parameter = greeks->derivatives.items[i].by[0].parameter;
        marks[parameter] = greeks->dependences[parameter].has_jump;
    }
    struct ir_graph *graph = gauge(work, model, variant, marks, false, &greeks->jumps);
    if (greeks->jumps.plan) {
        greeks->jumps.bias_order = smooth_bias_order(graph);
        graph = smooth_graph(graph, model->lowered.parameter_count, greeks->jumps.gauges.places,
                             greeks->jumps.may_blend);
    }
    graph->sweep = sweep;
    return passes_run(work, graph, OPTIMISE_FULLY);
}

/* A second sweep goes over the graph of the first, with its derivatives as outputs. */
static struct ir_graph *sweep_forward(struct work *work, struct greeks *greeks,
                                      struct variant variant)
{
    direction_list directions[HIGHEST_ORDER] = {0};
    size_t count = greeks->derivatives.count, *places = NEW_ARRAY(work, size_t, 2 * count);
    for (size_t i = 0; i < count; i++)
        for (unsigned order = 0; order < greeks->derivatives.items[i].order; order++)
            places[2 * i + order] =
                place_of(work, &directions[order], greeks->derivatives.items[i].by[order]);

    const struct ir_graph *fused = fuse_for(work, greeks, variant, IR_SWEEP_FORWARD);
    size_t outputs = fused->outputs.count;
    struct ir_graph *once = ir_graph_new(work);
    once->sweep = directions[1].count ? IR_SWEEP_FORWARD : IR_SWEEP_NONE;
    const ir_node_list *firsts =
        derive_forward(fused, once, directions[0].items, directions[0].count);
    for (size_t i = 0; i < directions[0].count; i++)
        append(work, &once->outputs, firsts[i].items, outputs);

    struct ir_graph *graph = once->sweep ? ir_graph_new(work) : once;
    const ir_node_list *seconds =
        once->sweep ? derive_forward(once, graph, directions[1].items, directions[1].count) : NULL;
    ir_node_list all = graph->outputs;
    graph->outputs = (ir_node_list){0};
    append(work, &graph->outputs, all.items, outputs);
    for (size_t i = 0; i < count; i++) {
        bool is_second = seconds && greeks->derivatives.items[i].order == 2;
        append(work, &graph->outputs,
               (is_second ? seconds[places[2 * i + 1]] : all).items + (1 + places[2 * i]) * outputs,
               outputs);
    }
    return graph;
}

/* How many derivatives, from `first` on, are by one element after another. */
static size_t length_of_run(const struct greeks *greeks, size_t first)
{
    struct direction next = greeks->derivatives.items[first].by[0];
    size_t end = first;
    for (; end < greeks->derivatives.count; end++, next.element++)
        if (!is_same_direction(greeks->derivatives.items[end].by[0], next))
            break;
    return end - first;
}

/* NULL if it cannot be done. */
static struct ir_graph *sweep_in_reverse(struct work *work, struct greeks *greeks,
                                         struct variant variant)
{
    size_t parameters = greeks->model->entry->parameters.count;
    size_t outputs = greeks->model->lowered.outputs.count;
    bool *marks = NEW_ARRAY(work, bool, parameters);
    for (size_t i = 0; i < greeks->derivatives.count; i++)
        marks[greeks->derivatives.items[i].by[0].parameter] = true;
    const struct ir_graph *fused = fuse_for(work, greeks, variant, IR_SWEEP_REVERSE);
    if (!derive_can_reverse(work, fused, marks, parameters))
        return NULL;

    struct ir_graph *graph = ir_graph_new(work);
    const ir_node_list *gradients = derive_reverse(fused, graph, marks, parameters);
    for (size_t i = 0, run = 1; i < greeks->derivatives.count; i += run) {
        struct direction by = greeks->derivatives.items[i].by[0];
        /* One loop then copies them all, and the kernel's text does not grow with the vector. */
        run = outputs == 1 && gradients->items[by.parameter] ? length_of_run(greeks, i) : 1;
        for (size_t output = 0; output < outputs; output++) {
            struct ir_node *gradient = gradients[output].items[by.parameter];
            if (gradient && gradient->size)
                gradient =
                    ir_slice(graph, gradient, ir_point(graph, by.element), run > 1 ? run : 0);
            PUSH(work, graph->outputs, gradient ? gradient : ir_constant(graph, IR_REAL, 0));
        }
    }
    return graph;
}

static struct ir_graph *derived_graph(struct work *work, struct greeks *greeks,
                                      struct variant variant)
{
    size_t outputs = greeks->model->lowered.outputs.count;
    choose_sources(work, greeks, false, true);
    size_t directions = greeks->derivatives.count;
    if (directions > FEW_DIRECTIONS && outputs <= MOST_SWEEPS &&
        directions > DIRECTIONS_FOR_A_SWEEP * outputs) {
        struct ir_graph *graph = sweep_in_reverse(work, greeks, variant);
        greeks->is_reversed = graph != NULL;
        if (graph)
            return graph;
    }
    greeks->jumps = (struct gauged){0};
    choose_sources(work, greeks, true, true);
    if (greeks->derivatives.count > MOST_DIRECTIONS)
        choose_sources(work, greeks, false, directions <= MOST_DIRECTIONS);
    return greeks->derivatives.count ? sweep_forward(work, greeks, variant) : NULL;
}

void greeks_derive(struct work *work, struct greeks *greeks, struct variant variant)
{
    if (greeks->model->is_random)
        gauge(work, greeks->model, variant, greeks->is_asked, true, &greeks->turns);
    const struct ir_graph *graph = derived_graph(work, greeks, variant);
    if (!graph)
        return;
    ir_verify(work, graph, IR_STAGE_FUSED, "differentiation");
    greeks->derived = plan_schedule(work, greeks->model, variant, graph);
    plan_limit_tables(work, greeks->derived,
                      "ask for fewer Greeks at a time, or take them by the method bump");
}
