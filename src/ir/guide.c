#include "ir/guide.h"

#include <float.h>

#include "kernel/host.h"

/* In gaps between knots. Beyond it, some lane would too often be near a knot. */
#define LARGEST_UNEVENNESS 0.004

size_t ir_guide_size(size_t count)
{
    return GUIDE_KNOTS + count + KNOTS_IN_BLOCK * (size_t)blocks_of_knots((int)count);
}

/* How far a kernel of either precision could misplace a knot. It is NaN if any knot is. */
static double unevenness(const double *knots, size_t count, double scale)
{
    double worst = 0;
    for (size_t i = 0; i < count; i++)
        worst = real_max(worst, fabs((knots[i] - knots[0]) * scale - (double)i));
    return worst + 4 * FLT_EPSILON * (fabs(knots[0] * scale) + (double)count);
}

void ir_guide_fill(double *guide, const double *knots, size_t count)
{
    double scale = (double)(count - 1) / (knots[count - 1] - knots[0]),
           margin = unevenness(knots, count, scale);
    bool suits_floats = scale > 0x1p-100 && scale < 0x1p100;
    guide[GUIDE_SCALE] = scale;
    guide[GUIDE_OFFSET] = -knots[0] * scale - 0.5;
    guide[GUIDE_REACH] = suits_floats && margin < LARGEST_UNEVENNESS ? 0.5 - margin : 0;
    memcpy(guide + GUIDE_KNOTS, knots, count * sizeof *knots);

    /* No x passes the NaNs that fill the last block. */
    double *columns = guide + GUIDE_KNOTS + count;
    size_t blocks = (size_t)blocks_of_knots((int)count);
    for (size_t i = 0; i < blocks * KNOTS_IN_BLOCK; i++)
        columns[i % KNOTS_IN_BLOCK * blocks + i / KNOTS_IN_BLOCK] = i < count ? knots[i] : NAN;
}
