/* One input of a fit, on every training path.
 *
 * A rule has columns for each date, and fresh memory costs more than the simulation that fills it.
 * It needs only the side of a boundary, so its columns are floats, measured from an origin and in a
 * unit that make them serve numbers of any size. A forecast's are exact. */
#ifndef SPL_FIT_COLUMN_H
#define SPL_FIT_COLUMN_H

#include <stddef.h>

/* It has one of the two arrays, or neither if it is not wanted. */
struct column {
    double *exact;
    float *rounded;
    double origin, unit;
};

/* Blocks come in order. The first sets the origin and the unit. */
void column_store(struct column *column, size_t first, const double *numbers, size_t count);

static inline double column_number(struct column column, float rounded)
{
    return column.origin + column.unit * rounded;
}

#endif
