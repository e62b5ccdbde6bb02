/* Fitting a forecast, or one date of an exercise rule, to training paths. */
#ifndef SPL_FIT_TRAIN_H
#define SPL_FIT_TRAIN_H

#include "fit/design.h"

/* Its places are in the workspace, and its routines give back what they take of that. */
struct training_set {
    struct workspace *workspace;
    const struct regressor *regressor;
    size_t columns; /* a table: the state's, and then the payoff's or the target's */
    size_t width, paths;
    double *record;

    /* For a rule, whose dates are taken from the last to the first. */
    bool is_last_date;
    size_t cashflows; /* what each path pays, if it is not exercised before the date in hand */
};

enum { COLUMN_DOUBLES = sizeof(struct column) / sizeof(double) };

/* The paths that a fit learns from. */
struct training_paths {
    size_t *vectors; /* one for each column */
    size_t places;   /* of the paths, among all */
    size_t count;
};

/* It has room for all the paths, and none in it. */
struct training_paths training_paths_new(const struct training_set *set);
/* Takes the paths that pass the columns' tests, as columns.cl has them. */
void training_paths_select(const struct training_set *set, struct training_paths *chosen);

/* Those of the last column, for each block of paths. */
const struct digest *fit_digests(const struct training_set *set);

void fit_rule(const struct training_set *set);
void fit_forecast(const struct training_set *set);

#endif
