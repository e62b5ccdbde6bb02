/* A block's moments, with the very digits of a kernel that has a lane for each strand. The order of
 * these sums has to stay that of kernel/estimate.cl. */
#ifndef SPL_STATISTICS_STRANDS_H
#define SPL_STATISTICS_STRANDS_H

#include "kernel/host.h"

struct strands {
    double shift;
    double sums[STRANDS], squares[STRANDS]; /* of the deviations from `shift` */
};

/* The paths come in order. The first starts the sums afresh. */
static inline void strands_add(struct strands *strands, size_t place, double value)
{
    if (place == 0)
        *strands = (struct strands){.shift = value};
    double deviation = value - strands->shift, *squares = &strands->squares[place % STRANDS];
    strands->sums[place % STRANDS] += deviation;
    *squares = fma(deviation, deviation, *squares);
}

static inline struct moments strands_moments(const struct strands *strands, size_t count)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < STRANDS; i++) {
        sum += strands->sums[i];
        squares += strands->squares[i];
    }
    return moments_of_sums((double)count, strands->shift, sum, squares);
}

#endif
