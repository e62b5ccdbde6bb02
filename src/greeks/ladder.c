#include "greeks/ladder.h"

#include "greeks/corners.h"

enum {
    RUNGS = 8,
    /* The rungs above it magnify its bias, so that a short trial can see it. */
    HIGHEST_CHOICE = 2,
    MOST_LADDERS = 3,
    /* About 1%, for a bump that gets no trial. */
    USUAL_RUNG = 4,
};

/* The top rung, as a share of the argument, and for an argument near 0 such as a rate. */
#define TOP_SHARE 0.2
#define LEAST_TOP 0.02
/* With less room than this, an argument is on the edge of its domain. */
#define LEAST_SHARE 1e-5
/* In standard errors. */
#define ALLOWED_BIAS 0.3
/* As shares of the Greek. */
#define NEGLIGIBLE_BIAS 1e-8
#define NOTABLE_BIAS 1e-4

struct search {
    const struct trial *trial;
    const struct greek *greek;
    struct way way;
    bool is_free[HIGHEST_ORDER]; /* its bump is for the ladder to choose */

    /* The last ladder's verdict. */
    int rung;
    bool has_failed, is_biased;
};

static bool has_room(struct work *work, const struct trial *trial, struct direction direction,
                     double bump, int side)
{
    /* A one-sided difference goes two bumps. */
    if (side)
        return can_move(work, &trial->origin, trial->streams,
                        (struct move){direction, 2 * side * bump});
    return can_move(work, &trial->origin, trial->streams, (struct move){direction, -bump}) &&
           can_move(work, &trial->origin, trial->streams, (struct move){direction, bump});
}

/* The largest bump from `most` down to `least` that stays in the domain, on both sides if it can.
 * Returns 0 if there is none. */
static double find_room(struct work *work, const struct trial *trial, struct direction direction,
                        double most, double least, int *side)
{
    static const int sides[] = {0, 1, -1};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        *side = sides[i];
        if (!has_room(work, trial, direction, least, *side))
            continue;
        double bump = most;
        while (bump > least && !has_room(work, trial, direction, bump, *side))
            bump /= 2;
        return fmax(bump, least);
    }
    return 0;
}

/* Sets the top rung, or else the bump itself. */
static void open_direction(struct work *work, struct search *search, unsigned index)
{
    const struct trial *trial = search->trial;
    const struct greeks *greeks = trial->origin.greeks;
    struct direction direction = search->greek->wanted.by[index];
    const struct dependence *dependence = &greeks->dependences[direction.parameter];
    double size = fabs(value_in(trial->origin.binding, direction));
    double top = fmax(TOP_SHARE * size, LEAST_TOP), usual = ldexp(top, -USUAL_RUNG);
    double least = LEAST_SHARE * (size > 0 ? size : 1);
    double given = greeks->options[direction.parameter].bump;

    /* Where the grid acts in whole steps, a smaller bump is no nearer the truth. */
    bool carries_switch =
        dependence->sets_time && greeks->switches_in_time && greeks->plan->lowered.reads_scan;
    if (given > 0)
        top = least = given;
    else if (dependence->meets_grid)
        top = isinf(trial->dt) ? usual : trial->dt * ceil(usual / trial->dt);
    else if (carries_switch)
        top = ldexp(top, -HIGHEST_CHOICE);
    else if (dependence->reaches_forecast)
        top = usual;
    else
        search->is_free[index] = true;
    if (given == 0 && (dependence->meets_grid || carries_switch))
        search->way.doubt = DOUBT_COARSE;
    search->way.bumps[index] =
        isfinite(size) ? find_room(work, trial, direction, top, least, &search->way.sides[index])
                       : 0;
}

static struct way way_at(const struct search *search, int rung)
{
    struct way way = search->way;
    for (unsigned i = 0; i < HIGHEST_ORDER; i++)
        way.bumps[i] = ldexp(way.bumps[i], search->is_free[i] ? -rung : 0);
    return way;
}

/* Formula 0 is what the Greek is a difference of. Then each rung has its Greek, and each but the
 * last how much that exceeds the next one's. */
static size_t formula_of(int rung, bool is_excess)
{
    return 1 + 2 * (size_t)rung + is_excess;
}

struct figure {
    double mean, error;
};

static struct figure figure_of(const struct search *search, const struct estimate *estimate,
                               size_t formula, size_t output)
{
    size_t column = formula * search->trial->origin.greeks->plan->lowered.outputs.count + output;
    double error = estimate->errors[column].standard_error;
    return (struct figure){estimate->outputs[column].mean, isnan(error) ? 0 : error};
}

/* The bias falls with the square of the bump, so an excess is three times the next rung's. */
static void judge_output(struct search *search, const struct estimate *estimate, size_t output)
{
    const struct trial *trial = search->trial;
    double threshold = trial->origin.greeks->plan->lowered.outputs.count > 4 ? 4 : 3;
    double top = fabs(figure_of(search, estimate, formula_of(0, false), output).mean);
    /* A bumped derivative is about as large as the Greek times the argument. */
    double size = search->way.method == METHOD_ADJOINT_BUMP
                      ? top * (search->way.bumps[0] + search->way.bumps[1]) / TOP_SHARE
                      : fabs(figure_of(search, estimate, 0, output).mean);
    for (int rung = 1; rung < RUNGS; rung++) {
        struct figure excess = figure_of(search, estimate, formula_of(rung - 1, true), output);
        struct figure greek = figure_of(search, estimate, formula_of(rung, false), output);
        double noise = trial->rounding * size * gain_of_way(search->greek, way_at(search, rung));
        if (fabs(excess.mean) <= fmax(threshold * excess.error, noise))
            continue;
        double bias = fabs(excess.mean) / 3, error = greek.error * trial->error_ratio;
        double allowed = fmax(ALLOWED_BIAS * error, NEGLIGIBLE_BIAS * fabs(greek.mean));
        int needed = rung;
        while (needed < RUNGS && ldexp(bias, 2 * (rung - needed)) > allowed)
            needed++;
        search->rung = needed > search->rung ? needed : search->rung;
        search->is_biased |=
            rung == RUNGS - 1 && bias > fmax(error, NOTABLE_BIAS * fmax(top, fabs(greek.mean)));
    }
}

static void climb(struct work *work, void *data)
{
    struct search *search = data;
    const struct trial *trial = search->trial;
    struct stencil *stencil =
        stencil_new(work, trial->origin, search->way.method == METHOD_ADJOINT_BUMP);
    bool is_bound = true;
    for (int rung = 0; is_bound && rung < RUNGS; rung++) {
        struct way way = way_at(search, rung);
        is_bound = stencil_add(work, stencil, search->greek, way, formula_of(rung, false), 1);
        if (rung < RUNGS - 1)
            stencil_add(work, stencil, search->greek, way, formula_of(rung, true), 1);
        if (rung > 0)
            stencil_add(work, stencil, search->greek, way, formula_of(rung - 1, true), -1);
    }
    struct estimate estimate = {0};
    if (is_bound)
        estimate = trial->run(trial->origin.data, stencil, formula_of(RUNGS - 1, true));
    search->has_failed = !is_bound || estimate.failures;
    search->is_biased = false;
    search->rung = HIGHEST_CHOICE;
    for (size_t i = 0; !search->has_failed && i < trial->origin.greeks->plan->lowered.outputs.count;
         i++)
        judge_output(search, &estimate, i);
}

static void choose_bumps(struct work *work, struct search *search)
{
    for (int ladder = 1;; ladder++) {
        work_briefly(work, climb, search);
        if (ladder == MOST_LADDERS || (!search->has_failed && search->rung < RUNGS))
            break;
        search->way = way_at(search, search->has_failed ? HIGHEST_CHOICE + 1 : RUNGS - 2);
    }
    search->way = way_at(search, search->rung);
    if (search->is_biased)
        search->way.doubt = DOUBT_UNSETTLED;
}

static struct way choose_way(struct work *work, const struct trial *trial,
                             const struct greek *greek, bool is_on_corner)
{
    struct search search = {trial, greek, .way = {.doubt = is_on_corner ? DOUBT_CORNER : 0}};
    struct way *way = &search.way;
    unsigned moved = 0;
    for (unsigned i = 0; i < greek->wanted.order; i++) {
        if (!greek->moves[i] && !is_on_corner)
            continue;
        moved++;
        open_direction(work, &search, i);
        if (way->bumps[i] == 0)
            return (struct way){METHOD_NONE, .doubt = DOUBT_NO_ROOM};
    }
    way->method = !moved                           ? METHOD_ADJOINT
                  : moved < greek->wanted.order    ? METHOD_ADJOINT_BUMP
                  : way->sides[0] || way->sides[1] ? METHOD_ONE_SIDED_BUMP
                                                   : METHOD_BUMP;
    if (search.is_free[0] || search.is_free[1])
        choose_bumps(work, &search);
    return *way;
}

static bool is_forced(const struct greeks *greeks, const struct greek *greek)
{
    return greeks->options[greek->wanted.by[0].parameter].method == METHOD_ADJOINT;
}

struct way *choose_ways(struct work *work, const struct trial *trial)
{
    const struct greeks *greeks = trial->origin.greeks;
    const bool *corners = find_corners(work, greeks, trial->origin.binding);
    struct way *ways = NEW_ARRAY(work, struct way, greeks->list.count);
    for (size_t i = 0; i < greeks->list.count; i++) {
        const struct greek *greek = &greeks->list.items[i];
        ways[i] = choose_way(work, trial, greek, corners[i] && !is_forced(greeks, greek));
    }
    return ways;
}
