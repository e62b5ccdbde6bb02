/* All that is kept of a range of paths. Tallies of neighbouring ranges join into the very tally of
 * the whole range; kernel/subtrees.cl says how its moments do. */
#ifndef SPL_STATISTICS_TALLY_H
#define SPL_STATISTICS_TALLY_H

#include "sampling.h"
#include "simulator.h"
#include "statistics/sketch.h"
#include "statistics/tail.h"

/* What is known of an output before any path. */
enum output_range { RANGE_ANY, RANGE_BOOL, RANGE_CONSTANT };

/* What a run is to find out. */
struct statistics_request {
    struct sampling sampling;
    uint64_t paths;   /* with a tolerance, the most */
    double tolerance; /* or 0 */
    const double *levels;
    size_t level_count; /* of quantiles */
    size_t outputs;
    const enum output_range *ranges; /* or NULL, if no interval is wanted */
    /* Columns after the outputs, such as Greeks, which get only a mean and its error. They come in
     * groups with one for each output. */
    size_t derivatives;
    uint64_t island_paths; /* if it is not 0, errors come from the means of islands of so many */
};

static inline size_t request_columns(const struct statistics_request *request)
{
    return request->outputs + request->derivatives;
}

/* The columns, and then the value and the tail mean of each output's quantiles. */
static inline size_t request_figures(const struct statistics_request *request)
{
    return request_columns(request) + 2 * request->outputs * request->level_count;
}

/* Of every `stride`th one among the first `count`. */
struct moments moments_of_values(const double *values, size_t count, size_t stride);

/* Whether the blocks' summaries are too little, so that each path's outputs are needed. */
bool request_needs_values(const struct statistics_request *request);

/* The paths before a block. */
static inline uint64_t paths_before(const struct statistics_request *request, uint64_t block)
{
    return block < blocks_for(request->paths) ? block * BLOCK_PATHS : request->paths;
}

/* What moments are kept of, for each output. A unit is a path, or the mean of a mirrored pair. */
enum series { SERIES_PATHS, SERIES_UNITS };

/* Errors that no path of the run shows. */
struct fit_errors {
    const double *errors; /* a standard error for each of the request's figures; or NULL */
    double widening;      /* of their intervals, for heavy tails: from 1 to infinity */
};

struct tally {
    const struct statistics_request *request;
    uint64_t first, end;      /* blocks */
    size_t groups;            /* the replicates that units are dealt into, or 1 */
    size_t width;             /* the moments of one output in one subtree */
    struct moments *subtrees; /* by subtree_place */
    struct tails *tails;      /* for each column */
    struct sketch *sketches;  /* for each output */
    struct fit_errors fit;
    const double *island_means; /* for each island in its range, of every column */
};

/* The moments of one subtree. */
static inline size_t tally_subtree_size(const struct tally *tally)
{
    return request_columns(tally->request) * tally->width;
}

/* How many places its subtrees need. */
size_t tally_subtree_places(const struct tally *tally);

/* An empty one, at a block. It returns false if memory runs out, and must be freed either way. */
bool tally_start(struct tally *tally, const struct statistics_request *request, uint64_t first);
void tally_free(struct tally *tally);
/* Empties it, and goes back to its first block. */
void tally_clear(struct tally *tally);

/* These two extend the range, and return false if memory runs out. */
bool tally_add(struct tally *tally, struct launched block);
bool tally_unpack(struct tally *tally, struct unpacker *unpacker, uint64_t end);

/* Extends the range by a subtree's moments alone. */
void tally_push(struct tally *tally, const struct moments *subtree, unsigned height);

void tally_pack(const struct tally *tally, struct packer *packer);

/* Over the whole range. The paths have one group. */
struct moments tally_moments(const struct tally *tally, size_t output, enum series series,
                             size_t group);

#endif
