/* A tally that is reduced at a site has to come out as the host's own, bit for bit. The site is the
 * device that SPL_DEVICE names, or for `reference` the host. */
#include "../architecture/support.h"

#include "device/reducer.h"
#include "engine/device.h"

enum { OUTPUTS = 5, BLOCKS = 70, LONG_BLOCKS = 2300, SHORT_OF_A_BLOCK = 334 };

static struct engine engine;

/* Smooth, with atoms, heavy-tailed, with two values, and with so few that no bit is dropped. */
static double value_of(size_t column, unsigned short state[3])
{
    double z = sqrt(-2 * log(1 - erand48(state))) * cos(2 * M_PI * erand48(state));
    const double values[OUTPUTS] = {z, fmin(fmax(z, -0.0), 1.3), -exp(30 * z), z > 1,
                                    z < 3 ? 0 : 1e6 + z};
    return values[column % OUTPUTS];
}

static struct results results_of(struct work *work, const struct statistics_request *request)
{
    size_t columns = request_columns(request), blocks = blocks_for(request->paths);
    double *values = NEW_ARRAY(work, double, blocks *columns *BLOCK_PATHS);
    double *summaries = NEW_ARRAY(work, double, blocks *summary_size(columns));
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = 0; i < blocks * columns; i++) {
        for (size_t path = 0; path < BLOCK_PATHS; path++)
            values[i * BLOCK_PATHS + path] = value_of(i % columns, state);
        digest_values(values + i * BLOCK_PATHS, paths_in_block(request->paths, i / columns),
                      digests_of(summaries + i / columns * summary_size(columns)) + i % columns);
    }
    return (struct results){
        {(char *)summaries, .size = blocks * summary_size(columns) * sizeof(double)},
        {(char *)values, .size = blocks * columns * BLOCK_PATHS * sizeof(double)}};
}

static struct array copy_at(struct work *work, struct site *site, struct array array)
{
    struct array *copy = engine_array(work);
    site_reserve(site, copy, array.size, 0);
    site_write(site, copy, 0, array.size, array.bytes);
    return *copy;
}

static struct packer packed(struct work *work, struct tally *tally)
{
    for (size_t i = 0; tally->sketches && i < tally->request->outputs; i++)
        sketch_sort(&tally->sketches[i]);
    struct packer packer = {0};
    tally_pack(tally, &packer);
    packer = (struct packer){NEW_ARRAY(work, unsigned char, packer.size), 0};
    tally_pack(tally, &packer);
    tally_free(tally);
    return packer;
}

static void start(struct tally *tally, const struct statistics_request *request, uint64_t first)
{
    assert_true(tally_start(tally, request, first));
    /* Small ones overflow often. */
    for (size_t i = 0; tally->sketches && i < request->outputs; i++)
        tally->sketches[i].limit = FEWEST_BUCKETS;
}

/* `cuts` rise from the first block to the end. The tally is fetched at every other one. */
static void assert_reduces(struct work *work, struct statistics_request request,
                           const uint64_t *cuts, size_t count)
{
    struct results results = results_of(work, &request);
    struct tally wanted, found;
    start(&wanted, &request, cuts[0]);
    for (uint64_t block = cuts[0]; block < cuts[count - 1]; block++)
        assert_true(tally_add(&wanted, launched_from(results, request_columns(&request), block)));

    bool is_on_device = engine_device(work, &engine)->kind != DEVICE_REFERENCE;
    struct site *site = engine_site(work, is_on_device ? &engine : NULL, &reduction);
    results = (struct results){copy_at(work, site, results.summaries),
                               copy_at(work, site, results.values)};
    start(&found, &request, cuts[0]);
    struct reducer reducer;
    reducer_start(&reducer, site, &found);
    for (size_t i = 1; i < count; i++) {
        assert_true(reducer_add(&reducer, results, cuts[i - 1], cuts[i] - cuts[i - 1]));
        if (i % 2 == 0)
            reducer_fetch(&reducer);
    }
    reducer_fetch_all(&reducer);
    reducer_release(&reducer);
    assert_int_equal(site->status, SPL_OK);
    assert_int_equal(found.end, wanted.end);
    struct packer a = packed(work, &wanted), b = packed(work, &found);
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.bytes, b.bytes, a.size);
}

WORK_TEST(every_way_of_sampling_with_quantiles)
{
    static const double level = 0.5;
    static const uint64_t whole[] = {0, BLOCKS}, pieces[] = {3, 4, 9, 10, 33, 67, BLOCKS};
    for (int way = 0; way < 4; way++) {
        const struct statistics_request request = {{way & 1 ? RNG_SOBOL : RNG_MWC64X, way & 2},
                                                   BLOCKS * BLOCK_PATHS - SHORT_OF_A_BLOCK,
                                                   .levels = &level,
                                                   1,
                                                   OUTPUTS,
                                                   .derivatives = 1};
        assert_reduces(work, request, way == 1 ? whole : pieces,
                       way == 1 ? COUNT_OF(whole) : COUNT_OF(pieces));
    }
}

WORK_TEST(subtrees_of_every_height)
{
    static const uint64_t cuts[] = {17, 2100, 2101, LONG_BLOCKS};
    assert_reduces(work,
                   (struct statistics_request){.paths = LONG_BLOCKS * BLOCK_PATHS, .outputs = 1},
                   cuts, COUNT_OF(cuts));
}

WORK_TEST(a_failed_path_is_left_to_the_host)
{
    const struct statistics_request request = {.paths = 3 * BLOCK_PATHS, .outputs = 1};
    struct results results = results_of(work, &request);
    ((double *)results.summaries.bytes)[2 * summary_size(1) + SUMMARY_FAILURES] = 1;
    struct tally tally;
    struct reducer reducer;
    start(&tally, &request, 0);
    reducer_start(&reducer, engine_site(work, NULL, &reduction), &tally);
    assert_false(reducer_add(&reducer, results, 0, 3));
    assert_true(reducer_add(&reducer, results, 0, 2));
    reducer_fetch_all(&reducer);
    assert_int_equal(tally.end, 2);
    reducer_release(&reducer);
    tally_free(&tally);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORK(every_way_of_sampling_with_quantiles),
        WITH_WORK(subtrees_of_every_height),
        WITH_WORK(a_failed_path_is_left_to_the_host),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    session_free(engine.session);
    return failures;
}
