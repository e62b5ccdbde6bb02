/* The formats that programs read. */
#include "report.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

struct digits exact_digits(double value)
{
    struct digits digits;
    for (int precision = 15; precision <= 17; precision++) {
        snprintf(digits.text, sizeof digits.text, "%.*g", precision, value);
        if (strtod(digits.text, NULL) == value)
            break;
    }
    return digits;
}

static void write_json_string(FILE *stream, const char *key, const char *value)
{
    fprintf(stream, "\"%s\": \"", key);
    for (; *value; value++) {
        if ((unsigned char)*value < ' ' || *value == '"' || *value == '\\')
            fprintf(stream, "\\u%04x", (unsigned)*value);
        else
            fputc(*value, stream);
    }
    fputs("\", ", stream);
}

static void write_json(FILE *stream, struct report report)
{
    const spl_result *result = report.result;
    double dt = spl_result_dt(result);
    fputs("{\"format\": 1, ", stream);
    write_json_string(stream, "entry", spl_job_entry(report.job));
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

void report_write(FILE *stream, enum format format, struct report report)
{
    switch (format) {
    case FORMAT_TEXT:
        report_text(stream, report);
        break;
    case FORMAT_JSON:
        write_json(stream, report);
        break;
    case FORMAT_CSV:
        write_csv(stream, report.result);
        break;
    }
}
