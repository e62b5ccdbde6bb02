#include "pde/convergence.h"

#include <math.h>

/* At level 1, the error of the fourth order as a share of that of the second. */
#define FOURTH_ORDER 1.5
/* The most that is assumed of a change, as a share of that on a mesh twice as coarse. */
#define SLOWEST_RATIO 0.95

const unsigned level_scales[LEVELS] = {1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 128};

static double squared_scale(size_t level)
{
    return level_scales[level] * level_scales[level];
}

/* What Richardson's extrapolation from a coarser level adds to a finer one, for an error in the
 * square of the spacing. */
static double correction(const double *values, size_t coarse, size_t fine)
{
    return (values[fine] - values[coarse]) * squared_scale(coarse) /
           (squared_scale(fine) - squared_scale(coarse));
}

static double extrapolated(const double *values, size_t level)
{
    return values[level] + correction(values, level - 1, level);
}

double sequence_limit(const struct sequence *sequence)
{
    return sequence->last ? extrapolated(sequence->values, sequence->last) : *sequence->values;
}

/* Where a singularity slows convergence, the changes keep their sign and shrink little. What is
 * still to come is then a geometric series. Two levels halve the spacing. */
static double changes_to_come(const double *changes)
{
    for (size_t i = 1; i < RECENT_LEVELS; i++)
        if (!(changes[i] * changes[0] > 0))
            return 0;
    double last = fabs(changes[0] + changes[1]);
    double ratio = fmin(SLOWEST_RATIO, last / fabs(changes[2] + changes[3]));
    return last * ratio / (1 - ratio);
}

/* Levels may agree by chance, so earlier changes count too: the more so if they did not shrink. */
static double largest_change(const struct sequence *sequence, const double *changes)
{
    double error = fmax(fabs(changes[0]), fabs(changes[1]) / 3);
    bool has_history = sequence->last > RECENT_LEVELS, has_turned = false;
    if (has_history &&
        fmax(fabs(changes[0]), fabs(changes[1])) > fmax(fabs(changes[2]), fabs(changes[3])) / 2)
        error = fmax(error, fabs(changes[1]));
    /* A kink that moves among the nodes turns their signs. What is unresolved
     * has too few nodes for them to follow any law. */
    for (size_t i = 1; has_history && i < RECENT_LEVELS; i++)
        has_turned |= changes[i] * changes[0] < 0;
    for (int i = 1; (has_turned || sequence->is_unresolved) && i < RECENT_LEVELS; i++)
        error = fmax(error, ldexp(fabs(changes[i]), sequence->is_unresolved ? 0 : -i));
    return error;
}

double sequence_error(const struct sequence *sequence)
{
    const double *values = sequence->values;
    size_t last = sequence->last;
    if (last < FEWEST_LEVELS - 1)
        return INFINITY;
    double changes[RECENT_LEVELS] = {0};
    for (size_t i = 0; i < RECENT_LEVELS && i + 2 <= last; i++)
        changes[i] = extrapolated(values, last - i) - extrapolated(values, last - i - 1);
    double error = fmax(largest_change(sequence, changes), changes_to_come(changes));
    /* A thin band that lies askew meets the nodes differently on each level. That noise is as large
     * as the error of the second order, so extrapolation may have gained nothing. */
    for (size_t i = 1; sequence->has_thin_bands && i <= RECENT_LEVELS && i <= last; i++)
        error = fmax(error, fabs(correction(values, last - i, last)));
    /* Otherwise what it leaves is of the fourth order. */
    return fmax(error,
                fabs(correction(values, last - 1, last)) * FOURTH_ORDER / squared_scale(last));
}
