/* Batches of formulas, which run with a row in each lane: on the device if they are large. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "host.h"

/* Enough for a kernel, and not a whole number of its blocks. */
enum { ROWS = (1 << 17) + 77, FEW_ROWS = 1000 };

/* Costly enough for a kernel. The sum is over a ladder of strikes. */
#define LADDER "sum (map (\\i -> blackScholesCall 100.5 (k + i) 0.03 25% 1) (range 8))"

static const char many_outputs[] =
    "main k x flag unused scale = [" LADDER ", if flag && x > 0 then log x else -0 * scale,\n"
    "  min x 3 / scale, max (floor x) (round x), exp (x * 40), normalCdf (x * 3), sqrt (abs x),\n"
    "  1 / (k - 7), (map (\\i -> i * x) (range 3))[if x < 1 then 0 else 2], exp (-x * x * 9)]";
enum { OUTPUTS = 10 };

static double strikes[ROWS], xs[ROWS], flags[ROWS], unused[ROWS], means[ROWS];

static double ladder_price(double strike)
{
    double sum = 0;
    for (int i = 0; i < 8; i++)
        sum += call_price(strike + i);
    return sum;
}

static int fill_columns(void **state)
{
    (void)state;
    for (size_t row = 0; row < ROWS; row++) {
        strikes[row] = 50 + 100.0 * (double)row / ROWS;
        xs[row] = row % 5 ? 15 * sin((double)row) : (double)(row % 41) / 2 - 10;
        flags[row] = row % 3 != 0;
        unused[row] = row % 2 ? INFINITY : -INFINITY;
    }
    return 0;
}

static void assert_same_digits(double a, double b)
{
    assert_memory_equal(&a, &b, sizeof a);
}

static void assert_row_is_as_alone(const spl_batch *batch, size_t row, struct host *alone)
{
    spl_status status = spl_job_set_real(alone->job, "x", xs[row]);
    if (status == SPL_OK)
        status = spl_job_set_real(alone->job, "flag", flags[row]);
    if (status == SPL_OK)
        status = spl_job_set_real(alone->job, "unused", unused[row]);
    if (status == SPL_OK)
        status = host_price(alone, strikes[row]);
    const spl_result *result = spl_batch_result(batch, row);
    if (status != SPL_OK) {
        assert_null(result);
        assert_contains(spl_context_error(alone->context),
                        spl_diagnostic_message(spl_batch_error(batch, row)));
        return;
    }
    assert_null(spl_batch_error(batch, row));
    assert_int_equal(spl_result_paths(result), 1);
    for (size_t i = 0; i < OUTPUTS; i++) {
        assert_same_digits(spl_result_mean(result, i), spl_result_mean(alone->result, i));
        assert_true(spl_result_stddev(result, i) == 0);
    }
}

static void open_many_outputs(struct host *host)
{
    assert_ok(host_open(host, many_outputs));
    assert_ok(spl_job_set_real(host->job, "scale", 49));
}

static void run_many_outputs(struct host *host)
{
    assert_ok(spl_job_borrow_column(host->job, "k", strikes, ROWS));
    assert_ok(spl_job_borrow_column(host->job, "x", xs, ROWS));
    assert_ok(spl_job_set_column(host->job, "flag", flags, ROWS));
    assert_ok(spl_job_borrow_column(host->job, "unused", unused, ROWS));
    spl_batch_free(host->batch);
    assert_ok(spl_job_run_batch(host->job, &host->batch));
}

static void each_row_is_as_it_would_be_alone(void **state)
{
    /* The last rows are the interpreter's, so the faults are at both ends. */
    enum { FAULTS = 5, EDGE = 10 };
    for (size_t row = 1; row < ROWS; row += ROWS - EDGE) {
        strikes[row] = NAN;
        unused[row + 1] = NAN;
        flags[row + 2] = 0.5;
        strikes[row + 3] = 7;
        xs[row + 4] = 18;
        flags[row + 5] = -0.0;
    }
    struct host host, interpreted, alone;
    open_many_outputs(&host);
    open_many_outputs(&interpreted);
    open_many_outputs(&alone);
    assert_ok(spl_context_set_device(interpreted.context, "reference"));
    assert_ok(spl_job_set_precision(host.job, "f32"));
    run_many_outputs(&interpreted);

    static const unsigned lanes[] = {16, 1};
    for (size_t i = 0; i < (is_on_device() ? 2 : 1); i++) {
        assert_ok(spl_job_set_lanes(host.job, lanes[i]));
        run_many_outputs(&host);
        assert_int_equal(spl_context_build_count(host.context), is_on_device() ? i + 1 : 0);
        for (size_t row = 0; row < ROWS; row += row < EDGE || row >= ROWS - 1000 ? 1 : 499)
            assert_row_is_as_alone(host.batch, row, &alone);
        for (size_t output = 0; output < OUTPUTS; output++) {
            assert_int_equal(spl_batch_means(host.batch, output, means, ROWS), ROWS);
            size_t failures = 0;
            for (size_t row = 0; row < ROWS; row++) {
                const spl_result *result = spl_batch_result(interpreted.batch, row);
                assert_same_digits(means[row], spl_result_mean(result, output));
                failures += !result;
            }
            assert_int_equal(failures, 2 * FAULTS);
        }
    }
    assert_string_equal(spl_result_precision(spl_batch_result(host.batch, 0)), "f64");
    host_close(&host);
    host_close(&interpreted);
    host_close(&alone);
    fill_columns(state);
}

static void open_ladder(struct host *host, const char *source, size_t rows)
{
    assert_ok(host_open(host, source));
    assert_ok(spl_job_borrow_column(host->job, "k", strikes, rows));
}

static void means_go_straight_to_the_host(void **state)
{
    struct host host;
    open_ladder(&host, "main k = " LADDER, ROWS);
    size_t failures = 9;
    assert_bad_argument(spl_job_fill_means(host.job, 0, means, ROWS - 1, &failures));
    assert_bad_argument(spl_job_fill_means(host.job, 0, strikes, ROWS, &failures));
    assert_bad_call(spl_job_fill_means(host.job, 0, NULL, ROWS, &failures));
    assert_bad_call(spl_job_fill_means(host.job, 0, means, ROWS, NULL));
    assert_bad_call(spl_job_borrow_column(host.job, "k", NULL, 1));
    assert_ok(spl_job_fill_means(host.job, 0, means, ROWS, &failures));
    assert_int_equal(failures, 0);

    strikes[3] = NAN; /* a borrowed column is read afresh */
    assert_ok(spl_job_fill_means(host.job, 0, means, ROWS, &failures));
    assert_int_equal(failures, 1);
    for (size_t row = 0; row < ROWS; row++)
        assert_true(row == 3 ? isnan(means[row])
                             : fabs(means[row] - ladder_price(strikes[row])) < 1e-11);
    assert_int_equal(spl_context_build_count(host.context), is_on_device());
    host_close(&host);
    fill_columns(state);
}

static void any_output_of_any_entry_can_be_filled_in(void **state)
{
    (void)state;
    static const char *const sources[] = {"main k = [k, 2 * k]",
                                          "main k = fmap (\\u -> [u, 2 * k]) uniform"};
    for (size_t i = 0; i < 2; i++) {
        struct host host;
        open_ladder(&host, sources[i], 3);
        assert_ok(spl_context_set_device(host.context, "reference"));
        size_t failures = 9;
        means[3] = -1;
        assert_ok(spl_job_fill_means(host.job, 1, means, ROWS, &failures));
        assert_true(failures == 0 && means[2] == 2 * strikes[2] && means[3] == -1);
        assert_ok(spl_job_fill_means(host.job, 2, means, ROWS, &failures));
        assert_true(failures == 3 && isnan(means[0]));

        assert_ok(spl_job_run_batch(host.job, &host.batch));
        assert_int_equal(spl_batch_means(host.batch, 1, means, 2), 2);
        assert_true(means[1] == 2 * strikes[1] && isnan(means[2]));
        host_close(&host);
    }
}

static void assert_no_kernel(const char *source, size_t rows)
{
    struct host host;
    open_ladder(&host, source, rows);
    assert_ok(spl_job_run_batch(host.job, &host.batch));
    assert_int_equal(spl_context_build_count(host.context), 0);
    assert_string_equal(spl_result_device(spl_batch_result(host.batch, rows - 1)), "reference");
    host_close(&host);
}

static void a_kernel_is_only_for_much_work_with_the_same_digits(void **state)
{
    (void)state;
    assert_no_kernel("main k = " LADDER, FEW_ROWS);
    assert_no_kernel("main k = k + 1", ROWS);
    assert_no_kernel("main k = sin k + " LADDER, ROWS);
}

static bool stop_once_begun(void *data, uint64_t done, uint64_t rows)
{
    (void)data, (void)rows;
    return done == 0;
}

static void a_cancelled_batch_has_its_first_rows(void **state)
{
    (void)state;
    struct host host;
    open_ladder(&host, "main k = sum (map (\\i -> normalCdf (k / (i + 50))) (range 100))", ROWS);
    assert_ok(spl_job_set_progress(host.job, stop_once_begun, NULL));
    assert_int_equal(spl_job_run_batch(host.job, &host.batch), SPL_CANCELLED);
    assert_int_equal(spl_context_build_count(host.context), is_on_device());
    assert_non_null(spl_batch_result(host.batch, 0));
    assert_null(spl_batch_result(host.batch, ROWS - 1));
    assert_null(spl_batch_error(host.batch, ROWS - 1));
    spl_batch_means(host.batch, 0, means, ROWS);
    assert_true(means[0] > 50 && isnan(means[ROWS - 1]));
    host_close(&host);
}

static void *find_wrong_row(void *batch)
{
    for (size_t row = 0; row < ROWS; row++)
        if (spl_result_mean(spl_batch_result(batch, row), 0) != strikes[row] + 1)
            return &strikes[row];
    return NULL;
}

static void threads_may_ask_for_the_same_rows(void **state)
{
    (void)state;
    struct host host;
    open_ladder(&host, "main k = k + 1", ROWS);
    assert_ok(spl_job_run_batch(host.job, &host.batch));
    pthread_t other;
    assert_int_equal(pthread_create(&other, NULL, find_wrong_row, host.batch), 0);
    void *wrong = find_wrong_row(host.batch), *wrong_for_other = NULL;
    assert_int_equal(pthread_join(other, &wrong_for_other), 0);
    assert_true(!wrong && !wrong_for_other);
    host_close(&host);
}

int main(int argc, char **argv)
{
    choose_test_device(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_row_is_as_it_would_be_alone),
        cmocka_unit_test(means_go_straight_to_the_host),
        cmocka_unit_test(any_output_of_any_entry_can_be_filled_in),
        cmocka_unit_test(a_kernel_is_only_for_much_work_with_the_same_digits),
        cmocka_unit_test(a_cancelled_batch_has_its_first_rows),
        cmocka_unit_test(threads_may_ask_for_the_same_rows),
    };
    return cmocka_run_group_tests(tests, fill_columns, NULL);
}
