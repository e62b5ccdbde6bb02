/* The promises of splrt.h about vector arguments, batches and samples. */
#include <math.h>
#include <string.h>

#include "host.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static double mean_of_run(struct host *host)
{
    spl_result_free(host->result);
    assert_ok(spl_job_run(host->job, &host->result));
    return spl_result_mean(host->result, 0);
}

static void assert_builds(const struct host *host, uint64_t builds)
{
    assert_int_equal(spl_context_build_count(host->context), is_on_device() ? builds : 0);
}

static void vectors_and_matrices_are_copied_row_after_row(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, "main m v = matVec m v"));
    assert_int_equal(spl_job_parameter_type(host.job, 0), SPL_TYPE_MATRIX);
    assert_int_equal(spl_job_parameter_type(host.job, 1), SPL_TYPE_VECTOR);
    assert_bad_argument(spl_job_list_outputs(host.job, &(size_t){0}));

    double m[] = {1, 2, 3, 4, 5, 6}, v[] = {1, 10, 100};
    assert_ok(spl_job_set_matrix(host.job, "m", m, 2, 3));
    assert_ok(spl_job_set_vector(host.job, "v", v, 3));
    m[0] = v[0] = NAN;
    assert_bad_argument(spl_job_set_vector(host.job, "v", v, 3));
    assert_bad_argument(spl_job_set_vector(host.job, "m", v + 1, 2));
    assert_bad_argument(spl_job_set_real(host.job, "v", 1));
    assert_bad_call(spl_job_set_vector(host.job, "v", NULL, 1));
    assert_int_equal(spl_job_set_matrix(host.job, "m", m, SIZE_MAX, 2), SPL_PROGRAM_ERROR);
    assert_int_equal(spl_job_set_matrix(host.job, "m", m, 4001, 4000), SPL_PROGRAM_ERROR);
    assert_true(mean_of_run(&host) == 321 && spl_result_mean(host.result, 1) == 654);
    assert_string_equal(spl_result_output_name(host.result, 1), "value[1]");

    assert_ok(spl_job_set_vector(host.job, "v", NULL, 0));
    assert_int_equal(spl_job_list_outputs(host.job, &(size_t){0}), SPL_PROGRAM_ERROR);
    assert_contains(spl_context_error(host.context), "3 and another 0");
    assert_ok(spl_job_set_matrix(host.job, "m", NULL, 2, 0));
    assert_true(mean_of_run(&host) == 0);
    host_close(&host);
}

/* It gives the sum of the dates, by way of a process whose value is its time. */
static void assert_sums_dates(struct host *host, const char *dates, double sum, uint64_t builds)
{
    assert_ok(spl_job_set_expression(host->job, "dates", dates));
    assert_true(mean_of_run(host) == sum);
    assert_builds(host, builds);
}

static void only_a_new_length_or_disorder_needs_a_new_kernel(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, "main dates = fmap (\\p -> sum (map p dates))"
                               " (iterateExact 0 (\\_ t _ -> fmap (max t) uniform))"));
    assert_sums_dates(&host, "[1, 2, 3, 4, 5, 6, 7]", 28, 1);
    assert_sums_dates(&host, "[0, 0, 2, 4, 6, 8, 9]", 29, 1);
    assert_sums_dates(&host, "[9, 8, 9, 8, 9, 8, 9]", 60, 2);
    assert_sums_dates(&host, "[1, 1, 2, 2, 3, 3, 4]", 16, 2);
    /* These are more dates than its table has room for. */
    assert_sums_dates(&host, "[9, 8, 7, 6, 5, 4, 3]", 42, 3);
    assert_sums_dates(&host, "[1, 2]", 3, 4);
    host_close(&host);
}

static void each_row_gives_the_digits_that_it_would_alone(void **state)
{
    (void)state;
    static const double strikes[] = {90, NAN, 110};
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_bad_argument(spl_job_run_batch(host.job, &host.batch));
    assert_ok(spl_job_set_column(host.job, "k", strikes, COUNT_OF(strikes)));
    assert_bad_argument(spl_job_run(host.job, &host.result));
    assert_ok(spl_job_run_batch(host.job, &host.batch));
    assert_int_equal(spl_batch_rows(host.batch), 3);

    double means[3];
    spl_batch_means(host.batch, 0, means, COUNT_OF(means));
    assert_true(isnan(means[1]));
    assert_null(spl_batch_result(host.batch, 1));
    assert_contains(spl_diagnostic_message(spl_batch_error(host.batch, 1)), "NaN");
    for (size_t row = 0; row < 3; row += 2) {
        assert_null(spl_batch_error(host.batch, row));
        assert_true(is_estimate_of(spl_batch_result(host.batch, row), call_price(strikes[row])));
        assert_ok(host_price(&host, strikes[row]));
        assert_true(spl_result_mean(host.result, 0) == means[row]);
    }
    assert_null(spl_batch_result(host.batch, 3));
    assert_builds(&host, 1);
    host_close(&host);
}

static void rows_may_differ_in_length_and_outlive_their_job(void **state)
{
    (void)state;
    static const double lengths[] = {2, 7, 2.5, 2}, scales[] = {1, 10, 1, 100};
    struct host host;
    assert_ok(host_open(&host, "main n scale = scale * reverse (range n)"));
    assert_ok(spl_job_set_column(host.job, "n", lengths, 4));
    assert_ok(spl_job_set_column(host.job, "scale", scales, 3));
    assert_bad_argument(spl_job_run_batch(host.job, &host.batch));
    assert_ok(spl_job_set_column(host.job, "scale", scales, 4));
    spl_batch *batch = NULL;
    assert_ok(spl_job_run_batch(host.job, &batch));
    host_close(&host);

    double means[4];
    spl_batch_means(batch, 0, means, COUNT_OF(means));
    assert_true(means[0] == 1 && means[1] == 60 && isnan(means[2]) && means[3] == 100);
    assert_string_equal(spl_diagnostic_code(spl_batch_error(batch, 2)), "length");
    assert_string_equal(spl_result_output_name(spl_batch_result(batch, 1), 6), "value[6]");
    assert_int_equal(spl_result_output_count(spl_batch_result(batch, 3)), 2);
    spl_batch_free(batch);
}

static void each_row_has_its_own_remarks(void **state)
{
    (void)state;
    struct host host;
    double strikes[150];
    for (size_t row = 0; row < COUNT_OF(strikes); row++)
        strikes[row] = row == 1 ? NAN : row % 10 ? 9 : 0;
    assert_ok(host_open(&host, "main k = fmap (\\z -> max 0 (z - k)) normal"));
    assert_ok(spl_job_set_paths(host.job, 64));
    assert_ok(spl_job_set_column(host.job, "k", strikes, COUNT_OF(strikes)));
    assert_ok(spl_job_run_batch(host.job, &host.batch));
    assert_int_equal(spl_context_diagnostic_count(host.context), 1);
    const spl_diagnostic *summary = spl_context_diagnostic(host.context, 0);
    assert_int_equal(spl_diagnostic_row(summary), 2);
    assert_contains(spl_diagnostic_message(summary), "in row 2 (and 133 more), the result was");
    assert_int_equal(spl_diagnostic_row(spl_batch_error(host.batch, 1)), 1);

    assert_ok(spl_job_set_real(host.job, "k", 9));
    assert_true(mean_of_run(&host) == 0);
    assert_int_equal(spl_context_diagnostic_count(host.context), 1);
    assert_true(spl_diagnostic_row(spl_context_diagnostic(host.context, 0)) == SPL_NONE);
    for (size_t row = 0; row < COUNT_OF(strikes); row++) {
        const spl_diagnostic *remark = spl_batch_remark(host.batch, row, 0);
        assert_string_equal(spl_diagnostic_code(remark), strikes[row] == 9 ? "all-zero" : "");
        assert_true(spl_diagnostic_row(remark) == (remark ? row : SPL_NONE));
        assert_null(spl_batch_remark(host.batch, row, 1));
    }
    assert_null(spl_batch_remark(host.batch, COUNT_OF(strikes), 0));
    host_close(&host);
}

static void samples_are_the_paths_of_a_run(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_ok(host_price(&host, 100));
    assert_ok(spl_job_sample(host.job, NULL, 0, HOST_PATHS, &host.samples));
    assert_int_equal(spl_samples_paths(host.samples), HOST_PATHS);
    double sum = 0;
    for (size_t path = 0; path < HOST_PATHS; path++)
        sum += spl_samples_values(host.samples, 0)[path];
    assert_true(fabs(sum / HOST_PATHS / spl_result_mean(host.result, 0) - 1) < 1e-10);
    assert_true(isnan(spl_samples_output_time(host.samples, 0)));
    assert_null(spl_samples_values(host.samples, 1));
    host_close(&host);
}

static void a_trace_is_sampled_at_times_in_any_order(void **state)
{
    (void)state;
    static const double times[] = {0.5, 0, 2, 0.25, 1, 0.125};
    struct host host;
    assert_ok(host_open(&host, "main = do\n"
                               "  u <- uniform\n"
                               "  line <- iterate 0 (\\_ t _ -> return (u * t))\n"
                               "  return {slope = u, line = line}"));
    assert_bad_argument(spl_job_sample(host.job, &(double){-1}, 1, 3, &host.samples));
    assert_bad_argument(spl_job_sample(host.job, times, 1, 0, &host.samples));
    assert_bad_call(spl_job_sample(host.job, NULL, 1, 3, &host.samples));
    assert_ok(spl_job_sample(host.job, times, COUNT_OF(times), 3, &host.samples));
    assert_int_equal(spl_samples_output_count(host.samples), 1 + COUNT_OF(times));
    const double *slopes = spl_samples_values(host.samples, 0);
    for (size_t i = 0; i < COUNT_OF(times); i++) {
        assert_string_equal(spl_samples_output_name(host.samples, i + 1), "line");
        assert_true(spl_samples_output_time(host.samples, i + 1) == times[i]);
        for (size_t path = 0; path < 3; path++)
            assert_true(spl_samples_values(host.samples, i + 1)[path] == slopes[path] * times[i]);
    }
    assert_true(slopes[0] > 0 && slopes[0] != slopes[1]);
    host_close(&host);
}

static void schedules_of_any_length_share_a_kernel(void **state)
{
    (void)state;
    enum { ROWS = 5, DATES = 5 + 6 + 40 + 9 + 7 };
    const size_t lengths[ROWS] = {5, 6, 40, 9, 7};
    double dates[DATES];
    for (size_t i = 0; i < DATES; i++)
        dates[i] = (double)(i + 1) / DATES;
    dates[DATES - 1] = NAN;
    const char source[] = "main dates = fmap (\\w -> max 0 (mean (map w dates))) brownian";
    struct host host, alone;
    assert_ok(host_open(&host, source));
    assert_ok(host_open(&alone, source));
    assert_ok(spl_context_set_device(alone.context, "reference"));
    assert_ok(spl_job_set_vector_column(host.job, "dates", dates, lengths, ROWS));
    assert_ok(spl_job_run_batch(host.job, &host.batch));
    assert_int_equal(spl_context_build_count(host.context), is_on_device());

    const double *own = dates;
    for (size_t row = 0; row + 1 < ROWS; own += lengths[row++]) {
        spl_result *result = NULL;
        assert_ok(spl_job_set_vector(alone.job, "dates", own, lengths[row]));
        assert_ok(spl_job_run(alone.job, &result));
        assert_true(spl_result_mean(result, 0) ==
                    spl_result_mean(spl_batch_result(host.batch, row), 0));
        spl_result_free(result);
    }
    assert_contains(spl_diagnostic_message(spl_batch_error(host.batch, ROWS - 1)), "7 is NaN");
    assert_bad_call(spl_job_set_vector_column(host.job, "dates", NULL, lengths, ROWS));
    host_close(&host);
    host_close(&alone);
}

struct stream {
    const spl_samples *whole;
    size_t seen, most;
};

static bool compare_block(void *data, const spl_samples *block)
{
    struct stream *stream = data;
    size_t paths = spl_samples_paths(block);
    bool is_same = memcmp((const char *)spl_samples_values(block, 0),
                          (const char *)(spl_samples_values(stream->whole, 0) + stream->seen),
                          paths * sizeof(double)) == 0;
    stream->seen += is_same ? paths : 0;
    return stream->seen < stream->most;
}

static void a_stream_has_the_same_samples_and_can_be_stopped(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_ok(spl_job_set_real(host.job, "k", 100));
    assert_ok(spl_job_sample(host.job, NULL, 0, 2500, &host.samples));
    assert_int_equal(spl_context_build_count(host.context), is_on_device());
    struct stream stream = {host.samples, 0, SIZE_MAX};
    assert_ok(spl_job_stream_samples(host.job, NULL, 0, 2500, compare_block, &stream));
    assert_int_equal(stream.seen, 2500);
    stream = (struct stream){host.samples, 0, 1};
    assert_int_equal(spl_job_stream_samples(host.job, NULL, 0, 2500, compare_block, &stream),
                     SPL_CANCELLED);
    assert_int_equal(stream.seen, 1024);
    assert_bad_call(spl_job_stream_samples(host.job, NULL, 0, 1, NULL, NULL));
    host_close(&host);
}

static void null_handles_are_refused_or_empty(void **state)
{
    (void)state;
    struct host host = {0};
    assert_bad_call(spl_job_set_vector(NULL, "v", NULL, 0));
    assert_bad_call(spl_job_set_matrix(NULL, "m", NULL, 0, 0));
    assert_bad_call(spl_job_set_column(NULL, "k", NULL, 0));
    assert_bad_call(spl_job_run_batch(NULL, &host.batch));
    assert_bad_call(spl_job_sample(NULL, NULL, 0, 1, &host.samples));
    assert_int_equal(spl_batch_rows(NULL), 0);
    assert_null(spl_batch_error(NULL, 0));
    assert_null(spl_batch_remark(NULL, 0, 0));
    assert_int_equal(spl_samples_output_count(NULL), 0);
    assert_null(spl_samples_values(NULL, 0));
    host_close(&host);
}

int main(int argc, char **argv)
{
    choose_test_device(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(vectors_and_matrices_are_copied_row_after_row),
        cmocka_unit_test(only_a_new_length_or_disorder_needs_a_new_kernel),
        cmocka_unit_test(each_row_gives_the_digits_that_it_would_alone),
        cmocka_unit_test(rows_may_differ_in_length_and_outlive_their_job),
        cmocka_unit_test(each_row_has_its_own_remarks),
        cmocka_unit_test(samples_are_the_paths_of_a_run),
        cmocka_unit_test(a_trace_is_sampled_at_times_in_any_order),
        cmocka_unit_test(schedules_of_any_length_share_a_kernel),
        cmocka_unit_test(a_stream_has_the_same_samples_and_can_be_stopped),
        cmocka_unit_test(null_handles_are_refused_or_empty),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
