/* What the tests of the public interface share: a host's handles, and a model with a known price.
 */
#ifndef SPL_TESTS_HOST_H
#define SPL_TESTS_HOST_H

#include <setjmp.h>
#include <splrt.h>
#include <stdarg.h>

#include <cmocka.h>

enum { HOST_PATHS = 2000 };

struct host {
    spl_context *context;
    spl_program *program;
    spl_job *job;
    spl_result *result;
    spl_names *names;
    spl_batch *batch;
    spl_samples *samples;
};

/* Its `main` is a European call that takes the strike `k`. */
extern const char call_source[];

/* Reads the test's argument: "reference", or "default" for an OpenCL device. Exits as skipped if
 * there is none. It leaves OpenCL untouched in this process. */
void choose_test_device(int argc, char **argv);
bool is_on_device(void);
/* For spl_context_set_device. */
const char *test_device(void);

/* A job for the source's `main` on the test's device, with HOST_PATHS paths. These three assert
 * nothing, so other threads and processes may call them. */
spl_status host_open(struct host *host, const char *source);
spl_status host_price(struct host *host, double strike);
void host_close(struct host *host);

/* Whether the first output is within 4.5 standard errors of the value, and those are small. */
bool is_estimate_of(const spl_result *result, double value);

/* The closed form for `call_source`. */
double call_price(double strike);

void assert_contains(const char *text, const char *part);

#define assert_ok(status) assert_int_equal(status, SPL_OK)
#define assert_bad_call(status) assert_int_equal(status, SPL_BAD_CALL)
#define assert_bad_argument(status) assert_int_equal(status, SPL_BAD_ARGUMENT)

#endif
