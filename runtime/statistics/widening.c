/* A generalised Pareto tail is fitted to the farthest values, by Hill's estimator. Its index is the
 * reciprocal of Pareto's shape: the variance is infinite from 1/2 up, and the mean from 1.
 *
 * The constants were chosen by simulation. docs/statistics.md has what they give. */
#include "statistics/widening.h"

/* A path is far if it holds this share of the variance, or lies this many deviations out. */
#define FAR_SHARE 0.01
#define FAR_DEVIATIONS 20
/* Of the strands, no more than this share count as the tail. */
#define TAIL_SHARE 0.75
/* The power law starts at most a standard deviation behind the mean, outliers aside. With fewer
 * units than this the tail makes up much of even that, so the limit is closer in proportion. */
#define AMPLE_UNITS 100
/* It is closer for Sobol points too, as they remove the noise that a slight tail hides in. */
#define EVEN_SHARE 0.4
/* Below this index, the skewness says enough. A Sobol error is nearly all the tail's. */
#define HEAVY_INDEX 0.35
#define EVEN_HEAVY_INDEX 0.3
/* An interval that would widen by less is left as it is. */
#define LEAST_WIDENING 1.25

enum {
    FEWEST_UNITS = 8, /* fewer show nothing of a tail */
    OUTLIERS = 4,
    DEPTHS = 12,
    TIP_VALUES = 8 /* an index from fewer is little better than a guess */
};

/* How sure it must be that a tail is no heavier than it looks. */
struct odds {
    double deviations;      /* of the index */
    double likelihood_drop; /* that rules an origin out: half the square of a deviation */
    double tip_share;       /* of the whole tail's index, below which the tip has ended */
};

/* Each errs about once in 40, 20 and 1,000 times. The decisive ones must hold for fifty looks. */
static const struct odds usual_odds = {NORMAL_QUANTILE_97_5, 1.35, 0.25};
static const struct odds decisive_odds = {3, 4.5, 0.1};

/* The farthest values in rising order, after the threshold that they pass. */
struct peaks {
    size_t count; /* without the threshold */
    const double *values;
    const double *gaps; /* from each value to the next, in the logarithm of its chance */
};

struct pareto {
    double depth; /* from the power law's origin to the threshold */
    double index, log_likelihood;
};

/* The spacings of the logarithms are exponential, each with a mean of the index times its gap. */
static struct pareto fit_at(struct peaks peaks, double depth)
{
    double count = (double)peaks.count, index = 0, logs = 0, nearer = 0;
    for (size_t i = 0; i < peaks.count; i++) {
        double own = log1p((peaks.values[i + 1] - peaks.values[0]) / depth);
        index += (own - nearer) / peaks.gaps[i] / count;
        logs += own;
        nearer = own;
    }
    return (struct pareto){depth, index, -count * log(index * depth) - logs};
}

/* Hill's estimator takes an exponential tail for a heavy one if the origin is close, as it is far
 * out of the money. So the origin moves back for as long as the values rule it out. */
static struct pareto heaviest_fit(struct peaks peaks, double origin, double least_index,
                                  double drop)
{
    struct pareto fits[DEPTHS] = {fit_at(peaks, peaks.values[0] - origin)};
    if (fits->index < least_index)
        return *fits;
    double best = fits->log_likelihood;
    for (size_t i = 1; i < DEPTHS; i++) {
        fits[i] = fit_at(peaks, 2 * fits[i - 1].depth);
        best = fmax(best, fits[i].log_likelihood);
    }
    size_t first = 0;
    while (first + 1 < DEPTHS && fits[first].log_likelihood < best - drop)
        first++;
    return fits[first];
}

/* Whether the very farthest values crowd together, as they do at a limit or after one rare jump. */
static bool ends_abruptly(struct peaks peaks, struct pareto fit, double share)
{
    if (peaks.count <= TIP_VALUES)
        return false;
    size_t start = peaks.count - TIP_VALUES;
    struct peaks tip = {TIP_VALUES, peaks.values + start, peaks.gaps + start};
    return fit_at(tip, tip.values[0] - peaks.values[0] + fit.depth).index < share * fit.index;
}

/* The hazards of the strands' extremes are ordered exponentials, whose spacings are known (Renyi).
 * With many strands, the gap after the i-th farthest is Hill's 1 / i. */
static void find_gaps(double *gaps, size_t count, double strands, double paths)
{
    double share = strands / paths, hazard = share / strands;
    for (size_t rank = 1; rank <= count; rank++) {
        double spacing = share / (strands - (double)rank);
        /* The divisor is expm1(hazard), near enough. */
        gaps[count - rank] = spacing / (hazard * (1 + hazard / 2 * (1 + hazard / 3)));
        hazard += spacing;
    }
}

/* How far a value that passes the farthest does so on average, at the most. The tail is sorted. */
static double unseen_excess(const struct tail *tail, double origin, struct sample sample)
{
    if (sample.units < FEWEST_UNITS)
        return INFINITY;
    double paths = sample.moments.count;
    double strands = fmax(fmin(paths, STRANDS), paths * STRANDS / BLOCK_PATHS);
    size_t used = (size_t)fmin((double)tail->count, TAIL_SHARE * strands + 1);
    while (used && tail->values[tail->count - used] <= origin)
        used--;
    /* One value shows no shape. */
    if (used < 2)
        return used ? INFINITY : 0;

    struct odds odds = sample.is_decisive ? decisive_odds : usual_odds;
    double gaps[TAIL_VALUES];
    find_gaps(gaps, used - 1, strands, paths);
    struct peaks peaks = {used - 1, tail->values + tail->count - used, gaps};
    double least_index = (sample.is_even ? EVEN_HEAVY_INDEX : HEAVY_INDEX) *
                         fmin(1, (double)peaks.count / TIP_VALUES);
    struct pareto fit = heaviest_fit(peaks, origin, least_index, odds.likelihood_drop);
    if (fit.index < least_index || ends_abruptly(peaks, fit, odds.tip_share))
        return 0;
    double shape = (1 - odds.deviations / sqrt((double)peaks.count)) / fit.index;
    double reach = peaks.values[peaks.count] - peaks.values[0] + fit.depth;
    return shape > 1 ? reach / (shape - 1) : INFINITY;
}

static double cubes_beyond(const struct tail *tail, double mean, double scale)
{
    double sum = 0;
    for (size_t i = 0; i < tail->count; i++) {
        double deviation = tail->values[i] > mean ? (tail->values[i] - mean) / scale : 0;
        sum += deviation * deviation * deviation;
    }
    return sum;
}

/* What the squares lose if the few farthest values are drawn in to the next (winsorised). */
static double squares_of_outliers(const struct tail *tail, double mean)
{
    if (tail->count <= OUTLIERS)
        return 0;
    const double *outliers = tail->values + tail->count - OUTLIERS;
    double limit = fmax(0, outliers[-1] - mean), sum = 0;
    for (size_t i = 0; i < OUTLIERS; i++)
        sum += outliers[i] > mean ? (outliers[i] - mean) * (outliers[i] - mean) - limit * limit : 0;
    return sum;
}

/* Where the power law of the tail `own` starts, unless its values say otherwise. Both are sorted.
 */
static double origin_of(struct sample sample, const struct tail *own, const struct tail *other,
                        double mean)
{
    double squares =
        sample.moments.squares - squares_of_outliers(own, mean) - squares_of_outliers(other, -mean);
    double behind = sqrt(fmax(0, squares) / sample.moments.count) *
                    fmin(1, sample.units / AMPLE_UNITS) * (sample.is_even ? EVEN_SHARE : 1);
    return fmax(-tail_farthest(other), mean - behind);
}

static double mean_towards(struct sample sample, enum side side)
{
    return side == ABOVE ? sample.moments.mean : -sample.moments.mean;
}

bool has_far_path(struct sample sample, enum side side)
{
    double distance = tail_farthest(&sample.tails->sides[side]) - mean_towards(sample, side);
    double share = fmin(FAR_SHARE, FAR_DEVIATIONS * FAR_DEVIATIONS / sample.moments.count);
    return distance > sqrt(share * sample.moments.squares);
}

/* A real's jump may have any size. */
static double unseen_jump(struct sample sample, enum side side)
{
    if (!sample.is_bool)
        return INFINITY;
    return (sample.moments.mean == 0) == (side == ABOVE) ? fmin(1, UNSEEN_PATHS / sample.units) : 0;
}

struct shortfall shortfall_of(struct sample sample, enum side side)
{
    if (tails_span(sample.tails) == 0)
        return (struct shortfall){.unseen = unseen_jump(sample, side)};
    double mean = mean_towards(sample, side), scale = sqrt(sample.moments.squares);
    if (scale == 0 || !isfinite(scale))
        return (struct shortfall){0};

    /* Sorting also makes the sums independent of how the paths were split. */
    struct tail own = sample.tails->sides[side], other = sample.tails->sides[!side];
    tail_sort(&own);
    tail_sort(&other);
    double origin = origin_of(sample, &own, &other, mean);
    return (struct shortfall){
        cubes_beyond(&own, mean, scale) - cubes_beyond(&other, -mean, scale),
        sample.is_bool ? 0 : UNSEEN_PATHS / sample.units * unseen_excess(&own, origin, sample)};
}

/* The factor is that of Wilson's score interval for a count of rare events with this skewness. */
double widened_margin(double margin, struct shortfall shortfall)
{
    double lean = fmax(0, NORMAL_QUANTILE_97_5 / 2 * shortfall.skewness);
    double widened = margin * (lean + sqrt(1 + lean * lean)) + shortfall.unseen;
    return widened > LEAST_WIDENING * margin ? widened : margin;
}
