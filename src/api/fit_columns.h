/* Simulating training paths, and keeping some of their outputs. */
#ifndef SPL_API_FIT_COLUMNS_H
#define SPL_API_FIT_COLUMNS_H

#include "api/run.h"

struct column_request {
    struct run *run;
    const struct plan *plan;
    const union ir_cell *parameters;
    const struct streams *streams;
    size_t paths;
    double *const *columns; /* by output, room for each path's value, or NULL */
    double *build_seconds;  /* the time that goes into a kernel is added to it */
};

/* Room for that many columns, one after another. */
double *columns_new(struct work *work, size_t count, size_t paths);

/* It takes a `struct column_request`. */
work_step simulate_columns;

#endif
