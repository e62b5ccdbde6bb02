/* All that is chosen here moves continuously with the numbers, or by steps too small to matter, so
 * that a fit under a bump stays close to the fit without it. */
#include "fit/scale.h"

#include <float.h>
#include <stdlib.h>

enum { BULK_SAMPLE = 2048, KNOT_SAMPLE = 16384, FEWEST_TO_BEND = 16 };

/* A variable that moves by less than this share of its size shows only rounding. */
#define LEAST_RANGE 1e-13
/* The share of the observations on each side that lie outside the bulk. */
#define TAIL_SHARE 0.02
/* A variable's skew is the longer side of its bulk over the shorter: exp (2 sigma) for a lognormal.
 * Bending starts at these, and is complete at twice as much. A rule does without it for longer,
 * since logarithms would double its time. */
#define FORECAST_SKEW 1.2
#define RULE_SKEW 4.0
/* A slighter bend would lose its digits in single precision. */
#define LEAST_SHARE_OF_BEND 0.05
/* A forecast follows its state this share of the observed range beyond it, and is flat from there
 * on. The largest numbers of a long tail differ by factors from one sample to the next. */
#define MARGIN 0.5
#define LONG_TAIL_MARGIN 4.0
/* In standard deviations. The gain from going on levels out in the tails, where a polynomial would
 * swing, so a rule is flat beyond this. */
#define RULE_REACH 3.5
/* The same on the long side of a heavy tail. The few paths out there carry much of the price, and
 * each one's noise is many times its gain, so they have to decide together. */
#define HEAVY_RULE_REACH 2.0
/* In standard deviations. Closer knots would have huge weights that cancel. */
#define LEAST_KNOT_GAP 1e-4
/* The observations beyond the outermost inner knots. */
#define BEYOND_KNOTS 24.0

/* An infinity, such as a `firstTime` that has not come, becomes a value well beyond the others. */
static void tame_infinities(struct workspace *workspace, struct vector numbers)
{
    struct range finite =
        workspace_survey(workspace, numbers, (struct range){-DBL_MAX, DBL_MAX}, 0).range;
    finite = finite.lowest > finite.highest ? (struct range){0} : finite;
    double gap =
        finite.highest > finite.lowest ? finite.highest - finite.lowest : 1 + fabs(finite.highest);
    workspace_run_chunks(workspace,
                         (struct fit_task){FIT_CLAMP, numbers.count, .to = numbers.place,
                                           .bounds = {finite.lowest - gap, finite.highest + gap}});
}

static int compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The first few numbers, in order. */
struct ranking {
    double *numbers;
    size_t count;
};

static struct ranking rank_all(struct workspace *workspace, struct vector numbers, size_t most)
{
    numbers = vector_head(numbers, most);
    struct ranking ranking = {workspace_numbers(workspace, numbers), numbers.count};
    qsort(ranking.numbers, ranking.count, sizeof *ranking.numbers, compare_numbers);
    return ranking;
}

/* Without repeats. A number that many paths share, such as a payoff of 0, would take most of the
 * quantiles. */
static struct ranking rank(struct workspace *workspace, struct vector numbers, size_t most)
{
    struct ranking all = rank_all(workspace, numbers, most), distinct = {all.numbers, 1};
    for (size_t i = 1; i < all.count; i++)
        if (all.numbers[i] > distinct.numbers[distinct.count - 1])
            distinct.numbers[distinct.count++] = all.numbers[i];
    return distinct;
}

static double quantile(struct ranking ranking, double level)
{
    return ranking.numbers[(size_t)(level * (double)ranking.count)];
}

double scale_median(struct workspace *workspace, struct vector numbers)
{
    return quantile(rank_all(workspace, numbers, BULK_SAMPLE), 0.5);
}

static struct bulk bulk_of(struct ranking ranking)
{
    return (struct bulk){quantile(ranking, TAIL_SHARE), quantile(ranking, 0.5),
                         quantile(ranking, 1 - TAIL_SHARE)};
}

struct bulk scale_bulk(struct workspace *workspace, struct vector numbers)
{
    return bulk_of(rank(workspace, numbers, BULK_SAMPLE));
}

/* log (1 + curvature * (x - origin)) / curvature. */
struct warp {
    double origin, curvature;
};

static double warped(struct warp warp, double x)
{
    x -= warp.origin;
    return warp.curvature != 0 ? log1p(warp.curvature * x) / warp.curvature : x;
}

static double unwarped(struct warp warp, double y)
{
    return warp.origin + (warp.curvature != 0 ? expm1(warp.curvature * y) / warp.curvature : y);
}

/* Only the conditioning depends on the centre and the factor, so a sample is enough for them. The
 * two ends count too, so that the spread is never 0. */
static void standardise(struct workspace *workspace, struct vector numbers, struct range range,
                        struct warp warp, double *scale)
{
    numbers = vector_head(numbers, SAMPLE);
    size_t sample = numbers.count;
    double start = warped(warp, range.lowest), width = warped(warp, range.highest) - start;
    struct survey shares = {0};
    if (warp.curvature == 0) {
        shares = workspace_survey(workspace, numbers, range, 1 / width);
    } else {
        const double *own = workspace_numbers(workspace, numbers);
        for (size_t i = 0; i < sample; i++) {
            double share = (warped(warp, own[i]) - start) / width;
            shares.sum += share;
            shares.squares += share * share;
        }
    }
    double sum = 1 + shares.sum, squares = 1 + shares.squares;
    double mean = sum / (double)(sample + 2);
    double deviation = width * sqrt(squares / (double)(sample + 2) - mean * mean);
    mean = start + mean * width;
    scale[SCALE_CENTRE] = unwarped(warp, mean);
    scale[SCALE_FACTOR] = exp(-warp.curvature * mean) / deviation;
    scale[SCALE_BEND] = warp.curvature * deviation;
}

/* From 0 at the least skew to 1 at twice that, smoothly. */
static double share_of_bend(double below, double above, double least_skew)
{
    double x = greater(0, lesser(1, greater(above / below, below / above) / least_skew - 1));
    x = x * x * (3 - 2 * x);
    return x < LEAST_SHARE_OF_BEND ? 0 : x;
}

/* The warp that makes the bulk symmetric has its pole at 0 for a lognormal. It is kept clear of the
 * observations. Returns the share of it that was taken. */
static double bend(struct workspace *workspace, struct vector numbers, struct range range,
                   double least_skew, double *scale)
{
    double share = share_of_bend(scale[SCALE_CENTRE] - range.lowest,
                                 range.highest - scale[SCALE_CENTRE], least_skew);
    if (share == 0) /* which spares the sorting */
        return 0;
    struct ranking ranking = rank(workspace, numbers, BULK_SAMPLE);
    if (ranking.count < FEWEST_TO_BEND)
        return 0;
    struct bulk bulk = bulk_of(ranking);
    double below = bulk.median - bulk.low, above = bulk.high - bulk.median;
    share = lesser(share, share_of_bend(below, above, least_skew));
    double curvature = share * (1 / below - 1 / above);
    double side = curvature > 0 ? bulk.median - range.lowest : range.highest - bulk.median;
    double pole = side + 0.1 * (side - lesser(below, above)) + 100 * LEAST_BENT_SCORE * side;
    if (!isnormal(curvature) || !isnormal(pole) || pole < LEAST_RANGE * fabs(bulk.median))
        return 0;
    struct warp warp = {bulk.median, copysign(lesser(fabs(curvature), 1 / pole), curvature)};
    standardise(workspace, numbers, range, warp, scale);
    return share;
}

static void trim_tails(double *scale, double heaviness)
{
    struct warp warp = {0, scale[SCALE_BEND]};
    double reach = RULE_REACH + heaviness * (HEAVY_RULE_REACH - RULE_REACH);
    double below = warp.curvature < 0 ? reach : RULE_REACH,
           above = warp.curvature > 0 ? reach : RULE_REACH;
    double centre = scale[SCALE_CENTRE], unit = 1 / scale[SCALE_FACTOR];
    scale[SCALE_LOWEST] = greater(scale[SCALE_LOWEST], centre + unwarped(warp, -below) * unit);
    scale[SCALE_HIGHEST] = lesser(scale[SCALE_HIGHEST], centre + unwarped(warp, above) * unit);
}

static void add_margins(double *scale)
{
    double width = scale[SCALE_HIGHEST] - scale[SCALE_LOWEST];
    for (size_t end = SCALE_LOWEST; end <= SCALE_HIGHEST; end++) {
        double sign = end == SCALE_HIGHEST ? 1 : -1, outwards = sign * scale[SCALE_BEND];
        double margin = MARGIN * width;
        if (outwards > 0)
            margin += lesser(outwards, 1) * (LONG_TAIL_MARGIN - MARGIN) * width;
        else if (outwards < 0) /* half of the way to the pole */
            margin = lesser(margin, (1 + scale[SCALE_BEND] * score_of(scale, scale[end])) /
                                        (-2 * outwards * scale[SCALE_FACTOR]));
        scale[end] += sign * margin;
    }
}

double scale_fit(struct workspace *workspace, struct vector numbers, enum fit_kind kind,
                 bool may_bend, double *scale)
{
    struct range range = workspace_range(workspace, numbers);
    bool is_finite = !isinf(range.lowest) && !isinf(range.highest);
    if (!is_finite) {
        tame_infinities(workspace, numbers);
        range = workspace_range(workspace, numbers);
    }
    double width = range.highest - range.lowest;
    scale[SCALE_LOWEST] = scale[SCALE_CENTRE] = range.lowest;
    scale[SCALE_HIGHEST] = range.highest;
    scale[SCALE_FACTOR] = scale[SCALE_BEND] = 0;
    if (!(width > LEAST_RANGE * fabs(range.lowest) && isnormal(width)))
        return 0;

    standardise(workspace, numbers, range, (struct warp){range.lowest, 0}, scale);
    double least_skew = kind == FIT_RULE ? RULE_SKEW : FORECAST_SKEW;
    double share = may_bend ? bend(workspace, numbers, range, least_skew, scale) : 0;
    if (kind == FIT_RULE)
        trim_tails(scale, share);
    else if (is_finite)
        add_margins(scale);
    return share;
}

/* The inner knots lie at the quantiles of normal scores, which are further apart in the tails.
 * Their number follows the cube root of the observations; new ones come in at the ends. */
size_t scale_knots(struct workspace *workspace, struct vector numbers, const double *scale,
                   size_t most, double *knots)
{
    struct ranking ranking = rank(workspace, numbers, KNOT_SAMPLE);
    double least_level = greater(BEYOND_KNOTS / (double)numbers.count, 4.0 / KNOT_SAMPLE);
    double last = score_of(scale, scale[SCALE_HIGHEST]);
    size_t inner = most - 2, used = 0;
    double step = 2 / lesser((double)inner, 1.5 * cbrt((double)numbers.count));
    bool takes_all =
        ranking.count <= inner && ranking.count * BEYOND_KNOTS <= (double)numbers.count;
    knots[used++] = score_of(scale, scale[SCALE_LOWEST]);
    for (size_t i = 0; i < (takes_all ? ranking.count : inner); i++) {
        double t = step * ((double)i - (double)(inner - 1) / 2);
        double level = erfc(-(2.2 * t + 1.3 * t * t * t) * M_SQRT1_2) / 2;
        if (!takes_all && lesser(level, 1 - level) < least_level)
            continue;
        double knot = score_of(scale, takes_all ? ranking.numbers[i] : quantile(ranking, level));
        if (knot - knots[used - 1] > LEAST_KNOT_GAP && last - knot > LEAST_KNOT_GAP)
            knots[used++] = knot;
    }
    knots[used++] = last;
    return used;
}

/* The mean of the numbers within the range. */
static double mean_within(struct workspace *workspace, struct vector numbers, struct range range)
{
    struct survey within = workspace_survey(workspace, numbers, range, 1);
    return range.lowest + within.sum / greater(within.count, 1);
}

/* Each part is cut in two at its mean. Quantiles would miss a digital's steep part. */
void scale_ramps(struct workspace *workspace, struct vector numbers, const double *whole,
                 double *ramps)
{
    double cuts[RAMPS + 1] = {whole[SCALE_LOWEST], [RAMPS] = whole[SCALE_HIGHEST]};
    for (size_t half = RAMPS / 2; half; half /= 2)
        for (size_t i = half; i < RAMPS; i += 2 * half)
            cuts[i] =
                mean_within(workspace, numbers, (struct range){cuts[i - half], cuts[i + half]});
    for (size_t i = 0; i < RAMPS; i++, ramps += SCALE_SIZE) {
        ramps[SCALE_LOWEST] = cuts[i];
        ramps[SCALE_HIGHEST] = cuts[i + 1];
        ramps[SCALE_CENTRE] = cuts[i + (i < RAMPS / 2)];
        ramps[SCALE_FACTOR] = whole[SCALE_FACTOR];
    }
}
