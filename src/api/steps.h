/* Trials on other paths than a run's own: how many steps its models need, and how fast the bias of
 * its steps shrinks. */
#ifndef SPL_API_STEPS_H
#define SPL_API_STEPS_H

#include "api/run.h"

/* What the trials found for one row. The arrays have an item for each output, or are NULL. */
struct step_choice {
    uint64_t steps, steps_taken;
    struct own_steps own;
    struct bias *own_biases; /* that those steps leave */
    bool is_capped;          /* more would be needed than a run may take */
    /* What halving the steps a second time does to the mean, if the bias is wanted. */
    struct bias *second_effects;
};

/* Binds a row of the job's plan with as many steps as it needs, trains its fits on those, and
 * leaves them in `run->stepping`. */
const struct binding *bind_with_steps(struct run *run, const union ir_cell *arguments,
                                      enum fitting which, struct step_choice *choice);

/* What to take where no trial can show that fewer will do. */
struct own_steps own_steps_for(uint64_t paths);

/* Puts the steps and their biases in the result, and warns if the models' own were too few. */
void state_steps(struct work *work, const struct step_choice *choice,
                 const struct estimate *estimate, spl_result *result);

void pack_step_choice(struct packer *packer, const struct step_choice *choice, size_t outputs);
struct step_choice unpack_step_choice(struct work *work, struct unpacker *from, size_t outputs);

#endif
