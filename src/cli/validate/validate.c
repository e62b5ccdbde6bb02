#include "validate.h"

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "../common/memory.h"
#include "../common/output.h"
#include "../common/progress.h"
#include "verdict.h"

/* With fewer, the mean of a skewed payoff is too far from normal to be judged. */
enum { FEWEST_PATHS = 10000 };

struct validation {
    spl_context *context;
    struct suite suite;
    spl_program *program;
    struct findings findings;
    struct strings facts; /* the device and the precision */
    struct bar bar;
    struct codes_seen seen;
    size_t trials_done;
};

struct outcome {
    const char *rng;
    uint64_t paths;
    spl_result *result; /* NULL if some path had no value, or for a batch */
    spl_batch *batch;
};

static const spl_result *result_of(struct outcome outcome, size_t row)
{
    return outcome.batch ? spl_batch_result(outcome.batch, row) : outcome.result;
}

/* Rows that are meant to fail come first. */
static const spl_result *last_result(struct outcome outcome)
{
    return result_of(outcome, outcome.batch ? spl_batch_rows(outcome.batch) - 1 : 0);
}

static void outcome_free(struct outcome outcome)
{
    spl_result_free(outcome.result);
    spl_batch_free(outcome.batch);
}

static bool on_progress(void *data, uint64_t done, uint64_t paths)
{
    struct validation *validation = data;
    double in_trial = done ? (double)done / (double)paths : 0;
    return bar_update(&validation->bar, ((double)validation->trials_done + in_trial) /
                                            (double)validation->suite.trial_count);
}

static spl_status set_column(spl_job *job, const char *name, const char *range)
{
    size_t first = strtoul(range, NULL, 10);
    size_t rows = strtoul(strstr(range, "..") + 2, NULL, 10) - first + 1;
    double *values = g_malloc_n(rows, sizeof *values);
    for (size_t row = 0; row < rows; row++)
        values[row] = (double)(first + row);
    spl_status status = spl_job_set_column(job, name, values, rows);
    g_free(values);
    return status;
}

static enum exit_status apply_word(spl_context *context, const char *word, spl_job *job)
{
    char name[64];
    const char *value = strchr(word, '=') + 1;
    snprintf(name, sizeof name, "%.*s", (int)(value - 1 - word), word);
    bool is_option = setting_form(name) || strcmp(name, "book-rows") == 0;
    return relay(context, (is_option             ? spl_job_set_option
                           : strstr(value, "..") ? set_column
                                                 : spl_job_set_expression)(job, name, value));
}

static bool is_batch(const struct trial *trial)
{
    const char *const *word = trial->words;
    while (*word && !strstr(*word, ".."))
        word++;
    return *word;
}

/* A formula has only f64 and one trial only f32, so neither speaks for the others. */
static void note_facts(struct strings *facts, const spl_result *result)
{
    if (!result || !spl_result_is_random(result) || strcmp(strings_at(facts, 1), "f64") == 0)
        return;
    const char *device = spl_result_device(result), *precision = spl_result_precision(result);
    strings_clear(facts);
    strings_add(facts, device, strlen(device));
    strings_add(facts, precision, strlen(precision));
}

/* `fault` is one more word, which should take away the result; or NULL. */
static enum exit_status run_trial(struct validation *validation, const struct trial *trial,
                                  const char *fault, struct outcome *outcome)
{
    spl_context *context = validation->context;
    *outcome = (struct outcome){0};
    spl_job *job = NULL;
    enum exit_status status =
        relay(context, spl_job_new(context, validation->program, trial->entry, &job));
    if (status == EXIT_DONE)
        status = relay(context, settings_apply(validation->findings.settings, job));
    for (const char *const *word = trial->words; *word && status == EXIT_DONE; word++)
        status = apply_word(context, *word, job);
    if (status == EXIT_DONE && fault)
        status = apply_word(context, fault, job);
    const struct settings own = {context, .options = job};
    outcome->rng = g_intern_string(settings_text(&own, "rng"));
    outcome->paths = strtoull(settings_text(&own, "paths"), NULL, 10);
    if (status == EXIT_DONE)
        status = relay(context, spl_job_set_progress(job, on_progress, validation));
    if (status == EXIT_DONE) {
        spl_status ending = is_batch(trial) ? spl_job_run_batch(job, &outcome->batch)
                                            : spl_job_run(job, &outcome->result);
        bar_clear(&validation->bar);
        if (ending != SPL_NO_VALUE || !fault)
            status = relay_news(context, ending, &validation->seen);
        status = ending == SPL_NO_VALUE ? EXIT_DONE : status;
    }
    spl_job_free(job);
    note_facts(&validation->facts, last_result(*outcome));
    return status;
}

/* A failure shows nothing if the trial has no result without the fault either. */
static enum exit_status judge(struct validation *validation, const struct trial *trial,
                              const struct check *check, struct outcome usual)
{
    const spl_result *sound = last_result(usual);
    uint64_t paths = sound ? spl_result_paths(sound) : usual.paths;
    struct finding finding = {trial->group,    check,        usual.rng,     paths,
                              .estimate = NAN, .error = NAN, .allowed = NAN};
    struct outcome faulty = {0};
    enum exit_status status = EXIT_DONE;
    if (check->fault && sound)
        status = run_trial(validation, trial, check->fault, &faulty);
    const spl_result *result = result_of(check->fault ? faulty : usual, check->row);
    finding.is_passed = check->expectation == EXPECT_FAILURE && sound && !result;
    if (result)
        verdict_reach(&finding, result);
    outcome_free(faulty);
    struct findings *findings = &validation->findings;
    findings->items[findings->count++] = finding;
    findings->misses += !finding.is_passed;
    return status;
}

static enum exit_status run_trials(struct validation *validation)
{
    const struct suite *suite = &validation->suite;
    enum exit_status status =
        relay(validation->context, spl_program_from_string(validation->context, "<validation>",
                                                           suite->source, &validation->program));
    for (; validation->trials_done < suite->trial_count && status == EXIT_DONE;
         validation->trials_done++) {
        const struct trial *trial = &suite->trials[validation->trials_done];
        struct outcome outcome;
        status = run_trial(validation, trial, NULL, &outcome);
        for (size_t i = 0; i < trial->check_count && status == EXIT_DONE; i++)
            status = judge(validation, trial, &suite->checks[trial->first_check + i], outcome);
        outcome_free(outcome);
    }
    return status;
}

/* The interpreter has no driver, and listing the devices would load one. */
static enum exit_status describe_device(struct validation *validation)
{
    struct findings *findings = &validation->findings;
    findings->device = strings_at(&validation->facts, 0);
    findings->precision = strings_at(&validation->facts, 1);
    findings->driver = "";
    if (strcmp(findings->device, "reference") == 0)
        return EXIT_DONE;
    size_t count = 0, chosen = 0;
    spl_status status = spl_context_list_devices(validation->context, &count, &chosen);
    if (status == SPL_OK) {
        findings->device = spl_device_name(validation->context, chosen);
        findings->driver = spl_device_driver(validation->context, chosen);
    }
    return relay(validation->context, status);
}

static enum exit_status write_findings(const struct findings *findings, const char *path)
{
    struct output output;
    enum exit_status status = output_open(&output, path);
    if (status == EXIT_DONE) {
        findings_write(output.stream, findings);
        status = output_close(&output);
    }
    if (status != EXIT_DONE && path)
        write_findings(findings, NULL);
    return status;
}

static bool has_group(const struct trial *trials, size_t count, const char *group)
{
    while (count && strcmp(trials[count - 1].group, group) != 0)
        count--;
    return count;
}

static enum exit_status refuse_group(const struct suite *suite, const char *group)
{
    char hint[400] = "the groups are";
    for (size_t i = 0; i < suite->trial_count; i++) {
        size_t length = strlen(hint);
        if (!has_group(suite->trials, i, suite->trials[i].group))
            snprintf(hint + length, sizeof hint - length, "%s %s", i ? "," : "",
                     suite->trials[i].group);
    }
    return complain(EXIT_USAGE, hint, "there is no group of checks `%s`", group);
}

static enum exit_status keep_groups(struct suite *suite, char *const *groups, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!has_group(suite->trials, suite->trial_count, groups[i]))
            return refuse_group(suite, groups[i]);
    size_t kept = 0;
    for (size_t trial = 0; trial < suite->trial_count; trial++) {
        bool is_wanted = !count;
        for (size_t i = 0; i < count; i++)
            is_wanted |= strcmp(groups[i], suite->trials[trial].group) == 0;
        if (is_wanted)
            suite->trials[kept++] = suite->trials[trial];
    }
    suite->trial_count = kept;
    return EXIT_DONE;
}

static enum exit_status check_settings(const struct settings *settings)
{
    static const char *const taken[] = {"precision", "lanes", "rng", "antithetic",
                                        "seed",      "paths", NULL};
    const char *name = NULL;
    for (size_t i = 0; (name = spl_option_text(i, SPL_OPTION_NAME)); i++)
        if (!g_strv_contains(taken, name) && settings_given(settings, name))
            return complain(
                EXIT_USAGE,
                "it takes --device, --precision, --lanes, --rng, --antithetic, --seed, "
                "--paths, --format and -o",
                "`splc validate` chooses its own time steps, fits, Greeks and statistics");
    return strtoull(settings_text(settings, "paths"), NULL, 10) >= FEWEST_PATHS
               ? EXIT_DONE
               : complain(EXIT_USAGE, "with fewer, a sound device would miss too often",
                          "`splc validate` needs at least 10,000 paths");
}

/* A driver that no longer loads must not pass because the interpreter stood in for it. */
static enum exit_status require_device(spl_context *context, const char *wish)
{
    wish = wish ? wish : getenv("SPL_DEVICE");
    if (wish && *wish && strcmp(wish, "best") != 0)
        return EXIT_DONE;
    size_t count = 0, chosen = 0;
    spl_status status = spl_context_list_devices(context, &count, &chosen);
    if (status != SPL_OK)
        return relay(context, status);
    /* Naming it keeps short trials out of the interpreter too. */
    status = spl_context_set_device(context, "best");
    if (status != SPL_OK || chosen + 1 < count)
        return relay(context, status);
    return complain(
        EXIT_DEVICE, spl_diagnostic_hint(spl_context_diagnostic(context, 0)),
        "there is no OpenCL device to validate; `--device reference` checks the interpreter");
}

enum exit_status validate(struct validation_request request)
{
    struct validation validation = {request.context, suite_read(), .bar = bar_new()};
    /* Checks of identities are meant to be the same on every path, and counts of misses 0. */
    is_new_code(&validation.seen, "all-same");
    is_new_code(&validation.seen, "all-zero");
    struct findings *findings = &validation.findings;
    findings->items = g_malloc0_n(validation.suite.trial_count * validation.suite.check_count,
                                  sizeof *findings->items);
    findings->settings = request.settings;
    enum exit_status status = check_settings(request.settings);
    if (status == EXIT_DONE)
        status = keep_groups(&validation.suite, request.groups, request.group_count);
    if (status == EXIT_DONE)
        status = require_device(request.context, request.device);
    if (status == EXIT_DONE)
        status = run_trials(&validation);
    if (status == EXIT_INTERRUPTED)
        fputs("interrupted, so there is no verdict\n", stderr);
    if (status == EXIT_DONE)
        status = describe_device(&validation);
    if (status == EXIT_DONE)
        status = write_findings(findings, request.output_path);
    if (status == EXIT_DONE && findings->misses)
        status = complain(EXIT_PROGRAM,
                          "a miss by chance goes away with another `--seed`; a fault of the device "
                          "goes away with `--device reference`",
                          "%zu of %zu checks missed", findings->misses, findings->count);
    g_free(findings->items);
    strings_free(&validation.facts);
    spl_program_free(validation.program);
    suite_free(&validation.suite);
    return status;
}
