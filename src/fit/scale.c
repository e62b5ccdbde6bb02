#include "fit/scale.h"

#include <math.h>
#include <string.h>

#include "fit/chunk.h"

/* A variable that moves by less than this share of its size shows only rounding. */
#define LEAST_RANGE 1e-13
/* In standard deviations. Closer knots would have huge weights that cancel. */
#define LEAST_KNOT_GAP 1e-3
/* The inner knots lie at the quantiles of evenly spaced normal scores up to this. */
#define LAST_KNOT_SCORE 2.75

WIDE_WHERE_POSSIBLE static struct range range_of(const double *numbers, size_t count)
{
    chunk lowest, highest, spare;
    for (size_t i = 0; i < CHUNK; i++)
        lowest[i] = highest[i] = *numbers;
    for (size_t first = 0; first < count; first += CHUNK) {
        const double *next = chunk_at(numbers, count, first, spare);
        for (size_t i = 0; i < CHUNK; i++) {
            lowest[i] = lesser(lowest[i], next[i]);
            highest[i] = greater(highest[i], next[i]);
        }
    }
    struct range range = {*numbers, *numbers};
    for (size_t i = 0; i < CHUNK; i++)
        range = (struct range){lesser(range.lowest, lowest[i]), greater(range.highest, highest[i])};
    return range;
}

/* An infinity, such as a `firstTime` that has not come, becomes a value well beyond the others. */
static void tame_infinities(double *numbers, size_t count)
{
    struct range finite = {INFINITY, -INFINITY};
    for (size_t i = 0; i < count; i++)
        if (isfinite(numbers[i]))
            finite = (struct range){lesser(finite.lowest, numbers[i]),
                                    greater(finite.highest, numbers[i])};
    finite = finite.lowest > finite.highest ? (struct range){0} : finite;
    double gap =
        finite.highest > finite.lowest ? finite.highest - finite.lowest : 1 + fabs(finite.highest);
    for (size_t i = 0; i < count; i++)
        numbers[i] = greater(finite.lowest - gap, lesser(finite.highest + gap, numbers[i]));
}

/* Only the conditioning depends on the centre and the scale, so a sample is enough for them. */
struct range scale_standardise(double *numbers, size_t count, double margin, double *record)
{
    struct range range = range_of(numbers, count);
    if (isinf(range.lowest) || isinf(range.highest)) {
        tame_infinities(numbers, count);
        range = range_of(numbers, count);
        margin = 0;
    }
    double width = range.highest - range.lowest;
    record[RECORD_LOWEST] = range.lowest - margin * width;
    record[RECORD_HIGHEST] = range.highest + margin * width;
    record[RECORD_CENTRE] = range.lowest;
    if (!(width > LEAST_RANGE * fabs(range.lowest) && isnormal(width)))
        return (struct range){0};

    /* The two ends count too, so that the spread is never 0. */
    size_t sample = count < SAMPLE ? count : SAMPLE;
    double sum = 1, squares = 1, unit = 1 / width;
    for (size_t i = 0; i < sample; i++) {
        double share = (numbers[i] - range.lowest) * unit;
        sum += share;
        squares += share * share;
    }
    double mean = sum / (double)(sample + 2);
    record[RECORD_CENTRE] += mean * width;
    record[RECORD_SCALE] = unit / sqrt(squares / (double)(sample + 2) - mean * mean);
    return (struct range){score_of(record, range.lowest), score_of(record, range.highest)};
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

size_t scale_knots(struct work *work, const double *numbers, const double *record,
                   struct range scores, size_t most, double *knots)
{
    double *sorted = NEW_ARRAY(work, double, SAMPLE);
    memcpy(sorted, numbers, SAMPLE * sizeof *sorted);
    qsort(sorted, SAMPLE, sizeof *sorted, compare_numbers);
    size_t used = 0;
    knots[used++] = scores.lowest;
    for (size_t i = 1; i + 1 < most; i++) {
        double normal = LAST_KNOT_SCORE * (2 * (double)(i - 1) / (double)(most - 3) - 1);
        double level = erfc(-normal * M_SQRT1_2) / 2;
        double knot = score_of(record, sorted[(size_t)(level * SAMPLE)]);
        if (knot - knots[used - 1] > LEAST_KNOT_GAP && scores.highest - knot > LEAST_KNOT_GAP)
            knots[used++] = knot;
    }
    knots[used++] = scores.highest;
    return used;
}
