/* What the trials of one row's Greeks have in common. */
#ifndef SPL_MONTECARLO_TRIAL_H
#define SPL_MONTECARLO_TRIAL_H

#include "montecarlo/experiment.h"

#define TRIAL_OF_GREEKS_SALT UINT64_C(0x747269616C)

struct trial {
    const struct run *run;
    const struct binding *base;
    const struct streams *streams;
    const struct scale *scales;
    uint64_t paths, likely_paths; /* its own, and the real run's */
    double rounding;              /* of a value along a path, as a share of it */
};

/* Of the real run's standard error to the trial's. That of Sobol points falls faster. */
static inline double trial_error_ratio(const struct trial *trial)
{
    return pow((double)trial->paths / (double)trial->likely_paths,
               trial->run->streams.sampling.rng == RNG_SOBOL ? 0.6 : 0.5);
}

/* It keeps the row's fits, and shows any NaN that smoothing makes. */
static inline struct experiment *trial_experiment(const struct trial *trial, bool is_derived)
{
    struct experiment *experiment = experiment_new(trial->run, trial->base, is_derived);
    experiment->keeps_fits = experiment->shows_nan = true;
    experiment->scales = trial->scales;
    return experiment;
}

struct reading {
    double mean, error, stddev;
    bool is_unbounded; /* its tail is too heavy for any interval, if the trial asked for one */
};

static inline struct reading trial_reading(const struct trial *trial,
                                           const struct estimate *estimate, size_t estimator,
                                           size_t output)
{
    size_t column = estimator * trial->run->request.outputs + output;
    double error = estimate->errors[column].standard_error;
    const double *margins = estimate->errors[column].margins;
    struct moments moments = estimate->outputs[column];
    return (struct reading){moments.mean, isnan(error) ? 0 : error,
                            sqrt(moments.squares / moments.count),
                            isinf(margins[BELOW] + margins[ABOVE])};
}

#endif
