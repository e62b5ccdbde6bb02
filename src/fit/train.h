/* Fitting a forecast, or one date of an exercise rule, to training paths. */
#ifndef SPL_FIT_TRAIN_H
#define SPL_FIT_TRAIN_H

#include "fit/basis.h"

struct lesson {
    const struct model *model;
    /* A number for each path: the state's columns, and then the payoff's or the target's. They are
     * overwritten. */
    double *const *columns;
    size_t paths;
    double *record;
    double *spare; /* room for a column */

    /* For a rule, whose dates are taken from the last to the first. */
    bool is_last_date;
    double *cashflows; /* what each path pays, if it is not exercised before the date in hand */
    size_t *places;    /* room for an index for each path */
};

/* Each takes a `struct lesson`. */
work_step train_rule, train_forecast;

#endif
