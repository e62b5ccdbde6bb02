#include "fit/column.h"

#include <math.h>
#include <string.h>

#include "fit/chunk.h"

/* With the number nearest to 0 as the origin, no number loses more than a plain float would. */
static void choose_measure(struct column *column, const double *numbers, size_t count)
{
    double nearest = INFINITY, largest = 0;
    for (size_t i = 0; i < count; i++) {
        if (!isfinite(numbers[i]))
            continue;
        nearest = fabs(numbers[i]) < fabs(nearest) ? numbers[i] : nearest;
        largest = greater(largest, fabs(numbers[i]));
    }
    column->origin = isfinite(nearest) ? nearest : 0;
    column->unit = isnormal(largest) ? ldexp(1, ilogb(largest)) : 1;
}

WIDE_WHERE_POSSIBLE static void round_chunk(float *restrict to, const double *restrict from,
                                            double origin, double scale)
{
    for (size_t i = 0; i < CHUNK; i++)
        to[i] = (float)((from[i] - origin) * scale);
}

void column_store(struct column *column, size_t first, const double *numbers, size_t count)
{
    if (column->exact)
        memcpy(column->exact + first, numbers, count * sizeof *numbers);
    if (!column->rounded)
        return;
    if (first == 0)
        choose_measure(column, numbers, count);
    size_t i = 0;
    for (; i + CHUNK <= count; i += CHUNK)
        round_chunk(column->rounded + first + i, numbers + i, column->origin, 1 / column->unit);
    for (; i < count; i++)
        column->rounded[first + i] = (float)((numbers[i] - column->origin) / column->unit);
}
