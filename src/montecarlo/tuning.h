/* All that trials and training choose for one row before it is priced, and the experiment that
 * follows from it. The parts of one run share their tuning. */
#ifndef SPL_MONTECARLO_TUNING_H
#define SPL_MONTECARLO_TUNING_H

#include "montecarlo/experiment.h"
#include "montecarlo/schemes.h"
#include "montecarlo/steps.h"

/* Those of the models inside a filter. */
struct filter_steps {
    unsigned doublings;
    struct bias *biases; /* that they leave in the outputs and then in the filter's own; or NULL */
    bool is_capped;
};

enum { FILTER_OUTPUTS = 2 };

struct tuning {
    const union ir_cell *fits; /* parameters, of which only the fits' are read; NULL for blanks */
    struct step_choice steps;
    struct greek_choice greeks;
    struct fit_errors fit;
    struct filter_steps filter;
};

/* Fills in the tuning, and returns the row bound with it. */
const struct binding *tuning_choose(const struct run *run, const struct argument *arguments,
                                    struct tuning *tuning);

/* The same binding, from a tuning that was chosen before. */
const struct binding *tuning_bind(const struct run *run, const struct argument *arguments,
                                  const struct tuning *tuning);

/* Its estimators are the columns of the run's request. */
struct experiment *tuning_experiment(const struct run *run, const struct binding *base,
                                     const struct tuning *tuning);

/* What the models' own steps leave, in the entry and in its filter. NaN if that is not known. */
struct bias tuning_own_bias(const struct run *run, const struct tuning *tuning, size_t output);

/* All but the fits, which only a simulation needs. */
void tuning_pack(const struct run *run, const struct tuning *tuning, struct packer *packer);
struct tuning tuning_unpack(const struct run *run, struct unpacker *from);

/* Fails unless paths that were simulated with the two can be merged. */
void tuning_require_same(const struct run *run, const struct tuning *a, const struct tuning *b);

#endif
