#include "greeks/ladder.h"

#include "base/diagnostic.h"
#include "greeks/corners.h"
#include "plan/grid.h"

enum {
    RUNGS = 8,
    /* The rungs above it magnify its bias, so that a short trial can see it. */
    HIGHEST_CHOICE = 2,
    MOST_LADDERS = 3,
    MOST_RAISES = 6,
    /* With more, some would seem biased by chance. */
    FEW_OUTPUTS = 4,
    RUNGS_TO_NEXT_LADDER = RUNGS - HIGHEST_CHOICE,
    /* About 1%, for a bump that gets no trial. */
    USUAL_RUNG = 4,
};

/* The top rung, as a share of the argument, and for an argument near 0 such as a rate. */
#define TOP_SHARE 0.2
#define LEAST_TOP 0.02
#define DAYS_A_YEAR 365.0
/* With less room than this, an argument is on the edge of its domain. */
#define LEAST_SHARE 1e-5
/* In standard errors. */
#define ALLOWED_BIAS 0.3
/* In standard deviations of the output. */
#define LARGEST_CHANGE 0.25
/* In roundings of the argument. */
#define LEAST_GIVEN_BUMP 16
/* As shares of the Greek. */
#define NEGLIGIBLE_BIAS 1e-8
#define NOTABLE_BIAS 1e-4

struct search {
    const struct trial *trial;
    const struct greek *greek;
    struct way way;
    bool is_free[HIGHEST_ORDER]; /* its bump is for the ladder to choose */
    /* Training for every rung would take long, and its unevenness would pass for bias. So the trial
     * keeps the fits, and goes by the size of the changes alone. */
    bool refits;
    bool lacks_scale; /* the argument is too near 0 to say what a small move is */

    /* The last ladder's verdict. */
    int rung;
    bool has_failed, is_biased, is_felt;
};

static bool has_room(struct work *work, const struct trial *trial, struct direction direction,
                     double bump, int side)
{
    /* A one-sided difference goes two bumps. */
    if (side)
        return can_move(work, &trial->origin, trial->streams,
                        (struct move){direction, .distance = 2 * side * bump});
    return can_move(work, &trial->origin, trial->streams,
                    (struct move){direction, .distance = -bump}) &&
           can_move(work, &trial->origin, trial->streams,
                    (struct move){direction, .distance = bump});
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
    double given = greeks->options[direction.parameter].bump;
    if (given > 0 && given < LEAST_GIVEN_BUMP * trial->rounding * size)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "a bump of %s is lost in the rounding of `%s`",
             text_of_real(work, given, DIGITS_BRIEF),
             name_of_direction(work, greeks->plan, direction));

    /* A day number is large, but what matters of it is a year or so. */
    bool is_date = (dependence->sets_time || dependence->meets_grid) && looks_like_date(size);
    double step = is_date ? trial->dt * DAYS_A_YEAR : trial->dt;
    size = is_date ? DAYS_A_YEAR : size;
    double top = fmax(TOP_SHARE * size, LEAST_TOP), usual = ldexp(top, -USUAL_RUNG);
    double least = LEAST_SHARE * (size > 0 ? size : 1);
    bool is_second = search->greek->wanted.order == 2;
    bool refits = dependence->moves_fit || (is_second && dependence->reaches_rule);
    bool stretches_scan = dependence->sets_time && greeks->plan->lowered.reads_scan;
    /* There a smaller bump is no nearer the truth. */
    bool is_coarse = dependence->meets_grid || (stretches_scan && greeks->switches_in_time);

    if (given > 0)
        top = least = given;
    else if (dependence->meets_grid)
        top = isinf(step) ? usual : step * ceil(usual / step);
    else if (is_coarse)
        top = ldexp(top, -HIGHEST_CHOICE);
    else if (refits && top > 2 * LEAST_TOP)
        top /= 2;
    search->is_free[index] = given == 0 && !is_coarse;
    search->refits |= refits;
    search->lacks_scale |= search->is_free[index] && top == LEAST_TOP;
    if (is_coarse || stretches_scan)
        search->way.doubt = is_coarse ? DOUBT_COARSE : DOUBT_STRETCHED;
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

/* Formula 0 is the outputs, and then each rung has these. */
enum part {
    PART_GREEK,
    PART_EXCESS /* of the rung above */,
    PART_CHANGE,
    PART_OTHER_CHANGE,
    PARTS
};

static size_t formula_of(int rung, enum part part)
{
    return 1 + PARTS * (size_t)rung + part;
}

struct figure {
    double mean, error, stddev;
};

static struct figure figure_of(const struct search *search, const struct estimate *estimate,
                               size_t formula, size_t output)
{
    size_t column = formula * search->trial->origin.greeks->plan->lowered.outputs.count + output;
    double error = estimate->errors[column].standard_error;
    struct moments moments = estimate->outputs[column];
    return (struct figure){moments.mean, isnan(error) ? 0 : error,
                           sqrt(moments.squares / moments.count)};
}

/* A move that leaps over a narrow feature shows no bias, since all larger ones leap as well. It
 * does move the mean by about as much as the paths vary. */
static bool leaps(const struct search *search, const struct estimate *estimate, int rung,
                  size_t output)
{
    double stddev = figure_of(search, estimate, 0, output).stddev;
    for (enum part part = PART_CHANGE; stddev > 0 && part < PARTS; part++)
        if (fabs(figure_of(search, estimate, formula_of(rung, part), output).mean) >
            LARGEST_CHANGE * stddev)
            return true;
    return false;
}

static double allowed_bias(const struct search *search, struct figure greek)
{
    return fmax(ALLOWED_BIAS * greek.error * search->trial->error_ratio,
                NEGLIGIBLE_BIAS * fabs(greek.mean));
}

/* The bias falls with the square of the bump, so an excess is three times its rung's. */
static void judge_output(struct search *search, const struct estimate *estimate, size_t output)
{
    const struct trial *trial = search->trial;
    double threshold = trial->origin.greeks->plan->lowered.outputs.count > FEW_OUTPUTS ? 4 : 3;
    struct figure greeks[RUNGS];
    for (int rung = 0; rung < RUNGS; rung++)
        greeks[rung] = figure_of(search, estimate, formula_of(rung, PART_GREEK), output);
    double top = fabs(greeks->mean);
    search->is_felt |= top > threshold * greeks->error;
    /* A bumped derivative is about as large as the Greek times the argument. */
    double size = search->way.method == METHOD_ADJOINT_BUMP
                      ? top * (search->way.bumps[0] + search->way.bumps[1]) / TOP_SHARE
                      : fabs(figure_of(search, estimate, 0, output).mean);
    for (int rung = 1; rung < RUNGS; rung++) {
        struct figure excess = figure_of(search, estimate, formula_of(rung, PART_EXCESS), output);
        double noise = trial->rounding * size * gain_of_way(search->greek, way_at(search, rung));
        bool is_seen = !search->refits && fabs(excess.mean) > fmax(threshold * excess.error, noise);
        double bias = is_seen ? fabs(excess.mean) / 3 : 0;
        bool is_leap = leaps(search, estimate, rung, output);
        int needed = rung + is_leap;
        while (needed < RUNGS &&
               ldexp(bias, 2 * (rung - needed)) > allowed_bias(search, greeks[needed]))
            needed++;
        if ((is_seen || is_leap) && needed > search->rung)
            search->rung = needed;
        if (rung == RUNGS - 1)
            search->is_biased |= bias > fmax(greeks[rung].error * trial->error_ratio,
                                             NOTABLE_BIAS * fmax(top, fabs(greeks[rung].mean)));
    }
}

static void climb(struct work *work, void *data)
{
    struct search *search = data;
    const struct trial *trial = search->trial;
    struct origin origin = trial->origin;
    origin.refit = NULL;
    struct stencil *stencil = stencil_new(work, origin, search->way.method == METHOD_ADJOINT_BUMP);
    bool is_bound = true;
    for (int rung = 0; is_bound && rung < RUNGS; rung++) {
        struct way way = way_at(search, rung);
        is_bound = stencil_add(work, stencil, search->greek, way, formula_of(rung, PART_GREEK), 1);
        if (rung < RUNGS - 1)
            stencil_add(work, stencil, search->greek, way, formula_of(rung + 1, PART_EXCESS), 1);
        if (rung > 0)
            stencil_add(work, stencil, search->greek, way, formula_of(rung, PART_EXCESS), -1);
        stencil_add_changes(work, stencil, search->greek, way, formula_of(rung, PART_CHANGE));
    }
    struct estimate estimate = {0};
    if (is_bound)
        estimate = trial->run(trial->origin.data, stencil, formula_of(RUNGS, 0));
    search->has_failed = !is_bound || estimate.failures;
    search->is_biased = search->is_felt = false;
    search->rung = HIGHEST_CHOICE;
    for (size_t i = 0; !search->has_failed && i < trial->origin.greeks->plan->lowered.outputs.count;
         i++)
        judge_output(search, &estimate, i);
}

/* A threshold of 0 may be on a loss of millions, which no path crosses for a move of 0.02. */
static void raise_until_felt(struct work *work, struct search *search)
{
    struct search raised = *search;
    for (int i = 0;
         i < MOST_RAISES && !raised.is_felt && !raised.has_failed && raised.rung == HIGHEST_CHOICE;
         i++) {
        raised.way = way_at(&raised, -RUNGS_TO_NEXT_LADDER);
        work_briefly(work, climb, &raised);
    }
    if (raised.is_felt)
        *search = raised;
}

static void choose_bumps(struct work *work, struct search *search)
{
    work_briefly(work, climb, search);
    if (search->lacks_scale && search->trial->origin.greeks->plan->is_random)
        raise_until_felt(work, search);
    struct way usual = way_at(search, USUAL_RUNG);
    for (int i = 1; i < MOST_LADDERS && (search->has_failed || search->rung == RUNGS); i++) {
        search->way =
            way_at(search, search->has_failed ? HIGHEST_CHOICE + 1 : RUNGS_TO_NEXT_LADDER);
        work_briefly(work, climb, search);
    }
    /* Across a jump, the slope over a usual bump says more than that over a tiny one. */
    usual.doubt = DOUBT_UNSETTLED;
    search->way = search->is_biased ? usual : way_at(search, search->rung);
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
    const struct dependence *first =
        &trial->origin.greeks->dependences[greek->wanted.by[0].parameter];
    if (!way->doubt && (first->reaches_rule || first->moves_fit))
        way->doubt = DOUBT_FITTED;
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
    const bool *corners = find_corners(work, greeks, trial->origin.binding, trial->streams);
    struct way *ways = NEW_ARRAY(work, struct way, greeks->list.count);
    for (size_t i = 0; i < greeks->list.count; i++) {
        const struct greek *greek = &greeks->list.items[i];
        ways[i] =
            choose_way(work, trial, greek, corners[greek->source] && !is_forced(greeks, greek));
    }
    return ways;
}
