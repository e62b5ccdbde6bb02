#include "statistics/quantile.h"

#include <float.h>
#include <math.h>

/* A bucket with this many times its neighbours' values hides an atom or a narrow peak. */
enum { LUMP_RATIO = 4, FEWEST_IN_LUMP = 32 };

/* The values of a bucket that lie strictly between its least and its greatest. */
struct interior {
    double count, least, greatest;
};

static struct interior interior_of(const struct bucket *bucket)
{
    uint64_t count = bucket->least == bucket->greatest
                         ? 0
                         : bucket->count - bucket->at_least - bucket->at_greatest;
    return (struct interior){(double)count, key_value(bucket->least), key_value(bucket->greatest)};
}

static bool is_lump(const struct sketch *sketch, size_t index)
{
    double before = index ? interior_of(&sketch->buckets[index - 1]).count : 0;
    double after = index + 1 < sketch->count ? interior_of(&sketch->buckets[index + 1]).count : 0;
    return interior_of(&sketch->buckets[index]).count >
           FEWEST_IN_LUMP + LUMP_RATIO * fmax(before, after);
}

/* The value of that rank, from 1 up. In a lump it is unknown, so a `side` of -1 or 1 asks for a
 * bound on it. */
static double value_at(const struct sketch *sketch, double rank, int side)
{
    size_t index = 0;
    while (index + 1 < sketch->count && rank > (double)sketch->buckets[index].count)
        rank -= (double)sketch->buckets[index++].count;
    const struct bucket *bucket = &sketch->buckets[index];
    struct interior interior = interior_of(bucket);
    rank -= (double)bucket->at_least;
    if (rank <= 0 || rank > interior.count)
        return rank <= 0 ? interior.least : interior.greatest;
    if (is_lump(sketch, index))
        return side < 0 ? interior.least : side > 0 ? interior.greatest : bucket_mean(bucket);
    return interior.least + (interior.greatest - interior.least) * (rank / (interior.count + 1));
}

/* Of how far the values pass a threshold, on one side. */
struct excess {
    double sum, squares;
    double reach, cubes; /* the cubes are in units of the greatest distance, to stay in range */
};

static void add_excess(struct excess *excess, double count, double distance)
{
    if (distance > 0) {
        excess->sum += count * distance;
        excess->squares += count * distance * distance;
        double share = distance / excess->reach;
        excess->cubes += count * share * share * share;
    }
}

static struct excess excess_over(const struct sketch *sketch, double threshold, double side)
{
    uint64_t end = side > 0 ? sketch->buckets[sketch->count - 1].greatest : sketch->buckets->least;
    struct excess excess = {.reach = side * (key_value(end) - threshold)};
    for (size_t i = 0; i < sketch->count; i++) {
        const struct bucket *bucket = &sketch->buckets[i];
        struct interior interior = interior_of(bucket);
        if (threshold <= interior.least || threshold >= interior.greatest || is_lump(sketch, i)) {
            add_excess(&excess, (double)bucket->count, side * (bucket_mean(bucket) - threshold));
            continue;
        }
        double reach = side > 0 ? interior.greatest - threshold : threshold - interior.least;
        add_excess(&excess, (double)(side > 0 ? bucket->at_greatest : bucket->at_least), reach);
        add_excess(&excess, interior.count * reach / (interior.greatest - interior.least),
                   reach / 2);
    }
    return excess;
}

/* Of the mean excess over that many paths. */
static double skewness_of(struct excess excess, double count)
{
    double mean = excess.sum / count / excess.reach;
    double squares = excess.squares / excess.reach / excess.reach;
    double spread = squares - count * mean * mean;
    double cubes = excess.cubes - 3 * mean * squares + 2 * count * mean * mean * mean;
    return spread > 0 ? cubes / pow(spread, 1.5) : 0;
}

/* The tail mean is q + E max(X - q, 0) / (1 - p), which shares out an atom at q (Rockafellar and
 * Uryasev). An error in q leaves it unchanged to first order, so its error is that of the mean. */
struct quantile sketch_quantile(const struct sketch *sketch, double level, uint64_t paths,
                                uint64_t units, const struct shortfall *shortfalls)
{
    double count = (double)paths, rank = count * level;
    double value = value_at(sketch, ceil(rank * (1 - 2 * DBL_EPSILON)), 0);

    /* The count of values below the true quantile is binomial. */
    double reach = NORMAL_QUANTILE_97_5 * count * sqrt(level * (1 - level) / (double)units);
    double low_rank = floor(rank - reach + 0.5), high_rank = ceil(rank + reach + 0.5);
    double low = low_rank < 1 ? -INFINITY : value_at(sketch, low_rank, -1);
    double high = high_rank > count ? INFINITY : value_at(sketch, high_rank, 1);

    double side = level < 0.5 ? -1 : 1, share = level < 0.5 ? level : 1 - level;
    struct excess excess = excess_over(sketch, value, side);
    double mean = excess.sum / count, variance = fmax(0, excess.squares / count - mean * mean);
    double tail = value + side * mean / share;
    double margin = isinf(side > 0 ? high : low)
                        ? INFINITY
                        : NORMAL_QUANTILE_97_5 * sqrt(variance / (double)units) / share;
    double outer = widened_margin(
        margin, (struct shortfall){skewness_of(excess, count),
                                   shortfalls[side > 0 ? ABOVE : BELOW].unseen / share});
    return (struct quantile){{level, value, low, high, tail, tail - (side > 0 ? margin : outer),
                              tail + (side > 0 ? outer : margin)}};
}
