/* The promises of splrt.h about describing, misuse and lifetimes. */
#include <math.h>
#include <string.h>

#include "host.h"

static void an_entry_describes_itself(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, "main k wide = {twice = 2 * k, both = wide && k > 0}"));
    assert_string_equal(spl_job_entry(host.job), "main");
    assert_int_equal(spl_job_parameter_count(host.job), 2);
    assert_string_equal(spl_job_parameter_name(host.job, 1), "wide");
    assert_int_equal(spl_job_parameter_type(host.job, 0), SPL_TYPE_REAL);
    assert_int_equal(spl_job_parameter_type(host.job, 1), SPL_TYPE_BOOL);
    assert_null(spl_job_parameter_name(host.job, 2));
    assert_int_equal(spl_job_parameter_type(host.job, 2), SPL_TYPE_NONE);

    size_t count = 0;
    assert_ok(spl_job_list_outputs(host.job, &count));
    assert_int_equal(count, 2);
    assert_null(spl_job_output_name(host.job, 2));
    assert_int_equal(spl_job_output_type(host.job, 2), SPL_TYPE_NONE);
    assert_ok(spl_job_set_bool(host.job, "wide", true));
    assert_ok(host_price(&host, 21));
    for (size_t i = 0; i < count; i++) {
        bool is_twice = strcmp(spl_job_output_name(host.job, i), "twice") == 0;
        assert_string_equal(spl_result_output_name(host.result, i), is_twice ? "twice" : "both");
        assert_int_equal(spl_job_output_type(host.job, i),
                         is_twice ? SPL_TYPE_REAL : SPL_TYPE_BOOL);
        assert_true(spl_result_mean(host.result, i) == (is_twice ? 42 : 1));
    }
    assert_false(spl_result_is_random(host.result));
    assert_true(isnan(spl_result_mean(host.result, 2)));
    host_close(&host);
}

static void a_diagnostic_comes_in_parts(void **state)
{
    (void)state;
    struct host host;
    assert_int_equal(host_open(&host, "spot = 1\nmain = 2 * spto\n"), SPL_PROGRAM_ERROR);
    assert_null(host.program);
    assert_int_equal(spl_context_diagnostic_count(host.context), 1);
    assert_null(spl_context_diagnostic(host.context, 1));
    const spl_diagnostic *diagnostic = spl_context_diagnostic(host.context, 0);
    assert_int_equal(spl_diagnostic_severity(diagnostic), SPL_ERROR);
    assert_string_equal(spl_diagnostic_code(diagnostic), "name");
    assert_string_equal(spl_diagnostic_file(diagnostic), "model.spl");
    assert_int_equal(spl_diagnostic_line(diagnostic), 2);
    assert_int_equal(spl_diagnostic_column(diagnostic), 12);
    assert_contains(spl_diagnostic_message(diagnostic), "spto");
    assert_contains(spl_diagnostic_hint(diagnostic), "spot");
    assert_contains(spl_diagnostic_excerpt(diagnostic), "^");
    assert_contains(spl_diagnostic_text(diagnostic), "model.spl:2:12: error: ");
    assert_string_equal(spl_context_error(host.context), spl_diagnostic_text(diagnostic));

    assert_ok(spl_program_from_string(host.context, "model.spl", "main = 1", &host.program));
    assert_int_equal(spl_context_diagnostic_count(host.context), 0);
    assert_string_equal(spl_context_error(host.context), "");
    host_close(&host);
}

static void null_handles_are_refused(void **state)
{
    (void)state;
    struct host host = {0};
    size_t count = 0;
    assert_bad_call(spl_context_new(NULL));
    assert_bad_call(spl_context_set_device(NULL, "reference"));
    assert_bad_call(spl_context_list_devices(NULL, &count, &count));
    assert_bad_call(spl_program_from_file(NULL, "model.spl", &host.program));
    assert_bad_call(spl_program_from_string(NULL, "model.spl", "main = 1", &host.program));
    assert_bad_call(spl_program_from_expression(NULL, "input", "1", &host.program));
    assert_bad_call(spl_evaluate_real(NULL, "input", "1", &(double){0}));
    assert_bad_call(spl_job_new(NULL, NULL, NULL, &host.job));
    assert_bad_call(spl_job_set_real(NULL, "k", 1));
    assert_bad_call(spl_job_set_bool(NULL, "k", true));
    assert_bad_call(spl_job_set_expression(NULL, "k", "1"));
    assert_bad_call(spl_job_set_paths(NULL, 1));
    assert_bad_call(spl_job_set_dt(NULL, 1));
    assert_bad_call(spl_job_set_seed(NULL, 1));
    assert_bad_call(spl_job_set_lanes(NULL, 1));
    assert_bad_call(spl_job_set_progress(NULL, NULL, NULL));
    assert_bad_call(spl_job_list_outputs(NULL, &count));
    assert_bad_call(spl_job_emit(NULL, SPL_LISTING_IR, &(const char *){NULL}));
    assert_bad_call(spl_job_run(NULL, &host.result));
    host_close(&host);
}

static void null_handles_read_as_empty(void **state)
{
    (void)state;
    assert_contains(spl_context_error(NULL), "out of memory");
    assert_int_equal(spl_context_diagnostic_count(NULL), 0);
    assert_int_equal(spl_context_build_count(NULL), 0);
    assert_string_equal(spl_diagnostic_text(spl_context_diagnostic(NULL, 0)), "");
    assert_null(spl_device_name(NULL, 0));
    assert_null(spl_device_kind(NULL, 0));
    assert_false(spl_device_has_f64(NULL, 0));
    assert_null(spl_job_entry(NULL));
    assert_null(spl_job_parameter_name(NULL, 0));
    assert_int_equal(spl_job_parameter_type(NULL, 0), SPL_TYPE_NONE);
    assert_int_equal(spl_job_output_type(NULL, 0), SPL_TYPE_NONE);
    assert_int_equal(spl_result_output_count(NULL), 0);
    assert_null(spl_result_output_name(NULL, 0));
    assert_true(isnan(spl_result_mean(NULL, 0)) && isnan(spl_result_stderr(NULL, 0)));
    assert_contains(spl_status_text((spl_status)-1), "unknown");
}

static void null_pointers_are_refused(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    spl_context *context = host.context;
    assert_bad_call(spl_context_list_devices(context, NULL, &(size_t){0}));
    assert_bad_call(spl_context_list_devices(context, &(size_t){0}, NULL));
    assert_bad_call(spl_program_from_file(context, NULL, &host.program));
    assert_bad_call(spl_program_from_file(context, "model.spl", NULL));
    assert_bad_call(spl_program_from_string(context, NULL, "main = 1", &host.program));
    assert_bad_call(spl_program_from_string(context, "model.spl", NULL, &host.program));
    assert_bad_call(spl_program_from_expression(context, "input", "1", NULL));
    assert_bad_call(spl_evaluate_real(context, NULL, "1", &(double){0}));
    assert_bad_call(spl_evaluate_real(context, "input", NULL, &(double){0}));
    assert_bad_call(spl_evaluate_real(context, "input", "1", NULL));
    assert_bad_call(spl_job_new(context, NULL, NULL, &host.job));
    assert_bad_call(spl_job_new(context, host.program, NULL, NULL));
    assert_bad_call(spl_job_set_real(host.job, NULL, 1));
    assert_bad_call(spl_job_set_expression(host.job, "k", NULL));
    assert_bad_call(spl_job_list_outputs(host.job, NULL));
    assert_bad_call(spl_job_emit(host.job, SPL_LISTING_IR, NULL));
    assert_bad_call(spl_job_run(host.job, NULL));
    assert_contains(spl_context_error(context), "NULL");

    assert_ok(host_price(&host, 100));
    assert_true(is_estimate_of(host.result, call_price(100)));
    host_close(&host);
}

static void a_refused_setting_changes_nothing(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_ok(host_price(&host, 100));

    assert_bad_argument(spl_job_new(host.context, host.program, "absent", &host.job));
    assert_bad_argument(spl_job_set_real(host.job, "strike", 1));
    assert_contains(spl_context_error(host.context), "takes k");
    assert_bad_argument(spl_job_set_real(host.job, "k", NAN));
    assert_bad_argument(spl_job_set_bool(host.job, "k", true));
    assert_bad_argument(spl_job_set_expression(host.job, "k", "1 +"));
    assert_bad_argument(spl_job_set_expression(host.job, "k", "normal"));
    assert_bad_argument(spl_job_set_paths(host.job, 0));
    assert_bad_argument(spl_job_set_dt(host.job, 0));
    assert_bad_argument(spl_job_set_dt(host.job, NAN));
    assert_bad_argument(spl_job_set_lanes(host.job, 3));
    assert_bad_argument(spl_job_emit(host.job, (spl_listing)-1, &(const char *){NULL}));

    spl_result *again = NULL;
    assert_ok(spl_job_run(host.job, &again));
    assert_true(spl_result_mean(again, 0) == spl_result_mean(host.result, 0));
    assert_true(spl_result_dt(again) == 1.0 / 365);
    assert_int_equal(spl_result_paths(again), HOST_PATHS);
    spl_result_free(again);
    host_close(&host);
}

static void strings_are_copied(void **state)
{
    (void)state;
    char name[] = "model.spl", source[] = "half k = log k", entry[] = "half";
    struct host host = {0};
    assert_ok(spl_context_new(&host.context));
    assert_ok(spl_program_from_string(host.context, name, source, &host.program));
    assert_ok(spl_job_new(host.context, host.program, entry, &host.job));
    memset(name, '?', strlen(name));
    memset(source, '?', strlen(source));
    memset(entry, '?', strlen(entry));
    assert_string_equal(spl_job_entry(host.job), "half");
    assert_int_equal(host_price(&host, -1), SPL_NO_VALUE);
    assert_contains(spl_context_error(host.context), "model.spl:1:");
    assert_contains(spl_context_error(host.context), "half k = log k");
    host_close(&host);
}

static void a_call_may_be_given_the_last_calls_text(void **state)
{
    (void)state;
    struct host host;
    const char *text = NULL;
    spl_program *copy = NULL;
    assert_ok(host_open(&host, "main k = 2 * k"));
    assert_ok(spl_program_source(host.context, host.program, "copy.spl", &text));
    assert_ok(spl_program_from_string(host.context, "copy.spl", text, &copy));
    spl_job_free(host.job);
    assert_ok(spl_job_new(host.context, copy, NULL, &host.job));
    assert_ok(host_price(&host, 21));
    assert_true(spl_result_mean(host.result, 0) == 42);
    spl_program_free(copy);
    host_close(&host);
}

static void free_one(struct host *host, char handle)
{
    struct host doomed = {0};
    if (handle == 'c')
        doomed.context = host->context, host->context = NULL;
    if (handle == 'p')
        doomed.program = host->program, host->program = NULL;
    if (handle == 'j')
        doomed.job = host->job, host->job = NULL;
    if (handle == 'r')
        doomed.result = host->result, host->result = NULL;
    host_close(&doomed);
}

static void use_what_is_left(const struct host *host)
{
    if (host->result) {
        assert_true(is_estimate_of(host->result, call_price(100)));
        assert_string_equal(spl_result_output_name(host->result, 0), "value");
        assert_string_equal(spl_result_device(host->result), "reference");
    }
    struct host extra = {0};
    if (host->job) {
        assert_ok(spl_job_run(host->job, &extra.result));
        assert_true(is_estimate_of(extra.result, call_price(100)));
    }
    if (host->program) {
        assert_ok(spl_context_new(&extra.context));
        assert_ok(spl_job_new(extra.context, host->program, NULL, &extra.job));
    }
    if (host->context)
        assert_ok(spl_program_from_expression(host->context, "input", "1", &extra.program));
    host_close(&extra);
}

static void handles_are_freed_in_any_order(void **state)
{
    (void)state;
    for (size_t order = 0; order < 4 * 3 * 2; order++) {
        struct host host;
        assert_ok(host_open(&host, call_source));
        assert_ok(host_price(&host, 100));
        char handles[] = "cpjr";
        for (size_t left = 4, choices = order; left; choices /= left--) {
            free_one(&host, handles[choices % left]);
            handles[choices % left] = handles[left - 1];
            use_what_is_left(&host);
        }
        assert_false(host.context || host.program || host.job || host.result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_entry_describes_itself),
        cmocka_unit_test(a_diagnostic_comes_in_parts),
        cmocka_unit_test(null_handles_are_refused),
        cmocka_unit_test(null_handles_read_as_empty),
        cmocka_unit_test(null_pointers_are_refused),
        cmocka_unit_test(a_refused_setting_changes_nothing),
        cmocka_unit_test(strings_are_copied),
        cmocka_unit_test(a_call_may_be_given_the_last_calls_text),
        cmocka_unit_test(handles_are_freed_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
