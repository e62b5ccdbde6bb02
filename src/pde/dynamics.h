/* What one step of the axes does: its drift and covariance in the limit of short steps, which are
 * found by probing it, and the times at which those change or the state jumps. */
#ifndef SPL_PDE_DYNAMICS_H
#define SPL_PDE_DYNAMICS_H

#include "pde/tape.h"
#include "pde/unroll.h"

/* A number for each axis and lane. */
struct block {
    double of[MOST_AXES][TAPE_LANES];
};

struct coefficients {
    struct block drift;
    struct block covariance[MOST_AXES]; /* [i].of[j] for j up to i */
};

/* A known move of the state, as by a dividend. */
struct jump {
    double time, length; /* the second is that of the step that shows it */
    bool is_after;       /* what is read at that time does not have it yet */
};

struct dynamics {
    struct tape_run run; /* first, so that its callbacks can find the rest */
    const struct unrolling *unrolling;
    size_t axes;
    const struct tape *moves; /* how far each axis moves in a step */
    bool varies_with[MOST_AXES];
    bool drifts_in_time; /* the coefficients change between breaks too */
    LIST(double) breaks; /* the rising times at which they jump or bend, or the state jumps */
    LIST(struct jump) jumps;

    /* What the tape is given. Each draw has a row of samples, or else one number. */
    const struct block *state;
    double times[STEP_LENGTH + 1];
    const double *samples;
    double *draws;

    /* Room for a probe. */
    struct block still, up, down;
    struct coefficients doubled;
    bool is_floored[TAPE_LANES]; /* a sample of the latest probe took the state to 0 */
};

/* For the times from 0 to `end`. */
struct dynamics *dynamics_new(const struct unrolling *unrolling, double end);

/* The moves in the step that ends at that time, with the samples or draws as they are set. */
void dynamics_move(struct dynamics *dynamics, const struct block *state, size_t lanes, double end,
                   double length, struct block *moves);

/* The coefficients at that time, from steps that keep within `room` of it. */
void dynamics_probe(struct dynamics *dynamics, const struct block *state, size_t lanes, double time,
                    double room, struct coefficients *limit);

/* The same, and in `faults` for each lane the first axis that has no limit there, or NULL. */
void dynamics_test(struct dynamics *dynamics, const struct block *state, size_t lanes, double time,
                   double room, struct coefficients *limit, const struct axis **faults);

/* Probes at 1 and -1 tell a step's moments only if it is linear in its samples, but for a quadratic
 * of the size of a drift. For each lane this gives an axis whose step is not, or NULL. */
void dynamics_find_bends(struct dynamics *dynamics, const struct block *state, size_t lanes,
                         double time, const struct axis **faults);

/* switches.c */

void switches_find(struct dynamics *dynamics, term_list terms, double end);
void jump_moves(struct dynamics *dynamics, struct jump jump, const struct block *state,
                size_t lanes, struct block *moves);

#endif
