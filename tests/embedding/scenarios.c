/* To cover a new function, add a step that calls it and put that in a scenario. */
#include "scenarios.h"

#include <math.h>

#define STEP(name, call) \
    static spl_status name(struct host *host, const char *source) \
    { \
        (void)source; \
        return call; \
    }

static const double numbers[] = {6, 5, 4, 3, 2, 1};

STEP(new_context, spl_context_new(&host->context))
STEP(set_device, spl_context_set_device(host->context, test_device()))
STEP(from_string, spl_program_from_string(host->context, "model.spl", source, &host->program))
STEP(from_file, spl_program_from_file(host->context, source, &host->program))
STEP(from_expression, spl_program_from_expression(host->context, "input", source, &host->program))
STEP(evaluate, spl_evaluate_real(host->context, "dt", source, &(double){0}))
STEP(new_job, spl_job_new(host->context, host->program, NULL, &host->job))
STEP(set_paths, spl_job_set_paths(host->job, HOST_PATHS))
STEP(set_real, spl_job_set_real(host->job, "k", 2))
STEP(set_bool, spl_job_set_bool(host->job, "k", true))
STEP(set_expression, spl_job_set_expression(host->job, "k", "1 + 200%"))
STEP(set_vector, spl_job_set_vector(host->job, "v", numbers, 6))
STEP(set_matrix, spl_job_set_matrix(host->job, "m", numbers, 1, 6))
STEP(set_column, spl_job_set_column(host->job, "k", numbers, 6))
STEP(run_batch, spl_job_run_batch(host->job, &host->batch))
STEP(fill_means, spl_job_fill_means(host->job, 0, (double[6]){0}, 6, &(size_t){0}))
STEP(sample, spl_job_sample(host->job, numbers, 6, 3, &host->samples))
STEP(list_outputs, spl_job_list_outputs(host->job, &(size_t){0}))
STEP(emit_opencl, spl_job_emit(host->job, SPL_LISTING_OPENCL, &(const char *){NULL}))
STEP(emit_ir, spl_job_emit(host->job, SPL_LISTING_IR, &(const char *){NULL}))
STEP(emit_pass, spl_job_emit_pass(host->job, "simplify", &(const char *){NULL}))
STEP(run, spl_job_run(host->job, &host->result))
STEP(list_devices,
     is_on_device() ? spl_context_list_devices(host->context, &(size_t){0}, &(size_t){0}) : SPL_OK)
STEP(classify, spl_classify_text(host->context, source, &(spl_text_kind){0}))
STEP(as_source, spl_program_source(host->context, host->program, "a.spl", &(const char *){NULL}))
STEP(list_names, spl_program_list_names(host->context, host->program, &host->names))
STEP(describe, spl_program_describe_expression(host->context, host->program, &host->names))

STEP(set_rng, spl_job_set_rng(host->job, "mwc64x"))
STEP(set_antithetic, spl_job_set_antithetic(host->job, true))
STEP(set_tolerance, spl_job_set_tolerance(host->job, 1e-9))
STEP(set_quantiles, spl_job_set_quantiles(host->job, &(double){0.9}, 1))
STEP(set_bias, spl_job_set_bias(host->job, true))
STEP(set_greeks, spl_job_set_greeks(host->job, "all,k:k"))
STEP(set_greek_method, spl_job_set_greek_method(host->job, NULL, NULL))
STEP(set_greek_bump, spl_job_set_greek_bump(host->job, "k", 0))
STEP(list_greeks, spl_job_list_greeks(host->job, &(size_t){0}))
STEP(set_dt_text, spl_job_set_option(host->job, "dt", "1/12"))
STEP(set_levels_text, spl_job_set_option(host->job, "quantiles", "0.5,90%"))
STEP(set_bump_text, spl_job_set_option(host->job, "bump", "k=1%"))
STEP(get_bump_text, spl_job_option(host->job, "bump", &(const char *){NULL}))
STEP(set_bad_option, spl_job_set_option(host->job, "pahts", "1"))

enum { ROOM_FOR_BYTES = 1 << 17 };

/* The whole run is one part, which makes a round trip through bytes, as its result does. */
static spl_status run_as_part(struct host *host, const char *source)
{
    (void)source;
    static char bytes[ROOM_FOR_BYTES];
    spl_part *part = NULL, *copy = NULL, *merged = NULL;
    spl_result *result = NULL;
    spl_status status = spl_job_run_part(host->job, 0, HOST_PATHS, &part);
    if (status == SPL_OK)
        status = spl_part_from_bytes(host->context, bytes,
                                     spl_part_to_bytes(part, bytes, sizeof bytes), &copy);
    if (status == SPL_OK)
        status = spl_job_merge_parts(host->job, (const spl_part *[]){copy}, 1, &merged);
    if (status == SPL_OK)
        status = spl_job_finish(host->job, merged, &result);
    if (status == SPL_OK)
        status = spl_result_from_bytes(
            host->context, bytes, spl_result_to_bytes(result, bytes, sizeof bytes), &host->result);
    spl_part_free(part);
    spl_part_free(copy);
    spl_part_free(merged);
    spl_result_free(result);
    return status;
}

/* On a device, it is long enough for a kernel. */
static spl_status borrow_long_column(struct host *host, const char *source)
{
    (void)source;
    static double strikes[1 << 17] = {0, NAN};
    size_t rows = is_on_device() ? sizeof strikes / sizeof *strikes : 2;
    return spl_job_borrow_column(host->job, "k", strikes, rows);
}

/* The new program takes the place of its base. */
#define EXTENSION(name, ...) \
    static spl_status name(struct host *host, const char *source) \
    { \
        (void)source; \
        spl_program *base = host->program; \
        spl_status status = spl_program_##name(host->context, base, __VA_ARGS__, &host->program); \
        if (status == SPL_OK) \
            spl_program_free(base); \
        return status; \
    }

EXTENSION(with_string, "input", "half = 21")
EXTENSION(with_file, ASIAN_FILE)
EXTENSION(with_expression, "input", "whole")

#define OPEN(compile) new_context, set_device, compile, new_job, set_paths

const struct scenario scenarios[] = {
    {"a price",
     "main k = fmap (\\z -> k + z) normal",
     {OPEN(from_string), set_expression, list_devices, run},
     .mean = 3,
     .is_for_devices = true},
    {"every statistic",
     "main k = fmap (\\z -> k + z * z) normal",
     {OPEN(from_string), set_real, list_devices, set_rng, set_antithetic, set_tolerance,
      set_quantiles, set_bias, run},
     .mean = 3,
     .is_for_devices = true},
    {"a run in parts",
     "main = fmap (\\z -> 3 + z) normal",
     {OPEN(from_string), set_quantiles, run_as_part},
     .mean = 3},
    {"Greeks, with a trial, in parts",
     "main k = fmap (\\z -> max k z) uniform",
     {OPEN(from_string), set_real, set_greeks, set_greek_method, set_greek_bump, list_greeks,
      run_as_part},
     .mean = 2},
    {"options as text",
     "main k = fmap (\\z -> k + z) normal",
     {OPEN(from_string), set_real, set_dt_text, set_levels_text, set_bump_text, get_bump_text, run},
     .mean = 2},
    {"a misspelt option",
     "1",
     {OPEN(from_expression), set_bad_option},
     .last_status = SPL_BAD_ARGUMENT},
    {"listings of a file",
     ASIAN_FILE,
     {OPEN(from_file), list_outputs, emit_opencl, emit_ir, emit_pass},
     .last_status = SPL_OK},
    {"a plain expression", "6 * 7", {OPEN(from_expression), run}, .mean = 42},
    {"a constant", "1/365", {new_context, evaluate}, .last_status = SPL_OK},
    {"an argument that changes its type",
     "main k = k",
     {OPEN(from_string), set_real, list_outputs, set_bool, run},
     .mean = 1},
    {"a redefinition",
     "half = 1\nwhole = 2 * half",
     {new_context, from_string, with_string, with_expression, describe, new_job, run},
     .mean = 42},
    {"a file's names and text",
     "-- A comment.\nhalf = 1",
     {new_context, classify, from_string, with_file, list_names, as_source},
     .last_status = SPL_OK},
    {"dates out of order, and a length from an argument",
     "main m v k = let p = scan (\\t -> t) 0 max in sum (matVec m (map p (v / 8))) + sum (range k)",
     {OPEN(from_string), set_vector, set_matrix, set_real, list_outputs, set_expression, run},
     .mean = 91.0 / 8 + 3},
    {"a random batch with a failing row",
     "main k = fmap (\\z -> z + log (k - 1)) normal",
     {OPEN(from_string), set_column, run_batch},
     .mean = 1.6094379124341003},
    {"a plain batch",
     "main k = k / (k - 1)",
     {OPEN(from_string), set_column, run_batch},
     .mean = 1.2},
    {"a plain batch, straight into an array",
     "main k = k / (k - 1)",
     {OPEN(from_string), set_column, fill_means},
     .last_status = SPL_OK},
    {"a long plain batch",
     "main k = sum (map (\\i -> normalCdf (k * i)) (range 16))",
     {OPEN(from_string), list_devices, borrow_long_column, run_batch},
     .mean = 8,
     .is_for_devices = true},
    {"samples of a process", "brownian", {OPEN(from_expression), sample}, .last_status = SPL_OK},
    {"a type error",
     "main = 1 + True",
     {new_context, from_string},
     .last_status = SPL_PROGRAM_ERROR},
    {"a missing file", "absent.spl", {new_context, from_file}, .last_status = SPL_FILE_ERROR},
    {"a missing argument", call_source, {OPEN(from_string), run}, .last_status = SPL_BAD_ARGUMENT},
    {"a path without a value",
     "fmap log normal",
     {OPEN(from_expression), run},
     .last_status = SPL_NO_VALUE},
};

const size_t scenario_count = sizeof scenarios / sizeof *scenarios;
