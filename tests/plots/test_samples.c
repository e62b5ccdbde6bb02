/* spl_job_sample, through the public header. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "splrt.h"

static spl_job *job_for(spl_context *context, const char *expression)
{
    spl_program *program = NULL;
    spl_job *job = NULL;
    assert_int_equal(spl_program_from_expression(context, "test", expression, &program), SPL_OK);
    assert_int_equal(spl_job_new(context, program, NULL, &job), SPL_OK);
    spl_program_free(program);
    return job;
}

static spl_samples *samples_of(spl_context *context, const char *expression, const double *times,
                               size_t time_count, size_t paths)
{
    spl_job *job = job_for(context, expression);
    spl_samples *samples = NULL;
    assert_int_equal(spl_job_sample(job, times, time_count, paths, &samples), SPL_OK);
    spl_job_free(job);
    return samples;
}

static void samples_are_the_first_paths_of_a_run(void **state)
{
    enum { PATHS = 131 };
    const double times[] = {1, 0.3};
    spl_samples *samples = samples_of(*state, "fmap average brownian", times, 2, PATHS);
    spl_job *job = job_for(*state, "fmap (\\w -> map (average w) [1, 0.3]) brownian");
    for (size_t paths = 1; paths <= PATHS; paths += 65) {
        spl_result *result = NULL;
        assert_int_equal(spl_job_set_paths(job, paths), SPL_OK);
        assert_int_equal(spl_job_run(job, &result), SPL_OK);
        for (size_t output = 0; output < 2; output++) {
            double sum = 0;
            for (size_t path = 0; path < paths; path++)
                sum += spl_samples_values(samples, output)[path];
            assert_true(fabs(sum / (double)paths - spl_result_mean(result, output)) < 1e-12);
        }
        spl_result_free(result);
    }
    spl_job_free(job);
    spl_samples_free(samples);
}

static void outputs_have_names_and_times(void **state)
{
    const double times[] = {2, 0.5};
    spl_samples *samples = samples_of(*state, "{line = \\t -> 3 * t, far = inf}", times, 2, 10);
    assert_false(spl_samples_are_random(samples));
    assert_int_equal(spl_samples_paths(samples), 1);
    assert_int_equal(spl_samples_output_count(samples), 3);
    for (size_t i = 0; i < 2; i++) {
        assert_string_equal(spl_samples_output_name(samples, i), "line");
        assert_true(spl_samples_output_time(samples, i) == times[i]);
        assert_true(spl_samples_values(samples, i)[0] == 3 * times[i]);
    }
    assert_string_equal(spl_samples_output_name(samples, 2), "far");
    assert_true(isnan(spl_samples_output_time(samples, 2)));
    assert_true(spl_samples_values(samples, 2)[0] == INFINITY);
    assert_null(spl_samples_output_name(samples, 3));
    assert_null(spl_samples_values(samples, 3));
    spl_samples_free(samples);
}

static bool refuse_to_go_on(void *data, uint64_t paths_done, uint64_t paths)
{
    (void)data, (void)paths_done, (void)paths;
    return false;
}

static void failures_give_a_status_and_no_samples(void **state)
{
    spl_job *job = job_for(*state, "fmap (\\w -> sqrt w) brownian");
    spl_samples *samples = NULL;
    const double times[] = {0, 1, -1, INFINITY, NAN};
    for (size_t i = 2; i < sizeof times / sizeof *times; i++)
        assert_int_equal(spl_job_sample(job, times + i, 1, 1, &samples), SPL_BAD_ARGUMENT);
    assert_int_equal(spl_job_sample(job, times, 1, 0, &samples), SPL_BAD_ARGUMENT);
    assert_int_equal(spl_job_sample(job, times, 1, SIZE_MAX, &samples), SPL_NO_MEMORY);
    assert_int_equal(spl_job_sample(job, NULL, 1, 1, &samples), SPL_BAD_CALL);
    assert_int_equal(spl_job_sample(job, times, 1, 1, NULL), SPL_BAD_CALL);
    assert_int_equal(spl_job_sample(NULL, times, 1, 1, &samples), SPL_BAD_CALL);
    assert_int_equal(spl_job_sample(job, NULL, 0, 1, &samples), SPL_PROGRAM_ERROR);
    assert_non_null(strstr(spl_context_error(*state), "no sample times"));
    assert_int_equal(spl_job_sample(job, times, 2, 100, &samples), SPL_NO_VALUE);
    assert_non_null(strstr(spl_context_error(*state), "of 100 paths"));
    assert_int_equal(spl_job_set_progress(job, refuse_to_go_on, NULL), SPL_OK);
    assert_int_equal(spl_job_sample(job, times, 1, 100, &samples), SPL_CANCELLED);
    assert_null(samples);

    assert_int_equal(spl_job_set_progress(job, NULL, NULL), SPL_OK);
    assert_int_equal(spl_job_sample(job, times, 1, 100, &samples), SPL_OK);
    spl_samples_free(samples);
    spl_job_free(job);
}

int main(void)
{
    spl_context *context = NULL;
    if (spl_context_new(&context) != SPL_OK)
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(samples_are_the_first_paths_of_a_run, context),
        cmocka_unit_test_prestate(outputs_have_names_and_times, context),
        cmocka_unit_test_prestate(failures_give_a_status_and_no_samples, context),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    spl_context_free(context);
    return failures;
}
