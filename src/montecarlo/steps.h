/* How many steps a row's models need, and what bias its steps leave. */
#ifndef SPL_MONTECARLO_STEPS_H
#define SPL_MONTECARLO_STEPS_H

#include "montecarlo/run.h"

/* How far a mean is from its limit, and the standard error of that. */
struct bias {
    double value, error;
};

/* With fewer, a model's bias may still grow, or change its sign, as its steps are cut. */
enum { STEPS_OF_A_SETTLED_BIAS = 200 };

/* Past this, a model takes more steps by itself only if the program's own grid is long. */
enum { MOST_OWN_STEPS = 8192 };

/* The standard errors by which a bias must stand out, since of many figures one will look biased by
 * chance. */
double steps_clear_bias(size_t figures);

/* What the trials found for one row. The arrays have an item for each output, or are NULL. */
struct step_choice {
    struct own_steps own;
    struct bias *own_biases; /* that those steps leave */
    bool is_capped;          /* more would be needed than a run may take */
    /* What halving the steps a second time does to the mean, if the bias is wanted. */
    struct bias *second_effects;
};

/* Chooses the steps of the models' own. `base` has none yet. */
void steps_choose(const struct run *run, const struct binding *base, struct step_choice *choice);

/* What to take where no trial can show that fewer will do. */
struct own_steps steps_for_paths(uint64_t paths);

struct bias *steps_second_effects(const struct run *run, const struct binding *base);

/* Of all the steps, from the run's estimate, whose last estimator is the step effect. */
struct bias steps_bias(const struct run *run, const struct step_choice *choice,
                       const struct estimate *estimate, enum precision precision, size_t output);

#endif
