#include "greeks/gaps.h"

#include <stdlib.h>

#include "statistics/tally.h"

enum {
    SURVEYED_PATHS = 1024,
    FEW_PATHS = 256,
    /* Two may be an antithetic pair. */
    PATHS_OF_AN_ATOM = 3,
    FEWEST_FOR_A_SPREAD = 8,
    FEWEST_FOR_AN_EDGE = 4,
    PATHS_AT_AN_EDGE = 32,
};

/* So many paths lie within a tenth of the spread of a uniform sample's edge, and within two thirds
 * of it of a place in a normal tail that none passes. */
#define NEAR_AN_EDGE 0.3
#define NUDGE 1e-7
/* A bump of this share of a spread leaves a bias of a few percent, which a run can measure. */
#define FINEST_SHARE 0.6
/* Twice the bump has to stop short of it too. */
#define SHARE_OF_A_CLIFF 0.45

struct survey {
    struct ir_observer observer;
    struct ir_machine *machine;
    size_t first_path, paths;
    double *gaps;
};

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    const struct survey *survey = (const struct survey *)observer;
    union ir_cell *const *cells = survey->machine->cells;
    for (size_t lane = 0; node->op == IR_GAUGE && lane < survey->machine->lanes; lane++) {
        size_t place = (size_t)cells[node->operands[2]->id][lane].number;
        survey->gaps[place * survey->paths + survey->first_path + lane] =
            cells[node->id][lane].number - cells[node->operands[1]->id][lane].number;
    }
}

/* For each place, the gap on each path, or NaN. */
static double *find_gaps(struct work *work, const struct gauged *gauged,
                         struct ir_environment environment, const struct streams *streams,
                         size_t paths)
{
    size_t count = gauged->gauges.places * paths;
    struct survey survey = {
        {.computed = computed}, .paths = paths, .gaps = NEW_ARRAY(work, double, count)};
    for (size_t i = 0; i < count; i++)
        survey.gaps[i] = NAN;
    survey.machine =
        binding_machine(work, binding_on_grids(work, gauged->plan, environment), paths);
    survey.machine->observer = &survey.observer;
    for (; survey.first_path < paths; survey.first_path += survey.machine->lanes)
        if (!binding_run_paths(survey.machine, streams, survey.first_path))
            work_stop(work, SPL_CANCELLED);
    return survey.gaps;
}

static int compare_sizes(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return fabs(a) != fabs(b) ? (fabs(a) > fabs(b)) - (fabs(a) < fabs(b)) : (a > b) - (a < b);
}

static double speed_of(const double *gaps, const double *moved)
{
    double sum = 0, count = 0;
    for (size_t i = 0; i < FEW_PATHS; i++) {
        sum += isfinite(gaps[i]) ? fabs(moved[i] - gaps[i]) : 0;
        count += isfinite(gaps[i]);
    }
    return sum / count / NUDGE;
}

/* The least move that takes many paths across at once, so that the price itself jumps or bends. */
static double move_to_cliff(const double *gaps, const double *moved)
{
    double moves[FEW_PATHS];
    size_t count = 0;
    for (size_t i = 0; i < FEW_PATHS; i++) {
        moves[count] = fabs(NUDGE * gaps[i] / (moved[i] - gaps[i]));
        count += isnormal(moves[count]) != 0;
    }
    qsort(moves, count, sizeof *moves, compare_sizes);
    for (size_t i = 0; i + PATHS_OF_AN_ATOM <= count; i++)
        if (moves[i] == moves[i + PATHS_OF_AN_ATOM - 1])
            return moves[i];
    return INFINITY;
}

/* A law may end just past the threshold, as a uniform sample's does past a small chance. The paths
 * on that side tell how soon. If there are too few, a crowd on the other side tells that it does.
 */
static double room_before_edge(const double *gaps, size_t count, double spread)
{
    size_t fewer = 0;
    for (size_t i = 0; i < count; i++)
        fewer += gaps[i] < 0;
    fewer = fewer < count - fewer ? fewer : count - fewer;
    if (fewer >= FEWEST_FOR_AN_EDGE)
        return fabs(gaps[2 * fewer - 1]);
    size_t crowd = count * PATHS_AT_AN_EDGE / SURVEYED_PATHS;
    return crowd >= FEWEST_FOR_A_SPREAD && fabs(gaps[crowd]) < NEAR_AN_EDGE * spread ? 0 : INFINITY;
}

/* The nearer half gives the spread, as a far tail says nothing of the density at 0. */
static struct gap gap_of(double *gaps, size_t paths, double speed)
{
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < paths; i++)
        if (isfinite(gaps[i]))
            gaps[count++] = gaps[i];
    if (!count)
        return (struct gap){INFINITY, NAN, INFINITY, .speed = NAN};
    qsort(gaps, count, sizeof *gaps, compare_sizes);
    double room = INFINITY;
    for (size_t i = 0, end = 0; i < count; i = end) {
        while (end < count && gaps[end] == gaps[i])
            end++;
        room = end - i >= PATHS_OF_AN_ATOM ? fmin(room, fabs(gaps[i])) : room;
        gaps[distinct++] = gaps[i];
    }
    struct gap gap = {fabs(*gaps), fabs(*gaps), distinct > 1 ? room : INFINITY, .speed = speed};
    if (distinct >= FEWEST_FOR_A_SPREAD) {
        struct moments nearer = moments_of_values(gaps, distinct / 2, 1);
        gap.spread = 2 * sqrt(nearer.squares / nearer.count);
        gap.room = fmin(room, room_before_edge(gaps, distinct, gap.spread));
    }
    return gap;
}

struct gap *gaps_survey(struct work *work, const struct greeks *greeks, const struct gauged *gauged,
                        const struct binding *binding, const struct streams *streams,
                        const struct move *moves, size_t count)
{
    struct gap *gaps = NEW_ARRAY(work, struct gap, gauged->gauges.places);
    work_open_scope(work);
    struct move *nudges = NEW_ARRAY(work, struct move, count);
    for (size_t i = 0; i < count; i++)
        nudges[i] = (struct move){moves[i].direction, .distance = NUDGE * moves[i].distance};
    struct moved moved;
    if (!moves_apply(work, greeks, binding, nudges, count, &moved))
        moved.environment = binding->environment;
    /* Only bands need to know their room. */
    size_t paths = gauged == &greeks->jumps ? SURVEYED_PATHS : FEW_PATHS;
    double *before = find_gaps(work, gauged, binding->environment, streams, paths);
    const double *after = find_gaps(work, gauged, moved.environment, streams, FEW_PATHS);
    for (size_t i = 0; i < gauged->gauges.places; i++) {
        double *own = before + i * paths, cliff = move_to_cliff(own, after + i * FEW_PATHS);
        gaps[i] = gap_of(own, paths, speed_of(own, after + i * FEW_PATHS));
        gaps[i].cliff = cliff;
    }
    work_close_scope(work);
    return gaps;
}

double gaps_finest_move(struct work *work, const struct greeks *greeks,
                        const struct binding *binding, const struct streams *streams,
                        struct direction direction)
{
    if (!greeks->turns.plan)
        return INFINITY;
    double unit = moves_unit(binding, direction), finest = INFINITY;
    work_open_scope(work);
    const struct gap *gaps = gaps_survey(work, greeks, &greeks->turns, binding, streams,
                                         &(struct move){direction, .distance = unit}, 1);
    for (const struct gap *gap = gaps; gap < gaps + greeks->turns.gauges.places; gap++) {
        double move = (FINEST_SHARE * gap->spread + gap->nearest / 2) / gap->speed * unit;
        move = fmin(move, SHARE_OF_A_CLIFF * gap->cliff * unit);
        finest = move > 0 && move < finest ? move : finest;
    }
    work_close_scope(work);
    return finest;
}
