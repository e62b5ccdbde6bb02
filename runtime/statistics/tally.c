#include "statistics/tally.h"

#include <stdlib.h>

#include "kernel/reduction.h"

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

size_t tally_subtree_places(const struct tally *tally)
{
    size_t places = 2;
    for (uint64_t blocks = blocks_for(tally->request->paths); blocks > 1; blocks /= 2)
        places += 2;
    return places;
}

static const struct moments *subtree_at(const struct tally *tally, uint64_t first)
{
    return tally->subtrees +
           subtree_place(first, subtree_height(first, tally->end)) * tally_subtree_size(tally);
}

static uint64_t subtree_end(const struct tally *tally, uint64_t first)
{
    return first + (UINT64_C(1) << subtree_height(first, tally->end));
}

bool tally_start(struct tally *tally, const struct statistics_request *request, uint64_t first)
{
    *tally = (struct tally){request, first, first,
                            .groups = request->sampling.rng == RNG_SOBOL ? SOBOL_REPLICATES : 1};
    tally->width = are_units_paths(request) ? 1 : 1 + tally->groups;
    tally->subtrees =
        calloc(tally_subtree_places(tally) * tally_subtree_size(tally), sizeof *tally->subtrees);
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
    tally->end = tally->first;
}

void tally_free(struct tally *tally)
{
    tally_clear(tally);
    free(tally->subtrees);
    free(tally->tails);
    free(tally->sketches);
}

static void push(struct tally *tally, size_t place, unsigned height, struct moments moments)
{
    push_subtree(tally->subtrees + place, tally_subtree_size(tally), tally->first, tally->end,
                 height, moments);
}

void tally_push(struct tally *tally, const struct moments *subtree, unsigned height)
{
    for (size_t i = 0; i < tally_subtree_size(tally); i++)
        push(tally, i, height, subtree[i]);
    tally->end += UINT64_C(1) << height;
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

bool tally_add(struct tally *tally, struct launched block)
{
    const struct statistics_request *request = tally->request;
    for (size_t i = 0; i < request_columns(request); i++) {
        const struct digest *digest = &digests_of(block.summaries)[i];
        const double *values =
            request_needs_values(request) ? block.values + i * BLOCK_PATHS : NULL;
        for (size_t place = 0; place < tally->width; place++)
            push(
                tally, i * tally->width + place, 0,
                leaf_moments(digest, values, request->sampling.is_antithetic, place, tally->width));
        tails_add(&tally->tails[i], digest);
        /* A mean that is not finite fails the run. */
        if (tally->sketches && i < request->outputs && isfinite(digest->moments.mean) &&
            !sketch_add(&tally->sketches[i], values, (size_t)digest->moments.count))
            return false;
    }
    tally->end++;
    return true;
}

/* The later subtrees are the smaller, and are merged first. */
static struct moments moments_from(const struct tally *tally, uint64_t first, size_t place)
{
    return first == tally->end
               ? (struct moments){0}
               : moments_merge(subtree_at(tally, first)[place],
                               moments_from(tally, subtree_end(tally, first), place));
}

struct moments tally_moments(const struct tally *tally, size_t output, enum series series,
                             size_t group)
{
    return moments_from(tally, tally->first,
                        output * tally->width + offset_of(tally, series) + group);
}

void tally_pack(const struct tally *tally, struct packer *packer)
{
    for (uint64_t first = tally->first; first < tally->end; first = subtree_end(tally, first)) {
        const struct moments *subtree = subtree_at(tally, first);
        for (size_t i = 0; i < tally_subtree_size(tally); i++) {
            pack_real(packer, subtree[i].count);
            pack_real(packer, subtree[i].mean);
            pack_real(packer, subtree[i].squares);
        }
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
        unsigned height = subtree_height(tally->end, end);
        for (size_t i = 0; i < tally_subtree_size(tally); i++) {
            struct moments moments;
            moments.count = unpack_real(unpacker);
            moments.mean = unpack_real(unpacker);
            moments.squares = unpack_real(unpacker);
            push(tally, i, height, moments);
        }
        tally->end += UINT64_C(1) << height;
    }
    for (size_t i = 0; i < request_columns(tally->request); i++)
        tails_unpack(&tally->tails[i], unpacker);
    for (size_t i = 0; tally->sketches && i < tally->request->outputs; i++)
        if (!sketch_unpack(&tally->sketches[i], unpacker, paths))
            return false;
    return true;
}
