/* The progress callback: what it is told, what it may do, and what cancelling leaves behind. */
#include <pthread.h>

#include "host.h"

#define ENDLESS_PATHS UINT64_C(1000000000000)

struct watcher {
    uint64_t cancel_from; /* paths done */
    uint64_t paths_done, paths;
    unsigned calls, refusals;
    bool went_back, changed_thread;
    pthread_t thread;
};

static bool watch(void *data, uint64_t paths_done, uint64_t paths)
{
    struct watcher *watcher = data;
    watcher->calls++;
    watcher->went_back |= paths_done < watcher->paths_done;
    watcher->changed_thread |= !pthread_equal(watcher->thread, pthread_self());
    watcher->paths_done = paths_done;
    watcher->paths = paths;
    watcher->refusals += paths_done >= watcher->cancel_from;
    return paths_done < watcher->cancel_from;
}

static void cancel(struct host *host, struct watcher *watcher, uint64_t paths_done)
{
    *watcher = (struct watcher){.cancel_from = paths_done, .thread = pthread_self()};
    assert_ok(host_open(host, call_source));
    assert_ok(spl_job_set_paths(host->job, ENDLESS_PATHS));
    assert_ok(spl_job_set_progress(host->job, watch, watcher));
    assert_int_equal(host_price(host, 100), SPL_CANCELLED);
    assert_contains(spl_context_error(host->context), "cancelled");
    assert_int_equal(watcher->paths, ENDLESS_PATHS);
    assert_int_equal(watcher->refusals, 1);
    assert_false(watcher->went_back || watcher->changed_thread);
}

static void cancelling_at_once_leaves_no_result(void **state)
{
    (void)state;
    struct host host;
    struct watcher watcher;
    cancel(&host, &watcher, 0);
    assert_null(host.result);

    assert_ok(spl_job_set_progress(host.job, NULL, NULL));
    assert_ok(spl_job_set_paths(host.job, HOST_PATHS));
    assert_ok(host_price(&host, 100));
    assert_true(is_estimate_of(host.result, call_price(100)));
    assert_int_equal(watcher.calls, 1);
    host_close(&host);
}

static void cancelling_later_gives_the_paths_so_far(void **state)
{
    (void)state;
    struct host host;
    struct watcher watcher;
    cancel(&host, &watcher, 10 * HOST_PATHS);
    assert_true(spl_result_is_partial(host.result));
    assert_in_range(spl_result_paths(host.result), watcher.paths_done, ENDLESS_PATHS - 1);
    assert_true(is_estimate_of(host.result, call_price(100)));

    double partial_mean = spl_result_mean(host.result, 0);
    assert_ok(spl_job_set_progress(host.job, NULL, NULL));
    assert_ok(spl_job_set_paths(host.job, spl_result_paths(host.result)));
    assert_ok(host_price(&host, 100));
    assert_false(spl_result_is_partial(host.result));
    assert_true(spl_result_mean(host.result, 0) == partial_mean);
    host_close(&host);
}

struct meddler {
    struct host *host;
    unsigned calls, refusals;
};

static bool meddle(void *data, uint64_t paths_done, uint64_t paths)
{
    (void)paths_done, (void)paths;
    struct meddler *meddler = data;
    spl_result *result = NULL;
    meddler->calls++;
    meddler->refusals += spl_job_set_real(meddler->host->job, "k", 1) == SPL_BAD_CALL &&
                         spl_job_run(meddler->host->job, &result) == SPL_BAD_CALL &&
                         spl_context_set_device(meddler->host->context, NULL) == SPL_BAD_CALL;
    return true;
}

static void the_callback_cannot_use_its_context(void **state)
{
    (void)state;
    struct host host;
    struct meddler meddler = {.host = &host};
    assert_ok(host_open(&host, call_source));
    assert_ok(spl_job_set_progress(host.job, meddle, &meddler));
    assert_ok(host_price(&host, 100));
    assert_true(meddler.calls > 0);
    assert_int_equal(meddler.refusals, meddler.calls);
    assert_true(is_estimate_of(host.result, call_price(100)));
    host_close(&host);
}

int main(int argc, char **argv)
{
    choose_test_device(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cancelling_at_once_leaves_no_result),
        cmocka_unit_test(cancelling_later_gives_the_paths_so_far),
        cmocka_unit_test(the_callback_cannot_use_its_context),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
