/* A result that an earlier release saved still opens. The figures are those that it gave then. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include "splrt.h"

#include <cmocka.h>

static void assert_outputs(const spl_result *result)
{
    assert_int_equal(spl_result_output_count(result), 2);
    assert_string_equal(spl_result_output_name(result, 0), "top");
    assert_string_equal(spl_result_output_name(result, 1), "isUp");
    assert_int_equal(spl_result_output_type(result, 0), SPL_TYPE_REAL);
    assert_int_equal(spl_result_output_type(result, 1), SPL_TYPE_BOOL);
    assert_true(spl_result_mean(result, 0) == 0.55240981615889262);
    assert_true(spl_result_stddev(result, 0) == 0.58778870526858751);
    assert_true(spl_result_stderr(result, 0) == 0.0055649556644370149);
    assert_true(spl_result_bias(result, 0) == -0.1261988759058425);
    assert_true(spl_result_bias_stderr(result, 0) == 0.0036326847079826926);
    assert_true(spl_result_mean(result, 1) == 0.30774999999999997);
}

static void assert_quantiles(const spl_result *result)
{
    static const double figures[] = {0.9,
                                     1.4033334938841493,
                                     1.342356940999847,
                                     1.4656126412932702,
                                     1.8207699020406065,
                                     1.7458253938308144,
                                     1.8957144102503987};
    assert_int_equal(spl_result_quantile_count(result), 2);
    for (spl_quantile_figure figure = 0; figure <= SPL_QUANTILE_TAIL_HIGH; figure++)
        assert_true(spl_result_quantile(result, 0, 1, figure) == figures[figure]);
}

static void assert_options(const spl_result *result)
{
    assert_true(spl_result_is_random(result) && !spl_result_is_partial(result));
    assert_true(spl_result_is_antithetic(result) && spl_result_meets_tolerance(result));
    assert_true(spl_result_dt(result) == 0.25 && spl_result_tolerance(result) == 0.125);
    assert_int_equal(spl_result_paths(result), 4000);
    assert_int_equal(spl_result_steps(result), 4);
    assert_int_equal(spl_result_seed(result), UINT64_MAX);
    assert_string_equal(spl_result_rng(result), "mrg32k3a");
    assert_string_equal(spl_result_precision(result), "f64");
    assert_string_equal(spl_result_device(result), "reference");
    assert_true(spl_result_run_seconds(result) == 0.010562149000179488);
}

static spl_result *open_result(const char *path)
{
    unsigned char bytes[1024];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    fclose(file);

    spl_context *context = NULL;
    spl_result *result = NULL;
    assert_int_equal(spl_context_new(&context), SPL_OK);
    spl_result_from_bytes(context, bytes, size, &result);
    assert_string_equal(spl_context_error(context), "");
    spl_context_free(context);
    return result;
}

static void test_a_result_of_the_first_release(void **state)
{
    (void)state;
    spl_result *result = open_result("result-0.1.0.bin");
    assert_outputs(result);
    assert_quantiles(result);
    assert_options(result);
    spl_result_free(result);
}

/* Version 1 of the format does not hold them. */
static void test_its_intervals_and_greeks(void **state)
{
    (void)state;
    static const double figures[] = {-0.30449999999999999, 0.010292854143686851,
                                     -0.32467362341975009, -0.2843263765802499};
    spl_result *result = open_result("result-0.1.0-greeks.bin");
    assert_true(spl_result_interval_low(result, 0) == 0.18209543619768198);
    assert_true(spl_result_interval_high(result, 0) == 0.21879142379807248);
    assert_true(spl_result_widened_stderr(result, 0) == spl_result_stderr(result, 0));
    for (spl_greek_figure figure = SPL_GREEK_MEAN; figure <= SPL_GREEK_HIGH; figure++)
        assert_true(spl_result_greek(result, 0, 0, figure) == figures[figure]);
    spl_result_free(result);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_a_result_of_the_first_release),
                                       cmocka_unit_test(test_its_intervals_and_greeks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
