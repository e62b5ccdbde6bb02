/* Simulating training paths, and keeping some of their outputs. */
#ifndef SPL_API_FIT_COLUMNS_H
#define SPL_API_FIT_COLUMNS_H

#include "api/run.h"
#include "fit/column.h"

struct column_request {
    struct run *run;
    const struct plan *plan;
    const union ir_cell *parameters;
    const struct streams *streams;
    size_t paths;
    struct column *columns; /* by output */
    double *build_seconds;  /* the time that goes into a kernel is added to it */
};

/* Memory that is about to be filled. */
char *columns_room(struct work *work, size_t paths, size_t bytes_of_path);

/* It takes a `struct column_request`. */
work_step simulate_columns;

#endif
