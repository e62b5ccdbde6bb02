/* Tells the boxes in which an event could rise and fall between samples. Its result cannot show
 * that, but its operands do: the first that an operation makes narrow is itself still broad. So a
 * box is rough if a gap turns near 0 in it, or if an exponent races through 0. */
#ifndef SPL_PDE_ROUGHNESS_H
#define SPL_PDE_ROUGHNESS_H

#include "pde/tape.h"

enum { MOST_BOXES = TAPE_LANES / 3 };
typedef bool box_flags[MOST_BOXES];

struct verdict {
    unsigned splits; /* a bit for each direction in which halving the box would help */
    double promise;  /* it is large if the box is likely to hold what makes it rough */
};

/* It watches a run whose lanes are the centres of `count` boxes, and then for each direction the
 * points below them and the points above. */
struct roughness {
    struct tape_watcher watcher;
    size_t directions, count;
    const struct chain_term *cause; /* the last operation that made a box rough */
    bool has_doubts; /* some box was rough, or had a curve near 0 that may turn on a finer mesh */
    unsigned char *traits; /* by register */
    box_flags *kinked;     /* the same: a decision that went into it may change in the box */
    struct verdict verdicts[MOST_BOXES]; /* by box */
};

struct roughness *roughness_new(struct work *work, size_t registers);

/* Before each run. */
void roughness_start(struct roughness *roughness, size_t directions, size_t count);

/* How far those points lie from a centre, in half widths. A ridge that crosses only a corner of the
 * box still passes between them, nearer to the centre than to either. */
static inline double roughness_reach(size_t directions)
{
    return 2 * (double)directions + 1;
}

#endif
