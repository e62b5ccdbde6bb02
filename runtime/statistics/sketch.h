/* A histogram of bounded size, from which quantiles are read.
 *
 * A bucket holds the doubles that agree in all but their lowest bits, and as few bits are dropped
 * as will keep the buckets in use within the limit. Everything in it is an integer. So a sketch
 * depends only on which values it has seen, and on no order of adding or merging. */
#ifndef SPL_STATISTICS_SKETCH_H
#define SPL_STATISTICS_SKETCH_H

#include "bytes.h"
#include "kernel/buckets.h"

/* Values are kept as keys, which are integers in the same order. */
struct bucket {
    uint64_t least, greatest;
    uint64_t count, at_least, at_greatest; /* the last two keep atoms exact */
    uint64_t sum_high, sum_low;            /* of the keys' fractions */
};

/* Buckets never span a power of two if the limit allows one for each sign and exponent. */
enum { FEWEST_BUCKETS = 4096 };

/* An empty one is all zeros but for its limit. */
struct sketch {
    size_t limit; /* a power of two, from FEWEST_BUCKETS up */
    unsigned dropped_bits;
    struct bucket *buckets;
    size_t count, capacity;
    uint32_t *slots; /* a hash table of twice the capacity: 1 + a bucket's index, or 0 */
};

/* Leaves it empty. */
void sketch_clear(struct sketch *sketch);

/* Makes it drop at least so many bits, as it must before it takes buckets that do. */
void sketch_coarsen(struct sketch *sketch, unsigned dropped_bits);

/* These three return false if memory runs out. The values must be finite. */
bool sketch_add_bucket(struct sketch *sketch, const struct bucket *bucket);
bool sketch_add(struct sketch *sketch, const double *values, size_t count);
/* Adds a packed sketch of that many values. */
bool sketch_unpack(struct sketch *sketch, struct unpacker *unpacker, uint64_t values);

void sketch_pack(const struct sketch *sketch, struct packer *packer);

/* Puts the buckets in rising order. */
void sketch_sort(struct sketch *sketch);

double bucket_mean(const struct bucket *bucket);

#endif
