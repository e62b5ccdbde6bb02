#include "montecarlo/combination.h"

enum { VALUE_BYTES = 16 << 20 };

/* The sources that have one plan are the rows of one simulator. */
struct pool {
    LIST(const struct binding *) bindings;
    struct simulator *simulator;
};

struct seat {
    size_t pool, row;
};

struct combination {
    struct simulator simulator;
    struct work *work;
    struct watch *watch;
    struct experiment *const *experiments;
    size_t width; /* of a group */
    LIST(struct pool) pools;
    struct seat **seats;        /* by experiment and source */
    double *summaries, *values; /* no values, if the sources' summaries are enough */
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

static void add_terms(const struct combination *combination, const struct path_source *source,
                      size_t block, struct launched launched, uint64_t place_in_row)
{
    size_t width = combination->width,
           paths = paths_in_block(combination->simulator.paths, place_in_row);
    double *summary = summary_at(combination, block);
    if (!combination->values && summary[SUMMARY_FAILURES] == 0)
        /* NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker): it has these, or values */
        memcpy(summary, launched.summaries, SUMMARY_HEADER * sizeof *summary);
    for (size_t i = 0; i < source->terms.count; i++) {
        struct term term = source->terms.items[i];
        if (place_in_row < term.first_block)
            continue;
        if (term.is_whole)
            memcpy(digests_of(summary) + term.estimator * width,
                   digests_of(launched.summaries) + term.group * width,
                   width * sizeof(struct digest));
        for (size_t output = 0; combination->values && output < width; output++) {
            double *restrict sums = values_at(combination, block, term.estimator * width + output);
            const double *restrict own =
                launched.values + (term.group * width + output) * BLOCK_PATHS;
            for (size_t path = 0; !term.thresholds && path < paths; path++)
                sums[path] += term.weight * own[path];
            for (size_t path = 0; term.thresholds && path < paths; path++)
                sums[path] += own[path] > term.thresholds[output] ? term.weight : 0;
        }
    }
}

/* Returns false if it was cancelled. */
static bool add_sources(const struct combination *combination, struct stretch stretch)
{
    const struct experiment *experiment = combination->experiments[stretch.row];
    uint64_t paths = combination->simulator.paths;
    for (size_t i = 0; i < experiment->sources.count; i++) {
        struct seat seat = combination->seats[stretch.row][i];
        struct simulator *simulator = combination->pools.items[seat.pool].simulator;
        if (i && watch_should_stop(combination->watch))
            return false;
        uint64_t end = experiment->sources.items[i]->end_block;
        if (end && stretch.first >= end)
            continue;
        size_t blocks = end && end - stretch.first < stretch.blocks ? (size_t)(end - stretch.first)
                                                                    : stretch.blocks;
        struct launched launched;
        spl_status status = simulator->launch(
            simulator, seat.row * blocks_for(paths) + stretch.first, blocks, &launched);
        if (status == SPL_CANCELLED)
            return false;
        engine_require(combination->work, status, &simulator->fault);
        for (size_t block = 0; block < blocks; block++)
            add_terms(combination, experiment->sources.items[i], stretch.place + block,
                      launched_from(launched, simulator->outputs, block), stretch.first + block);
    }
    return true;
}

static void sum_up(const struct combination *combination, size_t block, size_t paths)
{
    double *summary = summary_at(combination, block);
    static const double zeros[BLOCK_PATHS];
    const struct digest nothing = digest_of_values(zeros, paths);
    bool is_finite = true;
    for (size_t output = 0; output < combination->simulator.outputs; output++) {
        struct digest *digest = &digests_of(summary)[output];
        if (digest->moments.count == 0)
            *digest = combination->values
                          ? digest_of_values(values_at(combination, block, output), paths)
                          : nothing;
        is_finite &= isfinite(digest->moments.mean) != 0;
    }
    for (size_t path = is_finite || !combination->values ? 0 : paths; path-- > 0;) {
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
    for (size_t block = 0; combination->values && block < blocks; block++)
        for (size_t output = 0; output < simulator->outputs; output++)
            memset(values_at(combination, block, output), 0,
                   paths_in_block(simulator->paths, first_block + block) * sizeof(double));
    for (size_t place = 0; place < blocks;) {
        uint64_t first = (first_block + place) % row_blocks, left = row_blocks - first;
        struct stretch stretch = {(size_t)((first_block + place) / row_blocks), place,
                                  left < blocks - place ? (size_t)left : blocks - place, first};
        if (!add_sources(combination, stretch))
            return SPL_CANCELLED;
        place += stretch.blocks;
    }
    for (size_t block = 0; block < blocks; block++)
        sum_up(combination, block, paths_in_block(simulator->paths, first_block + block));
    *launched = (struct launched){combination->summaries, combination->values};
    return SPL_OK;
}

static struct seat take_seat(struct combination *combination, const struct binding *binding)
{
    size_t pool = 0;
    while (pool < combination->pools.count &&
           combination->pools.items[pool].bindings.items[0]->plan != binding->plan)
        pool++;
    if (pool == combination->pools.count)
        PUSH(combination->work, combination->pools, {0});
    PUSH(combination->work, combination->pools.items[pool].bindings, binding);
    return (struct seat){pool, combination->pools.items[pool].bindings.count - 1};
}

/* An estimator that takes several terms has to be summed path by path. Returns whether any is. */
static bool settle_terms(const struct experiment *experiment)
{
    unsigned *counts = NEW_ARRAY(experiment->run->work, unsigned, experiment->estimators);
    bool has_sums = false;
    for (size_t i = 0; i < experiment->sources.count; i++)
        for (size_t j = 0; j < experiment->sources.items[i]->terms.count; j++)
            counts[experiment->sources.items[i]->terms.items[j].estimator] +=
                !experiment->sources.items[i]->terms.items[j].first_block;
    for (size_t i = 0; i < experiment->sources.count; i++) {
        for (size_t j = 0; j < experiment->sources.items[i]->terms.count; j++) {
            struct term *term = &experiment->sources.items[i]->terms.items[j];
            term->is_whole = counts[term->estimator] == 1 && term->weight == 1 && !term->thresholds;
            has_sums |= !term->is_whole;
        }
    }
    return has_sums;
}

struct simulator *combination_new(struct experiment *const *experiments,
                                  struct simulation simulation)
{
    const struct run *run = experiments[0]->run;
    struct work *work = run->work;
    size_t width = model_outputs(run->model), outputs = width * experiments[0]->estimators;
    struct combination *combination = NEW(work, struct combination);
    *combination = (struct combination){
        {outputs, simulation.rows, simulation.paths, .fewest_blocks = 1, .launch = launch},
        work,
        simulation.watch,
        experiments,
        width,
        .seats = NEW_ARRAY(work, struct seat *, simulation.rows)};
    bool are_direct = true;
    for (size_t row = 0; row < simulation.rows; row++) {
        const struct experiment *experiment = experiments[row];
        combination->seats[row] = NEW_ARRAY(work, struct seat, experiment->sources.count);
        for (size_t i = 0; i < experiment->sources.count; i++)
            combination->seats[row][i] =
                take_seat(combination, experiment->sources.items[i]->binding);
        simulation.keeps_values |= settle_terms(experiment);
        are_direct &= experiment->estimators == 1;
    }

    struct simulator *own = &combination->simulator;
    size_t block_numbers = summary_size(outputs) + simulation.keeps_values * outputs * BLOCK_PATHS;
    own->most_blocks = (size_t)fmin(1 + VALUE_BYTES / (double)(block_numbers * sizeof(double)),
                                    (double)(simulation.rows * blocks_for(simulation.paths)));
    for (size_t i = 0; i < combination->pools.count; i++) {
        struct pool *pool = &combination->pools.items[i];
        simulation.bindings = pool->bindings.items;
        simulation.rows = pool->bindings.count;
        pool->simulator = job_simulator(run->job, simulation);
        if (are_direct)
            return pool->simulator;
        own->most_blocks =
            (size_t)fmin((double)own->most_blocks, (double)pool->simulator->most_blocks);
        own->fewest_blocks =
            (size_t)fmin((double)own->most_blocks, (double)pool->simulator->fewest_blocks);
    }
    combination->summaries = NEW_ARRAY(work, double, own->most_blocks *summary_size(outputs));
    if (simulation.keeps_values)
        combination->values = NEW_ARRAY(work, double, own->most_blocks *outputs *BLOCK_PATHS);
    return own;
}
