/* Fitting a variable's scale and knots to its observations, of which none is NaN. */
#ifndef SPL_FIT_SCALE_H
#define SPL_FIT_SCALE_H

#include "fit/basis.h"
#include "fit/workspace.h"

/* This many observations show how a variable is spread. */
enum { SAMPLE = 4096 };

static inline double score_of(const double *scale, double number)
{
    return (number - scale[SCALE_CENTRE]) * scale[SCALE_FACTOR];
}

/* Fills in the scale. A constant gets the factor 0, and infinite numbers are overwritten. A skewed
 * variable is bent if it `may_bend`. Returns how far: from 0 to 1, which makes it symmetric. */
double scale_fit(struct workspace *workspace, struct vector numbers, enum fit_kind kind,
                 bool may_bend, double *scale);

/* Fills in the scales of the ramps, which clamp a variable to each of the parts of its `whole`. */
void scale_ramps(struct workspace *workspace, struct vector numbers, const double *whole,
                 double *ramps);

double scale_median(struct workspace *workspace, struct vector numbers);

/* The median, and the quantiles at which the tails start. Repeated numbers count once. */
struct bulk {
    double low, median, high;
};

struct bulk scale_bulk(struct workspace *workspace, struct vector numbers);

/* Writes up to `most` rising scores, from one end of the scale to the other, and returns their
 * count. It grows with the observations. */
size_t scale_knots(struct workspace *workspace, struct vector numbers, const double *scale,
                   size_t most, double *knots);

#endif
