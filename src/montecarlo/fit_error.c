#include "montecarlo/fit_error.h"

#include "montecarlo/simulate.h"
#include "montecarlo/train.h"

enum {
    /* The trial then adds about a quarter to the pricing. Its noise is that of differences. */
    PATHS_FOR_A_TRIAL_PATH = 32,
    FEWEST_TRIAL_PATHS = 8192,
    LIKELY_PATHS = 1 << 22,
};

#define TRIAL_SALT UINT64_C(0x666974)

/* The mean of a lower bound is the worth of the rule that was fitted, and claims no more. */
static bool is_bound(const struct run *run, size_t column)
{
    return column < run->request.outputs &&
           run->model->lowered.outputs.items[column].is_lower_bound;
}

static bool is_needed(const struct run *run)
{
    bool is_so = run->greeks || run->request.level_count;
    for (size_t i = 0; i < run->request.outputs; i++)
        is_so |= !is_bound(run, i);
    return is_so && train_paths(run);
}

static double figure_of(const struct statistics_request *request, const struct estimate *estimate,
                        size_t index)
{
    if (index < request_columns(request))
        return estimate->outputs[index].mean;
    index -= request_columns(request);
    return estimate->quantiles[index / 2]
        .figures[index % 2 ? SPL_QUANTILE_TAIL_MEAN : SPL_QUANTILE_VALUE];
}

/* The first estimate is of the run's own fits. The mean shift from it shows what the spread cannot:
 * a huge path among its own, the bias that a kink makes of noise, and that of a coarser basis. */
static double error_of(const struct statistics_request *request, const struct estimate *estimates,
                       size_t index)
{
    double shifts[TRAINING_SUBSETS];
    size_t count = 0;
    for (size_t i = 1; i <= TRAINING_SUBSETS; i++)
        if (!estimates[i].failures)
            shifts[count++] =
                figure_of(request, &estimates[i], index) - figure_of(request, estimates, index);
    if (count < 2)
        return INFINITY;
    struct moments moments = moments_of_values(shifts, count, 1);
    double spread = sqrt(moments.squares / (moments.count - 1) / TRAINING_SUBSETS);
    /* So few sets call for Student's t. */
    double margin = interval_factor((struct sampling){0}, count) * spread;
    /* The spread is also the noise in the mean shift, and is not to count twice. */
    double shift = sqrt(fmax(moments.mean * moments.mean - spread * spread, 0));
    return hypot(margin / NORMAL_QUANTILE_97_5, shift * M_SQRT1_2);
}

const double *fit_error_measure(const struct run *run, const struct binding *base,
                                const struct tuning *tuning)
{
    if (!is_needed(run))
        return NULL;
    struct work *work = run->work;
    double *errors = NEW_ARRAY(work, double, request_figures(&run->request));
    work_open_scope(work);
    struct experiment *experiments[1 + TRAINING_SUBSETS];
    for (unsigned i = 0; i <= TRAINING_SUBSETS; i++) {
        struct run *own = NEW(work, struct run);
        *own = *run;
        own->training_subset = i;
        own->has_bias = own->stretches_greeks = false;
        const union ir_cell *parameters = base->environment.parameters;
        if (i)
            parameters = train_fits(own, run->plan, parameters, base->stepping, FIT_ALL);
        experiments[i] =
            tuning_experiment(own, run_bind(own, run->plan, parameters, base->stepping), tuning);
    }

    struct statistics_request request = run->request;
    uint64_t paths = run_likely_paths(run, LIKELY_PATHS) / PATHS_FOR_A_TRIAL_PATH;
    request.paths =
        blocks_for(paths > FEWEST_TRIAL_PATHS ? paths : FEWEST_TRIAL_PATHS) * BLOCK_PATHS;
    request.tolerance = 0;
    request.island_paths = 0;
    request.derivatives = run->greeks ? run->greeks->list.count * request.outputs : 0;
    const struct estimate *estimates =
        simulate_trials(experiments, COUNT_OF(experiments), TRIAL_SALT, &request);
    /* If the run's own fits fail on some path, that is for the run to report. */
    for (size_t i = 0; !estimates->failures && i < request_figures(&request); i++) {
        size_t place =
            i +
            (i >= request_columns(&request) ? run->request.derivatives - request.derivatives : 0);
        errors[place] = is_bound(run, i) ? 0 : error_of(&request, estimates, i);
    }
    work_close_scope(work);
    return errors;
}
