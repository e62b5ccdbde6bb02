#include "greeks/corners.h"

#include <math.h>

#include "greeks/moves.h"

/* Above rounding, and below the tolerances of indices and of `cholesky`. */
#define NUDGE 1e-12

struct survey {
    struct ir_observer observer;
    struct ir_machine *machine;
    const bool *is_choice;
    uint64_t hash;

    const struct binding *binding;
    const struct direction *directions;
    size_t count;
    uint64_t unmoved_hash;
    bool is_on_corner;
};

static double outcome_of(const struct ir_machine *machine, const struct ir_node *node)
{
    double x = machine->cells[node->operands[0]->id]->number;
    double y = ir_arity(node) > 1 ? machine->cells[node->operands[1]->id]->number : 0;
    if (is_kink(node))
        return (x > y) - (x < y);
    return node->op == IR_MOD ? floor(x / y) : machine->cells[node->id]->number;
}

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    struct survey *survey = (struct survey *)observer;
    if (!survey->is_choice[node->id])
        return;
    double outcome = outcome_of(survey->machine, node);
    int64_t whole = fabs(outcome) < 0x1p62 ? (int64_t)outcome : 0;
    survey->hash = (survey->hash + (uint64_t)whole) * UINT64_C(0x9E3779B97F4A7C15) + 1;
}

static void assigned(struct ir_observer *observer, const struct ir_loop *loop, size_t variable,
                     const struct ir_node *value)
{
    (void)observer, (void)loop, (void)variable, (void)value;
}

static uint64_t hash_choices(struct work *work, struct survey *survey,
                             const union ir_cell *parameters)
{
    struct ir_environment environment = survey->binding->environment;
    environment.parameters = parameters;
    survey->machine = ir_machine_new(work, survey->binding->plan->setup, &environment, 1);
    survey->machine->observer = &survey->observer;
    survey->hash = 0;
    if (!ir_machine_run(survey->machine))
        work_stop(work, SPL_CANCELLED);
    return survey->hash;
}

static void survey_unmoved(struct work *work, void *data)
{
    struct survey *survey = data;
    survey->unmoved_hash = hash_choices(work, survey, survey->binding->environment.parameters);
}

static void survey_nudged(struct work *work, void *data)
{
    struct survey *survey = data;
    struct move *moves = NEW_ARRAY(work, struct move, survey->count);
    survey->is_on_corner = false;
    for (int sign = -1; sign <= 1 && !survey->is_on_corner; sign += 2) {
        for (size_t i = 0; i < survey->count; i++) {
            double size = fabs(value_in(survey->binding, survey->directions[i]));
            /* Equal nudges would keep equal arguments equal. */
            double weight = 1 + fmod((double)i * M_SQRT2, 1);
            moves[i] =
                (struct move){survey->directions[i], sign * weight * NUDGE * (size > 0 ? size : 1)};
        }
        survey->is_on_corner =
            hash_choices(work, survey,
                         moved_parameters(work, survey->binding, moves, survey->count)) !=
            survey->unmoved_hash;
    }
}

static bool is_on_corner(struct work *work, struct survey *survey,
                         const struct direction *directions, size_t count)
{
    survey->directions = directions;
    survey->count = count;
    work_briefly(work, survey_nudged, survey);
    return survey->is_on_corner;
}

/* NULL if there are none. */
static const bool *find_choices(struct work *work, const struct ir_schedule *setup)
{
    const struct ir_graph *graph = setup->graph;
    const bool *felt = find_felt(work, graph, true), *summed = find_felt(work, graph, false);
    bool *choices = NEW_ARRAY(work, bool, graph->nodes.count), has_any = false;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        choices[id] = setup->live.nodes[id] &&
                      (is_kink(node) ? summed[id] : felt[id] && is_jump(node)) &&
                      node->op != IR_LOCATE;
        has_any |= choices[id];
    }
    return has_any ? choices : NULL;
}

const bool *find_corners(struct work *work, const struct greeks *greeks,
                         const struct binding *binding)
{
    bool *corners = NEW_ARRAY(work, bool, greeks->list.count);
    LIST(struct direction) all = {0};
    for (size_t i = 0; i < greeks->derivatives.count; i++)
        for (unsigned order = 0; order < greeks->derivatives.items[i].order; order++)
            PUSH(work, all, greeks->derivatives.items[i].by[order]);
    struct survey survey = {{computed, assigned},
                            .is_choice =
                                all.count ? find_choices(work, binding->plan->setup) : NULL,
                            .binding = binding};
    if (!survey.is_choice)
        return corners;
    work_briefly(work, survey_unmoved, &survey);
    if (!is_on_corner(work, &survey, all.items, all.count))
        return corners;
    for (size_t i = 0; i < greeks->list.count; i++) {
        size_t source = greeks->list.items[i].source;
        const struct derivative *own = source ? &greeks->derivatives.items[source - 1] : NULL;
        corners[i] = own && is_on_corner(work, &survey, own->by, own->order);
    }
    return corners;
}
