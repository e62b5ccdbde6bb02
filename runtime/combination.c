#include "combination.h"

#include <stdlib.h>

enum { VALUE_BYTES = 16 << 20 };

struct combination {
    struct simulator simulator;
    struct combination_request request;
    double *summaries, *values;
};

/* Some blocks of one row, and where they are in the launch. */
struct stretch {
    size_t row, place, blocks;
    uint64_t first; /* within the row */
};

static double *values_at(const struct combination *combination, size_t block, size_t output)
{
    return combination->values + (block * combination->simulator.outputs + output) * BLOCK_PATHS;
}

static double *summary_at(const struct combination *combination, size_t block)
{
    return combination->summaries + block * summary_size(combination->simulator.outputs);
}

static void add_terms(const struct combination *combination, const struct ingredient *ingredient,
                      size_t block, struct launched launched, size_t paths)
{
    size_t width = combination->request.width;
    for (size_t i = 0; i < ingredient->count; i++) {
        struct summand term = ingredient->terms[i];
        if (term.is_whole)
            memcpy(summary_at(combination, block) + summary_size(term.formula * width),
                   launched.summaries + summary_size(term.band * width),
                   width * sizeof(struct digest));
        for (size_t output = 0; output < width; output++) {
            double *restrict sums = values_at(combination, block, term.formula * width + output);
            const double *restrict own =
                launched.values + (term.band * width + output) * BLOCK_PATHS;
            for (size_t path = 0; path < paths; path++)
                sums[path] += term.weight * own[path];
        }
    }
}

static spl_status mix(const struct combination *combination, struct stretch stretch)
{
    const struct combination_request *request = &combination->request;
    const struct mixture *mixture = &request->rows[stretch.row];
    for (size_t i = 0; i < mixture->count; i++) {
        const struct ingredient *ingredient = &mixture->ingredients[i];
        struct simulator *source = request->sources[ingredient->source];
        if (i && watch_should_stop(request->watch))
            return SPL_CANCELLED;
        struct launched launched;
        spl_status status =
            source->launch(source, ingredient->row * blocks_for(request->paths) + stretch.first,
                           stretch.blocks, &launched);
        if (status != SPL_OK)
            return status;
        for (size_t block = 0; block < stretch.blocks; block++) {
            add_terms(combination, ingredient, stretch.place + block, launched,
                      (size_t)paths_in_block(request->paths, stretch.first + block));
            launched.summaries += summary_size(source->outputs);
            launched.values += source->outputs * BLOCK_PATHS;
        }
    }
    return SPL_OK;
}

static void sum_up(const struct combination *combination, size_t block, size_t paths)
{
    double *summary = summary_at(combination, block);
    bool is_finite = true;
    for (size_t output = 0; output < combination->simulator.outputs; output++) {
        struct digest *digest = &digests_of(summary)[output];
        if (digest->moments.count == 0)
            *digest = digest_of_values(values_at(combination, block, output), paths);
        is_finite &= isfinite(digest->moments.mean) != 0;
    }
    for (size_t path = is_finite ? 0 : paths; path-- > 0;) {
        bool has_failed = false;
        for (size_t output = 0; output < combination->simulator.outputs; output++)
            has_failed |= !isfinite(values_at(combination, block, output)[path]);
        summary[SUMMARY_FAILURES] += has_failed;
        summary[SUMMARY_FIRST_FAILURE] = has_failed ? (double)path : summary[SUMMARY_FIRST_FAILURE];
    }
}

static spl_status launch(struct simulator *simulator, uint64_t first_block, size_t blocks,
                         struct launched *launched)
{
    const struct combination *combination = (struct combination *)simulator;
    uint64_t row_blocks = blocks_for(simulator->paths);
    memset(combination->summaries, 0, blocks * summary_size(simulator->outputs) * sizeof(double));
    for (size_t block = 0; block < blocks; block++)
        for (size_t output = 0; output < simulator->outputs; output++)
            memset(values_at(combination, block, output), 0,
                   (size_t)paths_in_block(simulator->paths, first_block + block) * sizeof(double));
    for (size_t place = 0; place < blocks;) {
        uint64_t first = (first_block + place) % row_blocks, left = row_blocks - first;
        struct stretch stretch = {(size_t)((first_block + place) / row_blocks), place,
                                  left < blocks - place ? (size_t)left : blocks - place, first};
        spl_status status = mix(combination, stretch);
        if (status != SPL_OK)
            return status;
        place += stretch.blocks;
    }
    for (size_t block = 0; block < blocks; block++)
        sum_up(combination, block, (size_t)paths_in_block(simulator->paths, first_block + block));
    *launched = (struct launched){combination->summaries, combination->values};
    return SPL_OK;
}

spl_status combination_new(struct combination_request request, struct simulator **simulator)
{
    size_t outputs = request.width * request.formulas,
           bytes = outputs * BLOCK_PATHS * sizeof(double);
    size_t fewest = 1, most = 1 + VALUE_BYTES / bytes;
    for (size_t i = 0; i < MOST_SOURCES; i++) {
        const struct simulator *source = request.sources[i];
        if (source && source->most_blocks < most)
            most = source->most_blocks;
        if (source && source->fewest_blocks > fewest)
            fewest = source->fewest_blocks;
    }
    struct combination *combination = malloc(sizeof *combination);
    if (!combination)
        return SPL_NO_MEMORY;
    *combination = (struct combination){
        {outputs, request.row_count, request.paths, fewest < most ? fewest : most, most, launch},
        request,
        .summaries = malloc(most * summary_size(outputs) * sizeof(double)),
        .values = malloc(most * bytes),
    };
    if (!combination->summaries || !combination->values) {
        combination_free(&combination->simulator);
        return SPL_NO_MEMORY;
    }
    *simulator = &combination->simulator;
    return SPL_OK;
}

void combination_free(struct simulator *simulator)
{
    struct combination *combination = (struct combination *)simulator;
    if (!combination)
        return;
    free(combination->summaries);
    free(combination->values);
    free(combination);
}
