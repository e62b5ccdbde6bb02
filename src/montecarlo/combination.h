/* The simulator of some experiments, whose outputs are their estimators. */
#ifndef SPL_MONTECARLO_COMBINATION_H
#define SPL_MONTECARLO_COMBINATION_H

#include "montecarlo/experiment.h"

/* It has a row for each experiment, and they have as many estimators each. The simulation's own
 * bindings are not used. */
struct simulator *combination_new(struct experiment *const *experiments,
                                  struct simulation simulation);

#endif
