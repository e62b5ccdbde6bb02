#include "pde/blueprint.h"

#include <math.h>

enum { FEWEST_CELLS = 16, CELLS_OF_SMOOTH_AXIS = 8, MOST_SLOPE_DEPTH = 12 };

/* Paths that drift over more deviations than this need more cells and steps, up to a point. */
#define USUAL_SWEEP 3.0
#define MOST_SWEEP_FACTOR 8.0

/* The derivative of a term that is linear in the axis; NaN if it is not that. */
static double slope_of(struct chain_value value, const struct axis *axis, unsigned depth)
{
    const struct chain_term *term = value.term;
    if (!(kinds_of(value) & axis->bit) || term->op == IR_READ)
        return kinds_of(value) & axis->bit ? 1 : 0;
    if (!depth)
        return NAN;
    struct chain_value a = argument_of(term, 0), b = LAST(term->arguments);
    if (term->op == IR_ADD || term->op == IR_SUBTRACT)
        return slope_of(a, axis, depth - 1) +
               (term->op == IR_ADD ? 1 : -1) * slope_of(b, axis, depth - 1);
    if (term->op == IR_NEGATE)
        return -slope_of(a, axis, depth - 1);
    if (term->op == IR_MULTIPLY && !(a.term && b.term))
        return a.term ? slope_of(a, axis, depth - 1) * b.number
                      : slope_of(b, axis, depth - 1) * a.number;
    return term->op == IR_DIVIDE && !b.term ? slope_of(a, axis, depth - 1) / b.number : NAN;
}

static void note_growths(struct blueprint *blueprint, const struct tape *tape)
{
    for (size_t k = 0; k < tape->instructions.count; k++) {
        const struct instruction *own = &tape->instructions.items[k];
        for (size_t i = 0; own->op == IR_EXP && i < blueprint->problem->axes; i++) {
            double slope = slope_of(argument_of(own->term, 0),
                                    blueprint->problem->unrolling->axes[i], MOST_SLOPE_DEPTH);
            if (fabs(slope) > fabs(blueprint->growths[i]) &&
                blueprint->layouts[i].coordinate == COORDINATE_PLAIN)
                blueprint->growths[i] = slope;
        }
    }
}

/* How many of its own deviations an axis drifts, as a factor for the cells and steps. */
static double sweep_factor(const struct blueprint *blueprint, const struct pilot *pilot,
                           size_t axis)
{
    const double *quartiles = pilot->quartiles[axis];
    double spread = (quartiles[2] - quartiles[0]) / 1.35;
    double drift = fabs(quartiles[1] - blueprint->problem->unrolling->axes[axis]->start);
    return fmin(MOST_SWEEP_FACTOR, fmax(1, drift / spread / USUAL_SWEEP));
}

struct blueprint *blueprint_new(const struct problem *problem, const struct pilot *pilot)
{
    struct blueprint *blueprint = NEW(problem->work, struct blueprint);
    blueprint->problem = problem;
    if (!problem->peeling.layers.count)
        return blueprint;
    domain_choose(blueprint, pilot);
    floors_check(blueprint, pilot);
    uint64_t decided = 0;
    double dates = 0, first = problem->stops.items->time, sweep = 1;
    for (size_t i = 0; i < problem->stops.count; i++) {
        const struct stop *stop = &problem->stops.items[i];
        uint64_t own = 0;
        for (size_t j = 0; j < stop->events.count; j++) {
            own |= stop->events.items[j].tape->decided;
            note_growths(blueprint, stop->events.items[j].tape);
        }
        decided |= own;
        dates += own != 0;
        first = own ? stop->time : first;
    }
    double cells = fmax(FEWEST_CELLS, 4 * sqrt(dates));
    /* A date far sooner than the others needs a finer middle. */
    double narrowing = fmin(1, 2 * sqrt(fmax(dates, 1) * first / problem->stops.items->time));
    for (size_t i = 0; i < problem->axes; i++) {
        struct layout *layout = &blueprint->layouts[i];
        bool is_tested = decided & problem->unrolling->axes[i]->bit || problem->axes == 1;
        double factor = is_tested ? sweep_factor(blueprint, pilot, i) : 1;
        layout->cells = (size_t)(is_tested ? ceil(cells * factor - 1e-6) : CELLS_OF_SMOOTH_AXIS);
        layout->width *= is_tested ? narrowing : 1;
        layout_respect_limits(layout);
        sweep = fmax(sweep, factor);
    }
    blueprint->steps = cells * sweep / 4;
    blueprint->is_swept = sweep > 1;
    /* Splitting a long step among the axes lets the corners of a kink ring, and stiff axes too. */
    bool has_corners = __builtin_popcountll(axes_in(decided)) > 1;
    blueprint->substeps = problem->axes > 1 && (has_corners || pilot->is_stiff) ? 2 : 1;
    return blueprint;
}

bool blueprint_coarsen(struct blueprint *blueprint)
{
    bool has_changed = false;
    for (size_t i = 0; i < blueprint->problem->axes; i++) {
        size_t *cells = &blueprint->layouts[i].cells;
        has_changed |= *cells > FEWEST_CELLS;
        if (*cells > FEWEST_CELLS)
            *cells = (size_t)fmax(FEWEST_CELLS, 0.75 * (double)*cells);
    }
    blueprint->steps *= has_changed ? 0.75 : 1;
    return has_changed;
}

size_t blueprint_steps(const struct blueprint *blueprint, const struct problem *problem,
                       size_t stop)
{
    const struct problem *own =
        problem->stops.count == blueprint->problem->stops.count ? blueprint->problem : problem;
    const struct stop *stops = own->stops.items;
    double share = (stops[stop].time - stops[stop + 1].time) / stops->time;
    return (size_t)fmax(1, ceil(blueprint->steps * sqrt(share) - 1e-6)) * blueprint->substeps;
}

bool blueprint_suits(const struct blueprint *blueprint, const struct problem *problem)
{
    if (!problem->peeling.layers.count)
        return true;
    bool does =
        blueprint->problem->peeling.layers.count && problem->axes == blueprint->problem->axes;
    for (size_t i = 0; does && i < problem->axes; i++) {
        const struct layout *layout = &blueprint->layouts[i];
        const struct axis *own = problem->unrolling->axes[i],
                          *base = blueprint->problem->unrolling->axes[i];
        does = own->span == base->span && own->variable == base->variable &&
               fabs(layout_coordinate(layout->coordinate, own->start) -
                    layout_coordinate(layout->coordinate, base->start)) <= layout->width / 2;
    }
    return does;
}
