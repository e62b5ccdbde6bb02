/* The spread is a smooth function of the state alone. A weight that looked at a path's own target
 * would count the large ones less, and the fit would no longer be a conditional mean.
 *
 * It is a regression of the logarithm of the target's distance from its median, which no few paths
 * can sway, on the logarithms of how far each variable lies above and below its own. */
#include "fit/spread.h"

#include "fit/scale.h"

enum {
    /* The first block is fitted, and then all are predicted, on the host a block at a time. */
    BLOCK = 8192,
    MOST_SQUARED_VARIABLES = 4,
    OBSERVATIONS_FOR_SQUARES = 2048,
};

/* A variable's unit is the shorter side of its bulk, or this share of the longer. */
#define LEAST_UNIT 1e-3
/* It keeps the weights, which are squares, from underflowing. */
#define MOST_LOG_SPREAD 100.0

static void measure_sides(struct workspace *workspace, struct bulk bulk, struct vector numbers,
                          const size_t *sides)
{
    double unit = greater(lesser(bulk.median - bulk.low, bulk.high - bulk.median),
                          LEAST_UNIT * (bulk.high - bulk.low));
    workspace_run_chunks(workspace,
                         (struct fit_task){FIT_SIDES, numbers.count, numbers.place, sides[0],
                                           sides[1], .factor = isnormal(unit) ? unit : INFINITY,
                                           .value = bulk.median});
}

/* The mean distance is added to each, so that states with little spread or none count alike. */
static void measure_target(struct workspace *workspace, struct vector target, double least,
                           size_t sizes)
{
    double median = scale_median(workspace, target), usual = least;
    double *numbers = workspace_numbers(workspace, target);
    for (size_t i = 0; i < target.count; i++)
        usual += fabs(numbers[i] - median) / (double)target.count;
    for (size_t i = 0; i < target.count; i++)
        numbers[i] = isnormal(usual) ? log(1 + fabs(numbers[i] - median) / usual) : 0;
    workspace_write(workspace, sizes, numbers, target.count * sizeof *numbers);
}

size_t spread_roots(struct workspace *workspace, struct observations observations, double least,
                    double power)
{
    struct work *work = workspace->work;
    size_t count = observations.count, length = observations.variable_count;
    size_t roots = workspace_take(workspace, count), used = workspace->used;
    work_open_scope(work);
    size_t block = workspace_chunks_at_once(workspace, count, 2 * (length + 1) * CHUNK) * CHUNK;
    block = block < BLOCK ? BLOCK : block;
    size_t *sides = NEW_ARRAY(work, size_t, 2 * length);
    for (size_t i = 0; i < 2 * length; i++)
        sides[i] = workspace_take(workspace, block);
    struct bulk *bulks = NEW_ARRAY(work, struct bulk, length);
    for (size_t i = 0; i < length; i++)
        bulks[i] = scale_bulk(workspace, observed(observations, observations.variables[i]));
    bool has_squares = length <= MOST_SQUARED_VARIABLES && count >= OBSERVATIONS_FOR_SQUARES;
    struct regressor regressor = basis_polynomial(work, 2 * length, 1 + has_squares);
    double *record = NEW_ARRAY(work, double, regressor_size(&regressor));

    for (size_t first = 0; first < count; first += block) {
        struct observations part = {sides, 2 * length, roots, length_within(count, first, block),
                                    0};
        for (size_t i = 0; i < length; i++)
            measure_sides(workspace, bulks[i], observed(part, observations.variables[i] + first),
                          sides + 2 * i);
        if (first == 0) {
            struct observations head = part;
            head.count = length_within(count, 0, BLOCK);
            measure_target(workspace, observed(head, observations.target), least, roots);
            for (size_t i = 0; i < 2 * length; i++)
                scale_fit(workspace, observed(head, sides[i]), FIT_FORECAST, false,
                          record + i * SCALE_SIZE);
            regress_fit(workspace, regressor.layers, head, (struct method){FIT_FORECAST, 0},
                        record);
        }
        regress_predict(workspace, regressor.layers, record, part, roots + first);
    }
    work_close_scope(work);
    workspace->used = used;
    workspace_run_chunks(workspace,
                         (struct fit_task){FIT_ROOTS, count, .to = roots,
                                           .bounds = {0, MOST_LOG_SPREAD}, .factor = -power});
    return roots;
}
