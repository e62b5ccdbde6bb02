/* The library inside someone else's process: their threads, forks, locale and rounding. */
#define _GNU_SOURCE /* feenableexcept */
#include <fenv.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host.h"

enum { THREADS = 4, RUNS_A_THREAD = 5, HANG_SECONDS = 240, DEEP_CALLS = 5000 };

#ifdef __SANITIZE_ADDRESS__
enum { STACK_BYTES = 8 << 20 }; /* the sanitizer pads every frame */
#else
enum { STACK_BYTES = 2 << 20 };
#endif

static bool holds_in_child(bool (*claim)(struct host *), struct host *host)
{
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        alarm(HANG_SECONDS);
        _exit(claim(host) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = -1;
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

static bool prices_correctly(struct host *host)
{
    return host_price(host, 100) == SPL_OK && is_estimate_of(host->result, call_price(100));
}

static void a_child_may_be_the_first_to_run(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_true(holds_in_child(prices_correctly, &host));
    host_close(&host);
}

static bool prices_afresh_by_default(struct host *unused)
{
    (void)unused;
    struct host host;
    bool holds = host_open(&host, call_source) == SPL_OK &&
                 spl_context_set_device(host.context, NULL) == SPL_OK && prices_correctly(&host) &&
                 strcmp(spl_result_device(host.result), "reference") == 0;
    host_close(&host);
    return holds;
}

static bool prices_before_and_after_fork_without_drivers(struct host *unused)
{
    unsetenv("SPL_DEVICE");
    unsetenv("OCL_ICD_FILENAMES");
    setenv("OCL_ICD_VENDORS", "/nonexistent/", 1);
    return prices_afresh_by_default(unused) && holds_in_child(prices_afresh_by_default, unused);
}

static void without_a_driver_a_child_gets_the_interpreter(void **state)
{
    (void)state;
    assert_true(holds_in_child(prices_before_and_after_fork_without_drivers, NULL));
}

struct worker {
    pthread_t thread;
    pthread_barrier_t *start;
    const spl_program *program;
    double strike, means[RUNS_A_THREAD];
    bool is_right;
};

/* Even runs use the worker's own program, and odd ones the program that all share. */
static void *work(void *data)
{
    struct worker *worker = data;
    struct host host;
    pthread_barrier_wait(worker->start);
    bool is_right = host_open(&host, call_source) == SPL_OK;
    for (int run = 0; is_right && run < RUNS_A_THREAD; run++) {
        spl_job_free(host.job);
        host.job = NULL;
        is_right =
            !spl_job_new(host.context, run % 2 ? worker->program : host.program, NULL, &host.job) &&
            !spl_job_set_paths(host.job, HOST_PATHS) && !host_price(&host, worker->strike + run) &&
            is_estimate_of(host.result, call_price(worker->strike + run));
        worker->means[run] = spl_result_mean(host.result, 0);
    }
    worker->is_right = is_right && spl_context_build_count(host.context) == is_on_device();
    host_close(&host);
    return NULL;
}

static void threads_get_the_digits_that_they_would_alone(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    pthread_barrier_t start;
    assert_int_equal(pthread_barrier_init(&start, NULL, THREADS), 0);
    struct worker workers[THREADS];
    for (int i = 0; i < THREADS; i++) {
        workers[i] =
            (struct worker){.start = &start, .program = host.program, .strike = 80 + 5 * i};
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    pthread_barrier_destroy(&start);

    for (int i = 0; i < THREADS; i++) {
        assert_true(workers[i].is_right);
        for (int run = 0; run < RUNS_A_THREAD; run++) {
            assert_ok(host_price(&host, workers[i].strike + run));
            assert_true(spl_result_mean(host.result, 0) == workers[i].means[run]);
        }
    }
    host_close(&host);
}

static bool is_refused_for_fork(struct host *host)
{
    return host_price(host, 100) == SPL_DEVICE_ERROR &&
           strstr(spl_context_error(host->context), "after fork");
}

static bool has_only_the_interpreter(struct host *inherited)
{
    struct host fresh;
    bool holds = host_open(&fresh, call_source) == SPL_OK;
    if (is_on_device())
        holds = holds && is_refused_for_fork(inherited) && is_refused_for_fork(&fresh);
    holds = holds && spl_context_set_device(inherited->context, "reference") == SPL_OK &&
            prices_correctly(inherited);
    host_close(&fresh);
    host_close(inherited);
    return holds;
}

static void a_later_child_gets_an_error_or_the_interpreter(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_true(prices_correctly(&host));
    assert_true(holds_in_child(has_only_the_interpreter, &host));
    assert_true(prices_correctly(&host));
    host_close(&host);
}

/* Everything that the library reads or writes a number for. */
struct transcript {
    double mean;
    char *opencl, *ir, *error;
};

static char *listing_of(spl_job *job, spl_listing listing)
{
    const char *text = NULL;
    assert_ok(spl_job_emit(job, listing, &text));
    return strdup(text);
}

static struct transcript transcribe(void)
{
    struct transcript transcript;
    struct host host;
    assert_ok(host_open(&host, call_source));
    assert_ok(spl_job_set_expression(host.job, "k", "99.5 + 25.5%"));
    assert_ok(spl_job_run(host.job, &host.result));
    transcript.mean = spl_result_mean(host.result, 0);
    transcript.opencl = listing_of(host.job, SPL_LISTING_OPENCL);
    transcript.ir = listing_of(host.job, SPL_LISTING_IR);
    host_close(&host);

    assert_ok(host_open(&host, "main k = log (k - 0.75)"));
    assert_int_equal(host_price(&host, 0.5), SPL_NO_VALUE);
    transcript.error = strdup(spl_context_error(host.context));
    host_close(&host);
    return transcript;
}

static void assert_same_text(char *first, char *second)
{
    assert_string_equal(first, second);
    free(first);
    free(second);
}

static void assert_same_as_usual(struct transcript found)
{
    struct transcript usual = transcribe();
    assert_true(found.mean == usual.mean);
    assert_contains(found.error, "-0.25");
    assert_same_text(found.opencl, usual.opencl);
    assert_same_text(found.ir, usual.ir);
    assert_same_text(found.error, usual.error);
}

static void a_decimal_comma_changes_nothing(void **state)
{
    (void)state;
    if (!setlocale(LC_ALL, "decimal-comma"))
        skip();
    struct transcript transcript = transcribe();
    char half[8];
    snprintf(half, sizeof half, "%.1f", 0.5);
    setlocale(LC_ALL, "C");
    assert_string_equal(half, "0,5");
    assert_same_as_usual(transcript);
}

static void rounding_and_traps_change_nothing(void **state)
{
    (void)state;
    feclearexcept(FE_ALL_EXCEPT);
    fesetround(FE_UPWARD);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    int traps = fegetexcept();
    struct transcript transcript = transcribe();
    bool is_as_it_was =
        fegetround() == FE_UPWARD && fegetexcept() == traps && !fetestexcept(FE_INVALID);
    fesetenv(FE_DFL_ENV);
    assert_true(is_as_it_was);
    assert_same_as_usual(transcript);
}

static void *open_and_run(void *source)
{
    struct host host;
    bool is_refused = host_open(&host, source) == SPL_OK &&
                      spl_job_run(host.job, &host.result) == SPL_PROGRAM_ERROR &&
                      strstr(spl_context_error(host.context), "deeper than the limit");
    host_close(&host);
    return is_refused ? source : NULL;
}

static void the_deepest_calls_fit_the_documented_stack(void **state)
{
    (void)state;
    static char source[DEEP_CALLS * 32];
    char *end = source + sprintf(source, "main = f%d 1\nf0 x = x\n", DEEP_CALLS);
    for (int i = 1; i <= DEEP_CALLS; i++)
        end += sprintf(end, "f%d x = f%d x + 1\n", i, i - 1);

    pthread_attr_t attributes;
    pthread_t thread;
    void *answer = NULL;
    assert_int_equal(pthread_attr_init(&attributes), 0);
    assert_int_equal(pthread_attr_setstacksize(&attributes, STACK_BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, open_and_run, source), 0);
    assert_int_equal(pthread_join(thread, &answer), 0);
    pthread_attr_destroy(&attributes);
    assert_non_null(answer);
}

int main(int argc, char **argv)
{
    choose_test_device(argc, argv);
    /* The first three must meet a driver that this process has not used. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(without_a_driver_a_child_gets_the_interpreter),
        cmocka_unit_test(a_child_may_be_the_first_to_run),
        cmocka_unit_test(threads_get_the_digits_that_they_would_alone),
        cmocka_unit_test(a_later_child_gets_an_error_or_the_interpreter),
        cmocka_unit_test(a_decimal_comma_changes_nothing),
        cmocka_unit_test(rounding_and_traps_change_nothing),
        cmocka_unit_test(the_deepest_calls_fit_the_documented_stack),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
