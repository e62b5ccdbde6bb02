/* What the three files that compute an event share. */
#ifndef SPL_PDE_EVALUATOR_H
#define SPL_PDE_EVALUATOR_H

#include "pde/mesh.h"

/* In cells: how far a lane is moved to find a slope. */
#define NUDGE 0x1p-20

struct address {
    uint32_t indices[MOST_AXES], node, copy;
};

struct evaluator {
    struct tape_run run; /* first, so that its callbacks can find the rest */
    const struct mesh *mesh;
    const struct sheet *sheets;
    const struct event *event;
    struct knots memory;
    uint64_t *patterns;
    struct smoother *smoother;
    struct slivers *slivers;
    struct findings *findings;
    const struct block *offsets; /* of samples from their nodes */

    struct address addresses[TAPE_LANES];
    size_t count; /* of the addresses; in a replay the moved lanes follow theirs */
};

static inline double *values_of(const struct evaluator *evaluator, size_t layer)
{
    return evaluator->sheets[evaluator->event->layers.items[layer]->place].values;
}

/* leaves.c */

struct address address_of(const struct mesh *mesh, size_t place);
/* The run's `load`, for the evaluator's addresses. */
void leaves_load(struct tape_run *run, const struct chain_term *term, const double *operand,
                 double *result, size_t lanes);

/* smoothing.c */

/* `layers` is the most that an event has, and `numbers` the most that a layer has. */
struct smoother *smoother_new(struct work *work, struct evaluator *evaluator, size_t layers,
                              size_t numbers);
/* Smooths the nodes near each change in the evaluator's patterns, of which it has `total`. */
void smoother_run(struct smoother *smoother, size_t total);

#endif
