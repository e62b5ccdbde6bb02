#include "montecarlo/widths.h"

#include "montecarlo/simulate.h"

enum {
    RUNGS = 5, /* each half as wide as the last */
    /* The rungs above the widest choice magnify its bias, so that a short trial can see it. */
    WIDEST_RUNG = 1,
    MOST_LADDERS = 4,
    CHOICES_IN_A_RUNG = 4,
};

#define USUAL_WIDTH 2.5
#define WIDEST 0.5
/* A trial is too short to see a small bias. It is usually this share of the Greek, times the square
 * of the width, or else that share times the width. */
#define USUAL_BIAS 0.06
#define USUAL_LINEAR_BIAS 0.3
#define EVENNESS (1.0 / 3)
/* How much noise is worth adding for narrower bands, whose bias is less. */
#define AFFORDABLE_NOISE 1.12
/* In the logarithm of a variance. */
#define LEAST_GAIN 0.005

struct search {
    const struct trial *trial;
    const struct greek *greeks;
    size_t count;
    struct greek_scheme scheme;
    struct estimate estimate; /* of the last trial */
};

struct smoothing widths_usual(const struct trial *trial, unsigned order)
{
    double width = USUAL_WIDTH * pow((double)trial->likely_paths, -1.0 / (3 + 2 * order));
    return (struct smoothing){fmin(WIDEST, width), .stretch = 1};
}

static size_t count_columns(const struct search *search)
{
    return search->count * search->trial->run->request.outputs;
}

/* A trial's estimators come in sets, with one for each Greek. */
static void add_set(const struct search *search, struct experiment *experiment,
                    struct smoothing smoothing, size_t set, double weight)
{
    struct greek_scheme scheme = search->scheme;
    scheme.smoothing = smoothing;
    for (size_t i = 0; i < search->count; i++)
        experiment_add_greek(experiment, &search->greeks[i], scheme, 1 + set * search->count + i,
                             weight);
}

static struct reading reading_of(const struct search *search, size_t set, size_t column)
{
    size_t outputs = search->trial->run->request.outputs;
    return trial_reading(search->trial, &search->estimate,
                         1 + set * search->count + column / outputs, column % outputs);
}

/* A parameter counts the same however many elements it has. */
static double weight_of(const struct search *search, size_t column)
{
    const struct run *run = search->trial->run;
    size_t parameter = search->greeks[column / run->request.outputs].wanted.by[0].parameter;
    return 1 / (double)shape_size(run->model->shapes[parameter]);
}

static bool simulate(struct search *search, struct experiment *experiment)
{
    search->estimate = simulate_trial(experiment, TRIAL_OF_GREEKS_SALT, search->trial->paths);
    return !search->estimate.failures;
}

static bool can_afford_evenness(struct search *search)
{
    struct experiment *experiment = trial_experiment(search->trial, true);
    struct smoothing smoothing = search->scheme.smoothing;
    for (size_t set = 0; set < 2; set++) {
        smoothing.evenness = (double)set * EVENNESS;
        add_set(search, experiment, smoothing, set, 1);
    }
    double added = 0;
    bool has_values = simulate(search, experiment);
    for (size_t i = 0; has_values && i < count_columns(search); i++) {
        double ratio = reading_of(search, 1, i).stddev / reading_of(search, 0, i).stddev;
        added +=
            ratio > 0 && isfinite(ratio) ? weight_of(search, i) * log(ratio / AFFORDABLE_NOISE) : 0;
    }
    return added < 0;
}

/* Set 2 r is the Greeks at rung r, and the next is how much they exceed those of the rung below. */
static bool climb(struct search *search, double top)
{
    struct experiment *experiment = trial_experiment(search->trial, true);
    struct smoothing smoothing = search->scheme.smoothing;
    for (size_t rung = 0; rung < RUNGS; rung++) {
        smoothing.width = ldexp(top, -(int)rung);
        add_set(search, experiment, smoothing, 2 * rung, 1);
        if (rung < RUNGS - 1)
            add_set(search, experiment, smoothing, 2 * rung + 1, 1);
        if (rung > 0)
            add_set(search, experiment, smoothing, 2 * rung - 1, -1);
    }
    return simulate(search, experiment);
}

/* What the real run's would be, at a place between two rungs. */
static double squared_error(const struct search *search, size_t column, double top, double place)
{
    double errors[RUNGS] = {0};
    /* A narrow band that no path fell in has shown no precision. */
    for (size_t rung = 0; rung < RUNGS; rung++)
        errors[rung] = fmax(reading_of(search, 2 * rung, column).error, errors[rung - (rung > 0)]);
    size_t above = place < RUNGS - 1 ? (size_t)place : RUNGS - 2;
    double part = place - (double)above, width = top * exp2(-place);
    double error = (1 - part) * errors[above] + part * errors[above + 1];

    double order = search->trial->run->greeks->jumps.bias_order;
    double bias = (order == 1 ? USUAL_LINEAR_BIAS : USUAL_BIAS) * pow(width, order) *
                  fabs(reading_of(search, 2, column).mean);
    for (size_t rung = 0; rung < RUNGS - 1; rung++) {
        struct reading excess = reading_of(search, 2 * rung + 1, column);
        /* Chance at a low rung would be magnified on the way up. */
        double chance = (rung ? 3 : 2) * excess.error;
        double own =
            sqrt(fmax(excess.mean * excess.mean - chance * chance, 0)) / (1 - exp2(-order));
        bias = fmax(bias, own * exp2(order * ((double)rung - place)));
    }
    return pow(error * trial_error_ratio(search->trial), 2) + bias * bias;
}

static double log_errors(const struct search *search, double top, double place)
{
    double sum = 0;
    for (size_t column = 0; column < count_columns(search); column++)
        sum += weight_of(search, column) *
               log(fmax(squared_error(search, column, top, place), DBL_MIN));
    return sum;
}

/* Where on the ladder the geometric mean of the errors is least. A trial may have seen none of the
 * rare paths that a narrower band would lose, so it must gain something to go there. */
static double best_place(const struct search *search, double top)
{
    double best = WIDEST_RUNG, least = INFINITY;
    for (int i = WIDEST_RUNG * CHOICES_IN_A_RUNG; i <= (RUNGS - 1) * CHOICES_IN_A_RUNG; i++) {
        double place = (double)i / CHOICES_IN_A_RUNG, sum = log_errors(search, top, place);
        if (sum < least - LEAST_GAIN) {
            best = place;
            least = sum;
        }
    }
    return best;
}

struct smoothing widths_choose(const struct trial *trial, const struct greek *greeks, size_t count,
                               struct greek_scheme scheme)
{
    struct work *work = trial->run->work;
    work_open_scope(work);
    struct search search = {trial, greeks, count, .scheme = scheme};
    bool narrows =
        !scales_are_even(trial->run->greeks, trial->scales) && can_afford_evenness(&search);
    search.scheme.smoothing.evenness = narrows ? EVENNESS : 0;
    double top = ldexp(fmin(2 * scheme.smoothing.width, WIDEST), WIDEST_RUNG), width = 0;
    for (int i = 1; climb(&search, top); i++) {
        double place = best_place(&search, top);
        width = top * exp2(-place);
        if (place < RUNGS - 1 || i == MOST_LADDERS)
            break;
        top = ldexp(width, WIDEST_RUNG);
    }
    search.scheme.smoothing.width = search.estimate.failures ? 0 : width;
    work_close_scope(work);
    return search.scheme.smoothing;
}
