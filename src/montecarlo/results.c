#include "montecarlo/results.h"

#include "montecarlo/blending.h"
#include "montecarlo/checks.h"
#include "montecarlo/island_checks.h"
#include "montecarlo/simulate.h"
#include "montecarlo/train.h"

/* The standard error, the widened one, and the interval. */
static void state_error(struct figures *table, enum field first, struct place place,
                        const struct run *run, const struct estimate *estimate,
                        struct errors errors, double mean)
{
    bool is_lone_path = estimate->paths == 1 && run->request.sampling.rng != RNG_SOBOL;
    if (isnan(mean))
        FIGURES_NUMBERS(table, first, place, NAN, NAN, NAN, NAN);
    else if (!run->model->is_random)
        FIGURES_NUMBERS(table, first, place, 0, 0, mean, mean);
    else
        FIGURES_NUMBERS(table, first, place, is_lone_path ? 0 : errors.standard_error,
                        widened_error(errors, request_factor(&run->request, estimate->paths)),
                        mean - errors.margins[BELOW], mean + errors.margins[ABOVE]);
}

static void state_mean(struct figures *table, const struct run *run,
                       const struct estimate *estimate, size_t output)
{
    struct moments moments = estimate->outputs[output];
    FIGURES_NUMBERS(table, MEAN_VALUE, OF_OUTPUT(output), moments.mean,
                    moments.count > 1 ? sqrt(moments.squares / (moments.count - 1)) : 0);
    state_error(table, MEAN_STDERR, OF_OUTPUT(output), run, estimate, estimate->errors[output],
                moments.mean);
    for (size_t i = 0; i < run->request.level_count; i++)
        figures_numbers(table, QUANTILE_LEVEL, (struct place){output, i},
                        estimate->quantiles[output * run->request.level_count + i].figures,
                        QUANTILE_FIGURES);
}

static void state_greek(struct figures *table, const struct run *run, struct greek_scheme scheme,
                        const struct estimate *estimate, struct place place)
{
    size_t column = (1 + place.item) * run->request.outputs + place.output;
    double mean = scheme.method == METHOD_NONE ? NAN : estimate->outputs[column].mean;
    figures_word(table, GREEK_NAME, place, run->greeks->list.items[place.item].name);
    FIGURES_NUMBERS(table, GREEK_VALUE, place, mean);
    struct errors errors = estimate->errors[column];
    if (scheme.stretch > 0) {
        size_t stretched = column + run->greeks->list.count * run->request.outputs;
        /* A narrow bump that took no path across a jump has shown no precision. */
        if (scheme.stretch > 1 && errors.standard_error == 0)
            errors = estimate->errors[stretched];
        double change = estimate->outputs[stretched].mean - mean;
        uint64_t blocks = run_stretched_blocks(run, scheme);
        if (blocks)
            change *= fmax((double)estimate->paths / (double)(blocks * BLOCK_PATHS), 1);
        double bias = fmax(scheme_bias(run->greeks, scheme, mean, mean + change),
                           blending_bias(run, scheme, estimate, column));
        errors =
            errors_including(errors, bias, bias, request_factor(&run->request, estimate->paths));
    }
    state_error(table, GREEK_STDERR, place, run, estimate, errors, mean);
    figures_word(table, GREEK_METHOD, place, greek_method_name(scheme.method));
    FIGURES_NUMBERS(table, GREEK_BUMP, place, scheme.bumps[0] > 0 ? scheme.bumps[0] : NAN,
                    scheme.bumps[1] > 0 ? scheme.bumps[1] : NAN);
}

static void state_bias(struct figures *table, enum field first, size_t output, struct bias bias)
{
    FIGURES_NUMBERS(table, first, OF_OUTPUT(output), bias.value, bias.error);
}

void results_state(struct figures *table, const struct run *run, const struct binding *base,
                   const struct tuning *tuning, const struct estimate *estimate,
                   struct effort effort)
{
    batch_state_job(table, run->job, effort);
    figures_whole(table, RUN_IS_PARTIAL, OF_RUN, estimate->is_partial);
    figures_whole(table, RUN_PATHS, OF_RUN, estimate->paths);
    figures_whole(table, RUN_STEPS, OF_RUN, binding_steps(base));
    figures_whole(table, RUN_STEPS_TAKEN, OF_RUN, binding_steps_taken(base));
    if (train_paths(run))
        figures_whole(table, RUN_TRAINING_PATHS, OF_RUN, train_paths(run));
    if (run->job->options.tolerance > 0)
        figures_whole(table, RUN_MEETS_TOLERANCE, OF_RUN,
                      estimate->meets_tolerance || !run->model->is_random);
    for (size_t i = 0; i < run->request.outputs; i++) {
        if (run->model->is_random)
            state_mean(table, run, estimate, i);
        else
            batch_state_exact(table, run->job, i, estimate->outputs[i].mean);
        if (train_paths(run))
            FIGURES_NUMBERS(table, MEAN_FIT_STDERR, OF_OUTPUT(i),
                            tuning->fit.errors ? tuning->fit.errors[i] : 0);
        if (run->has_bias)
            state_bias(table, BIAS_VALUE, i,
                       steps_bias(run, &tuning->steps, estimate, effort.precision, i));
        if (run_takes_own_steps(run))
            state_bias(table, OWN_STEP_BIAS_VALUE, i, tuning_own_bias(run, tuning, i));
        for (size_t greek = 0; run->greeks && greek < run->greeks->list.count; greek++)
            state_greek(table, run, tuning->greeks.schemes[greek], estimate,
                        (struct place){i, greek});
    }
}

struct figures *results_of_tally(const struct run *run, const struct binding *base,
                                 const struct tuning *tuning, struct tally *tally,
                                 const struct islands *islands, struct effort effort)
{
    struct estimate estimate = simulate_new_estimate(run->work, &run->request);
    estimate_from_tally(&estimate, tally);
    bool is_degenerate = islands && islands_check(islands, tuning);
    check_estimate(run, base, tuning, &estimate, effort.precision);
    struct figures *table = figures_new(run->work, 1);
    results_state(table, run, base, tuning, &estimate, effort);
    if (islands)
        islands_state(table, run, islands, tuning, train_paths(run), is_degenerate);
    figures_finish(table);
    return table;
}
