/* Training a model's exercise rules and forecasts, on paths that no run prices with. */
#ifndef SPL_MONTECARLO_TRAIN_H
#define SPL_MONTECARLO_TRAIN_H

#include "montecarlo/run.h"

/* Together they have as many paths as the run's own fits. */
enum { TRAINING_SUBSETS = 8 };

enum fitting {
    FIT_NOTHING,   /* leaves blanks, for a binding that simulates no path */
    FIT_ALL,       /* the parameters need only be those of model_parameters */
    FIT_FORECASTS, /* they come from FIT_ALL, and their rules are kept */
};

/* The parameters to bind the plan with: the same ones, followed by the fits' coefficients. The
 * training paths depend on the seed alone. */
const union ir_cell *train_fits(const struct run *run, const struct plan *plan,
                                const union ir_cell *parameters, struct stepping stepping,
                                enum fitting which);

/* All the fits of the run's plan. It sets `widening` to the most that heavy tails widen the
 * interval of the mean of something that is forecast: every set of paths may then miss much of that
 * mean. */
const union ir_cell *train_own_fits(const struct run *run, const union ir_cell *parameters,
                                    struct stepping stepping, double *widening);

/* How many paths the fits are trained on; 0 if there are none. */
uint64_t train_paths(const struct run *run);

#endif
