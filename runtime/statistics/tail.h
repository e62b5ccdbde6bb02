/* Both tails of a distribution. kernel/tails.cl says what they keep. */
#ifndef SPL_STATISTICS_TAIL_H
#define SPL_STATISTICS_TAIL_H

#include "bytes.h"
#include "kernel/host.h"

/* Empty ones are all zeros. */
struct tails {
    struct tail sides[SIDES];
};

void tails_add(struct tails *tails, const struct digest *digest);
void tails_merge(struct tails *tails, const struct tails *more);
/* Adds packed ones. */
void tails_unpack(struct tails *tails, struct unpacker *unpacker);
void tails_pack(const struct tails *tails, struct packer *packer);

/* Puts the nearest first and the farthest last, which is still a heap. */
void tail_sort(struct tail *tail);

double tail_farthest(const struct tail *tail);

/* From the least value to the greatest. */
double tails_span(const struct tails *tails);

#endif
