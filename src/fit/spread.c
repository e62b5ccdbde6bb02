/* The spread is a smooth function of the state alone. A weight that looked at a path's own target
 * would count the large ones less, and the fit would no longer be a conditional mean.
 *
 * It is a regression of the logarithm of the target's distance from its median, which no few paths
 * can sway, on the logarithms of how far each variable lies above and below its own. */
#include "fit/spread.h"

#include "fit/chunk.h"
#include "fit/scale.h"

enum {
    /* The first block is fitted, and then each is predicted. */
    BLOCK = 8192,
    MOST_SQUARED_VARIABLES = 4,
    OBSERVATIONS_FOR_SQUARES = 2048,
};

/* A variable's unit is the shorter side of its bulk, or this share of the longer. */
#define LEAST_UNIT 1e-3
/* It keeps the weights, which are squares, from underflowing. */
#define MOST_LOG_SPREAD 100.0

static void measure_sides(struct bulk bulk, const double *numbers, size_t count, double *below,
                          double *above)
{
    double unit = greater(lesser(bulk.median - bulk.low, bulk.high - bulk.median),
                          LEAST_UNIT * (bulk.high - bulk.low));
    for (size_t i = 0; isnormal(unit) && i < count; i++) {
        double distance = log(1 + fabs(numbers[i] - bulk.median) / unit);
        above[i] = numbers[i] > bulk.median ? distance : 0;
        below[i] = distance - above[i];
    }
}

/* The mean distance is added to each, so that states with little spread or none count alike. */
static void measure_target(struct work *work, const double *target, size_t count, double least,
                           double *sizes)
{
    double median = scale_median(work, target, count), usual = least;
    for (size_t i = 0; i < count; i++)
        usual += fabs(target[i] - median) / (double)count;
    for (size_t i = 0; isnormal(usual) && i < count; i++)
        sizes[i] = log(1 + fabs(target[i] - median) / usual);
}

double *spread_roots(struct work *work, struct observations observations, double least)
{
    size_t count = observations.count, length = observations.variable_count;
    double *roots = NEW_ARRAY(work, double, count);
    work_open_scope(work);
    size_t block = count < BLOCK ? count : BLOCK;
    double **sides = NEW_ARRAY(work, double *, 2 * length);
    for (size_t i = 0; i < 2 * length; i++)
        sides[i] = NEW_ARRAY(work, double, block);
    struct bulk *bulks = NEW_ARRAY(work, struct bulk, length);
    for (size_t i = 0; i < length; i++)
        bulks[i] = scale_bulk(work, observations.variables[i], count);
    bool has_squares = length <= MOST_SQUARED_VARIABLES && count >= OBSERVATIONS_FOR_SQUARES;
    struct regressor regressor = basis_polynomial(work, 2 * length, 1 + has_squares);
    double *record = NEW_ARRAY(work, double, regressor_size(&regressor));

    for (size_t first = 0; first < count; first += block) {
        struct observations part = {sides, 2 * length, roots,
                                    count - first < block ? count - first : block, NULL};
        for (size_t i = 0; i < length; i++)
            measure_sides(bulks[i], observations.variables[i] + first, part.count, sides[2 * i],
                          sides[2 * i + 1]);
        if (first == 0) {
            measure_target(work, observations.target, block, least, roots);
            for (size_t i = 0; i < 2 * length; i++)
                scale_fit(work, sides[i], block, FIT_FORECAST, false, record + i * SCALE_SIZE);
            regress_fit(work, regressor.layers, part, (struct method){FIT_FORECAST, 0}, record);
        }
        regress_predict(work, regressor.layers, record, part, roots + first);
    }
    work_close_scope(work);
    for (size_t i = 0; i < count; i++)
        roots[i] = exp(-greater(0, lesser(roots[i], MOST_LOG_SPREAD)));
    return roots;
}
