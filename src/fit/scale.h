/* Fitting a variable's scale and knots to its observations, of which none is NaN. */
#ifndef SPL_FIT_SCALE_H
#define SPL_FIT_SCALE_H

#include <math.h>

#include "fit/basis.h"

/* This many observations show how a variable is spread. */
enum { SAMPLE = 4096 };

struct range {
    double lowest, highest;
};

static inline double score_of(const double *scale, double number)
{
    return (number - scale[SCALE_CENTRE]) * scale[SCALE_FACTOR];
}

struct range scale_range(const double *numbers, size_t count);

/* Fills in the scale. A constant gets the factor 0, and infinite numbers are overwritten. A skewed
 * variable is bent if it `may_bend`. Returns how far: from 0 to 1, which makes it symmetric. */
double scale_fit(struct work *work, double *numbers, size_t count, enum fit_kind kind,
                 bool may_bend, double *scale);

/* Fills in the scales of the ramps, which clamp a variable to each of the parts of its `whole`. */
void scale_ramps(const double *numbers, size_t count, const double *whole, double *ramps);

double scale_median(struct work *work, const double *numbers, size_t count);

/* The median, and the quantiles at which the tails start. Repeated numbers count once. */
struct bulk {
    double low, median, high;
};

struct bulk scale_bulk(struct work *work, const double *numbers, size_t count);

/* Writes up to `most` rising scores, from one end of the scale to the other, and returns their
 * count. It grows with the observations. */
size_t scale_knots(struct work *work, const double *numbers, size_t count, const double *scale,
                   size_t most, double *knots);

#endif
