#include "greeks/moves.h"

#include "kernel/host.h"
#include "plan/fragment.h"
#include "plan/grid.h"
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
        moves[count++] = (struct move){mirror, moves[i].distance};
    }
    return count;
}

/* Where the fixed times that make up one date have gone. */
struct spread {
    double earliest, latest;
};

static const struct spread *spread_dates(struct work *work, const double *dates,
                                         const double *before, const double *after, size_t count)
{
    struct spread *spreads = NEW_ARRAY(work, struct spread, (size_t)table_length(dates));
    for (int i = 1; i < table_length(dates); i++)
        spreads[i] = (struct spread){INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++) {
        int date = locate_time(dates, before[i]);
        if (date >= 0)
            spreads[date] = (struct spread){fmin(spreads[date].earliest, after[i]),
                                            fmax(spreads[date].latest, after[i])};
    }
    return spreads;
}

/* The points between two dates keep their shares of the way, or else stay where they are. */
static const double *move_grid(struct work *work, const struct ir_environment *unmoved,
                               const struct spread *spreads, const double *moved_dates,
                               bool stretches)
{
    const double *dates = unmoved->grids[IR_GRID_DATES], *full = unmoved->grids[IR_GRID_FULL];
    double *grid =
        ir_table_new(work, (size_t)table_length(full) + (size_t)table_length(moved_dates));
    int count = 0, placed = 0, date = 0;
    for (int k = 1; k < table_length(full); k++) {
        double from = spreads[date].latest, to = spreads[date + 1].earliest;
        if (!(from < to))
            return NULL;
        if (full[k] == dates[date + 1]) {
            date++;
            continue;
        }
        double share = (full[k] - dates[date]) / (dates[date + 1] - dates[date]);
        bool stays = !stretches || (from == dates[date] && to == dates[date + 1]);
        double time = stays ? full[k] : from + share * (to - from);
        if (!(from < time && time < to))
            return NULL;
        while (moved_dates[placed] < time)
            grid[count++] = moved_dates[placed++];
        grid[count++] = time;
    }
    while (placed < table_length(moved_dates))
        grid[count++] = moved_dates[placed++];
    grid[-1] = count;
    return grid;
}

static bool move_grids(struct work *work, const struct origin *origin,
                       struct ir_environment *environment)
{
    const struct plan *plan = origin->binding->plan;
    const struct ir_environment *unmoved = &origin->binding->environment;
    size_t count = count_numbers(plan->lowered.fixed_times);
    const double *before = plan_times(work, plan, unmoved),
                 *after = plan_times(work, plan, environment);
    if (plan->gathering.reads.count && !gathering_suits(work, &plan->gathering, after, count))
        return false;
    const double *dates = environment->grids[IR_GRID_DATES] = grid_of_dates(work, after, count);
    /* Stretching would carry a switch along. But a scan counts points, and needs them even. */
    bool stretches = !origin->greeks->switches_in_time || plan->lowered.reads_scan;
    environment->grids[IR_GRID_FULL] = environment->grids[IR_GRID_COARSE] = move_grid(
        work, unmoved, spread_dates(work, unmoved->grids[IR_GRID_DATES], before, after, count),
        dates, stretches);
    return environment->grids[IR_GRID_FULL];
}

const struct binding *bind_moved(struct work *work, const struct origin *origin,
                                 const struct plan *plan, const struct move *moves, size_t count)
{
    struct move all[2 * HIGHEST_ORDER] = {0};
    bool sets_time = false, reaches_forecast = false;
    for (size_t i = 0; i < count; i++) {
        const struct dependence *own = &origin->greeks->dependences[moves[i].direction.parameter];
        all[i] = moves[i];
        sets_time |= own->sets_time;
        reaches_forecast |= own->reaches_forecast;
    }
    struct ir_environment environment = origin->binding->environment;
    environment.parameters =
        moved_parameters(work, origin->binding, all, keep_symmetry(origin, all, count));
    if (sets_time && !move_grids(work, origin, &environment))
        return NULL;
    if (reaches_forecast && origin->refit)
        environment.parameters = origin->refit(origin->data, environment.parameters);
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
