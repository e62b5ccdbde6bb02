#include "greeks/corners.h"

#include <math.h>

#include "bytes.h"
#include "greeks/moves.h"

/* Above rounding, and below the tolerances of indices and of `cholesky`. */
#define NUDGE 1e-12

/* A tie that few paths meet makes a small corner. */
enum { SURVEYED_PATHS = 16 };

struct survey {
    struct ir_observer observer;
    struct ir_machine *machine;
    const bool *is_choice;
    uint64_t hash;

    const struct binding *binding;
    const struct streams *streams;
    uint64_t unmoved_hash;
};

/* These have an infinite slope at 0, which the chain rule drops if it is multiplied by 0. */
static bool is_root(const struct ir_node *node)
{
    return node->op == IR_SQRT || node->op == IR_POWER || node->op == IR_POWER_BY_LOG;
}

/* A singular matrix is on the edge of the domain, so any change to it counts. */
static uint64_t outcome_of_factoring(const double *matrix, const double *factor, size_t size)
{
    size_t order = (size_t)round(sqrt((double)size));
    for (size_t i = 0; i < order; i++)
        if (factor[i * order + i] == 0)
            return hash_bytes(0, matrix, size * sizeof *matrix);
    return 0;
}

static uint64_t outcome_of(const struct ir_machine *machine, const struct ir_node *node,
                           size_t lane)
{
    union ir_cell own = machine->cells[node->id][lane],
                  first = machine->cells[node->operands[0]->id][lane];
    if (node->op == IR_CHOLESKY)
        return outcome_of_factoring(first.table, own.table, node->size);
    double x = first.number,
           y = ir_arity(node) > 1 ? machine->cells[node->operands[1]->id][lane].number : 0;
    double outcome = is_root(node)                          ? x == 0
                     : is_kink(node) || node->op == IR_SNAP ? (x > y) - (x < y)
                     : node->op == IR_MOD                   ? floor(x / y)
                                                            : own.number;
    return fabs(outcome) < 0x1p62 ? (uint64_t)(int64_t)outcome : 0;
}

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    struct survey *survey = (struct survey *)observer;
    for (size_t lane = 0; survey->is_choice[node->id] && lane < observer->machine->lanes; lane++)
        survey->hash = (survey->hash + outcome_of(observer->machine, node, lane)) *
                           UINT64_C(0x9E3779B97F4A7C15) +
                       1;
}

static void watch_machine(struct work *work, struct survey *survey, struct ir_machine *machine)
{
    survey->machine = machine;
    machine->observer = &survey->observer;
    if (!binding_run_paths(machine, survey->streams, 0))
        work_stop(work, SPL_CANCELLED);
}

static uint64_t hash_choices(struct work *work, struct survey *survey,
                             const union ir_cell *parameters)
{
    struct binding binding = *survey->binding;
    const struct ir_schedule *setup = binding.plan->setup;
    binding.environment.parameters = parameters;
    survey->hash = 0;
    watch_machine(work, survey, ir_machine_new(work, setup, &binding.environment, 1));
    if (binding.plan->model->is_random) {
        binding.inputs = NEW_ARRAY(work, union ir_cell, setup->results.count);
        for (size_t i = 0; i < setup->results.count; i++)
            binding.inputs[i] = *ir_machine_result(survey->machine, i);
        watch_machine(work, survey, binding_machine(work, &binding, SURVEYED_PATHS));
    }
    return survey->hash;
}

static bool is_on_corner(struct work *work, struct survey *survey,
                         const struct direction *directions, size_t count)
{
    work_open_scope(work);
    struct move *moves = NEW_ARRAY(work, struct move, count);
    bool has_changed = false;
    for (int sign = -1; sign <= 1 && !has_changed; sign += 2) {
        for (size_t i = 0; i < count; i++) {
            double size = fabs(moves_base_value(survey->binding, directions[i]));
            double weight = 2 * moves_uneven_share(i);
            moves[i] = (struct move){directions[i],
                                     .distance = sign * weight * NUDGE * (size > 0 ? size : 1)};
        }
        has_changed =
            hash_choices(work, survey, moves_parameters(work, survey->binding, moves, count)) !=
            survey->unmoved_hash;
    }
    work_close_scope(work);
    return has_changed;
}

/* NULL if there are none. */
static const bool *find_choices(struct work *work, const struct ir_graph *graph)
{
    const bool *useful = dependence_useful(work, graph, true),
               *summed = dependence_useful(work, graph, false);
    bool *choices = NEW_ARRAY(work, bool, graph->nodes.count), has_any = false;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        choices[id] = is_jump(node) ? useful[id] && node->operands[0]->op != IR_FROZEN
                                    : summed[id] && (is_kink(node) || is_root(node) ||
                                                     node->op == IR_CHOLESKY);
        /* A nudge is too small to part two times, so it is seen before the snap. */
        if (choices[id] && node->operands[0]->op == IR_SNAP)
            choices[node->operands[0]->id] = true;
        has_any |= choices[id];
    }
    return has_any ? choices : NULL;
}

/* Corners are rare, so whole ranges of the derivatives are tried at once. */
static void search_range(struct work *work, struct survey *survey,
                         const struct derivative *derivatives, size_t count, bool *corners)
{
    direction_list all = {0};
    for (size_t i = 0; i < count; i++)
        for (unsigned order = 0; order < derivatives[i].order; order++)
            PUSH(work, all, derivatives[i].by[order]);
    if (!is_on_corner(work, survey, all.items, all.count))
        return;
    size_t half = count / 2;
    if (!half) {
        *corners = true;
        return;
    }
    search_range(work, survey, derivatives, half, corners);
    search_range(work, survey, derivatives + half, count - half, corners + half);
}

/* A corner changes nothing for a derivative that the user has forced to be pathwise. */
static bool has_free_choice(const struct greeks *greeks)
{
    for (size_t i = 0; i < greeks->derivatives.count; i++) {
        struct derivative derivative = greeks->derivatives.items[i];
        for (unsigned order = 0; order < derivative.order; order++)
            if (greeks->options[derivative.by[order].parameter].method != METHOD_ADJOINT)
                return true;
    }
    return false;
}

const bool *greeks_find_corners(struct work *work, const struct greeks *greeks,
                                const struct binding *binding, const struct streams *streams)
{
    size_t count = greeks->derivatives.count;
    bool *corners = NEW_ARRAY(work, bool, 1 + count);
    struct survey survey = {{.computed = computed, .takes_lanes = true},
                            .is_choice = has_free_choice(greeks)
                                             ? find_choices(work, binding->plan->setup->graph)
                                             : NULL,
                            .binding = binding,
                            .streams = streams};
    if (survey.is_choice) {
        work_open_scope(work);
        survey.unmoved_hash = hash_choices(work, &survey, binding->environment.parameters);
        work_close_scope(work);
        search_range(work, &survey, greeks->derivatives.items, count, corners + 1);
    }
    return corners;
}
