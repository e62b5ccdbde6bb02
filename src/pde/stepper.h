/* Carries the layers back through time steps, by the passes of kernel/mesh.cl: on the host, or as a
 * kernel. Both give the same digits. */
#ifndef SPL_PDE_STEPPER_H
#define SPL_PDE_STEPPER_H

#include "device/mesh.h"
#include "engine/batch.h"
#include "pde/mesh.h"

/* What the levels of one row share. */
struct solver {
    struct job *job;
    struct watch *watch;
    bool is_explicit;
    double work, expected_work; /* in node-steps: done so far, and once the level in hand is done */
    double node_steps;          /* the part of that which was time steps */
    double unasked_work;        /* since the host was last asked whether to go on */
    uint64_t steps;             /* of the level in hand */
    uint64_t progress;          /* the watch's count when the row began */
    const struct device *device; /* the last that a level ran on */
};

/* The watch counts this many for a row. */
enum { ROW_PROGRESS = 1 << 16 };

/* Counts work, and stops the call if the host has cancelled it. */
void solver_advance(struct solver *solver, double work);

struct stepper;

/* The numbers that an array of values needs before and after its own. */
static inline size_t stepper_margin(const struct mesh *mesh)
{
    return mesh->axes > 1 ? mesh->strides[1] + mesh->strides[mesh->axes - 1] : 1;
}

/* `work` is the level's, in node-steps. It lasts as long as the scope that is open. */
struct stepper *stepper_new(struct solver *solver, const struct mesh *mesh, size_t most_copies,
                            double work);

/* Room for the weights, and what to call once they have changed. */
double *stepper_weights(const struct stepper *stepper);
void stepper_reweigh(struct stepper *stepper);

/* Between these two, the values are the stepper's. */
void stepper_take(struct stepper *stepper, double *values, size_t copies);
void stepper_return(struct stepper *stepper);

void stepper_run(struct stepper *stepper, double length, size_t steps);

#endif
