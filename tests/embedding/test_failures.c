/* Plays each scenario once for every call that can fail in it. The step that meets the failure must
 * report it and then succeed when it is taken again, with the same outcome and nothing leaked. */
#include <stdio.h>
#include <string.h>

#include "injection.h"
#include "scenarios.h"

/* A step puts thousands of objects in arenas. Handles change near its two ends, so all of those
 * objects are failed, and a sample of the others. */
enum { ARENA_MARGIN = 16, ARENA_SAMPLES = 32 };

struct outcome {
    char error[1024], device[256];
    double mean;
    size_t calls_before[MOST_STEPS + 1]; /* each step, and the end */
    size_t steps;
};

static void require(bool holds, const struct scenario *scenario, const char *demand)
{
    if (!holds)
        fail_msg("%s, failing call %zu (%s): expected %s", scenario->name, injection.failing_call,
                 injection.failed ? injection.failed : "none", demand);
}

/* One broken driver does not hide the devices of the others. */
static bool may_be_ignored(const struct host *host)
{
    return strncmp(injection.failed, "clGetDevice", strlen("clGetDevice")) == 0 &&
           spl_device_name(host->context, 1) != NULL;
}

static spl_status take_step(const struct scenario *scenario, step *take, struct host *host)
{
    const struct host before = *host;
    bool had_failed = injection.failed;
    spl_status status = take(host, scenario->source);
    if (had_failed || !injection.failed || may_be_ignored(host))
        return status;

    bool is_opencl = injection.kind == FAIL_OPENCL;
    require(status == (is_opencl ? SPL_DEVICE_ERROR : SPL_NO_MEMORY), scenario, "its status");
    require(strstr(spl_context_error(host->context), is_opencl ? "OpenCL error" : "out of memory"),
            scenario, "its message");
    require(memcmp(&before, host, sizeof before) == 0, scenario, "no new handle");
    return take(host, scenario->source);
}

static struct outcome play(const struct scenario *scenario, enum failure_kind kind, size_t call)
{
    injection = (struct injection){.kind = kind, .failing_call = call};
    struct outcome outcome = {0};
    struct host host = {0};
    spl_status status = SPL_OK;
    while (outcome.steps < MOST_STEPS && scenario->steps[outcome.steps]) {
        require(status == SPL_OK, scenario, "every step but the last to succeed");
        status = take_step(scenario, scenario->steps[outcome.steps], &host);
        outcome.calls_before[++outcome.steps] = injection.calls;
    }
    require(status == scenario->last_status, scenario, "the last step's status");
    const spl_result *result = host.batch ? spl_batch_result(host.batch, 0) : host.result;
    require(result ? is_estimate_of(result, scenario->mean) : !host.batch, scenario,
            "the true mean");
    snprintf(outcome.error, sizeof outcome.error, "%s", spl_context_error(host.context));
    if (result) {
        outcome.mean = spl_result_mean(result, 0);
        snprintf(outcome.device, sizeof outcome.device, "%s", spl_result_device(result));
    }
    if (host.samples)
        outcome.mean = spl_samples_values(host.samples, 0)[0];

    host_close(&host);
    require(!call || injection.failed, scenario, "the call to be made");
    require(injection.blocks == 0 && injection.files == 0, scenario, "no leak of memory or files");
    require(injection.opencl_objects == 0, scenario, "no leak of OpenCL objects");
    return outcome;
}

static bool is_sampled(size_t index, size_t count)
{
    return index < ARENA_MARGIN || count - index <= ARENA_MARGIN ||
           index % (count / ARENA_SAMPLES + 1) == 0;
}

static size_t fail_each_call(const struct scenario *scenario, enum failure_kind kind)
{
    size_t failures = 0;
    const struct outcome clean = play(scenario, kind, 0);
    for (size_t i = 0; i < clean.steps; i++) {
        size_t count = clean.calls_before[i + 1] - clean.calls_before[i];
        for (size_t index = 0; index < count; index++) {
            if (kind == FAIL_ARENA && !is_sampled(index, count))
                continue;
            struct outcome again = play(scenario, kind, clean.calls_before[i] + index + 1);
            require(strcmp(again.error, clean.error) == 0, scenario, "the same error");
            require(again.mean == clean.mean || strcmp(again.device, clean.device) != 0, scenario,
                    "the same digits");
            failures++;
        }
    }
    return failures;
}

static void fail_in_every_scenario(enum failure_kind kind)
{
    for (size_t i = 0; i < scenario_count; i++) {
        if (is_on_device() && !scenarios[i].is_for_devices)
            continue;
        size_t failures = fail_each_call(&scenarios[i], kind);
        print_message("%s: %zu failures\n", scenarios[i].name, failures);
        assert_true(failures > 0);
    }
}

static void heap_failures_are_survived(void **state)
{
    (void)state;
    fail_in_every_scenario(FAIL_HEAP);
}

static void arena_failures_are_survived(void **state)
{
    (void)state;
    fail_in_every_scenario(FAIL_ARENA);
}

static void opencl_failures_are_survived(void **state)
{
    (void)state;
    fail_in_every_scenario(FAIL_OPENCL);
}

int main(int argc, char **argv)
{
    choose_test_device(argc, argv);
    const struct CMUnitTest interpreted[] = {
        cmocka_unit_test(heap_failures_are_survived),
        cmocka_unit_test(arena_failures_are_survived),
    };
    const struct CMUnitTest on_device[] = {
        cmocka_unit_test(heap_failures_are_survived),
        cmocka_unit_test(opencl_failures_are_survived),
    };
    return is_on_device() ? cmocka_run_group_tests(on_device, NULL, NULL)
                          : cmocka_run_group_tests(interpreted, NULL, NULL);
}
