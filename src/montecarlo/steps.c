#include "montecarlo/steps.h"

#include <string.h>

#include "base/diagnostic.h"
#include "montecarlo/simulate.h"
#include "montecarlo/train.h"

enum {
    FIRST_TRIAL_PATHS = 4096,
    /* A path of a trial costs as much as three, so a long one adds a twentieth to the run. */
    PATHS_FOR_A_TRIAL_PATH = 64,
    PATHS_FOR_A_THOROUGH_PATH = 8,
    /* Few steps take no time, so their trial may be as long as the run. */
    CHEAP_PATH_STEPS = 1 << 21,
    GROWTH_OF_TRIALS = 4,
    PATHS_FOR_AN_ORDER_PATH = 4,
    LIKELY_PATHS = 1 << 24, /* of a run with a tolerance, at most */

    LARGEST_LEAP = 16,
    MOST_STEPS_FOR_ONE = 16, /* if that is more than MOST_OWN_STEPS */
    MOST_UNPROVEN_STEPS = 256,
};

#define TRIAL_SALT UINT64_C(0x7374657073)

/* A trial that leaves room for no more standard errors of bias than this has shown enough. */
#define POSSIBLE_BIAS 1.5

/* Probes for Greeks keep this share of their span away from its ends. */
#define PROBE_MARGIN 0.1

#define GROWTH_OF_BIAS 1.25

/* Differences within this share of an output's size come from rounding. */
#define ROUNDING_F64 1e-11
#define ROUNDING_F32 2e-6

/* What is left of an error of the second order, and of the order 1/2, when the step is halved. */
#define USUAL_LEAST_SHARE 0.25
#define USUAL_LARGEST_SHARE M_SQRT1_2
#define LARGEST_SHARE 0.95

static double clamp(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

/* The fall in an output's mean when the steps are halved; 0 if that is within rounding. */
static struct bias step_effect(const struct estimate *estimate, size_t output, size_t column,
                               enum precision precision)
{
    struct moments moments = estimate->outputs[output];
    struct bias effect = {estimate->outputs[column].mean, estimate->errors[column].standard_error};
    double noise = (fabs(moments.mean) + sqrt(moments.squares / moments.count)) *
                   (precision == PRECISION_F32 ? ROUNDING_F32 : ROUNDING_F64);
    return fabs(effect.value) <= noise && effect.error <= noise ? (struct bias){0} : effect;
}

static struct bias effect_in_trial(const struct run *run, const struct estimate *trial,
                                   size_t output)
{
    return step_effect(trial, output, run->request.outputs + output, run_precision(run));
}

/* The standard error that the run will have. Sobol's falls faster than by the square root. */
static double error_of_run(const struct run *run, const struct estimate *trial, size_t output)
{
    double share = (double)trial->paths / (double)run->request.paths;
    double error = trial->errors[output].standard_error *
                   pow(share, run->request.sampling.rng == RNG_SOBOL && share < 1 ? 0.6 : 0.5);
    return fmax(error, run->request.tolerance);
}

/* Biases are in standard errors of the run, and for the worst output. */
struct verdict {
    double found;             /* a bias above 1 that stands out from the noise, or 0 */
    bool is_certain;          /* that is no chance finding */
    double possible;          /* the most that the trial leaves room for */
    double possible_in_asked; /* the same, of the means and the quantiles that were asked for */
    bool may_hide_event; /* some output was the same on every path, so nothing is known of it */
};

/* Quantiles and Greeks feel the shape of an output's law, which may be biased where its mean is
 * not. So a trial also compares the chance of passing some of its quantiles. */
struct probes {
    size_t count;
    const double *levels;
    double *thresholds; /* for each level, one for each output */
};

static struct probes choose_probes(const struct run *run, const struct binding *base)
{
    static const double spread[] = {0.1, 0.5, 0.9};
    size_t asked = run->request.level_count, outputs = run->request.outputs;
    size_t count = asked + (run->greeks ? COUNT_OF(spread) : 0);
    double *levels = NEW_ARRAY(run->work, double, count);
    for (size_t i = 0; i < count; i++)
        levels[i] = i < asked ? run->request.levels[i] : spread[i - asked];
    struct probes probes = {count, levels, NEW_ARRAY(run->work, double, count *outputs)};
    if (!count)
        return probes;
    struct experiment *experiment = experiment_new(run, base, false);
    const struct statistics_request request = {
        run->request.sampling, FIRST_TRIAL_PATHS, .levels = levels, count, outputs,
        run->request.ranges};
    struct estimate pilot = *simulate_trials(&experiment, 1, TRIAL_SALT, &request);
    for (size_t i = 0; i < count * outputs; i++)
        probes.thresholds[i] =
            pilot.quantiles[i % outputs * count + i / outputs].figures[SPL_QUANTILE_VALUE];
    /* A payoff's floor or cap may be an atom, with paths that differ from it by next to nothing. */
    for (size_t i = asked * outputs; i < count * outputs; i++) {
        const struct quantile *own = &pilot.quantiles[i % outputs * count];
        double low = own[asked].figures[SPL_QUANTILE_VALUE],
               high = own[count - 1].figures[SPL_QUANTILE_VALUE];
        probes.thresholds[i] = clamp(probes.thresholds[i], low + PROBE_MARGIN * (high - low),
                                     high - PROBE_MARGIN * (high - low));
    }
    return probes;
}

/* It takes the bias to be of the first order. If it is not, the next trial still finds some. */
static struct bias weigh(struct verdict *verdict, struct bias effect, double allowed, double clear,
                         bool is_asked)
{
    struct bias bias = {2 * effect.value, 2 * effect.error};
    double size = fabs(bias.value);
    allowed = fmax(allowed, DBL_MIN);
    double possible = (size + 2 * bias.error) / allowed;
    verdict->possible = fmax(verdict->possible, possible);
    verdict->possible_in_asked = fmax(verdict->possible_in_asked, is_asked ? possible : 0);
    if (size > clear * bias.error && size > allowed) {
        verdict->found = fmax(verdict->found, size / allowed);
        verdict->is_certain |= size > (clear + 2) * bias.error;
    }
    return bias;
}

double steps_clear_bias(size_t figures)
{
    return sqrt(6 + 2 * log((double)figures));
}

static struct verdict judge(const struct run *run, const struct estimate *trial,
                            struct probes probes, struct bias *biases)
{
    size_t outputs = run->request.outputs;
    double clear = steps_clear_bias(outputs * (1 + probes.count));
    struct verdict verdict = {0};
    for (size_t i = 0; i < outputs; i++) {
        biases[i] = weigh(&verdict, effect_in_trial(run, trial, i), error_of_run(run, trial, i),
                          clear, true);
        verdict.may_hide_event |=
            trial->outputs[i].squares == 0 && run->request.ranges[i] != RANGE_CONSTANT;
        double squares = trial->outputs[i].squares / trial->outputs[i].count;
        double paths = fmin((double)run->request.paths, squares / pow(run->request.tolerance, 2));
        for (size_t j = 0; squares > 0 && j < probes.count; j++) {
            size_t column = (2 + j) * outputs + i;
            weigh(&verdict,
                  (struct bias){trial->outputs[column].mean, trial->errors[column].standard_error},
                  sqrt(probes.levels[j] * (1 - probes.levels[j]) / paths), clear,
                  j < run->request.level_count);
        }
    }
    return verdict;
}

static bool is_open(struct verdict verdict)
{
    return !verdict.is_certain && (verdict.may_hide_event || verdict.possible > POSSIBLE_BIAS);
}

static size_t steps_with(struct work *work, const struct binding *binding, struct own_steps own)
{
    const double *dates = binding->environment.grids[IR_GRID_DATES];
    const double *grid = grid_with_steps(work, dates, binding->stepping.dt);
    return (size_t)table_length(grid_refined(work, grid, dates, own, 1)) - 1;
}

/* Makes the binding's steps `excess` times as many, or nearly. It returns false if there is no room
 * for more. */
static bool multiply_steps(struct work *work, const struct binding *binding, double excess,
                           struct own_steps *own)
{
    const double *const *grids = binding->environment.grids;
    size_t most = MOST_STEPS_FOR_ONE * steps_with(work, binding, (struct own_steps){0});
    most = most > MOST_OWN_STEPS ? most : MOST_OWN_STEPS;
    unsigned factor = 2, fewest = grid_fewest_in_gap(grids[IR_GRID_FULL], grids[IR_GRID_DATES]);
    while (factor < excess && factor < LARGEST_LEAP)
        factor *= 2;
    /* Two dates may be too close for any step between them. */
    fewest = fewest > own->in_gap ? fewest : own->in_gap;
    for (struct own_steps more = *own; factor > 1 && fewest < most; factor /= 2) {
        more.in_gap = fewest * factor;
        if (steps_with(work, binding, more) <= most) {
            *own = more;
            return true;
        }
    }
    return false;
}

static uint64_t affordable_paths(const struct run *run, size_t steps, uint64_t paths_for_one)
{
    uint64_t paths = run_likely_paths(run, LIKELY_PATHS);
    uint64_t cheap = CHEAP_PATH_STEPS / (steps ? steps : 1);
    cheap = cheap < paths ? cheap : paths;
    paths /= paths_for_one;
    return blocks_for(paths > cheap ? paths : cheap ? cheap : 1) * BLOCK_PATHS;
}

struct own_steps steps_for_paths(uint64_t paths)
{
    return (struct own_steps){.to_date =
                                  (unsigned)fmin(sqrt((double)paths) / 4, MOST_UNPROVEN_STEPS)};
}

/* Runs ever longer trials, until one settles the matter or they cost too much. It returns false if
 * some path has no value, which is for the run itself to report. */
static bool measure(struct experiment *experiment, struct probes probes, uint64_t most,
                    struct bias *biases, struct verdict *verdict)
{
    for (uint64_t paths = most < FIRST_TRIAL_PATHS ? most : FIRST_TRIAL_PATHS;;) {
        struct estimate trial = simulate_trial(experiment, TRIAL_SALT, paths);
        if (trial.failures)
            return false;
        *verdict = judge(experiment->run, &trial, probes, biases);
        /* More steps cost far more than making sure that they are needed. */
        if (!is_open(*verdict) || paths > most || (paths == most && verdict->found == 0))
            return true;
        paths =
            paths < most && 2 * GROWTH_OF_TRIALS * paths > most ? most : GROWTH_OF_TRIALS * paths;
    }
}

/* Where a trial is too noisy to rule a bias out, steps cost less than proof. If the halves stay
 * close to their step, the noise shows that the steps matter, and says how much. Otherwise it
 * says nothing, and the steps are a number that is known to do for Heston's model. The probes for
 * Greeks are noisy even where steps do not matter. */
static bool guess(const struct run *run, const struct binding *binding, struct verdict verdict,
                  struct own_steps *own)
{
    bool is_coupled = !run->model->lowered.halves_stray;
    bool has_more =
        is_coupled && verdict.possible_in_asked > POSSIBLE_BIAS &&
        multiply_steps(run->work, binding, verdict.possible_in_asked / POSSIBLE_BIAS, own);
    if (is_coupled && !verdict.may_hide_event)
        return has_more;
    struct own_steps more = *own;
    more.to_date = steps_for_paths(run_likely_paths(run, LIKELY_PATHS)).to_date;
    if (steps_with(run->work, binding, more) == steps_with(run->work, binding, *own))
        return has_more;
    *own = more;
    return true;
}

/* Only a user's exact process can be at fault. The models' own bias may grow before it settles. */
static bool can_tell_growth(const struct run *run, const struct binding *binding)
{
    const struct ir_graph *graph = run->model->lowered.graph;
    for (size_t i = 0; i < graph->loops.count; i++)
        if (graph->loops.items[i]->stepping == IR_STEPS_EXACT)
            return true;
    return binding_steps(binding) >= STEPS_OF_A_SETTLED_BIAS;
}

/* A bias that shorter steps make larger is no bias: some step acts once for each time it is taken.
 */
static bool warn_of_growth(const struct run *run, const struct bias *before, const struct bias *now)
{
    for (size_t i = 0; i < run->request.outputs; i++)
        if (fabs(before[i].value) > 3 * before[i].error &&
            fabs(now[i].value) - 3 * now[i].error >
                GROWTH_OF_BIAS * (fabs(before[i].value) + 3 * before[i].error)) {
            remark(run->work, WARNING_STEP_BIAS, NO_SPAN,
                   "a step of `iterateExact` must suit any `dt`, so pay on `t == date` alone; or "
                   "set dt",
                   "`%s` moves ever more as the steps are cut, so models take none of their own, "
                   "and their bias is unknown",
                   model_output_name(run->model, i));
            return true;
        }
    return false;
}

void steps_choose(const struct run *run, const struct binding *base, struct step_choice *choice)
{
    struct work *work = run->work;
    choice->own_biases = NEW_ARRAY(work, struct bias, run->request.outputs);
    struct bias *before = NEW_ARRAY(work, struct bias, run->request.outputs);
    struct probes probes = choose_probes(run, base);
    bool has_guessed = false; /* it has taken steps that no trial showed to be needed */
    for (bool is_over = false; !is_over; work_close_scope(work)) {
        work_open_scope(work);
        const struct binding *binding =
            run_bind(run, run->plan, base->environment.parameters,
                     (struct stepping){base->stepping.dt, .own = choice->own});
        struct experiment *experiment = experiment_new(run, binding, false);
        experiment->keeps_fits = true;
        experiment_add_step_effect(experiment, IR_HALVES_OWN);
        for (size_t i = 0; i < probes.count; i++)
            experiment_add_step_effect_above(experiment,
                                             probes.thresholds + i * run->request.outputs);
        bool is_thorough = !run->model->lowered.halves_stray && !has_guessed;
        uint64_t most =
            affordable_paths(run, binding_steps(binding),
                             is_thorough ? PATHS_FOR_A_THOROUGH_PATH : PATHS_FOR_A_TRIAL_PATH);
        struct verdict verdict;
        memcpy(before, choice->own_biases, run->request.outputs * sizeof *before);
        if (!measure(experiment, probes, most, choice->own_biases, &verdict)) {
            choice->own_biases = NULL;
            is_over = true;
        } else if (can_tell_growth(run, binding) &&
                   warn_of_growth(run, before, choice->own_biases)) {
            *choice = (struct step_choice){0};
            is_over = true;
        } else if (verdict.found > 0) {
            is_over = choice->is_capped =
                !multiply_steps(work, binding, verdict.found, &choice->own);
        } else {
            is_over =
                has_guessed || !is_open(verdict) || !guess(run, binding, verdict, &choice->own);
            has_guessed = true;
        }
    }
}

struct bias *steps_second_effects(const struct run *run, const struct binding *base)
{
    struct bias *effects = NEW_ARRAY(run->work, struct bias, run->request.outputs);
    work_open_scope(run->work);
    struct stepping stepping = base->stepping;
    stepping.halvings = 1;
    const struct binding *halved =
        run_bind(run, run->plan,
                 train_fits(run, run->plan, base->environment.parameters, stepping, FIT_FORECASTS),
                 stepping);
    struct experiment *experiment = experiment_new(run, halved, false);
    experiment_add_step_effect(experiment, IR_HALVES_ALL);
    struct estimate trial =
        simulate_trial(experiment, TRIAL_SALT,
                       affordable_paths(run, binding_steps(halved), PATHS_FOR_AN_ORDER_PATH));
    for (size_t i = 0; i < run->request.outputs; i++)
        effects[i] = trial.failures ? (struct bias){0, INFINITY} : effect_in_trial(run, &trial, i);
    work_close_scope(run->work);
    return effects;
}

/* If each halving leaves a share r of the bias, the bias is the first effect over 1 - r. Where
 * noise hides r, it is taken to be that of a usual order, and the uncertainty goes into the error.
 */
static struct bias bias_from_effects(struct bias first, struct bias second)
{
    if (first.value == 0)
        return (struct bias){0, 2 * first.error};
    double share = second.value / first.value;
    double spread = hypot(second.error, share * first.error) / fabs(first.value);
    double low = clamp(share + 2 * spread, 0, USUAL_LEAST_SHARE);
    double high = clamp(share - 2 * spread, USUAL_LARGEST_SHARE, LARGEST_SHARE);
    if (fabs(first.value) < 3 * first.error) {
        low = USUAL_LEAST_SHARE;
        high = USUAL_LARGEST_SHARE;
    }
    double least = 1 / (1 - clamp(share - spread, low, high));
    double most = 1 / (1 - clamp(share + spread, low, high));
    double factor = spread > 0.5 ? (least + most) / 2 : 1 / (1 - clamp(share, low, high));
    return (struct bias){factor * first.value,
                         hypot(factor * first.error, first.value * (most - least) / 2)};
}

struct bias steps_bias(const struct run *run, const struct step_choice *choice,
                       const struct estimate *estimate, enum precision precision, size_t output)
{
    return bias_from_effects(
        step_effect(estimate, output, run->request.derivatives + output, precision),
        choice->second_effects ? choice->second_effects[output] : (struct bias){0, INFINITY});
}
