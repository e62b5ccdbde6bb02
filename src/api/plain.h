/* The rows of a plain entry, computed with one in each lane and kept as bare numbers. A row with
 * anything wrong is left as a gap, for a lone run to find out what. */
#ifndef SPL_API_PLAIN_H
#define SPL_API_PLAIN_H

#include <pthread.h>

#include "api/run.h"

struct plain_rows {
    size_t count, outputs;
    size_t done; /* the rows from here on have not been reached */
    bool has_gaps;
    double *values; /* row by row; a gap starts with NaN */
    bool are_values_borrowed;

    /* A row's result is the model with its values. It is made when it is first asked for, in room
     * that was set aside so that asking cannot fail. */
    const spl_result *model;
    char *results;
    atomic_bool *is_page_made;
    pthread_mutex_t making;
};

/* Sets `*rows`, in `work->kept`, before it computes any. So they have to be freed even if it stops.
 * It sets nothing unless all rows can share a plan. If `room` is not NULL and there is one output,
 * the values go there. */
void plain_rows_run(struct run *run, size_t count, double *room, struct plain_rows **rows);
void plain_rows_free(struct plain_rows *rows);

/* All of these take NULL for no rows. */

static inline bool plain_rows_have(const struct plain_rows *rows, size_t row)
{
    return rows && row < rows->done && !isnan(rows->values[row * rows->outputs]);
}

/* NULL unless they have the row. Any thread may ask. */
const spl_result *plain_rows_result(struct plain_rows *rows, size_t row);

/* One output of the first `count` rows, and NaN where there is none. */
void plain_rows_means(const struct plain_rows *rows, size_t output, double *means, size_t count);

#endif
