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
            "\"paths\": %" PRIu64 ", \"dt\": %s, \"steps\": %" PRIu64 ", \"seed\": %" PRIu64 ", ",
            spl_result_paths(result), isinf(dt) ? "null" : exact_digits(dt).text,
            spl_result_steps(result), spl_result_seed(result));
    write_json_string(stream, "rng", spl_result_rng(result));
    write_json_string(stream, "precision", spl_result_precision(result));
    write_json_string(stream, "device", spl_result_device(result));
    fprintf(stream, "\"seconds\": {\"compile\": %.6f, \"run\": %.6f}, \"outputs\": [",
            report.compile_seconds, spl_result_run_seconds(result));
    for (size_t i = 0; i < spl_result_output_count(result); i++) {
        fputs(i ? ", {" : "{", stream);
        write_json_string(stream, "name", spl_result_output_name(result, i));
        fprintf(stream, "\"mean\": %s, \"stddev\": %s, \"stderr\": %s}",
                exact_digits(spl_result_mean(result, i)).text,
                exact_digits(spl_result_stddev(result, i)).text,
                exact_digits(spl_result_stderr(result, i)).text);
    }
    fputs("]}\n", stream);
}

/* No output's name needs quoting, or could start a formula. */
static void write_csv(FILE *stream, const spl_result *result)
{
    size_t count = spl_result_output_count(result);
    bool is_random = spl_result_is_random(result), is_partial = spl_result_is_partial(result);
    for (size_t i = 0; i < count; i++) {
        const char *name = spl_result_output_name(result, i);
        fprintf(stream, "%s%s", i ? "," : "", name);
        if (is_random)
            fprintf(stream, ",%s_stddev,%s_stderr", name, name);
    }
    fputs(is_partial ? ",partial\n" : "\n", stream);
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "%s%s", i ? "," : "", exact_digits(spl_result_mean(result, i)).text);
        if (is_random)
            fprintf(stream, ",%s,%s", exact_digits(spl_result_stddev(result, i)).text,
                    exact_digits(spl_result_stderr(result, i)).text);
    }
    fputs(is_partial ? ",true\n" : "\n", stream);
}

struct digits report_statistic(const spl_result *result, size_t output, enum statistic statistic,
                               enum format format)
{
    if (format == FORMAT_TEXT)
        return report_rounded(result, output, statistic);
    return exact_digits(statistic == STATISTIC_MEAN     ? spl_result_mean(result, output)
                        : statistic == STATISTIC_STDDEV ? spl_result_stddev(result, output)
                                                        : spl_result_stderr(result, output));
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
