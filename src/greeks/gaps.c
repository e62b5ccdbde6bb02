#include "greeks/gaps.h"

#include <stdlib.h>

#include "statistics/tally.h"

enum {
    SURVEYED_PATHS = 1024,
    FEW_PATHS = 256,
    PATHS_TO_PLACE_AN_EDGE = 2048,
    /* Two may be an antithetic pair. */
    PATHS_OF_AN_ATOM = 3,
    FEWEST_FOR_A_SPREAD = 8,
    FEWEST_FOR_AN_EDGE = 4,
    PATHS_AT_AN_EDGE = 32,
    OUTERMOST_PATHS = 8,
};

/* So many paths lie within a tenth of the spread of a uniform sample's edge, and within two thirds
 * of it of a place in a normal tail that none passes. */
#define NEAR_AN_EDGE 0.3
#define NUDGE 1e-7
/* A bump of this share of a spread leaves a bias of a few percent, which a run can measure. */
#define FINEST_SHARE 0.6
/* The outermost of 32 parts of a sample spans a sixteenth of the interquartile range if it is
 * uniform, and about three quarters of it if it is normal. */
#define SPAN_OF_AN_EDGE 0.15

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

/* A law may end just past the threshold, as a uniform sample's does past a small chance. The paths
 * on that side tell how soon. If there are too few, a crowd on the other side tells that it does.
 */
static double room_before_edge(const double *gaps, size_t count, double spread)
{
    size_t fewer = 0;
    for (size_t i = 0; i < count; i++)
        fewer += gaps[i] < 0;
    bool is_below = fewer < count - fewer;
    fewer = is_below ? fewer : count - fewer;
    if (fewer >= FEWEST_FOR_AN_EDGE) {
        size_t last = count - 1;
        while ((gaps[last] < 0) != is_below)
            last--;
        return fabs(gaps[last < 2 * fewer ? last : 2 * fewer - 1]);
    }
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

/* The gaps after a tiny share of the moves. */
static const double *find_nudged_gaps(struct work *work, const struct greeks *greeks,
                                      const struct gauged *gauged, const struct binding *binding,
                                      const struct streams *streams, const struct move *moves,
                                      size_t count, size_t paths)
{
    struct move *nudges = NEW_ARRAY(work, struct move, count);
    for (size_t i = 0; i < count; i++)
        nudges[i] = (struct move){moves[i].direction, .distance = NUDGE * moves[i].distance};
    struct moved moved;
    if (!moves_apply(work, greeks, binding, nudges, count, &moved))
        moved.environment = binding->environment;
    return find_gaps(work, gauged, moved.environment, streams, paths);
}

struct gap *gaps_survey(struct work *work, const struct greeks *greeks,
                        const struct binding *binding, const struct streams *streams,
                        const struct move *moves, size_t count)
{
    const struct gauged *gauged = &greeks->jumps;
    struct gap *gaps = NEW_ARRAY(work, struct gap, gauged->gauges.places);
    work_open_scope(work);
    double *before = find_gaps(work, gauged, binding->environment, streams, SURVEYED_PATHS);
    const double *after =
        find_nudged_gaps(work, greeks, gauged, binding, streams, moves, count, FEW_PATHS);
    for (size_t i = 0; i < gauged->gauges.places; i++) {
        double *own = before + i * SURVEYED_PATHS;
        gaps[i] = gap_of(own, SURVEYED_PATHS, speed_of(own, after + i * FEW_PATHS));
    }
    work_close_scope(work);
    return gaps;
}

static int compare_values(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

static void stop_at(struct leeway *leeway, double move)
{
    double *side = move < 0 ? &leeway->down : &leeway->up;
    *side = fmin(*side, fabs(move));
}

/* `crossings` are the moves that take each path across, in order. Returns whether their law ends
 * too near 0 for so few paths to tell on which side. It is then taken to end just past 0. */
static bool stop_at_edges(struct leeway *leeway, const double *crossings, size_t count)
{
    size_t crowd = count > FEW_PATHS ? count * PATHS_AT_AN_EDGE / SURVEYED_PATHS : OUTERMOST_PATHS;
    bool is_unsure = false;
    for (ptrdiff_t inward = -1; count >= FEW_PATHS / 2 && inward <= 1; inward += 2) {
        const double *end = inward > 0 ? crossings : crossings + count - 1;
        if (fabs(end[inward * (ptrdiff_t)(crowd - 1)] - *end) >=
            SPAN_OF_AN_EDGE * (crossings[count - count / 4] - crossings[count / 4]))
            continue;
        double span = end[inward * (OUTERMOST_PATHS - 1)] - *end;
        bool is_near = *end / span > 0 && *end / span < 2;
        stop_at(leeway, is_near ? -span / (2 * OUTERMOST_PATHS) : *end);
        is_unsure |= is_near;
    }
    return is_unsure;
}

/* Whether the law ends only because it is capped, as by `min`. A move then brings other paths out
 * from under the cap, so the price stays smooth. */
static bool is_capped(const double *gaps, const double *moved, size_t paths)
{
    size_t lowest = 0, highest = 0;
    for (size_t i = 0; i < paths; i++) {
        lowest = gaps[i] < gaps[lowest] || isnan(gaps[lowest]) ? i : lowest;
        highest = gaps[i] > gaps[highest] || isnan(gaps[highest]) ? i : highest;
    }
    size_t end = fabs(gaps[lowest]) < fabs(gaps[highest]) ? lowest : highest;
    return moved[end] == gaps[end];
}

static bool survey_leeway(struct work *work, const struct greeks *greeks,
                          const struct binding *binding, const struct streams *streams,
                          struct move unit, size_t paths, struct leeway *leeway)
{
    const struct gauged *gauged = &greeks->turns;
    *leeway = (struct leeway){INFINITY, INFINITY, INFINITY};
    bool is_unsure = false;
    work_open_scope(work);
    double *before = find_gaps(work, gauged, binding->environment, streams, paths),
           *crossings = NEW_ARRAY(work, double, paths);
    const double *after = find_nudged_gaps(work, greeks, gauged, binding, streams, &unit, 1, paths);
    for (size_t place = 0; place < gauged->gauges.places; place++) {
        double *own = before + place * paths;
        const double *moved = after + place * paths;
        size_t count = 0;
        for (size_t i = 0; i < paths; i++) {
            crossings[count] = NUDGE * unit.distance * own[i] / (own[i] - moved[i]);
            count += isnormal(crossings[count]) != 0;
        }
        qsort(crossings, count, sizeof *crossings, compare_values);
        for (size_t i = 0; i + PATHS_OF_AN_ATOM <= count; i++)
            if (crossings[i] == crossings[i + PATHS_OF_AN_ATOM - 1])
                stop_at(leeway, crossings[i]);
        if (!is_capped(own, moved, paths))
            is_unsure |= stop_at_edges(leeway, crossings, count);

        struct gap gap = gap_of(own, paths, speed_of(own, moved));
        double move = (FINEST_SHARE * gap.spread + gap.nearest / 2) / gap.speed * unit.distance;
        leeway->finest = move > 0 && move < leeway->finest ? move : leeway->finest;
    }
    work_close_scope(work);
    return !is_unsure;
}

struct leeway gaps_leeway(struct work *work, const struct greeks *greeks,
                          const struct binding *binding, const struct streams *streams,
                          struct direction direction)
{
    struct leeway leeway = {INFINITY, INFINITY, INFINITY};
    struct move unit = {direction, .distance = moves_unit(binding, direction)};
    if (greeks->turns.plan &&
        !survey_leeway(work, greeks, binding, streams, unit, FEW_PATHS, &leeway))
        survey_leeway(work, greeks, binding, streams, unit, PATHS_TO_PLACE_AN_EDGE, &leeway);
    return leeway;
}
