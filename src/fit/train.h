/* Fitting a forecast, or one date of an exercise rule, to training paths. */
#ifndef SPL_FIT_TRAIN_H
#define SPL_FIT_TRAIN_H

#include <stdint.h>

#include "fit/basis.h"
#include "fit/column.h"

struct training_set {
    const struct regressor *regressor;
    /* The state's, and then the payoff's or the target's. Exact ones are overwritten. */
    const struct column *columns;
    size_t paths;
    double *record;
    double *spare;    /* room for a number for each path */
    uint32_t *places; /* and for an index */

    /* For a rule, whose dates are taken from the last to the first. */
    bool is_last_date;
    double *cashflows; /* what each path pays, if it is not exercised before the date in hand */
    double *widened;   /* room for the date's columns */
};

void fit_rule(struct work *work, const struct training_set *set);
void fit_forecast(struct work *work, const struct training_set *set);

#endif
