/* Finite differences from C: their figures, saved results, progress and cancelling. */
#include <math.h>
#include <setjmp.h>
#include <splrt.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const char source[] = "main s = fmap (\\x -> exp (-3%) * max 0 (x 1 - 105)) "
                             "(underlying s 3% 25%)\n";

/* By Black and Scholes's formula. */
#define CALL 9.1217995

struct host {
    spl_context *context;
    spl_program *program;
    spl_job *job;
    uint64_t calls, done, patience;
};

static bool on_progress(void *data, uint64_t done, uint64_t all)
{
    struct host *host = data;
    assert_true(done >= host->done && done <= all);
    host->done = done;
    return ++host->calls != host->patience;
}

static int open_host(void **state)
{
    static struct host host;
    *state = memset(&host, 0, sizeof host);
    return spl_context_new(&host.context) ||
           spl_program_from_string(host.context, "call.spl", source, &host.program) ||
           spl_job_new(host.context, host.program, "main", &host.job) ||
           spl_job_set_real(host.job, "s", 100) || spl_job_set_option(host.job, "method", "pde") ||
           spl_job_set_progress(host.job, on_progress, &host);
}

static int close_host(void **state)
{
    struct host *host = *state;
    spl_job_free(host->job);
    spl_program_free(host->program);
    spl_context_free(host->context);
    return 0;
}

static void check_price(struct host *host)
{
    spl_result *result = NULL, *saved = NULL;
    unsigned char bytes[4096];
    host->done = 0;
    assert_int_equal(spl_job_run(host->job, &result), SPL_OK);
    size_t size = spl_result_to_bytes(result, bytes, sizeof bytes);
    assert_int_equal(spl_result_from_bytes(host->context, bytes, size, &saved), SPL_OK);
    double error = spl_result_mesh_error(saved, 0);
    assert_true(error > 0 && error < 1e-4);
    assert_true(fabs(spl_result_mean(saved, 0) - CALL) < 3 * error);
    assert_true(spl_result_stderr(saved, 0) == 0);
    spl_result_free(saved);
    spl_result_free(result);
}

static void cancels_at_any_call_and_recovers(void **state)
{
    struct host *host = *state;
    check_price(host);
    assert_true(host->calls > 2 && host->done > 0);
    for (uint64_t calls = host->calls, patience = 1; patience <= calls; patience++) {
        spl_result *result = NULL;
        host->calls = host->done = 0;
        host->patience = patience;
        assert_int_equal(spl_job_run(host->job, &result), SPL_CANCELLED);
        assert_null(result);
    }
    check_price(host);
}

static void has_no_parts(void **state)
{
    struct host *host = *state;
    spl_part *part = NULL;
    assert_int_equal(spl_job_run_part(host->job, 0, 0, &part), SPL_BAD_ARGUMENT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(cancels_at_any_call_and_recovers, open_host, close_host),
        cmocka_unit_test_setup_teardown(has_no_parts, open_host, close_host),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
