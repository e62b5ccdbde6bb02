#include "greeks/moves.h"

#include <string.h>

#include "greeks/warp.h"
#include "plan/reference.h"

double value_in(const struct binding *binding, struct direction direction)
{
    union ir_cell cell = binding->environment.parameters[direction.parameter];
    return binding->plan->shapes[direction.parameter].depth ? cell.table[direction.element]
                                                            : cell.number;
}

const union ir_cell *moved_parameters(struct work *work, const struct binding *binding,
                                      const struct move *moves, size_t count)
{
    const union ir_cell *own = binding->environment.parameters;
    size_t cells = binding->plan->lowered.parameter_count;
    union ir_cell *moved =
        memcpy(NEW_ARRAY(work, union ir_cell, cells), own, cells * sizeof *moved);
    for (size_t i = 0; i < count; i++) {
        size_t parameter = moves[i].direction.parameter;
        struct shape shape = binding->plan->shapes[parameter];
        if (!shape.depth) {
            moved[parameter].number += moves[i].distance;
            continue;
        }
        if (moved[parameter].table == own[parameter].table)
            moved[parameter].table =
                memcpy(ir_table_new(work, shape_size(shape)), own[parameter].table,
                       shape_size(shape) * sizeof(double));
        ((double *)moved[parameter].table)[moves[i].direction.element] += moves[i].distance;
    }
    return moved;
}

/* A matrix that is factored has to stay symmetric, so an element and its mirror image each go half
 * the way. Returns the new count, which is at most twice the old. */
static size_t keep_symmetry(const struct origin *origin, struct move *moves, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        struct direction own = moves[i].direction, mirror = own;
        struct shape shape = origin->binding->plan->shapes[own.parameter];
        size_t order = shape.lengths[0];
        if (!origin->greeks->dependences[own.parameter].is_factored || shape.depth != 2 ||
            shape.lengths[1] != order)
            continue;
        mirror.element = own.element % order * order + own.element / order;
        if (value_in(origin->binding, own) != value_in(origin->binding, mirror))
            continue;
        moves[i].distance /= 2;
        moves[count++] = (struct move){mirror, .distance = moves[i].distance};
    }
    return count;
}

const struct binding *bind_moved(struct work *work, const struct origin *origin,
                                 const struct plan *plan, const struct move *moves, size_t count)
{
    struct move all[2 * HIGHEST_ORDER] = {0};
    bool sets_time = false, moves_fit = false, moves_rule = false;
    for (size_t i = 0; i < count; i++) {
        const struct dependence *own = &origin->greeks->dependences[moves[i].direction.parameter];
        all[i] = moves[i];
        sets_time |= own->sets_time;
        moves_rule |= own->moves_rule || (own->reaches_rule && moves[i].is_of_second);
        moves_fit |= own->moves_fit || moves_rule;
    }
    struct ir_environment environment = origin->binding->environment;
    environment.parameters =
        moved_parameters(work, origin->binding, all, keep_symmetry(origin, all, count));
    if (!plan_keeps_lengths(work, plan, environment.parameters))
        return NULL;
    if (sets_time &&
        !warp_grids(work, origin->binding, origin->greeks->switches_in_time, &environment))
        return NULL;
    if (moves_fit && origin->refit)
        environment.parameters = origin->refit(origin->data, environment.parameters, moves_rule);
    return plan_bind_on_grids(work, plan, environment);
}

struct probe {
    struct origin origin;
    const struct streams *streams;
    struct move move;
    bool has_value;
};

static void try_path(struct work *work, void *data)
{
    struct probe *probe = data;
    const struct binding *binding =
        bind_moved(work, &probe->origin, probe->origin.binding->plan, &probe->move, 1);
    double value = 0;
    probe->has_value =
        binding && reference_find_failure(work, binding, probe->streams, 0, &value) == NO_FAILURE;
}

bool can_move(struct work *work, const struct origin *origin, const struct streams *streams,
              struct move move)
{
    struct probe probe = {{origin->greeks, .binding = origin->binding}, streams, .move = move};
    work_briefly(work, try_path, &probe);
    return probe.has_value;
}
