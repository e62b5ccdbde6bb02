#include "statistics/tally.h"

#include <float.h>
#include <stdlib.h>

/* A sketch of the usual size takes 2 MB. */
enum { USUAL_BUCKETS = 1 << 15, BUCKETS_IN_ALL = 1 << 22 };

static bool are_units_paths(const struct statistics_request *request)
{
    return !request->sampling.is_antithetic && request->sampling.rng != RNG_SOBOL;
}

bool request_needs_values(const struct statistics_request *request)
{
    return !are_units_paths(request) || request->level_count;
}

/* Where a series starts among an output's moments. */
static size_t offset_of(const struct tally *tally, enum series series)
{
    return series == SERIES_UNITS && !are_units_paths(tally->request);
}

static size_t subtree_size(const struct tally *tally)
{
    return request_columns(tally->request) * tally->width;
}

static struct moments *subtree_at(const struct tally *tally, size_t index)
{
    return tally->subtrees + index * subtree_size(tally);
}

bool tally_start(struct tally *tally, const struct statistics_request *request, uint64_t first)
{
    *tally = (struct tally){request, first, first,
                            .groups = request->sampling.rng == RNG_SOBOL ? SOBOL_REPLICATES : 1};
    tally->width = are_units_paths(request) ? 1 : 1 + tally->groups;
    /* There are at most two of each height, and one that is being added. */
    size_t most = 1;
    for (uint64_t blocks = blocks_for(request->paths); blocks; blocks /= 2)
        most += 2;
    tally->subtrees = calloc(most * subtree_size(tally), sizeof *tally->subtrees);
    tally->tails = calloc(request_columns(request), sizeof *tally->tails);
    if (!tally->subtrees || !tally->tails)
        return false;
    if (!request->level_count)
        return true;

    size_t limit = USUAL_BUCKETS;
    while (limit > FEWEST_BUCKETS && limit * request->outputs > BUCKETS_IN_ALL)
        limit /= 2;
    tally->sketches = calloc(request->outputs, sizeof *tally->sketches);
    for (size_t i = 0; tally->sketches && i < request->outputs; i++)
        tally->sketches[i].limit = limit;
    return tally->sketches;
}

void tally_clear(struct tally *tally)
{
    for (size_t i = 0; tally->sketches && i < tally->request->outputs; i++)
        sketch_clear(&tally->sketches[i]);
    for (size_t i = 0; tally->tails && i < request_columns(tally->request); i++)
        tally->tails[i].sides[BELOW].count = tally->tails[i].sides[ABOVE].count = 0;
    tally->count = 0;
    tally->end = tally->first;
}

void tally_free(struct tally *tally)
{
    tally_clear(tally);
    free(tally->subtrees);
    free(tally->tails);
    free(tally->sketches);
}

/* Takes in the subtree that has been written after the last, and joins it to its left siblings. */
static void push(struct tally *tally, unsigned height)
{
    uint64_t start = tally->end;
    tally->end += UINT64_C(1) << height;
    while (tally->count && tally->heights[tally->count - 1] == height && start >> height & 1) {
        const struct moments *right = subtree_at(tally, tally->count);
        struct moments *left = subtree_at(tally, --tally->count);
        for (size_t i = 0; i < subtree_size(tally); i++)
            left[i] = moments_merge(left[i], right[i]);
        height++;
    }
    tally->heights[tally->count++] = (unsigned char)height;
}

struct moments moments_of_values(const double *values, size_t count, size_t stride)
{
    double shift = count ? *values : 0, taken = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < count; i += stride) {
        double deviation = values[i] - shift;
        taken++;
        sum += deviation;
        squares += deviation * deviation;
    }
    return moments_of_sums(taken, shift, sum, squares);
}

struct digest digest_of_values(const double *values, size_t count)
{
    struct digest digest = {.moments = moments_of_values(values, count, 1)};
    for (size_t i = 0; i < STRANDS; i++) {
        digest.least[i] = INFINITY;
        digest.greatest[i] = -INFINITY;
    }
    /* Whole rounds have a loop of their own, which is vectorised. */
    size_t whole = count - count % STRANDS;
    for (size_t first = 0; first < whole; first += STRANDS)
        for (size_t i = 0; i < STRANDS; i++)
            digest_deal(&digest, i, values[first + i]);
    for (size_t i = whole; i < count; i++)
        digest_deal(&digest, i - whole, values[i]);
    return digest;
}

/* A block holds whole rounds of the replicates, so its first unit is in group 0. */
static void deal_units(const struct tally *tally, const double *values, size_t count,
                       struct moments *groups)
{
    double pairs[BLOCK_PATHS / 2];
    if (tally->request->sampling.is_antithetic) {
        count /= 2;
        for (size_t i = 0; i < count; i++)
            pairs[i] = values[2 * i] / 2 + values[2 * i + 1] / 2;
        values = pairs;
    }
    for (size_t group = 0; group < tally->groups; group++)
        groups[group] =
            moments_of_values(values + group, group < count ? count - group : 0, tally->groups);
}

static bool add_values(struct tally *tally, struct launched block, size_t output,
                       struct moments *own)
{
    size_t count = (size_t)own->count;
    const double *values = block.values + output * BLOCK_PATHS;
    /* Squares that underflow must not pass for a constant, as the mean of pairs may be 0 too. */
    for (size_t i = 1; i < count && own->squares == 0; i++)
        own->squares = values[i] == values[0] ? 0 : DBL_TRUE_MIN;
    if (!are_units_paths(tally->request))
        deal_units(tally, values, count, own + offset_of(tally, SERIES_UNITS));
    /* A mean that is not finite fails the run. */
    return !tally->sketches || output >= tally->request->outputs || !isfinite(own->mean) ||
           sketch_add(&tally->sketches[output], values, count);
}

bool tally_add(struct tally *tally, struct launched block)
{
    for (size_t i = 0; i < request_columns(tally->request); i++) {
        struct moments *own = subtree_at(tally, tally->count) + i * tally->width;
        *own = digests_of(block.summaries)[i].moments;
        tails_add(&tally->tails[i], &digests_of(block.summaries)[i]);
        if (request_needs_values(tally->request) && !add_values(tally, block, i, own))
            return false;
    }
    push(tally, 0);
    return true;
}

struct moments tally_moments(const struct tally *tally, size_t output, enum series series,
                             size_t group)
{
    size_t place = output * tally->width + offset_of(tally, series) + group;
    struct moments total = {0};
    for (size_t i = tally->count; i-- > 0;)
        total = moments_merge(subtree_at(tally, i)[place], total);
    return total;
}

void tally_pack(const struct tally *tally, struct packer *packer)
{
    for (size_t i = 0; i < tally->count * subtree_size(tally); i++) {
        pack_real(packer, tally->subtrees[i].count);
        pack_real(packer, tally->subtrees[i].mean);
        pack_real(packer, tally->subtrees[i].squares);
    }
    for (size_t i = 0; i < request_columns(tally->request); i++)
        tails_pack(&tally->tails[i], packer);
    for (size_t i = 0; tally->sketches && i < tally->request->outputs; i++)
        sketch_pack(&tally->sketches[i], packer);
}

bool tally_unpack(struct tally *tally, struct unpacker *unpacker, uint64_t end)
{
    uint64_t paths = paths_before(tally->request, end) - paths_before(tally->request, tally->end);
    while (tally->end < end) {
        struct moments *subtree = subtree_at(tally, tally->count);
        for (size_t i = 0; i < subtree_size(tally); i++) {
            subtree[i].count = unpack_real(unpacker);
            subtree[i].mean = unpack_real(unpacker);
            subtree[i].squares = unpack_real(unpacker);
        }
        unsigned height = 0;
        while (!(tally->end >> height & 1) && (end - tally->end) >> height > 1)
            height++;
        push(tally, height);
    }
    for (size_t i = 0; i < request_columns(tally->request); i++)
        tails_unpack(&tally->tails[i], unpacker);
    for (size_t i = 0; tally->sketches && i < tally->request->outputs; i++)
        if (!sketch_unpack(&tally->sketches[i], unpacker, paths))
            return false;
    return true;
}
