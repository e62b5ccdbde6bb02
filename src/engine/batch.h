/* What a pricer is handed: rows of arguments, each to be settled with a result or an error. A lone
 * run is a batch of one row, whose error is the call's own. */
#ifndef SPL_ENGINE_BATCH_H
#define SPL_ENGINE_BATCH_H

#include "base/diagnostic.h"
#include "engine/figures.h"
#include "engine/job.h"
#include "simulator.h"

/* Rows that were priced together and kept as bare numbers. */
struct bulk {
    const struct figures *table; /* NULL if there are none */
    double *values;              /* row by row; a row that was left open starts with NaN */
    size_t outputs, done;        /* the rows from `done` on have not been reached */
    bool has_gaps;
};

/* It lies in `work->kept`. */
struct spl_batch {
    struct arena arena;
    struct diagnostics diagnostics; /* of all the rows */
    size_t count;
    struct bulk bulk;
    struct outcome {
        const spl_result *result;
        const spl_diagnostic *error;
        spl_diagnostic *remarks; /* the first of its warnings and notes; see `next_of_row` */
    } * outcomes;                /* NULL until a row has any of these by itself */

    /* While it is priced. */
    struct job *job;
    bool is_lone;
    double *means; /* if only the first output's means are wanted, the host's room for them */
    struct watch watch;
    double lap_start, lap_compile_seconds;
};

/* Settles those open rows that suit it, and leaves the others to the next pricer. If it is
 * cancelled, it stops with SPL_CANCELLED after settling what it can. */
typedef void pricer(spl_batch *batch);

spl_batch *batch_new(struct job *job, size_t count);

bool batch_is_open(const spl_batch *batch, size_t row);

/* NULL if the row has none. */
const spl_result *batch_result(const spl_batch *batch, size_t row);

struct argument *batch_arguments(const spl_batch *batch, size_t row);

/* Runs a step for one row, and returns whether it succeeded. If not, that settles the row. The
 * step's diagnostics become the row's. */
bool batch_try(spl_batch *batch, size_t row, work_step *step, void *data);

void batch_settle(spl_batch *batch, size_t row, const spl_result *result);

/* Where and for how long some rows were priced. */
struct effort {
    const char *device;
    enum precision precision;
    double compile_seconds, run_seconds;
};

/* Its seconds are those since the last lap, or since the batch was made. */
struct effort batch_lap(spl_batch *batch, const struct device *device, enum precision precision);

/* States what every result has of its job: the options, the effort and the outputs' names. */
void batch_state_job(struct figures *table, const struct job *job, struct effort effort);

/* States an output that has no spread. */
void batch_state_exact(struct figures *table, const struct job *job, size_t output, double value);

/* The bits of a NaN exceed those of infinity. With no branch, this makes vector code. */
static inline bool has_nan(const double *values, size_t count)
{
    pattern found = 0;
    for (size_t i = 0; i < count; i++)
        found |= as_pattern(INFINITY) - as_pattern(fabs(values[i]));
    return signbit(as_real(found));
}

#endif
