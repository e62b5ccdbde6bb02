#include "filter/tilts.h"

#include "filter/lots.h"

/* The shifts are of the sum of all the draws, in its standard deviations. */
static const double shifts[] = {4, 6, 8, 12};
static const double reaches[] = {0.003, 0.01, 0.03, 0.1};
static const double pulled_draws[] = {4, 10};

#define GREATEST_PULL 0.5

struct tilt tilt_new(uint64_t key, size_t draws)
{
    uint64_t lot = scatter(key);
    return (struct tilt){
        lot, shifts[(lot >> 8) % COUNT_OF(shifts)] / sqrt((double)draws),
        reaches[(lot >> 16) % COUNT_OF(reaches)],
        .pull =
            fmin(pulled_draws[(lot >> 24) % COUNT_OF(pulled_draws)] / (double)draws, GREATEST_PULL),
        draws + draws / 4};
}

/* -1, 0 or 1. Half of the tilts give each of a stream's elements a direction of its own. */
static double direction_of(const struct tilt *tilt, const struct ir_node *node, size_t element)
{
    uint64_t stream = scatter(tilt->key + 2 * node->column + (node->op == IR_NORMALS));
    return (double)(scatter(stream + tilt->key % 2 * element) % 3) - 1;
}

double tilt_sample(struct tilt *tilt, const struct ir_node *node, size_t element, double sample)
{
    double direction = direction_of(tilt, node, element);
    if (tilt->count++ >= tilt->most || direction == 0)
        return sample;
    if (node->op == IR_NORMALS) {
        tilt->log_excess += tilt->shift * (direction * sample + tilt->shift / 2);
        return sample + direction * tilt->shift;
    }
    if (uniform_lot(sample) < tilt->pull)
        sample = direction < 0 ? sample * tilt->reach : complement(sample * tilt->reach);
    bool is_near = (direction < 0 ? sample : 1 - sample) < tilt->reach;
    tilt->log_excess += log(1 - tilt->pull + (is_near ? tilt->pull / tilt->reach : 0));
    return sample;
}
