#include "greeks/moves.h"

#include <string.h>

#include "greeks/warp.h"
#include "plan/failure.h"

double moves_base_value(const struct binding *binding, struct direction direction)
{
    union ir_cell cell = binding->environment.parameters[direction.parameter];
    return binding->plan->model->shapes[direction.parameter].depth ? cell.table[direction.element]
                                                                   : cell.number;
}

const union ir_cell *moves_parameters(struct work *work, const struct binding *binding,
                                      const struct move *moves, size_t count)
{
    const union ir_cell *own = binding->environment.parameters;
    size_t cells = binding->plan->model->lowered.parameter_count;
    union ir_cell *moved =
        memcpy(NEW_ARRAY(work, union ir_cell, cells), own, cells * sizeof *moved);
    for (size_t i = 0; i < count; i++) {
        size_t parameter = moves[i].direction.parameter;
        struct shape shape = binding->plan->model->shapes[parameter];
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
static size_t keep_symmetry(const struct greeks *greeks, const struct binding *unmoved,
                            struct move *moves, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        struct direction own = moves[i].direction, mirror = own;
        struct shape shape = unmoved->plan->model->shapes[own.parameter];
        size_t order = shape.lengths[0];
        if (!greeks->dependences[own.parameter].is_factored || shape.depth != 2 ||
            shape.lengths[1] != order)
            continue;
        mirror.element = own.element % order * order + own.element / order;
        if (moves_base_value(unmoved, own) != moves_base_value(unmoved, mirror))
            continue;
        moves[i].distance /= 2;
        moves[count++] = (struct move){mirror, .distance = moves[i].distance};
    }
    return count;
}

bool moves_apply(struct work *work, const struct greeks *greeks, const struct binding *unmoved,
                 const struct move *moves, size_t count, struct moved *moved)
{
    *moved = (struct moved){.environment = unmoved->environment};
    struct move *all = NEW_ARRAY(work, struct move, 2 * count);
    bool sets_time = false;
    for (size_t i = 0; i < count; i++) {
        const struct dependence *own = &greeks->dependences[moves[i].direction.parameter];
        all[i] = moves[i];
        sets_time |= own->sets_time;
        moved->refits_rules |= own->moves_rule || (own->reaches_rule && moves[i].is_of_second);
        moved->refits_forecasts |= own->moves_fit || moved->refits_rules;
    }
    moved->environment.parameters =
        moves_parameters(work, unmoved, all, keep_symmetry(greeks, unmoved, all, count));
    return model_keeps_lengths(work, greeks->model, moved->environment.parameters) &&
           (!sets_time ||
            warp_grids(work, unmoved, greeks->dependence_on_time, &moved->environment));
}

bool moves_possible(struct work *work, const struct greeks *greeks, const struct binding *unmoved,
                    const struct streams *streams, struct move move)
{
    work_open_scope(work);
    struct moved moved;
    bool has_value = moves_apply(work, greeks, unmoved, &move, 1, &moved) &&
                     failure_find(work, binding_on_grids(work, unmoved->plan, moved.environment),
                                  streams, 0, &(double){0}) == NO_FAILURE;
    work_close_scope(work);
    return has_value;
}
