/* Paths may come to rest on a floor or a ceiling, as a ruined stock does at 0. The mesh ends just
 * short of it, so it cannot price a payoff that jumps there. */
#include <math.h>

#include "base/text.h"
#include "pde/blueprint.h"

/* As a share of the start, or of the axis's range. */
#define HAIR 1e-9
#define NEAR 1e-3

enum { ARRIVALS = 32 };

/* Each lane is a path that stays at one of the quartiles, until it arrives at `rest`. */
struct resting {
    struct tape_run run; /* first, so that its callback can find the rest */
    const struct problem *problem;
    const struct pilot *pilot;
    size_t axis;
    double rest;
};

static void load(struct tape_run *run, const struct chain_term *term, const double *operand,
                 double *result, size_t lanes)
{
    (void)operand;
    const struct resting *resting = (struct resting *)run;
    fill(result, lanes, 0);
    for (size_t n = 0; term->op == IR_READ && n < lanes; n++) {
        const struct axis *axis = term->facts->axis;
        double arrival = resting->problem->stops.items->time * (double)(n % ARRIVALS) / ARRIVALS;
        size_t quartile = (n / ARRIVALS + axis->place * (n / ARRIVALS / 3)) % 3;
        double usual = resting->pilot->quartiles[axis->place][quartile];
        result[n] = axis->place != resting->axis ? usual
                    : term->date > arrival       ? resting->rest
                                                 : axis->start;
    }
}

/* Whether some output at `rest` is far off the line through its values at `end` and further in. */
static bool jumps_between(struct resting resting, double rest, double end)
{
    const struct problem *problem = resting.problem;
    const struct tape *tape = tape_new(problem->unrolling->chain, problem->unrolling->outputs.items,
                                       problem->output_count, ALL_KINDS);
    struct tape_run runs[3];
    for (int k = 0; k < 3; k++) {
        resting.run = (struct tape_run){tape_registers(problem->work, tape->registers), TAPE_LANES,
                                        .load = load};
        resting.rest = rest + k * (end - rest);
        tape_execute(tape, &resting.run);
        runs[k] = resting.run;
    }
    for (size_t i = 0; i < problem->output_count; i++) {
        struct summary seen = resting.pilot->outputs[i];
        const double *at_rest = tape_result(tape, &runs[0], i),
                     *at_end = tape_result(tape, &runs[1], i),
                     *inside = tape_result(tape, &runs[2], i);
        double negligible = NEAR * seen.sizes / fmax(1, (double)seen.count);
        for (size_t n = 0; n < TAPE_LANES; n++) {
            double slope = inside[n] - at_end[n], jump = fabs(at_end[n] - slope - at_rest[n]);
            if (isfinite(jump) && jump > 4 * fabs(slope) + negligible + HAIR * fabs(at_end[n]))
                return true;
        }
    }
    return false;
}

/* Where paths may rest beyond that side of the mesh, or NaN. `*end` is how near the mesh gets. */
static double find_rest(const struct blueprint *blueprint, const struct pilot *pilot, size_t axis,
                        int side, double *end)
{
    const struct layout *layout = &blueprint->layouts[axis];
    struct summary travel = pilot->travels[axis];
    if (layout->coordinate == COORDINATE_LOG && !side) {
        *end = travel.least > 0 ? HAIR * exp(layout->centre) : exp(layout->ends[0]);
        return travel.least <= 0 || blueprint->problem->dynamics->jumps.count ? 0 : NAN;
    }
    *end = layout_value(layout->coordinate, layout->limits[side]);
    if (!isfinite(*end))
        return NAN;
    double near = NEAR * (travel.most - travel.least), reached = side ? travel.most : travel.least;
    if (fabs(*end) < near && (side ? *end < 0 : *end > 0))
        return 0;
    return (side ? reached > *end : reached < *end) && fabs(reached - *end) < near
               ? reached
               : *end + (side ? near : -near);
}

void floors_check(const struct blueprint *blueprint, const struct pilot *pilot)
{
    const struct problem *problem = blueprint->problem;
    uint64_t read = 0;
    for (size_t i = 0; i < problem->output_count; i++)
        read |= kinds_of(problem->unrolling->outputs.items[i]);
    for (size_t i = 0; i < problem->axes; i++) {
        const struct axis *axis = problem->unrolling->axes[i];
        for (int side = 0; read & axis->bit && side < 2; side++) {
            double end = 0, rest = find_rest(blueprint, pilot, i, side, &end);
            struct resting resting = {.problem = problem, .pilot = pilot, .axis = i};
            if (!isnan(rest) && jumps_between(resting, rest, end))
                refuse(problem->work, axis->span, NULL,
                       "paths may come to rest at %s, where the mesh ends and the payoff jumps",
                       text_of_real(problem->work, rest, 3));
        }
    }
}
