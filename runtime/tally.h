/* All that is kept of a range of paths. Tallies of neighbouring ranges join into the very tally of
 * the whole range.
 *
 * Moments are merged up a binary tree over the run's blocks, whose shape depends on nothing else. A
 * tally holds the largest subtrees that lie within its range. */
#ifndef SPL_RUNTIME_TALLY_H
#define SPL_RUNTIME_TALLY_H

#include "kernel/host.h"
#include "sampling.h"
#include "sketch.h"
#include "tail.h"

/* What is known of an output before any path. */
enum output_range { RANGE_ANY, RANGE_BOOL, RANGE_CONSTANT };

/* What a run is to find out. */
struct method {
    struct sampling sampling;
    uint64_t paths;   /* with a tolerance, the most */
    double tolerance; /* or 0 */
    const double *levels;
    size_t level_count; /* of quantiles */
    bool has_bias;
    size_t outputs;
    const enum output_range *ranges; /* or NULL, if no interval is wanted */
    size_t derivatives; /* they follow the outputs, and get only a mean and its error */
};

static inline size_t method_columns(const struct method *method)
{
    return method->outputs + method->derivatives;
}

/* Of every `stride`th one among the first `count`. */
struct moments moments_of_values(const double *values, size_t count, size_t stride);

static inline void digest_deal(struct digest *digest, size_t strand, double value)
{
    digest->least[strand] = digest->least[strand] < value ? digest->least[strand] : value;
    digest->greatest[strand] = digest->greatest[strand] > value ? digest->greatest[strand] : value;
}

/* What a kernel would make of a block's values. */
struct digest digest_of_values(const double *values, size_t count);

/* Whether the blocks' summaries are too little, so that each path's outputs are needed. */
bool method_needs_values(const struct method *method);

static inline uint64_t blocks_for(uint64_t paths)
{
    return paths / BLOCK_PATHS + (paths % BLOCK_PATHS != 0);
}

/* The paths before a block. */
static inline uint64_t paths_before(const struct method *method, uint64_t block)
{
    return block < blocks_for(method->paths) ? block * BLOCK_PATHS : method->paths;
}

/* What moments are kept of, for each output. A unit is a path, or the mean of a mirrored pair. */
enum series {
    SERIES_PATHS,
    SERIES_UNITS,
    SERIES_STEP_EFFECT /* of each unit: its value, less its value at half the step */
};

enum { MOST_SUBTREES = 128 };

struct tally {
    const struct method *method;
    uint64_t first, end; /* blocks */
    size_t groups;       /* the replicates that units are dealt into, or 1 */
    size_t width;        /* the moments of one output in one subtree */
    size_t count;
    unsigned char heights[MOST_SUBTREES];
    struct moments *subtrees;
    struct tails *tails;     /* for each column */
    struct sketch *sketches; /* for each output */
};

/* An empty one, at a block. It returns false if memory runs out, and must be freed either way. */
bool tally_start(struct tally *tally, const struct method *method, uint64_t first);
void tally_free(struct tally *tally);
/* Empties it, and goes back to its first block. */
void tally_clear(struct tally *tally);

/* What a simulator gives for a block. Values lie output by output, BLOCK_PATHS apart. */
struct block {
    const struct digest *digests;
    const double *values, *halved_values;
};

/* These two extend the range, and return false if memory runs out. */
bool tally_add(struct tally *tally, struct block block);
bool tally_unpack(struct tally *tally, struct unpacker *unpacker, uint64_t end);

void tally_pack(const struct tally *tally, struct packer *packer);

/* Over the whole range. The paths have one group. */
struct moments tally_moments(const struct tally *tally, size_t output, enum series series,
                             size_t group);

#endif
