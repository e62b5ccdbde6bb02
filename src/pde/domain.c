/* Each axis's coordinate and ends, from the pilot's paths and from probes of the step. */
#include <math.h>

#include "base/text.h"
#include "pde/blueprint.h"

/* A node at 0 itself could give a step such as `sqrt (1 / s) * s` no value. */
#define NEARLY_ZERO 1e-7
/* How far beyond an end a limit is looked for, in ranges. */
#define REACH 4.0

enum { PROBES = 64, ROUNDS = 3, MOST_TIMES = 64, MOST_LIMIT_TIMES = 4, BEND_PROBES = 16 };

struct prober {
    struct dynamics *dynamics;
    double time, room;
    double usual[MOST_AXES]; /* where the other axes are held */
    struct block state;
    struct coefficients limit;
    const struct axis *faults[TAPE_LANES];
};

/* Takes the middle of one of that many intervals, which are spread over all. */
static bool set_time(struct prober *prober, const struct problem *problem, size_t index,
                     size_t most)
{
    size_t intervals = problem->stops.count - 1;
    if (!problem->dynamics->drifts_in_time && !problem->dynamics->breaks.count)
        most = 1;
    most = most < intervals ? most : intervals;
    if (index >= most)
        return false;
    const struct stop *stop = &problem->stops.items[intervals - 1 - index * intervals / most];
    prober->time = (stop[0].time + stop[1].time) / 2;
    prober->room = (stop[0].time - stop[1].time) / 2;
    return true;
}

static void probe_along(struct prober *prober, size_t axis, const double *points, size_t count)
{
    for (size_t i = 0; i < prober->dynamics->axes; i++)
        for (size_t n = 0; n < count; n++)
            prober->state.of[i][n] = i == axis ? points[n] : prober->usual[i];
    dynamics_test(prober->dynamics, &prober->state, count, prober->time, prober->room,
                  &prober->limit, prober->faults);
}

static double variance_at(const struct prober *prober, size_t axis, size_t lane)
{
    return prober->limit.covariance[axis].of[axis][lane];
}

static _Noreturn void refuse_limit(const struct prober *prober, const struct axis *fault, double x)
{
    struct work *work = prober->dynamics->unrolling->work;
    refuse(work, fault->span, "a step's mean and variance must both shrink in proportion to `dt`",
           "this step has no limit as `dt` shrinks, at time %s and a state of %s",
           text_of_real(work, prober->time, DIGITS_BRIEF), text_of_real(work, x, DIGITS_BRIEF));
}

/* It goes by how the volatility vanishes at 0, if it does. */
static enum coordinate choose_coordinate(struct prober *prober, const struct pilot *pilot,
                                         size_t axis)
{
    double start = prober->dynamics->unrolling->axes[axis]->start, usual = prober->usual[axis];
    if (!(usual > 0) || start < 0)
        return COORDINATE_PLAIN;
    probe_along(prober, axis, (double[]){1e-2 * usual, 1e-3 * usual, 1e-12 * usual}, 3);
    double power = log10(variance_at(prober, axis, 0) / variance_at(prober, axis, 1)) / 2;
    double push = prober->limit.drift.of[axis][2];
    if (power > 0.9 && start > 0 && pilot->travels[axis].least >= 0)
        return COORDINATE_LOG;
    return power > 0.1 && power <= 0.9 && !(push < -1e-5 * usual) ? COORDINATE_ROOT
                                                                  : COORDINATE_PLAIN;
}

/* How far towards `beyond` the step keeps its limit. It is infinite if it does all the way. */
static double find_limit(struct prober *prober, const struct layout *layout, size_t axis,
                         double beyond, double *variance)
{
    double good = layout_coordinate(layout->coordinate, prober->usual[axis]), bad = beyond;
    for (int round = 0; round < ROUNDS; round++) {
        double places[PROBES + 1], points[PROBES + 1];
        for (int n = 0; n <= PROBES; n++) {
            places[n] = good + (bad - good) * n / PROBES;
            points[n] = layout_value(layout->coordinate, places[n]);
        }
        probe_along(prober, axis, points, PROBES + 1);
        int last = 0;
        while (last < PROBES && !prober->faults[last + 1])
            last++;
        if (last == PROBES && !round)
            return beyond > good ? INFINITY : -INFINITY;
        *variance = variance_at(prober, axis, (size_t)last);
        good = places[last];
        bad = places[last + (last < PROBES)];
    }
    return good;
}

/* A mesh may end where the step stops having a value, but not at a wall that paths run into. */
static void find_limits(struct prober *prober, struct layout *layout, size_t axis, double least,
                        double most)
{
    probe_along(prober, axis, &prober->usual[axis], 1);
    double usual = variance_at(prober, axis, 0), range = layout->ends[1] - layout->ends[0];
    for (int side = layout->coordinate == COORDINATE_ROOT; side < 2; side++) {
        double sign = side ? 1 : -1, variance = 0;
        double limit =
            find_limit(prober, layout, axis, layout->ends[side] + sign * REACH * range, &variance);
        if (sign * (limit - (side ? most : least)) < 0.02 * range && variance > 0.01 * usual)
            refuse_limit(prober, prober->dynamics->unrolling->axes[axis],
                         layout_value(layout->coordinate, limit));
        layout->limits[side] = sign * fmin(sign * limit, sign * layout->limits[side]);
    }
}

static void choose_layout(struct prober *prober, const struct problem *problem,
                          const struct pilot *pilot, size_t axis, struct layout *layout)
{
    set_time(prober, problem, 0, 1);
    enum coordinate kind = choose_coordinate(prober, pilot, axis);
    struct summary travel = pilot->travels[axis];
    double least =
        layout_coordinate(kind, kind == COORDINATE_LOG ? travel.least_positive : travel.least);
    double most = layout_coordinate(kind, travel.most), quartiles[3];
    for (int k = 0; k < 3; k++)
        quartiles[k] = fmax(least, layout_coordinate(kind, pilot->quartiles[axis][k]));
    double centre = layout_coordinate(kind, problem->unrolling->axes[axis]->start);
    double width = fmax(fmax((quartiles[2] - quartiles[0]) / 1.35, fabs(quartiles[1] - centre)),
                        (most - least) / 40);
    /* An axis that stands still may move once it is bumped. */
    *layout = (struct layout){kind, centre, width > 0 ? width : 0.1 * fmax(fabs(centre), 0.1),
                              .limits = {-INFINITY, INFINITY}};
    layout_cover(layout, least, most);
    if (kind == COORDINATE_ROOT)
        layout->limits[0] = NEARLY_ZERO * sqrt(prober->usual[axis]);
    if (kind == COORDINATE_ROOT && least < 0.25 * sqrt(prober->usual[axis])) {
        layout->centre = 0;
        layout->width = sqrt(prober->usual[axis]) / 2;
        layout->ends[0] = layout->limits[0];
    }
    for (size_t k = 0; set_time(prober, problem, k, MOST_LIMIT_TIMES); k++)
        find_limits(prober, layout, axis, least, most);
    layout->ends[0] = fmax(layout->ends[0], layout->limits[0]);
    layout->ends[1] = fmin(layout->ends[1], layout->limits[1]);
}

/* At one state alone, the step may just have met a kink in a coefficient. */
static void refuse_bends(struct prober *prober, const struct pilot *pilot)
{
    for (size_t i = 0; i < prober->dynamics->axes; i++) {
        for (size_t n = 0; n < BEND_PROBES; n++) {
            double far = n % 2 ? pilot->travels[i].most : pilot->travels[i].least;
            prober->state.of[i][n] =
                prober->usual[i] + (far - prober->usual[i]) * 0.9 * (double)n / BEND_PROBES;
        }
    }
    dynamics_find_bends(prober->dynamics, &prober->state, BEND_PROBES, prober->time,
                        prober->faults);
    for (size_t n = 0, count = 0; n < BEND_PROBES; n++)
        if (prober->faults[n] && ++count > 1)
            refuse(prober->dynamics->unrolling->work, prober->faults[n]->span, NULL,
                   "this step bends in its samples, as it does if one is capped");
}

void domain_choose(struct blueprint *blueprint, const struct pilot *pilot)
{
    const struct problem *problem = blueprint->problem;
    struct prober *prober = NEW(problem->work, struct prober);
    prober->dynamics = problem->dynamics;
    for (size_t i = 0; i < problem->axes; i++) {
        /* At a start of 0, a variance would hide how the other axes diffuse. */
        double start = problem->unrolling->axes[i]->start;
        prober->usual[i] = start > 0 ? fmax(start, pilot->quartiles[i][1]) : pilot->means[i];
    }
    for (size_t k = 0; set_time(prober, problem, k, MOST_TIMES); k++) {
        probe_along(prober, 0, prober->usual, 1);
        if (prober->faults[0])
            refuse_limit(prober, prober->faults[0], prober->usual[prober->faults[0]->place]);
    }
    for (size_t i = 0; i < problem->axes; i++)
        choose_layout(prober, problem, pilot, i, &blueprint->layouts[i]);
    for (size_t k = 0; set_time(prober, problem, k, MOST_LIMIT_TIMES); k++)
        refuse_bends(prober, pilot);
}
