/* Parts and results as bytes, through the public interface. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../embedding/host.h"

#define PIECE ((uint64_t)SPL_PART_PATHS)

enum { PATHS = 45001, SHARES = 3 };

static const char source[] =
    "main k = fmap (\\w -> (max 0 (w 1 - k), average (w ^ 2) 1 > 1)) brownian\n";

static void open_job(struct host *host)
{
    assert_ok(host_open(host, source));
    assert_ok(spl_job_set_real(host->job, "k", 0.25));
    assert_ok(spl_job_set_dt(host->job, 0.5));
    assert_ok(spl_job_set_paths(host->job, PATHS));
}

/* It comes by way of its bytes. */
static spl_part *part_of(struct host *host, uint64_t first, uint64_t end)
{
    spl_part *part = NULL;
    assert_ok(spl_job_run_part(host->job, first, end, &part));
    size_t size = spl_part_to_bytes(part, NULL, 0);
    void *bytes = malloc(size);
    assert_int_equal(spl_part_to_bytes(part, bytes, size), size);
    spl_part_free(part);
    assert_ok(spl_part_from_bytes(host->context, bytes, size, &part));
    free(bytes);
    return part;
}

/* It frees the two. */
static spl_status join(struct host *host, spl_part *a, spl_part *b, spl_part **both)
{
    spl_status status = spl_job_merge_parts(host->job, (const spl_part *[]){a, b}, 2, both);
    spl_part_free(a);
    spl_part_free(b);
    return status;
}

/* The later shares are merged first, so that neither order nor grouping is that of one run. */
static spl_result *run_in_parts(struct host *host)
{
    spl_part *whole = part_of(host, 0, 0);
    while (spl_part_end(whole) < spl_part_goal(whole)) {
        uint64_t first = spl_part_end(whole), end = spl_part_goal(whole);
        spl_part *stage = part_of(host, end, end);
        for (uint64_t share = SHARES; share-- > 0;) {
            uint64_t start = first + (end - first) / PIECE * share / SHARES * PIECE;
            assert_ok(join(host, stage, part_of(host, start, spl_part_first(stage)), &stage));
        }
        assert_ok(join(host, stage, whole, &whole));
    }
    spl_result *result = NULL;
    assert_ok(spl_job_finish(host->job, whole, &result));
    spl_part_free(whole);
    return result;
}

static void assert_same_figures(const spl_result *a, const spl_result *b)
{
    double (*const getters[])(const spl_result *, size_t) = {
        spl_result_mean, spl_result_stddev,      spl_result_stderr,       spl_result_interval_low,
        spl_result_bias, spl_result_bias_stderr, spl_result_interval_high};
    assert_int_equal(spl_result_paths(a), spl_result_paths(b));
    assert_int_equal(spl_result_meets_tolerance(a), spl_result_meets_tolerance(b));
    assert_int_equal(spl_result_output_count(b), 2);
    assert_string_equal(spl_result_rng(a), spl_result_rng(b));
    for (size_t output = 0; output < 2; output++) {
        assert_string_equal(spl_result_output_name(a, output), spl_result_output_name(b, output));
        for (size_t i = 0; i < sizeof getters / sizeof *getters; i++)
            assert_true(getters[i](a, output) == getters[i](b, output));
        for (spl_quantile_figure i = SPL_QUANTILE_LEVEL; i <= SPL_QUANTILE_TAIL_HIGH; i++)
            assert_true(spl_result_quantile(a, output, 1, i) ==
                        spl_result_quantile(b, output, 1, i));
    }
}

static void parts_give_the_digits_of_one_run(void **rng)
{
    struct host host;
    open_job(&host);
    assert_ok(spl_job_set_rng(host.job, *rng));
    assert_ok(spl_job_set_bias(host.job, true));
    assert_ok(spl_job_set_quantiles(host.job, (double[]){0.1, 0.99}, 2));
    for (int variant = 0; variant < 4; variant++) {
        assert_ok(spl_job_set_antithetic(host.job, variant & 1));
        assert_ok(spl_job_set_tolerance(host.job, variant & 2 ? 0.003 : 0));
        spl_result *shared = run_in_parts(&host);
        assert_ok(host_price(&host, 0.25));
        assert_same_figures(host.result, shared);
        assert_int_equal(spl_result_paths(shared) < PATHS, variant >= 2);
        spl_result_free(shared);
    }
    host_close(&host);
}

static void a_widened_interval_survives_parts_and_bytes(void **state)
{
    (void)state;
    struct host h;
    assert_ok(host_open(&h, "main k = fmap (\\u -> (u ^ (-1 / k), -(u ^ (-2 / k)))) uniform\n"));
    assert_ok(spl_job_set_paths(h.job, PATHS));
    assert_ok(spl_job_set_greeks(h.job, "k"));
    assert_ok(spl_job_set_quantiles(h.job, (double[]){0.1, 0.99}, 2));
    assert_ok(spl_job_set_bias(h.job, true));
    assert_ok(host_price(&h, 1.7));
    assert_true(spl_result_widened_stderr(h.result, 0) > spl_result_stderr(h.result, 0));
    assert_true(isinf(spl_result_interval_low(h.result, 1)));

    spl_result *shared = run_in_parts(&h), *copy = NULL;
    unsigned char bytes[4096];
    size_t size = spl_result_to_bytes(shared, bytes, sizeof bytes);
    assert_in_range(size, 1, sizeof bytes);
    assert_ok(spl_result_from_bytes(h.context, bytes, size, &copy));
    assert_same_figures(h.result, copy);
    for (spl_greek_figure i = SPL_GREEK_MEAN; i <= SPL_GREEK_HIGH; i++)
        assert_true(spl_result_greek(h.result, 0, 0, i) == spl_result_greek(copy, 0, 0, i));
    spl_result_free(copy);
    spl_result_free(shared);
    host_close(&h);
}

static void assert_refused(const struct host *host, spl_status status, const char *reason)
{
    assert_bad_argument(status);
    assert_contains(spl_context_error(host->context), reason);
}

static void gaps_overlaps_and_bad_bounds_are_refused(void **state)
{
    (void)state;
    struct host h;
    open_job(&h);
    spl_part *part = NULL;
    assert_refused(&h, join(&h, part_of(&h, 0, PIECE), part_of(&h, 2 * PIECE, 3 * PIECE), &part),
                   "leave a gap");
    assert_refused(&h, join(&h, part_of(&h, 0, PIECE), part_of(&h, 0, PIECE), &part), "overlap");
    assert_refused(&h, spl_job_merge_parts(h.job, (const spl_part *[]){NULL}, 0, &part),
                   "no parts");
    assert_bad_call(spl_job_merge_parts(h.job, (const spl_part *[]){NULL}, 1, &part));
    assert_refused(&h, spl_job_run_part(h.job, 0, 1000, &part), "multiple of 1024");
    assert_refused(&h, spl_job_run_part(h.job, PIECE, 0, &part), "in order");
    assert_refused(&h, spl_job_run_part(h.job, 0, 64 * PIECE, &part), "within the run");
    assert_null(part);
    const uint64_t ranges[][2] = {{0, 0}, {0, PIECE}, {PIECE, PATHS}};
    for (size_t i = 0; i < sizeof ranges / sizeof *ranges; i++) {
        part = part_of(&h, ranges[i][0], ranges[i][1]);
        assert_refused(&h, spl_job_finish(h.job, part, &h.result), "not the whole run");
        spl_part_free(part);
    }
    host_close(&h);
}

static void no_part_slips_past_a_checkpoint(void **state)
{
    (void)state;
    struct host h;
    open_job(&h);
    assert_ok(spl_job_set_tolerance(h.job, 1));
    spl_part *part = NULL, *whole = part_of(&h, 0, PATHS);
    uint64_t stop = spl_part_end(whole);
    assert_int_equal(stop, 16384);
    assert_int_equal(spl_part_goal(whole), stop);
    assert_refused(&h, spl_job_run_part(h.job, PIECE, stop + PIECE, &part), "checkpoint");
    assert_refused(&h, join(&h, part_of(&h, PIECE, stop), part_of(&h, stop, stop + PIECE), &part),
                   "checkpoint");
    assert_refused(&h, join(&h, whole, part_of(&h, stop, stop + PIECE), &part), "tolerance is met");
    host_close(&h);
}

static spl_status change_job(struct host *host, int change)
{
    switch (change) {
    case 0:
        return spl_job_set_real(host->job, "k", 0.5);
    case 1:
        return spl_job_set_seed(host->job, 2);
    case 2:
        return spl_job_set_dt(host->job, 0.25);
    case 3:
        return spl_job_set_rng(host->job, "mrg32k3a");
    case 4:
        return spl_job_set_quantiles(host->job, &(double){0.5}, 1);
    case 5:
        return spl_job_set_paths(host->job, PATHS + 1);
    default:
        spl_job_free(host->job);
        char other[sizeof source];
        *strchr(memcpy(other, source, sizeof source), '2') = '4';
        spl_program_free(host->program);
        assert_ok(spl_program_from_string(host->context, "model.spl", other, &host->program));
        assert_ok(spl_job_new(host->context, host->program, NULL, &host->job));
        assert_ok(spl_job_set_real(host->job, "k", 0.25));
        assert_ok(spl_job_set_dt(host->job, 0.5));
        return spl_job_set_paths(host->job, PATHS);
    }
}

static void a_part_of_another_job_is_refused(void **state)
{
    (void)state;
    for (int change = 0; change <= 6; change++) {
        struct host h;
        open_job(&h);
        spl_part *part = NULL, *earlier = part_of(&h, 0, PIECE);
        uint64_t fingerprint = spl_job_fingerprint(h.job);
        assert_ok(change_job(&h, change));
        assert_int_not_equal(spl_job_fingerprint(h.job), fingerprint);
        assert_refused(&h, join(&h, earlier, part_of(&h, PIECE, 2 * PIECE), &part), "another job");
        host_close(&h);
    }
}

static void damaged_bytes_are_refused(void **state)
{
    (void)state;
    struct host h;
    open_job(&h);
    spl_part *part = part_of(&h, 0, PIECE), *read = NULL;
    unsigned char bytes[4096] = {0};
    size_t size = spl_part_to_bytes(part, bytes, 8);
    assert_int_equal(bytes[0], 0);
    assert_in_range(spl_part_to_bytes(part, bytes, sizeof bytes), 1, sizeof bytes);
    for (size_t i = 0; i < size; i++) {
        assert_bad_argument(spl_part_from_bytes(h.context, bytes, i, &read));
        bytes[i] ^= 0x80;
        assert_refused(&h, spl_part_from_bytes(h.context, bytes, size, &read),
                       i < 8    ? "something else"
                       : i < 16 ? "another release"
                                : "damaged");
        bytes[i] ^= 0x80;
    }
    assert_refused(&h, spl_result_from_bytes(h.context, bytes, size, &h.result), "something else");
    spl_part_free(part);
    host_close(&h);
}

static void a_result_survives_as_bytes(void **state)
{
    (void)state;
    struct host h;
    open_job(&h);
    assert_ok(spl_job_set_rng(h.job, "sobol"));
    assert_ok(spl_job_set_bias(h.job, true));
    assert_ok(spl_job_set_quantiles(h.job, (double[]){0.1, 0.99}, 2));
    assert_ok(host_price(&h, 0.25));
    unsigned char bytes[4096];
    size_t size = spl_result_to_bytes(h.result, bytes, sizeof bytes);
    assert_in_range(size, 1, sizeof bytes);
    spl_result *copy = NULL;
    assert_bad_argument(spl_result_from_bytes(h.context, bytes, size - 1, &copy));
    assert_ok(spl_result_from_bytes(h.context, bytes, size, &copy));
    assert_same_figures(h.result, copy);
    assert_int_equal(spl_result_output_type(copy, 1), SPL_TYPE_BOOL);
    spl_result_free(copy);
    host_close(&h);
}

static void bad_options_are_refused(void **state)
{
    (void)state;
    struct host h;
    open_job(&h);
    assert_bad_argument(spl_job_set_rng(h.job, "dice"));
    assert_bad_argument(spl_job_set_tolerance(h.job, NAN));
    assert_bad_argument(spl_job_set_tolerance(h.job, -1));
    assert_bad_argument(spl_job_set_quantiles(h.job, (double[]){0.5, 1}, 2));
    assert_bad_argument(spl_job_set_quantiles(h.job, &(double){0.5}, SPL_MOST_QUANTILES + 1));
    assert_bad_call(spl_job_set_quantiles(h.job, NULL, 1));
    assert_ok(host_price(&h, 0.25));
    assert_int_equal(spl_result_quantile_count(h.result), 0);
    assert_true(isnan(spl_result_quantile(h.result, 0, 0, SPL_QUANTILE_VALUE)));
    assert_true(isnan(spl_result_bias(h.result, 0)));
    host_close(&h);
}

static void the_version_macros_are_the_librarys(void **state)
{
    (void)state;
    char version[32];
    snprintf(version, sizeof version, "%d.%d.%d", SPL_VERSION_MAJOR, SPL_VERSION_MINOR,
             SPL_VERSION_PATCH);
    assert_string_equal(version, spl_version());
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(parts_give_the_digits_of_one_run, "mwc64x"),
        cmocka_unit_test_prestate(parts_give_the_digits_of_one_run, "mrg32k3a"),
        cmocka_unit_test_prestate(parts_give_the_digits_of_one_run, "sobol"),
        cmocka_unit_test(a_widened_interval_survives_parts_and_bytes),
        cmocka_unit_test(gaps_overlaps_and_bad_bounds_are_refused),
        cmocka_unit_test(no_part_slips_past_a_checkpoint),
        cmocka_unit_test(a_part_of_another_job_is_refused),
        cmocka_unit_test(damaged_bytes_are_refused),
        cmocka_unit_test(a_result_survives_as_bytes),
        cmocka_unit_test(bad_options_are_refused),
        cmocka_unit_test(the_version_macros_are_the_librarys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
