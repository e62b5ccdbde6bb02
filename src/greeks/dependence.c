#include "greeks/dependence.h"

#include "derive/rules.h"
#include "derive/smooth.h"

static unsigned follow_useful(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                              const void *through_choices)
{
    if (node->op == IR_FROZEN || node->op == IR_ARBITRAGE)
        return 0;
    if (node->op == IR_WITHIN) {
        sources[0] = node->operands[1];
        return 1;
    }
    return *(const bool *)through_choices || !has_no_slope(node) ? ir_sources(node, sources) : 0;
}

const bool *dependence_useful(struct work *work, const struct ir_graph *graph, bool through_choices)
{
    return ir_mark_from_outputs(work, graph, follow_useful, &through_choices);
}

static bool stops_slope(const struct ir_node *node)
{
    return has_no_slope(node) ||
           (node->op == IR_WITH_SLOPE && node->operands[1]->op == IR_CONSTANT);
}

/* A length that only counts the dates before some time stays as it is when that moves a little. */
static bool is_bool(const struct ir_node *node)
{
    return node->type == IR_BOOL;
}

static const bool *reach_of(struct work *work, const struct ir_graph *graph, size_t parameter,
                            bool (*stops)(const struct ir_node *node))
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        marks[id] = node->op == IR_PARAMETER && node->parameter == parameter;
    }
    ir_spread(graph, marks, stops);
    return marks;
}

static bool is_time_of_step(const struct ir_node *node)
{
    return node->op == IR_LOOKUP && node->operands[0]->op == IR_GRID &&
           ir_loop_of_point(node->operands[1]);
}

static bool stops_time(const struct ir_node *node)
{
    bool is_length_of_step = node->op == IR_SUBTRACT && is_time_of_step(node->operands[0]) &&
                             is_time_of_step(node->operands[1]);
    return is_length_of_step || stops_slope(node);
}

/* What moves with the steps' times, and not just with their lengths. */
static const bool *find_timed(struct work *work, const struct ir_graph *graph)
{
    bool *marks = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        /* A state that is the same on every path may be a clock. */
        bool is_state = node->op == IR_CARRIED && node->loop->kind == IR_LOOP_PROCESS;
        marks[id] = is_time_of_step(node) || (is_state && !has_no_slope(node));
    }
    ir_spread(graph, marks, stops_time);
    return marks;
}

static bool takes_marked(const struct ir_node *node, const bool *marks)
{
    for (unsigned i = 0; i < ir_arity(node); i++)
        if (marks[node->operands[i]->id])
            return true;
    return false;
}

static const struct ir_node *first_marked(ir_node_list nodes, const bool *marks)
{
    for (size_t i = 0; i < nodes.count; i++)
        if (marks[nodes.items[i]->id])
            return nodes.items[i];
    return NULL;
}

/* `if a > b then a - b else 0` and `if a > b then a else b` are ways to write `max`. */
static bool has_meeting_sides(const struct ir_node *choice)
{
    const struct ir_node *condition = choice->operands[0];
    const struct ir_node *compared[] = {ir_unsnapped(condition->operands[0]),
                                        condition->operands[1]};
    for (unsigned side = 1; side <= 2; side++) {
        const struct ir_node *own = choice->operands[side], *other = choice->operands[3 - side];
        bool is_difference = own->op == IR_SUBTRACT && other->is_known && other->known == 0;
        const struct ir_node *a = is_difference ? ir_unsnapped(own->operands[0]) : own,
                             *b = is_difference ? own->operands[1] : other;
        if ((a == compared[0] && b == compared[1]) || (a == compared[1] && b == compared[0]))
            return true;
    }
    return false;
}

/* The comparisons that only ever choose between sides that meet. */
static const bool *find_seams(struct work *work, const struct ir_graph *graph, const bool *useful)
{
    bool *seams = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        seams[id] = ir_compares(graph->nodes.items[id]->op);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        struct ir_node *sources[IR_MOST_SOURCES];
        for (unsigned i = useful[id] ? ir_sources(node, sources) : 0; i-- > 0;)
            if (seams[sources[i]->id] && (node->op != IR_CHOOSE || i || !has_meeting_sides(node)))
                seams[sources[i]->id] = false;
    }
    return seams;
}

/* `abs x / x`, or its inverse. */
static bool is_sign(const struct ir_node *node)
{
    for (unsigned i = 0; node->op == IR_DIVIDE && i < 2; i++)
        if (node->operands[i]->op == IR_ABS &&
            node->operands[i]->operands[0] == node->operands[1 - i])
            return true;
    return false;
}

/* A rule that is held fixed changes only the payoff that it optimises to the second order. Its time
 * of exercise, whose comparisons are not held, changes to the first. */
static bool shows_its_time(struct work *work, const struct ir_graph *graph, const struct fit *rule,
                           const bool *useful, const bool *varying)
{
    const bool *sloped = reach_of(work, graph, rule->records->parameter, stops_slope);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (useful[id] && varying[id] && is_jump(node) && takes_marked(node, sloped))
            return true;
    }
    return false;
}

static bool is_linear(const struct ir_node *node, const bool *varying)
{
    struct ir_node *const *operands = node->operands;
    switch (node->op) {
    case IR_MULTIPLY:
        return !varying[operands[0]->id] || !varying[operands[1]->id];
    case IR_DIVIDE:
    case IR_LOOKUP:
        return !varying[operands[1]->id];
    case IR_CHOOSE:
    case IR_IF_FOUND:
    case IR_READ:
        return !varying[operands[0]->id];
    case IR_ADD:
    case IR_SUBTRACT:
    case IR_NEGATE:
    case IR_ITEM:
    case IR_PACK:
    case IR_CARRIED:
    case IR_STORE:
        return true;
    default:
        return false;
    }
}

/* What a path pays does jump where the rule decides. Only its mean does not. */
static bool bends_payments(struct work *work, const struct lowered *lowered, const bool *useful,
                           const bool *varying)
{
    const struct ir_graph *graph = lowered->graph;
    bool *paid = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t i = 0; i < lowered->payments.count; i++)
        paid[lowered->payments.items[i]->id] = true;
    ir_spread(graph, paid, NULL);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (useful[id] && takes_marked(node, paid) && !is_linear(node, varying))
            return true;
    }
    return false;
}

/* A rule if there is one. */
static const struct fit *moved_fit(struct work *work, const struct lowered *lowered,
                                   const bool *reached, const bool *useful, const bool *varying)
{
    const struct fit *forecast = NULL;
    bool is_bent = lowered->payments.count && bends_payments(work, lowered, useful, varying);
    for (size_t i = 0; i < lowered->fits.count; i++) {
        const struct fit *fit = &lowered->fits.items[i];
        if (!reached[fit->inputs->id])
            continue;
        if (fit->kind == FIT_FORECAST)
            forecast = fit;
        else if (is_bent || shows_its_time(work, lowered->graph, fit, useful, varying))
            return fit;
    }
    return forecast;
}

struct dependence dependence_find(struct work *work, const struct lowered *lowered,
                                  size_t parameter)
{
    const struct ir_graph *graph = lowered->graph;
    const bool *reached = reach_of(work, graph, parameter, NULL),
               *moved = reach_of(work, graph, parameter, has_no_slope),
               *sloped = reach_of(work, graph, parameter, stops_slope),
               *varying = ir_find_varying(work, graph), *timed = find_timed(work, graph),
               *useful = dependence_useful(work, graph, true),
               *seams = find_seams(work, graph, useful),
               *can_smooth = smooth_find_candidates(work, graph);
    const struct ir_node *time = first_marked(lowered->fixed_times, moved);
    const struct fit *fit = moved_fit(work, lowered, reached, useful, varying);
    struct dependence found = {
        .sets_length = first_marked(lowered->lengths, reach_of(work, graph, parameter, is_bool)),
        .sets_time = time,
        .moves_fit = fit,
        .moves_rule = fit && fit->kind == FIT_RULE,
        .obstacle = time  ? time->span
                    : fit ? fit->span
                          : NULL};
    for (size_t i = 0; i < lowered->fits.count; i++)
        found.reaches_rule |= lowered->fits.items[i].kind == FIT_RULE &&
                              fit_is_trained(&lowered->fits.items[i]) &&
                              reached[lowered->fits.items[i].inputs->id];
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (!useful[id] || !takes_marked(node, moved))
            continue;
        found.is_factored |= node->op == IR_CHOLESKY;
        found.is_rearranged |= ir_transforms_table(node);
        found.has_kink |= varying[id] && (is_kink(node) || is_jump(node) || node->op == IR_SORT);
        /* The prelude searches only where the two sides of a knot meet. */
        if (!(is_jump(node) || is_sign(node)) || seams[id] || node->op == IR_SEARCH ||
            !takes_marked(node, sloped))
            continue;
        found.has_jump |= can_smooth[id];
        if (can_smooth[id])
            continue;
        /* Any other jump is the same on every path, and is no obstacle unless it lies just here. */
        bool meets_grid = !varying[id] && (node->op == IR_LOCATE || takes_marked(node, timed));
        found.meets_grid |= meets_grid && !time;
        if (!found.obstacle && (varying[id] || meets_grid || node->op == IR_INDEX))
            found.obstacle = node->span;
    }
    return found;
}

const bool *dependence_turns(struct work *work, const struct ir_graph *graph,
                             const bool *parameters, size_t count, bool has_kinks)
{
    const bool *useful = dependence_useful(work, graph, true),
               *seams = find_seams(work, graph, useful),
               *can_smooth = smooth_find_candidates(work, graph),
               *continuous = ir_find_continuous(work, graph);
    bool *sloped = NEW_ARRAY(work, bool, graph->nodes.count),
         *turns = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        sloped[id] =
            node->op == IR_PARAMETER && node->parameter < count && parameters[node->parameter];
    }
    ir_spread(graph, sloped, stops_slope);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        bool bends = (is_kink(node) || seams[id]) && takes_marked(node, continuous) &&
                     !ir_loop_around(node, IR_LOOP_PROCESS) && !ir_loop_around(node, IR_LOOP_WHILE);
        turns[id] = useful[id] && takes_marked(node, sloped) &&
                    ((can_smooth[id] && !seams[id]) || (has_kinks && bends));
    }
    return turns;
}

bool dependence_on_time(struct work *work, const struct lowered *lowered)
{
    const struct ir_graph *graph = lowered->graph;
    const bool *varying = ir_find_varying(work, graph), *timed = find_timed(work, graph),
               *useful = dependence_useful(work, graph, true);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        bool is_at_a_date = node->op == IR_EQUAL || node->op == IR_UNEQUAL;
        if (useful[id] && !varying[id] && is_jump(node) && !is_at_a_date &&
            takes_marked(node, timed))
            return true;
    }
    return false;
}
