/* Fitting a variable's range, centre, scale and knots to its observations, of which none is NaN. */
#ifndef SPL_FIT_SCALE_H
#define SPL_FIT_SCALE_H

#include "fit/basis.h"

/* This many observations show how a variable is spread. */
enum { SAMPLE = 4096 };

struct range {
    double lowest, highest;
};

static inline double score_of(const double *record, double number)
{
    return (number - record[RECORD_CENTRE]) * record[RECORD_SCALE];
}

/* Fills in the variable's part of a record, and returns the range of its scores. A constant gets
 * the scale 0. Infinite numbers are overwritten. */
struct range scale_standardise(double *numbers, size_t count, double margin, double *record);

/* There must be SAMPLE numbers. Writes up to `most` rising scores, from one end of the range to the
 * other, and returns their count. */
size_t scale_knots(struct work *work, const double *numbers, const double *record,
                   struct range scores, size_t most, double *knots);

#endif
