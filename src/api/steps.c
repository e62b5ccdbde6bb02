#include "api/steps.h"

#include <float.h>
#include <stdlib.h>

#include "api/fit.h"
#include "api/simulators.h"
#include "clock.h"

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
    MOST_STEPS = 8192,
    MOST_STEPS_FOR_ONE = 16, /* if that is more */
    MOST_UNPROVEN_STEPS = 256,
};

/* Other paths than the run's, so that the choice cannot favour those. */
#define TRIAL_SEED UINT64_C(0x7374657073)

/* A trial that leaves room for no more standard errors of bias than this has shown enough. */
#define POSSIBLE_BIAS 1.5

/* What is left of an error of the second order, and of the order 1/2, when the step is halved. */
#define USUAL_LEAST_SHARE 0.25
#define USUAL_LARGEST_SHARE M_SQRT1_2
#define LARGEST_SHARE 0.95

static uint64_t likely_paths(const struct run *run)
{
    uint64_t paths = run_paths(run);
    return run->job->tolerance > 0 && paths > LIKELY_PATHS ? LIKELY_PATHS : paths;
}

static uint64_t whole_blocks(uint64_t paths)
{
    return blocks_for(paths) * BLOCK_PATHS;
}

/* The same paths with whole and with halved steps. */
struct step_trial {
    struct run *run;
    const struct binding *whole, *halved;
    struct method method;
    struct watch watch;
    struct estimate estimate;
};

static spl_status simulate(struct simulator *const *simulators, void *data)
{
    struct step_trial *trial = data;
    double start = clock_seconds();
    spl_status status = estimate_run(
        (struct simulation){&trial->method, simulators[0], simulators[1], &trial->watch},
        &trial->estimate);
    trial->run->early_seconds += clock_seconds() - start;
    return status;
}

/* Returns false if some path has no value, which is for the run itself to report. */
static bool run_trial(struct step_trial *trial, uint64_t paths)
{
    struct run *run = trial->run;
    spl_job *job = run->job;
    struct streams streams = streams_new(run->work, job->sampling, job->seed ^ TRIAL_SEED);
    trial->watch = watch_for_trial(run);
    trial->method = (struct method){job->sampling, paths, .has_bias = true,
                                    .outputs = job->plan->lowered.outputs.count};
    trial->estimate = estimate_for(run->work, &trial->method);
    struct simulator_request request = {
        {{&trial->whole, 1}, {&trial->halved, 1}}, &streams, paths, true, &trial->watch};
    if (!with_simulators(job, request, simulate, trial))
        work_stop(run->work, SPL_CANCELLED);
    return !trial->estimate.failures;
}

static struct bias effect_in(const struct step_trial *trial, size_t output)
{
    const struct run *run = trial->run;
    struct moments moments = trial->estimate.outputs[output];
    return step_effect(trial->estimate.errors[output],
                       (struct result_output){moments.mean, sqrt(moments.squares / moments.count)},
                       precision_on(run->job, job_device(run->job)));
}

/* The standard error that the run will have. Sobol's falls faster than by the square root. */
static double error_of_run(const struct step_trial *trial, size_t output)
{
    const spl_job *job = trial->run->job;
    double share = (double)trial->method.paths / (double)run_paths(trial->run);
    double error = trial->estimate.errors[output].standard_error *
                   pow(share, job->sampling.rng == RNG_SOBOL && share < 1 ? 0.6 : 0.5);
    return fmax(error, job->tolerance);
}

/* Biases are in standard errors of the run, and for the worst output. */
struct verdict {
    double found;        /* a bias above 1 that stands out from the noise, or 0 */
    bool is_certain;     /* that is no chance finding */
    double possible;     /* the most that the trial leaves room for */
    bool may_hide_event; /* some output was the same on every path, so nothing is known of it */
};

/* It takes the bias to be of the first order. If it is not, the next trial still finds some. */
static struct verdict judge(const struct step_trial *trial, struct bias *biases)
{
    size_t outputs = trial->method.outputs;
    const enum output_range *ranges = run_ranges(trial->run);
    /* Of many outputs, one will look biased by chance. */
    double clear = sqrt(6 + 2 * log((double)outputs));
    struct verdict verdict = {0};
    for (size_t i = 0; i < outputs; i++) {
        struct bias effect = effect_in(trial, i);
        biases[i] = (struct bias){2 * effect.value, 2 * effect.error};
        verdict.may_hide_event |=
            trial->estimate.outputs[i].squares == 0 && ranges[i] != RANGE_CONSTANT;
        double size = fabs(biases[i].value), allowed = fmax(error_of_run(trial, i), DBL_MIN);
        verdict.possible = fmax(verdict.possible, (size + 2 * biases[i].error) / allowed);
        if (size > clear * biases[i].error && size > allowed) {
            verdict.found = fmax(verdict.found, size / allowed);
            verdict.is_certain |= size > (clear + 2) * biases[i].error;
        }
    }
    return verdict;
}

static bool is_open(struct verdict verdict)
{
    return !verdict.is_certain && (verdict.may_hide_event || verdict.possible > POSSIBLE_BIAS);
}

struct search {
    struct run *run;
    const union ir_cell *parameters;
    struct step_choice *choice;
    bool has_guessed; /* it has taken steps that no trial showed to be needed */
    bool is_over;
};

static size_t steps_with(struct work *work, const struct binding *binding, double dt,
                         struct own_steps own)
{
    const double *dates = binding->environment.grids[IR_GRID_DATES];
    return (size_t)grid_refined(work, grid_with_steps(work, dates, dt), dates, own, 1)[-1] - 1;
}

/* Returns false if there is no room for more steps. */
static bool leap(struct run *run, const struct binding *binding, double excess)
{
    const double *const *grids = binding->environment.grids;
    double dt = run->stepping.dt;
    size_t most = MOST_STEPS_FOR_ONE * steps_with(run->work, binding, dt, (struct own_steps){0});
    most = most > MOST_STEPS ? most : MOST_STEPS;
    unsigned factor = 2, fewest = grid_fewest_in_gap(grids[IR_GRID_FULL], grids[IR_GRID_DATES]);
    while (factor < excess && factor < LARGEST_LEAP)
        factor *= 2;
    /* Two dates may be too close for any step between them. */
    fewest = fewest > run->stepping.own.in_gap ? fewest : run->stepping.own.in_gap;
    for (struct own_steps own = run->stepping.own; factor > 1 && fewest < most; factor /= 2) {
        own.in_gap = fewest * factor;
        if (steps_with(run->work, binding, dt, own) <= most) {
            run->stepping.own = own;
            return true;
        }
    }
    return false;
}

static uint64_t affordable_paths(const struct run *run, size_t steps, uint64_t paths_for_one)
{
    uint64_t paths = likely_paths(run), cheap = CHEAP_PATH_STEPS / (steps ? steps : 1);
    cheap = cheap < paths ? cheap : paths;
    paths /= paths_for_one;
    return whole_blocks(paths > cheap ? paths : cheap ? cheap : 1);
}

struct own_steps own_steps_for(uint64_t paths)
{
    return (struct own_steps){.to_date =
                                  (unsigned)fmin(sqrt((double)paths) / 4, MOST_UNPROVEN_STEPS)};
}

/* Runs ever longer trials, until one settles the matter or they cost too much. */
static bool measure(struct step_trial *trial, uint64_t most, struct bias *biases,
                    struct verdict *verdict)
{
    uint64_t paths = most < FIRST_TRIAL_PATHS ? most : FIRST_TRIAL_PATHS;
    while (run_trial(trial, paths)) {
        *verdict = judge(trial, biases);
        /* More steps cost far more than making sure that they are needed. */
        if (!is_open(*verdict) || paths > most || (paths == most && verdict->found == 0))
            return true;
        paths =
            paths < most && 2 * GROWTH_OF_TRIALS * paths > most ? most : GROWTH_OF_TRIALS * paths;
    }
    return false;
}

/* Where a trial is too noisy to rule a bias out, steps cost less than proof. If the halves share
 * all of a step's draws, the noise shows that the steps matter, and says how much. Otherwise it
 * says nothing, and the steps are a number that is known to do for Heston's model. */
static bool guess(struct run *run, const struct binding *binding, struct verdict verdict)
{
    bool is_coupled = !run->job->plan->lowered.own_steps_take_uniforms;
    bool has_leapt = is_coupled && verdict.possible > POSSIBLE_BIAS &&
                     leap(run, binding, verdict.possible / POSSIBLE_BIAS);
    if (is_coupled && !verdict.may_hide_event)
        return has_leapt;
    struct own_steps own = run->stepping.own;
    own.to_date = own_steps_for(likely_paths(run)).to_date;
    if (steps_with(run->work, binding, run->stepping.dt, own) == binding_steps(binding))
        return false;
    run->stepping.own = own;
    return true;
}

/* Measures the bias with the steps in `run->stepping`, and asks for more there or ends the search.
 */
static void try_steps(struct work *work, void *data)
{
    (void)work;
    struct search *search = data;
    struct run *run = search->run;
    const struct plan *plan = run->job->plan;
    struct step_choice *choice = search->choice;
    struct step_trial trial = {run, run_bind(run, plan, search->parameters),
                               .halved = run_bind(run, run->own_halved_plan, search->parameters)};
    bool is_thorough = !plan->lowered.own_steps_take_uniforms && !search->has_guessed;
    struct verdict verdict;
    if (!measure(&trial,
                 affordable_paths(run, binding_steps(trial.whole),
                                  is_thorough ? PATHS_FOR_A_THOROUGH_PATH : PATHS_FOR_A_TRIAL_PATH),
                 choice->own_biases, &verdict)) {
        choice->own_biases = NULL;
        search->is_over = true;
    } else if (verdict.found > 0) {
        search->is_over = choice->is_capped = !leap(run, trial.whole, verdict.found);
    } else {
        search->is_over =
            search->has_guessed || !is_open(verdict) || !guess(run, trial.whole, verdict);
        search->has_guessed = true;
    }
}

static void choose_own_steps(struct run *run, const union ir_cell *parameters,
                             struct step_choice *choice)
{
    const struct plan *plan = run->job->plan;
    if (!run->own_halved_plan)
        run->own_halved_plan = plan_halved(run->work, plan, IR_HALVES_OWN);
    choice->own_biases = NEW_ARRAY(run->work, struct bias, plan->lowered.outputs.count);
    for (struct search search = {run, parameters, .choice = choice}; !search.is_over;)
        work_briefly(run->work, try_steps, &search);
    choice->own = run->stepping.own;
}

static void measure_second_effects(struct work *work, void *data)
{
    (void)work;
    const struct search *search = data;
    struct run *run = search->run;
    const struct plan *plan = run->job->plan;
    struct step_trial trial = {.run = run};
    trial.whole = run_bind(run, plan, fit_parameters(run, plan, search->parameters, FIT_FORECASTS));
    trial.halved = run_bind_halved(run, trial.whole);
    bool has_values = run_trial(
        &trial, affordable_paths(run, binding_steps(trial.whole), PATHS_FOR_AN_ORDER_PATH));
    for (size_t i = 0; i < trial.method.outputs; i++)
        search->choice->second_effects[i] =
            has_values ? effect_in(&trial, i) : (struct bias){0, INFINITY};
}

static const struct binding *bind_after_trials(struct run *run, const union ir_cell *arguments,
                                               enum fitting which, struct step_choice *choice)
{
    const struct plan *plan = run->job->plan;
    struct work *work = run->work;
    *choice = (struct step_choice){0};
    run->stepping = (struct stepping){.dt = run->job->dt};
    bool searches = plan->drawing.takes_own_steps && which != FIT_NOTHING;
    /* Fits that are trained before the search are not worth remembering. */
    const union ir_cell *parameters =
        fit_parameters(run, plan, arguments, searches ? FIT_ALL : which);
    const struct binding *binding = run_bind(run, plan, parameters);
    binding_check_times(work, binding, run->job->dt);
    if (searches)
        choose_own_steps(run, parameters, choice);
    if (choice->own.to_date || choice->own.in_gap) {
        parameters = fit_parameters(run, plan, arguments, which);
        binding = run_bind(run, plan, parameters);
    }
    choice->steps = binding_steps(binding);
    choice->steps_taken = binding_steps_taken(binding);
    bool feels_steps = plan->longest_grid == IR_GRID_FULL || plan->lowered.fits.count;
    if (run_wants_bias(run) && feels_steps && which != FIT_NOTHING) {
        choice->second_effects = NEW_ARRAY(work, struct bias, plan->lowered.outputs.count);
        run_halved_plan(run);
        run->stepping.halvings = 1;
        work_briefly(work, measure_second_effects,
                     &(struct search){run, parameters, .choice = choice});
        run->stepping.halvings = 0;
    }
    return binding;
}

static void remember(struct run *run, const struct step_choice *choice, uint64_t fingerprint)
{
    spl_job *job = run->job;
    struct packer counter = {0};
    pack_step_choice(&counter, choice, job->plan->lowered.outputs.count);
    free(job->step_choice.bytes);
    job->step_choice = (struct packer){.bytes = malloc(counter.size)};
    if (!job->step_choice.bytes)
        work_stop(run->work, SPL_NO_MEMORY);
    pack_step_choice(&job->step_choice, choice, job->plan->lowered.outputs.count);
    job->fingerprint_of_steps = fingerprint;
}

const struct binding *bind_with_steps(struct run *run, const union ir_cell *arguments,
                                      enum fitting which, struct step_choice *choice)
{
    if (which != FIT_ONCE)
        return bind_after_trials(run, arguments, which, choice);
    spl_job *job = run->job;
    uint64_t fingerprint = spl_job_fingerprint(job) ^ (uintptr_t)job_device(job);
    if (!job->step_choice.bytes || job->fingerprint_of_steps != fingerprint) {
        const struct binding *binding = bind_after_trials(run, arguments, which, choice);
        remember(run, choice, fingerprint);
        return binding;
    }
    struct unpacker from = {job->step_choice.bytes, .left = job->step_choice.size};
    *choice = unpack_step_choice(run->work, &from, job->plan->lowered.outputs.count);
    run->stepping.own = choice->own;
    return run_bind(run, job->plan, fit_parameters(run, job->plan, arguments, which));
}

static double clamp(double x, double low, double high)
{
    return fmin(fmax(x, low), high);
}

/* If each halving leaves a share r of the bias, the bias is the first effect over 1 - r. Where
 * noise hides r, it is taken to be that of a usual order, and the doubt goes into the error. */
static struct bias bias_from_effects(struct bias first, struct bias second)
{
    if (first.value == 0)
        return (struct bias){0, 2 * first.error};
    double share = second.value / first.value;
    double doubt = hypot(second.error, share * first.error) / fabs(first.value);
    double low = clamp(share + 2 * doubt, 0, USUAL_LEAST_SHARE);
    double high = clamp(share - 2 * doubt, USUAL_LARGEST_SHARE, LARGEST_SHARE);
    if (fabs(first.value) < 3 * first.error) {
        low = USUAL_LEAST_SHARE;
        high = USUAL_LARGEST_SHARE;
    }
    double least = 1 / (1 - clamp(share - doubt, low, high));
    double most = 1 / (1 - clamp(share + doubt, low, high));
    double factor = doubt > 0.5 ? (least + most) / 2 : 1 / (1 - clamp(share, low, high));
    return (struct bias){factor * first.value,
                         hypot(factor * first.error, first.value * (most - least) / 2)};
}

static void check_own_steps(struct work *work, const struct step_choice *choice,
                            const spl_result *result)
{
    size_t worst = 0;
    double excess = 1;
    for (size_t i = 0; choice->is_capped && i < spl_result_output_count(result); i++) {
        double own = (fabs(choice->own_biases[i].value) - 2 * choice->own_biases[i].error) /
                     spl_result_stderr(result, i);
        worst = own > excess ? i : worst;
        excess = fmax(own, excess);
    }
    if (excess > 1)
        remark(work, WARNING_STEP_BIAS, NO_SPAN, "set a smaller dt, or subtract the bias",
               "%s steps, the most that a model takes by itself, leave `%s` a bias of %s, which is "
               "more than its standard error",
               text_of_count(work, spl_result_steps(result)), spl_result_output_name(result, worst),
               text_of_real(work, choice->own_biases[worst].value, DIGITS_BRIEF));
}

void state_steps(struct work *work, const struct step_choice *choice,
                 const struct estimate *estimate, spl_result *result)
{
    const struct result_header *header = result->header;
    size_t size = header->output_count * sizeof(struct bias);
    result->steps = choice->steps;
    result->steps_taken = choice->steps_taken;
    result->own_biases = choice->own_biases ? work_keep(work, choice->own_biases, size) : NULL;
    result->biases = header->has_bias ? work_keep(work, NULL, size) : NULL;
    for (size_t i = 0; result->biases && i < header->output_count; i++)
        result->biases[i] = bias_from_effects(
            step_effect(estimate->errors[i], result->outputs[i], header->precision),
            choice->second_effects ? choice->second_effects[i] : (struct bias){0, INFINITY});
    check_own_steps(work, choice, result);
}

void pack_step_choice(struct packer *packer, const struct step_choice *choice, size_t outputs)
{
    pack_word(packer, choice->steps);
    pack_word(packer, choice->steps_taken);
    pack_word(packer, choice->own.to_date);
    pack_word(packer, choice->own.in_gap);
    pack_word(packer, choice->is_capped);
    pack_biases(packer, choice->own_biases, outputs);
    pack_biases(packer, choice->second_effects, outputs);
}

struct step_choice unpack_step_choice(struct work *work, struct unpacker *from, size_t outputs)
{
    struct step_choice choice = {0};
    choice.steps = unpack_word(from);
    choice.steps_taken = unpack_word(from);
    choice.own.to_date = (unsigned)unpack_word(from);
    choice.own.in_gap = (unsigned)unpack_word(from);
    choice.is_capped = unpack_word(from);
    choice.own_biases = unpack_biases(from, NEW_ARRAY(work, struct bias, outputs), outputs);
    choice.second_effects = unpack_biases(from, NEW_ARRAY(work, struct bias, outputs), outputs);
    choice.is_capped &= choice.own_biases != NULL;
    return choice;
}
