#include "filter/tails.h"

#include "kernel/host.h"

#define UNIFORM_TAIL 0.01
#define NORMAL_TAIL 2.326

/* Depths have a density in proportion to 1 / (SHALLOW + depth). */
#define SHALLOW 5.0
#define DEEPEST 81.0
#define DEEPEST_BELOW_ONE 30.0

static double span_of(bool is_normal, bool is_upper)
{
    return log1p((is_upper && !is_normal ? DEEPEST_BELOW_ONE : DEEPEST) / SHALLOW);
}

double tail_sample(bool is_normal, double u)
{
    bool is_upper = u > 0.5;
    double depth = SHALLOW * expm1(span_of(is_normal, is_upper) * fabs(2 * u - 1));
    if (is_normal)
        return copysign(sqrt(NORMAL_TAIL * NORMAL_TAIL + 2 * depth), u - 0.5);
    return is_upper ? complement(UNIFORM_TAIL * exp(-depth)) : UNIFORM_TAIL * exp(-depth);
}

double tail_excess(bool is_normal, double sample)
{
    double size = is_normal ? fabs(sample) : fmin(sample, 1 - sample);
    if (is_normal ? size < NORMAL_TAIL : size > UNIFORM_TAIL)
        return 0;
    double depth =
        is_normal ? (size * size - NORMAL_TAIL * NORMAL_TAIL) / 2 : log(UNIFORM_TAIL / size);
    /* Both are densities of the depth. */
    double ordinary = is_normal ? exp(-size * size / 2) / (sqrt(2 * M_PI) * size) : size;
    return 0.5 / ((SHALLOW + depth) * span_of(is_normal, sample > 0.5) * ordinary);
}
