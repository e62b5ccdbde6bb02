/* The formats that programs read. */
#include "report.h"

#include <inttypes.h>
#include <math.h>

void report_json_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (; *text; text++) {
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            fprintf(stream, "\\u%04x", (unsigned)*text);
        else
            putc_unlocked(*text, stream);
    }
    fputc('"', stream);
}

static void write_json_string(FILE *stream, const char *key, const char *value)
{
    fprintf(stream, "\"%s\": ", key);
    report_json_string(stream, value);
    fputs(", ", stream);
}

/* JSON has no infinity and no NaN. */
static struct digits json_number(double value)
{
    return isfinite(value) ? exact_digits(value) : (struct digits){"null"};
}

static void write_json_interval(FILE *stream, const char *key, double low, double high)
{
    fprintf(stream, ", \"%s\": [%s, %s]", key, json_number(low).text, json_number(high).text);
}

static void write_json_widening(FILE *stream, double error, double widened)
{
    if (widened > error)
        fprintf(stream, ", \"widened_stderr\": %s", json_number(widened).text);
}

static void write_json_quantile(FILE *stream, const spl_result *result, size_t output, size_t index)
{
    double figures[SPL_QUANTILE_TAIL_HIGH + 1];
    for (spl_quantile_figure figure = SPL_QUANTILE_LEVEL; figure <= SPL_QUANTILE_TAIL_HIGH;
         figure++)
        figures[figure] = spl_result_quantile(result, output, index, figure);
    fprintf(stream, "{\"p\": %s, \"value\": %s", json_number(figures[SPL_QUANTILE_LEVEL]).text,
            json_number(figures[SPL_QUANTILE_VALUE]).text);
    write_json_interval(stream, "interval", figures[SPL_QUANTILE_LOW], figures[SPL_QUANTILE_HIGH]);
    fprintf(stream, ", \"tail_mean\": %s", json_number(figures[SPL_QUANTILE_TAIL_MEAN]).text);
    write_json_interval(stream, "tail_interval", figures[SPL_QUANTILE_TAIL_LOW],
                        figures[SPL_QUANTILE_TAIL_HIGH]);
    fputc('}', stream);
}

static void write_json_greek(FILE *stream, const spl_result *result, size_t output, size_t greek)
{
    double figures[SPL_GREEK_WIDENED_STDERR + 1];
    for (spl_greek_figure figure = SPL_GREEK_MEAN; figure <= SPL_GREEK_WIDENED_STDERR; figure++)
        figures[figure] = spl_result_greek(result, output, greek, figure);
    fputc('{', stream);
    write_json_string(stream, "wrt", spl_result_greek_name(result, greek));
    fprintf(stream, "\"mean\": %s, \"stderr\": %s", json_number(figures[SPL_GREEK_MEAN]).text,
            json_number(figures[SPL_GREEK_STDERR]).text);
    write_json_widening(stream, figures[SPL_GREEK_STDERR], figures[SPL_GREEK_WIDENED_STDERR]);
    if (spl_result_is_random(result))
        write_json_interval(stream, "interval", figures[SPL_GREEK_LOW], figures[SPL_GREEK_HIGH]);
    fputs(", \"method\": ", stream);
    report_json_string(stream, spl_result_greek_method(result, output, greek));
    if (!isnan(figures[SPL_GREEK_BUMP]))
        fprintf(stream, ", \"bump\": %s", json_number(figures[SPL_GREEK_BUMP]).text);
    if (!isnan(figures[SPL_GREEK_SECOND_BUMP]))
        fprintf(stream, ", \"second_bump\": %s", json_number(figures[SPL_GREEK_SECOND_BUMP]).text);
    fputc('}', stream);
}

static void write_json_output(FILE *stream, const spl_result *result, size_t i)
{
    fputc('{', stream);
    write_json_string(stream, "name", spl_result_output_name(result, i));
    fprintf(stream, "\"mean\": %s, \"stddev\": %s, \"stderr\": %s",
            exact_digits(spl_result_mean(result, i)).text,
            exact_digits(spl_result_stddev(result, i)).text,
            json_number(spl_result_stderr(result, i)).text);
    write_json_widening(stream, spl_result_stderr(result, i), spl_result_widened_stderr(result, i));
    if (spl_result_is_random(result))
        write_json_interval(stream, "interval", spl_result_interval_low(result, i),
                            spl_result_interval_high(result, i));
    if (spl_result_is_lower_bound(result, i))
        fputs(", \"lower_bound\": true", stream);
    if (has_bias(result))
        fprintf(stream, ", \"bias\": {\"mean\": %s, \"stderr\": %s}",
                json_number(spl_result_bias(result, i)).text,
                json_number(spl_result_bias_stderr(result, i)).text);
    if (has_own_step_bias(result))
        fprintf(stream, ", \"own_step_bias\": {\"mean\": %s, \"stderr\": %s}",
                json_number(spl_result_own_step_bias(result, i)).text,
                json_number(spl_result_own_step_bias_stderr(result, i)).text);
    size_t greeks = spl_result_greek_count(result);
    for (size_t greek = 0; greek < greeks; greek++) {
        fputs(greek ? ", " : ", \"greeks\": [", stream);
        write_json_greek(stream, result, i, greek);
    }
    fputs(greeks ? "]" : "", stream);
    size_t count = spl_result_quantile_count(result);
    for (size_t quantile = 0; quantile < count; quantile++) {
        fputs(quantile ? ", " : ", \"quantiles\": [", stream);
        write_json_quantile(stream, result, i, quantile);
    }
    fputs(count ? "]}" : "}", stream);
}

void report_json_start(FILE *stream, const spl_job *job)
{
    fputs("{\"format\": 1, ", stream);
    write_json_string(stream, "entry", spl_job_entry(job));
}

void report_json_rest(FILE *stream, struct report report)
{
    const spl_result *result = report.result;
    double dt = spl_result_dt(result);
    if (spl_result_is_partial(result))
        fputs("\"partial\": true, ", stream);
    fprintf(stream,
            "\"paths\": %" PRIu64 ", \"dt\": %s, \"steps\": %" PRIu64 ", \"steps_taken\": %" PRIu64
            ", \"seed\": %" PRIu64 ", ",
            spl_result_paths(result), isinf(dt) ? "null" : exact_digits(dt).text,
            spl_result_steps(result), spl_result_steps_taken(result), spl_result_seed(result));
    if (spl_result_training_paths(result))
        fprintf(stream, "\"training_paths\": %" PRIu64 ", ", spl_result_training_paths(result));
    write_json_string(stream, "rng", spl_result_rng(result));
    if (spl_result_is_antithetic(result))
        fputs("\"antithetic\": true, ", stream);
    if (spl_result_tolerance(result) > 0)
        fprintf(stream, "\"tolerance\": %s, \"tolerance_met\": %s, ",
                exact_digits(spl_result_tolerance(result)).text,
                spl_result_meets_tolerance(result) ? "true" : "false");
    write_json_string(stream, "precision", spl_result_precision(result));
    write_json_string(stream, "device", spl_result_device(result));
    fprintf(stream, "\"seconds\": {\"compile\": %.6f, \"run\": %.6f}, \"outputs\": [",
            report.compile_seconds, report.run_seconds);
    for (size_t i = 0; i < spl_result_output_count(result); i++) {
        fputs(i ? ", " : "", stream);
        write_json_output(stream, result, i);
    }
    fputs("]}\n", stream);
}

/* No name needs quoting, or could start a formula. */
static void write_csv_names(FILE *stream, const spl_result *result, size_t output)
{
    const char *name = spl_result_output_name(result, output);
    for (size_t i = 0; i < statistic_count(result); i++)
        fprintf(stream, "%s%s%s", output || i ? "," : "", name, statistic_suffix(result, i).text);
    size_t each = greek_statistic_count(result);
    for (size_t i = 0; i < each * spl_result_greek_count(result); i++)
        fprintf(stream, ",%s/%s%s", name, spl_result_greek_name(result, i / each),
                greek_statistic_suffix(result, i % each));
}

static void write_csv_figures(FILE *stream, const spl_result *result, size_t output)
{
    for (size_t i = 0; i < statistic_count(result); i++)
        fprintf(stream, "%s%s", output || i ? "," : "",
                statistic_digits(result, output, i, FORMAT_CSV).text);
    size_t each = greek_statistic_count(result);
    for (size_t i = 0; i < each * spl_result_greek_count(result); i++)
        fprintf(stream, ",%s",
                greek_statistic_digits(result, output, i / each, i % each, FORMAT_CSV).text);
}

static void write_csv(FILE *stream, const spl_result *result)
{
    size_t count = spl_result_output_count(result);
    bool is_partial = spl_result_is_partial(result);
    for (size_t i = 0; i < count; i++)
        write_csv_names(stream, result, i);
    fputs(is_partial ? ",partial\n" : "\n", stream);
    for (size_t i = 0; i < count; i++)
        write_csv_figures(stream, result, i);
    fputs(is_partial ? ",true\n" : "\n", stream);
}

void report_write(FILE *stream, enum format format, struct report report)
{
    switch (format) {
    case FORMAT_TEXT:
        report_text(stream, report);
        break;
    case FORMAT_JSON:
        report_json_start(stream, report.job);
        report_json_rest(stream, report);
        break;
    case FORMAT_CSV:
        write_csv(stream, report.result);
        break;
    }
}
