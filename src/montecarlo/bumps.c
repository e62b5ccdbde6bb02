#include "montecarlo/bumps.h"

#include "base/diagnostic.h"
#include "greeks/gaps.h"
#include "montecarlo/simulate.h"

enum {
    RUNGS = 8,
    /* The rungs above it magnify its bias, so that a short trial can see it. */
    HIGHEST_CHOICE = 2,
    MOST_LADDERS = 3,
    MOST_RAISES = 12,
    /* With more, some would seem biased by chance. */
    FEW_OUTPUTS = 4,
    RUNGS_TO_NEXT_LADDER = RUNGS - HIGHEST_CHOICE,
    /* About 1%, for a bump that gets no trial. */
    USUAL_RUNG = 4,
};

/* The top rung, as a share of the argument, and for one such as a rate that is small by chance. */
#define TOP_SHARE 0.2
#define LEAST_TOP 0.02
#define DAYS_A_YEAR 365.0
/* With less room than this, an argument is on the edge of its domain. */
#define LEAST_SHARE 1e-5
/* How much of the way to a jump or a corner of the price the top rung may go. */
#define SHARE_OF_LEEWAY 0.9
/* A one-sided difference is as noisy as a central one that is this many times narrower. */
#define ONE_SIDED_VARIANCE 5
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
    struct greek_scheme scheme;
    bool is_free[HIGHEST_ORDER];  /* its bump is for the ladder to choose */
    double widest[HIGHEST_ORDER]; /* that the top rung may be */
    /* Training for every rung would take long, and its unevenness would pass for bias. So the trial
     * keeps the fits, and goes by the size of the changes alone. */
    bool refits;
    bool lacks_scale; /* the argument may be too near 0 to say what a small move is */

    /* The last ladder's verdict. */
    int rung;
    bool has_failed, is_biased, is_significant;
};

static bool can_move(const struct trial *trial, struct direction direction, double distance)
{
    const struct run *run = trial->run;
    return moves_possible(run->work, run->greeks, trial->base, &run->streams,
                          (struct move){direction, .distance = distance});
}

/* A one-sided difference goes two bumps. */
static bool has_room(const struct trial *trial, struct direction direction, double bump, int side)
{
    return side ? can_move(trial, direction, 2 * side * bump)
                : can_move(trial, direction, -bump) && can_move(trial, direction, bump);
}

/* The largest bump from `most` down to `least` that stays in the domain. It tries the given side
 * first, which is 0 for both. Returns 0 if there is none. */
static double find_room(const struct trial *trial, struct direction direction, double most,
                        double least, int *side)
{
    const int sides[] = {*side, 1, -1};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        *side = sides[i];
        if (!has_room(trial, direction, least, *side))
            continue;
        double bump = most;
        while (bump > least && !has_room(trial, direction, bump, *side))
            bump /= 2;
        return fmax(bump, least);
    }
    return 0;
}

/* The widest that the top rung may be. If the price jumps or bends close by on one side, as it does
 * at a barrier just below the spot, the bump goes the other way. */
static double find_widest(const struct trial *trial, struct direction direction, double top,
                          int *side)
{
    struct leeway leeway =
        gaps_leeway(trial->run->work, trial->run->greeks, trial->base, trial->streams, direction);
    double widest = ldexp(leeway.finest, HIGHEST_CHOICE),
           central = fmin(widest, SHARE_OF_LEEWAY * fmin(leeway.down, leeway.up)),
           one_sided = fmin(widest, SHARE_OF_LEEWAY * fmax(leeway.down, leeway.up)) / 2;
    if (fmin(one_sided, fmax(top, LEAST_TOP)) <= ONE_SIDED_VARIANCE * central)
        return central;
    *side = leeway.up > leeway.down ? 1 : -1;
    return one_sided;
}

/* Sets the top rung, or else the bump itself. */
static void open_direction(struct work *work, struct search *search, unsigned index)
{
    const struct trial *trial = search->trial;
    const struct greeks *greeks = trial->run->greeks;
    struct direction direction = search->greek->wanted.by[index];
    const struct dependence *dependence = &greeks->dependences[direction.parameter];
    double size = fabs(moves_base_value(trial->base, direction));
    double given = greeks->options[direction.parameter].bump;
    if (given > 0 && given < LEAST_GIVEN_BUMP * trial->rounding * size)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "a bump of %s is lost in the rounding of `%s`",
             text_of_real(work, given, DIGITS_BRIEF),
             greek_direction_name(work, greeks->model, direction));

    /* A day number is large, but what matters of it is a year or so. */
    bool is_date = (dependence->sets_time || dependence->meets_grid) && grid_is_like_date(size);
    double step = is_date ? trial->base->stepping.dt * DAYS_A_YEAR : trial->base->stepping.dt;
    size = is_date ? DAYS_A_YEAR : size;
    double top = fmax(TOP_SHARE * size, LEAST_TOP), usual = ldexp(top, -USUAL_RUNG);
    double least = LEAST_SHARE * (size > 0 ? size : 1);
    bool is_second = search->greek->wanted.order == 2;
    bool refits = dependence->moves_fit || (is_second && dependence->reaches_rule);
    bool stretches_scan = dependence->sets_time && greeks->model->lowered.reads_scan;
    /* There a smaller bump is no nearer the truth. */
    bool is_coarse = dependence->meets_grid || (stretches_scan && greeks->dependence_on_time);

    if (given > 0)
        top = least = given;
    else if (dependence->meets_grid)
        top = isinf(step) ? usual : step * ceil(usual / step);
    else if (is_coarse)
        top = ldexp(top, -HIGHEST_CHOICE);
    else if (refits && top > 2 * LEAST_TOP)
        top /= 2;
    else if (size > 0)
        top = TOP_SHARE * size;
    search->is_free[index] = given == 0 && !is_coarse;
    search->refits |= refits;
    int side = 0;
    if (search->is_free[index]) {
        search->widest[index] = find_widest(trial, direction, top, &side);
        if (top <= LEAST_TOP && top < search->widest[index])
            search->lacks_scale = true;
        top = fmax(fmin(top, search->widest[index]), least);
    }
    if (is_coarse || stretches_scan)
        search->scheme.warning = is_coarse ? GREEK_COARSE : GREEK_STRETCHED;
    search->scheme.bumps[index] =
        isfinite(size) ? find_room(trial, direction, top, least, &side) : 0;
    search->scheme.sides[index] = side;
}

static struct greek_scheme scheme_at(const struct search *search, int rung)
{
    struct greek_scheme scheme = search->scheme;
    for (unsigned i = 0; i < HIGHEST_ORDER; i++)
        scheme.bumps[i] = ldexp(scheme.bumps[i], search->is_free[i] ? -rung : 0);
    return scheme;
}

/* Estimator 0 is the outputs, and then each rung has these. */
enum part {
    PART_GREEK,
    PART_EXCESS /* of the rung above */,
    PART_CHANGE,
    PART_OTHER_CHANGE,
    PARTS
};

static size_t estimator_of(int rung, enum part part)
{
    return 1 + PARTS * (size_t)rung + part;
}

/* A move that leaps over a narrow feature shows no bias, since all larger ones leap as well. It
 * does move the mean by about as much as the paths vary. */
static bool leaps(const struct trial *trial, const struct estimate *estimate, int rung,
                  size_t output)
{
    double stddev = trial_reading(trial, estimate, 0, output).stddev;
    for (enum part part = PART_CHANGE; stddev > 0 && part < PARTS; part++)
        if (fabs(trial_reading(trial, estimate, estimator_of(rung, part), output).mean) >
            LARGEST_CHANGE * stddev)
            return true;
    return false;
}

static double allowed_bias(const struct search *search, struct reading greek)
{
    return fmax(ALLOWED_BIAS * greek.error * trial_error_ratio(search->trial),
                NEGLIGIBLE_BIAS * fabs(greek.mean));
}

/* The bias falls with the square of the bump, so an excess is three times its rung's. */
static void judge_output(struct search *search, const struct estimate *estimate, size_t output)
{
    const struct trial *trial = search->trial;
    double threshold = trial->run->request.outputs > FEW_OUTPUTS ? 4 : 3;
    struct reading greeks[RUNGS];
    for (int rung = 0; rung < RUNGS; rung++) {
        greeks[rung] = trial_reading(trial, estimate, estimator_of(rung, PART_GREEK), output);
        /* A narrow bump that took no path across a jump has shown no precision. */
        greeks[rung].error = fmax(greeks[rung].error, greeks[rung - (rung > 0)].error);
    }
    double top = fabs(greeks->mean);
    search->is_significant |= top > threshold * greeks->error;
    /* A bumped derivative is about as large as the Greek times the argument. */
    double size = search->scheme.method == METHOD_ADJOINT_BUMP
                      ? top * (search->scheme.bumps[0] + search->scheme.bumps[1]) / TOP_SHARE
                      : fabs(trial_reading(trial, estimate, 0, output).mean);
    bool is_seen = true;
    for (int rung = 1; rung < RUNGS; rung++) {
        struct reading excess =
            trial_reading(trial, estimate, estimator_of(rung, PART_EXCESS), output);
        double noise =
            trial->rounding * size * stencil_gain(search->greek, scheme_at(search, rung));
        /* A bias shows more clearly on the rung above. If it did not, this is likely chance. */
        double errors = is_seen ? threshold : 2 * threshold;
        is_seen = !search->refits && fabs(excess.mean) > fmax(errors * excess.error, noise);
        double bias = is_seen ? fabs(excess.mean) / 3 : 0;
        bool is_leap = leaps(trial, estimate, rung, output);
        int needed = is_leap ? rung + 1 : HIGHEST_CHOICE;
        while (needed < RUNGS &&
               ldexp(bias, 2 * (rung - needed)) > allowed_bias(search, greeks[needed]))
            needed++;
        if ((is_seen || is_leap) && needed > search->rung)
            search->rung = needed;
        if (rung == RUNGS - 1)
            search->is_biased |= bias > fmax(greeks[rung].error * trial_error_ratio(trial),
                                             NOTABLE_BIAS * fmax(top, fabs(greeks[rung].mean)));
    }
}

static bool add_rung(const struct search *search, struct experiment *experiment, int rung)
{
    const struct greek *greek = search->greek;
    struct greek_scheme scheme = scheme_at(search, rung);
    if (!experiment_add_greek(experiment, greek, scheme, estimator_of(rung, PART_GREEK), 1))
        return false;
    if (rung < RUNGS - 1)
        experiment_add_greek(experiment, greek, scheme, estimator_of(rung + 1, PART_EXCESS), 1);
    if (rung > 0)
        experiment_add_greek(experiment, greek, scheme, estimator_of(rung, PART_EXCESS), -1);
    experiment_add_changes(experiment, greek, scheme, estimator_of(rung, PART_CHANGE));
    return true;
}

static void climb(struct work *work, struct search *search)
{
    const struct trial *trial = search->trial;
    work_open_scope(work);
    struct experiment *experiment =
        trial_experiment(trial, search->scheme.method == METHOD_ADJOINT_BUMP);
    bool is_bound = true;
    for (int rung = 0; is_bound && rung < RUNGS; rung++)
        is_bound = add_rung(search, experiment, rung);
    struct estimate estimate = {0};
    if (is_bound)
        estimate = simulate_trial(experiment, TRIAL_OF_GREEKS_SALT, trial->paths);
    search->has_failed = !is_bound || estimate.failures;
    search->is_biased = search->is_significant = false;
    search->rung = HIGHEST_CHOICE;
    for (size_t i = 0; !search->has_failed && i < trial->run->request.outputs; i++)
        judge_output(search, &estimate, i);
    work_close_scope(work);
}

/* How many rungs lie between the top of the ladder and the usual top for a small argument. */
static int rungs_below_usual(const struct search *search)
{
    double rungs = 0;
    for (unsigned i = 0; i < HIGHEST_ORDER; i++)
        if (search->is_free[i])
            rungs = fmax(rungs, round(log2(LEAST_TOP / search->scheme.bumps[i])));
    return (int)fmin(rungs, RUNGS_TO_NEXT_LADDER);
}

static int rungs_within(const struct search *search, int rungs)
{
    for (unsigned i = 0; i < HIGHEST_ORDER; i++)
        while (rungs && search->is_free[i] &&
               (ldexp(search->scheme.bumps[i], rungs) > search->widest[i] ||
                !has_room(search->trial, search->greek->wanted.by[i],
                          ldexp(search->scheme.bumps[i], rungs), search->scheme.sides[i])))
            rungs--;
    return rungs;
}

/* A rate of 0.01% wants the bump of any other rate, and a price of a millionth does not; only the
 * second shows a bias on its own scale. And a threshold of 0 may be on a loss of millions, which no
 * path crosses for a move of 0.02. */
static void raise_small_bumps(struct work *work, struct search *search)
{
    struct search raised = *search;
    for (int i = 0; i < MOST_RAISES && raised.rung == HIGHEST_CHOICE; i++) {
        int rungs = rungs_below_usual(&raised);
        if (!rungs && (raised.is_significant || !search->trial->run->model->is_random))
            break;
        bool is_up_to_usual = rungs;
        rungs = rungs_within(&raised, rungs ? rungs : RUNGS_TO_NEXT_LADDER);
        if (!rungs)
            break;
        raised.scheme = scheme_at(&raised, -rungs);
        climb(work, &raised);
        if (raised.has_failed || raised.rung == RUNGS)
            break;
        if (is_up_to_usual || raised.is_significant)
            *search = raised;
    }
}

static void choose_bumps(struct work *work, struct search *search)
{
    climb(work, search);
    if (search->lacks_scale && !search->has_failed)
        raise_small_bumps(work, search);
    struct greek_scheme usual = scheme_at(search, USUAL_RUNG);
    for (int i = 1; i < MOST_LADDERS && (search->has_failed || search->rung == RUNGS); i++) {
        search->scheme =
            scheme_at(search, search->has_failed ? HIGHEST_CHOICE + 1 : RUNGS_TO_NEXT_LADDER);
        climb(work, search);
    }
    /* Across a jump, the slope over a usual bump says more than that over a tiny one. */
    usual.warning = GREEK_UNSETTLED;
    search->scheme = search->is_biased ? usual : scheme_at(search, search->rung);
}

struct greek_scheme bumps_choose(const struct trial *trial, const struct greek *greek,
                                 struct smoothing smoothing)
{
    struct work *work = trial->run->work;
    struct search search = {trial, greek, .scheme = {.smoothing = smoothing}};
    struct greek_scheme *scheme = &search.scheme;
    unsigned moved = 0;
    for (unsigned i = 0; i < greek->wanted.order; i++) {
        if (!greek->moves[i])
            continue;
        moved++;
        open_direction(work, &search, i);
        if (scheme->bumps[i] == 0)
            return (struct greek_scheme){METHOD_NONE, .warning = GREEK_NO_ROOM};
    }
    scheme->method = moved < greek->wanted.order            ? METHOD_ADJOINT_BUMP
                     : scheme->sides[0] || scheme->sides[1] ? METHOD_ONE_SIDED_BUMP
                                                            : METHOD_BUMP;
    if (search.is_free[0] || search.is_free[1])
        choose_bumps(work, &search);
    return *scheme;
}

/* Twice the bump shows the bias with less noise than half does, if there is room for it. */
double bumps_choose_stretch(const struct trial *trial, const struct greek *greek,
                            struct greek_scheme scheme)
{
    if (!scheme_moves(scheme))
        return scheme.smoothing.width > 0 ? 2 : 0;
    struct work *work = trial->run->work;
    work_open_scope(work);
    scheme.stretch = 2;
    struct experiment *experiment = trial_experiment(trial, false);
    bool has_room = experiment_add_greek(experiment, greek, scheme_stretched(scheme), 1, 1) &&
                    !simulate_trial(experiment, TRIAL_OF_GREEKS_SALT, trial->paths).failures;
    work_close_scope(work);
    return has_room ? 2 : 0.5;
}
