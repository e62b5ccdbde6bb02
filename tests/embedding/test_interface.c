/* The promises of splrt.h about describing, options, figures, misuse and lifetimes. */
#include <math.h>
#include <stdio.h>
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
    assert_false(spl_device_is_integrated(NULL, 0));
    assert_null(spl_device_flaw(NULL, 0));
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

static void assert_option(spl_job *job, const char *name, const char *wanted)
{
    const char *text = "unwritten";
    assert_ok(spl_job_option(job, name, &text));
    if (wanted ? !text || strcmp(text, wanted) != 0 : text != NULL)
        fail_msg("%s is %s, not %s", name, text ? text : "unset", wanted ? wanted : "unset");
}

/* For each option: a value that is not its default, the text that comes back, and a bad value. */
static const struct option_case {
    const char *name, *given, *text, *bad;
} option_cases[] = {
    {"paths", "2.5e5", "250000", "0"},
    {"dt", "7/364", "1/52", "-1"},
    {"seed", "18_446_744_073_709_551_615", "18446744073709551615", "18446744073709551616"},
    {"lanes", "4", "4", "3"},
    {"precision", "f32", "f32", "f16"},
    {"rng", "sobol", "sobol", "halton"},
    {"antithetic", "on", "on", "yes"},
    {"tolerance", "1%", "0.01", "inf"},
    {"quantiles", "50%, 0.99", "0.5,0.99", "0.25,1"},
    {"bias", "on", "on", "1"},
    {"training-paths", "1e4", "10000", "1e9"},
    {"degree", "3", "3", "13"},
    {"greeks", "k, k:k", "k,k:k", "k,,k"},
    {"greek-method", "k = bump", "k=bump", "k=adjoint,k=guess"},
    {"bump", "k=50%", "k=0.5", "k=2,k=-1"},
    {"method", "pde", "pde", "tree"},
    {"scheme", "explicit", "explicit", "implicit"},
};

enum { OPTION_COUNT = sizeof option_cases / sizeof *option_cases };

static void every_option_is_described(void **state)
{
    (void)state;
    for (size_t i = 0; i < OPTION_COUNT; i++) {
        assert_string_equal(spl_option_text(i, SPL_OPTION_NAME), option_cases[i].name);
        assert_int_equal(*spl_option_text(i, SPL_OPTION_FORM) == '\0',
                         strcmp(option_cases[i].text, "on") == 0);
        assert_string_not_equal(spl_option_text(i, SPL_OPTION_HELP), "");
        assert_string_not_equal(spl_option_text(i, SPL_OPTION_DEFAULT), "");
    }
    assert_null(spl_option_text(OPTION_COUNT, SPL_OPTION_NAME));
    assert_null(spl_option_text(SPL_NONE, SPL_OPTION_NAME));
    assert_null(spl_option_text(0, (spl_option_part)(SPL_OPTION_DEFAULT + 1)));
    assert_null(spl_option_text(0, (spl_option_part)-1));
}

static void an_option_round_trips_through_its_text(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_ok(spl_job_set_option(host.job, "paths", NULL));
    uint64_t by_default = spl_job_fingerprint(host.job);
    for (const struct option_case *each = option_cases; each < option_cases + OPTION_COUNT;
         each++) {
        assert_option(host.job, each->name, NULL);
        assert_ok(spl_job_set_option(host.job, each->name, each->given));
        assert_option(host.job, each->name, each->text);
        uint64_t when_set = spl_job_fingerprint(host.job);
        assert_int_equal(when_set == by_default, strcmp(each->name, "lanes") == 0);

        assert_ok(spl_job_set_option(host.job, each->name, NULL));
        assert_option(host.job, each->name, NULL);
        assert_int_equal(spl_job_fingerprint(host.job), by_default);

        const char *lent = NULL;
        assert_ok(spl_job_set_option(host.job, each->name, each->text));
        assert_ok(spl_job_option(host.job, each->name, &lent));
        assert_ok(spl_job_set_option(host.job, each->name, lent));
        assert_option(host.job, each->name, each->text);
        assert_int_equal(spl_job_fingerprint(host.job), when_set);
        assert_ok(spl_job_set_option(host.job, each->name, NULL));
    }
    host_close(&host);
}

static void a_refused_option_changes_nothing(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    for (size_t i = 0; i < OPTION_COUNT; i++)
        assert_ok(spl_job_set_option(host.job, option_cases[i].name, option_cases[i].given));
    uint64_t before = spl_job_fingerprint(host.job);

    for (size_t i = 0; i < OPTION_COUNT; i++) {
        assert_bad_argument(spl_job_set_option(host.job, option_cases[i].name, ""));
        assert_bad_argument(
            spl_job_set_option(host.job, option_cases[i].name, option_cases[i].bad));
        assert_contains(spl_context_error(host.context), option_cases[i].name);
    }
    assert_bad_argument(spl_job_set_option(host.job, "dt", "1 +"));
    assert_bad_argument(spl_job_set_option(host.job, "", NULL));
    assert_bad_argument(spl_job_set_option(host.job, "pahts", "1"));
    assert_contains(spl_context_error(host.context), "`paths`");
    const char *text = NULL;
    assert_bad_argument(spl_job_option(host.job, "pahts", &text));
    assert_bad_call(spl_job_set_option(host.job, NULL, "1"));
    assert_bad_call(spl_job_set_option(NULL, "paths", "1"));
    assert_bad_call(spl_job_option(host.job, NULL, &text));
    assert_bad_call(spl_job_option(host.job, "paths", NULL));
    assert_bad_call(spl_job_option(NULL, "paths", &text));
    assert_null(text);

    assert_int_equal(spl_job_fingerprint(host.job), before);
    for (size_t i = 0; i < OPTION_COUNT; i++)
        assert_option(host.job, option_cases[i].name, option_cases[i].text);
    host_close(&host);
}

static void bumps_add_up_and_their_names_wait_for_the_run(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_ok(spl_job_set_option(host.job, "greeks", "k"));
    assert_ok(spl_job_set_greek_bump(host.job, "k", 2));
    assert_ok(spl_job_set_option(host.job, "bump", "absent=1"));
    assert_option(host.job, "bump", "k=2,absent=1");
    assert_bad_argument(host_price(&host, 100));
    assert_contains(spl_context_error(host.context), "absent");
    host_close(&host);
}

/* Some figures of a result: those of one statistic, output and item. */
struct group {
    const spl_result *result;
    const char *statistic;
    size_t output, item;
};

static const spl_figure *find_figure(struct group group, const char *key, spl_role role)
{
    const spl_figure *figure = NULL;
    for (size_t i = 0; (figure = spl_result_figure(group.result, i)); i++) {
        const char *own_key = spl_figure_text(figure, SPL_FIGURE_KEY);
        if (own_key && strcmp(own_key, key) == 0 && spl_figure_role(figure) == role &&
            strcmp(spl_figure_text(figure, SPL_FIGURE_STATISTIC), group.statistic) == 0 &&
            spl_figure_output(figure) == group.output && spl_figure_item(figure) == group.item)
            return figure;
    }
    fail_msg("there is no figure `%s` of `%s`", key, group.statistic);
    return NULL;
}

static bool is_same_number(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void assert_number(struct group group, const char *key, spl_role role, double wanted)
{
    double found = spl_result_number(group.result, find_figure(group, key, role));
    if (!is_same_number(found, wanted))
        fail_msg("`%s` of `%s` is %.17g, not %.17g", key, group.statistic, found, wanted);
}

static void assert_count(struct group group, const char *key, uint64_t wanted)
{
    assert_int_equal(spl_result_whole(group.result, find_figure(group, key, SPL_ROLE_COUNT)),
                     wanted);
}

static void assert_word(struct group group, const char *key, const char *wanted)
{
    assert_string_equal(spl_result_word(group.result, find_figure(group, key, SPL_ROLE_WORD)),
                        wanted);
}

static void assert_mean_figures(const spl_result *result, size_t output)
{
    struct group group = {result, "", output, SPL_NONE};
    assert_word(group, "name", spl_result_output_name(result, output));
    assert_number(group, "mean", SPL_ROLE_ESTIMATE, spl_result_mean(result, output));
    assert_number(group, "stddev", SPL_ROLE_STDDEV, spl_result_stddev(result, output));
    assert_number(group, "stderr", SPL_ROLE_ERROR, spl_result_stderr(result, output));
    if (!spl_result_is_random(result))
        return;
    assert_number(group, "widened_stderr", SPL_ROLE_ERROR,
                  spl_result_widened_stderr(result, output));
    assert_number(group, "interval", SPL_ROLE_LOW, spl_result_interval_low(result, output));
    assert_number(group, "interval", SPL_ROLE_HIGH, spl_result_interval_high(result, output));
    group.statistic = "bias";
    assert_number(group, "mean", SPL_ROLE_BIAS, spl_result_bias(result, output));
    assert_number(group, "stderr", SPL_ROLE_ERROR, spl_result_bias_stderr(result, output));
}

/* These two are in the order of spl_quantile_figure and spl_greek_figure. */
static const struct {
    const char *key;
    spl_role role;
} quantile_figures[] = {{"p", SPL_ROLE_LEVEL},
                        {"value", SPL_ROLE_ESTIMATE},
                        {"interval", SPL_ROLE_LOW},
                        {"interval", SPL_ROLE_HIGH},
                        {"tail_mean", SPL_ROLE_ESTIMATE},
                        {"tail_interval", SPL_ROLE_LOW},
                        {"tail_interval", SPL_ROLE_HIGH}},
  greek_figures[] = {{"mean", SPL_ROLE_ESTIMATE},       {"stderr", SPL_ROLE_ERROR},
                     {"interval", SPL_ROLE_LOW},        {"interval", SPL_ROLE_HIGH},
                     {"bump", SPL_ROLE_BUMP},           {"second_bump", SPL_ROLE_BUMP},
                     {"widened_stderr", SPL_ROLE_ERROR}};

static void assert_list_figures(const spl_result *result, size_t output)
{
    for (size_t item = 0; item < spl_result_quantile_count(result); item++)
        for (spl_quantile_figure i = 0; i <= SPL_QUANTILE_TAIL_HIGH; i++)
            assert_number((struct group){result, "quantiles", output, item},
                          quantile_figures[i].key, quantile_figures[i].role,
                          spl_result_quantile(result, output, item, i));
    for (size_t item = 0; item < spl_result_greek_count(result); item++) {
        struct group group = {result, "greeks", output, item};
        assert_word(group, "wrt", spl_result_greek_name(result, item));
        assert_word(group, "method", spl_result_greek_method(result, output, item));
        for (spl_greek_figure i = 0; i <= SPL_GREEK_WIDENED_STDERR; i++)
            assert_number(group, greek_figures[i].key, greek_figures[i].role,
                          spl_result_greek(result, output, item, i));
    }
}

static void assert_figures_match_getters(const spl_result *result)
{
    struct group run = {result, "", SPL_NONE, SPL_NONE};
    assert_count(run, "paths", spl_result_paths(result));
    assert_count(run, "steps", spl_result_steps(result));
    assert_count(run, "steps_taken", spl_result_steps_taken(result));
    assert_count(run, "seed", spl_result_seed(result));
    assert_number(run, "dt", SPL_ROLE_NUMBER, spl_result_dt(result));
    assert_word(run, "rng", spl_result_rng(result));
    assert_word(run, "precision", spl_result_precision(result));
    assert_word(run, "device", spl_result_device(result));
    for (size_t output = 0; output < spl_result_output_count(result); output++) {
        assert_mean_figures(result, output);
        assert_list_figures(result, output);
    }

    const spl_figure *figure = NULL;
    for (size_t i = 0, output = 0; (figure = spl_result_figure(result, i)); i++) {
        assert_true(spl_figure_output(figure) >= output);
        output = spl_figure_output(figure);
        spl_role role = spl_figure_role(figure);
        assert_int_equal(spl_result_word(result, figure) != NULL, role == SPL_ROLE_WORD);
        assert_true(role >= SPL_ROLE_NUMBER || isnan(spl_result_number(result, figure)));
        if (role == SPL_ROLE_WORD || role >= SPL_ROLE_NUMBER)
            assert_int_equal(spl_result_whole(result, figure), 0);
    }
}

static void assert_same_text(const char *a, const char *b)
{
    assert_string_equal(a ? a : "NULL", b ? b : "NULL");
}

static void assert_figures_survive_saving(spl_context *context, const spl_result *result)
{
    char bytes[1 << 14];
    size_t size = spl_result_to_bytes(result, bytes, sizeof bytes), count = 0;
    assert_in_range(size, 1, sizeof bytes);
    spl_result *copy = NULL;
    assert_ok(spl_result_from_bytes(context, bytes, size, &copy));
    assert_figures_match_getters(copy);
    for (const spl_figure *figure = NULL; (figure = spl_result_figure(result, count)); count++) {
        const spl_figure *twin = spl_result_figure(copy, count);
        assert_int_equal(spl_figure_role(twin), spl_figure_role(figure));
        assert_int_equal(spl_figure_output(twin), spl_figure_output(figure));
        assert_int_equal(spl_figure_item(twin), spl_figure_item(figure));
        for (spl_figure_part part = 0; part <= SPL_FIGURE_NAME; part++)
            assert_same_text(spl_figure_text(twin, part), spl_figure_text(figure, part));
        assert_true(
            is_same_number(spl_result_number(copy, twin), spl_result_number(result, figure)));
        assert_int_equal(spl_result_whole(copy, twin), spl_result_whole(result, figure));
        assert_same_text(spl_result_word(copy, twin), spl_result_word(result, figure));
    }
    assert_null(spl_result_figure(copy, count));
    spl_result_free(copy);
}

static void a_runs_figures_agree_with_its_getters(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, "main k = do\n"
                               "  w <- brownian\n"
                               "  return {peak = k * runningMax w 1, call = max 0 (w 1 - k)}\n"));
    assert_ok(spl_job_set_option(host.job, "dt", "1/4"));
    assert_ok(spl_job_set_option(host.job, "seed", "7"));
    assert_ok(spl_job_set_option(host.job, "quantiles", "0.75,0.9"));
    assert_ok(spl_job_set_option(host.job, "bias", "on"));
    assert_ok(spl_job_set_option(host.job, "greeks", "k,k:k"));
    assert_ok(spl_job_set_option(host.job, "greek-method", "bump"));
    assert_ok(spl_job_set_option(host.job, "bump", "k=0.25"));
    assert_ok(host_price(&host, 0.5));

    assert_int_equal(spl_result_output_count(host.result), 2);
    assert_int_equal(spl_result_quantile_count(host.result), 2);
    assert_int_equal(spl_result_greek_count(host.result), 2);
    assert_int_equal(spl_result_seed(host.result), 7);
    assert_true(spl_result_greek(host.result, 0, 0, SPL_GREEK_BUMP) == 0.25);
    assert_figures_match_getters(host.result);
    assert_figures_survive_saving(host.context, host.result);

    size_t call = strcmp(spl_result_output_name(host.result, 0), "call") != 0;
    const spl_figure *error = find_figure((struct group){host.result, "greeks", call, 0},
                                          "widened_stderr", SPL_ROLE_ERROR);
    assert_string_equal(spl_figure_text(error, SPL_FIGURE_COLUMN), "call/k_stderr");
    assert_string_equal(spl_figure_text(error, SPL_FIGURE_HEADING), "standard error");
    assert_string_equal(spl_figure_text(error, SPL_FIGURE_NAME), "GREEK_WIDENED");
    host_close(&host);
}

static void each_row_of_a_formula_has_its_own_figures(void **state)
{
    (void)state;
    const double column[] = {2, NAN, 5};
    struct host host;
    assert_ok(host_open(&host, "main k = [k * k, k + 1]"));
    assert_ok(spl_job_set_column(host.job, "k", column, 3));
    assert_ok(spl_job_run_batch(host.job, &host.batch));
    assert_null(spl_result_figure(spl_batch_result(host.batch, 1), 0));
    for (size_t row = 0; row < 3; row += 2) {
        const spl_result *result = spl_batch_result(host.batch, row);
        double k = column[row];
        assert_number((struct group){result, "", 0, SPL_NONE}, "mean", SPL_ROLE_ESTIMATE, k * k);
        assert_number((struct group){result, "", 1, SPL_NONE}, "mean", SPL_ROLE_ESTIMATE, k + 1);
        assert_figures_match_getters(result);
        assert_figures_survive_saving(host.context, result);
    }
    host_close(&host);
}

static void a_missing_figure_reads_as_empty(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, "main k = k"));
    assert_ok(host_price(&host, 1));
    assert_null(spl_result_figure(NULL, 0));
    assert_null(spl_result_figure(host.result, SPL_NONE));
    assert_null(spl_figure_text(NULL, SPL_FIGURE_STATISTIC));
    assert_int_equal(spl_figure_role(NULL), SPL_ROLE_NONE);
    assert_int_equal(spl_figure_output(NULL), SPL_NONE);
    assert_int_equal(spl_figure_item(NULL), SPL_NONE);
    assert_true(isnan(spl_result_number(host.result, NULL)));
    assert_int_equal(spl_result_whole(host.result, NULL), 0);
    assert_null(spl_result_word(host.result, NULL));

    struct group run = {host.result, "", SPL_NONE, SPL_NONE};
    const spl_figure *dt = find_figure(run, "dt", SPL_ROLE_NUMBER);
    assert_null(spl_figure_text(dt, (spl_figure_part)(SPL_FIGURE_NAME + 1)));
    assert_null(spl_figure_text(dt, (spl_figure_part)-1));
    assert_true(isnan(spl_result_number(NULL, dt)));
    assert_int_equal(spl_result_whole(NULL, find_figure(run, "seed", SPL_ROLE_COUNT)), 0);
    assert_null(spl_result_word(NULL, find_figure(run, "rng", SPL_ROLE_WORD)));
    host_close(&host);
}

/* The message for an unknown pass lists them all. */
static void the_graph_is_listed_after_every_pass(void **state)
{
    (void)state;
    struct host host;
    const char *text = NULL;
    assert_ok(host_open(&host, call_source));
    assert_bad_argument(spl_job_emit_pass(host.job, "absent", &text));
    assert_null(text);
    const char *hint = spl_diagnostic_hint(spl_context_diagnostic(host.context, 0));
    assert_contains(hint, " lower, ");
    assert_contains(hint, " fuse, ");
    char names[1024], heading[64], last[1 << 14] = "";
    snprintf(names, sizeof names, "%s", strstr(hint, "lower, "));

    size_t different_graphs = 0;
    for (const char *name = strtok(names, ", "); name; name = strtok(NULL, ", ")) {
        assert_ok(spl_job_emit_pass(host.job, name, &text));
        snprintf(heading, sizeof heading, "after %s", name);
        assert_contains(text, heading);
        const char *graph = strstr(text, heading) + strlen(heading);
        assert_contains(graph, "max");
        different_graphs += strcmp(graph, last) != 0;
        assert_in_range(snprintf(last, sizeof last, "%s", graph), 1, sizeof last - 1);
    }
    assert_true(different_graphs >= 4);

    assert_ok(spl_job_emit(host.job, SPL_LISTING_IR, &text));
    snprintf(last, sizeof last, "%s", text);
    assert_ok(spl_job_emit_pass(host.job, NULL, &text));
    assert_string_equal(text, last);
    assert_bad_argument(spl_job_emit_pass(host.job, "", &text));
    assert_bad_call(spl_job_emit_pass(host.job, "lower", NULL));
    assert_bad_call(spl_job_emit_pass(NULL, "lower", &text));
    assert_ok(host_price(&host, 100));
    assert_true(is_estimate_of(host.result, call_price(100)));
    host_close(&host);
}

static void the_closest_name_is_one_of_the_candidates(void **state)
{
    (void)state;
    const char *const names[] = {"spot", "strike", "volatility", NULL};
    assert_ptr_equal(spl_closest_name("spto", names), names[0]);
    assert_ptr_equal(spl_closest_name("strik", names), names[1]);
    assert_ptr_equal(spl_closest_name("Volatilty", names), names[2]);
    assert_null(spl_closest_name("maturity", names));
    assert_null(spl_closest_name("", names));
    assert_null(spl_closest_name("spot", names + 3));
    assert_null(spl_closest_name("spot", NULL));
    assert_null(spl_closest_name(NULL, names));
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
        cmocka_unit_test(every_option_is_described),
        cmocka_unit_test(an_option_round_trips_through_its_text),
        cmocka_unit_test(a_refused_option_changes_nothing),
        cmocka_unit_test(bumps_add_up_and_their_names_wait_for_the_run),
        cmocka_unit_test(a_runs_figures_agree_with_its_getters),
        cmocka_unit_test(each_row_of_a_formula_has_its_own_figures),
        cmocka_unit_test(a_missing_figure_reads_as_empty),
        cmocka_unit_test(the_graph_is_listed_after_every_pass),
        cmocka_unit_test(the_closest_name_is_one_of_the_candidates),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
