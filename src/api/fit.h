/* Training a plan's exercise rules and forecasts, on paths that no run prices with. */
#ifndef SPL_API_FIT_H
#define SPL_API_FIT_H

#include "api/run.h"

/* The parameters to bind the plan with: the same ones, followed by the fits' coefficients. There
 * are `lowered.parameter_count`. The training paths depend on the seed alone. It stops with
 * SPL_CANCELLED if the run's watch says so. */
const union ir_cell *fit_parameters(struct run *run, const struct plan *plan,
                                    const union ir_cell *parameters, enum fitting which);

/* How many paths the plan's fits are trained on; 0 if it has none. */
uint64_t fit_paths(const spl_job *job, const struct plan *plan);

#endif
