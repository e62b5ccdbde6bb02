/* The farthest values on each side of a distribution, out of the extremes of the blocks' strands.
 * Which are kept depends only on the strands that have been seen, and on no order of merging. */
#ifndef SPL_STATISTICS_TAIL_H
#define SPL_STATISTICS_TAIL_H

#include "bytes.h"
#include "kernel/host.h"

enum side { BELOW, ABOVE, SIDES };

enum { TAIL_VALUES = 65 };

/* A heap with the nearest first. Values below are negated, so that farther is always greater. */
struct tail {
    size_t count;
    double values[TAIL_VALUES];
};

/* Empty ones are all zeros. */
struct tails {
    struct tail sides[SIDES];
};

void tails_add(struct tails *tails, const struct digest *digest);
/* Adds packed ones. */
void tails_unpack(struct tails *tails, struct unpacker *unpacker);
void tails_pack(const struct tails *tails, struct packer *packer);

/* Puts the nearest first and the farthest last, which is still a heap. */
void tail_sort(struct tail *tail);

double tail_farthest(const struct tail *tail);

/* From the least value to the greatest. */
double tails_span(const struct tails *tails);

#endif
