#include "findings.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <time.h>

#include "../report/report.h"
#include "../table/writer.h"

/* A key of JSON, or a column of CSV. */
struct field {
    const char *key;
    const char *text; /* NULL for a number */
    struct digits number;
};

enum { RUN_FIELDS = 8, CHECK_FIELDS = 12 };

struct run_fields {
    struct field items[RUN_FIELDS];
};

struct check_fields {
    struct field items[CHECK_FIELDS];
};

static struct digits real(double value)
{
    return isfinite(value) ? exact_digits(value) : (struct digits){""};
}

static struct digits whole(uint64_t value)
{
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%" PRIu64, value);
    return digits;
}

static struct digits option(const char *text)
{
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%s", text ? text : "");
    return digits;
}

static struct digits time_now(void)
{
    struct digits digits = {""};
    struct tm parts;
    if (gmtime_r(&(time_t){time(NULL)}, &parts))
        strftime(digits.text, sizeof digits.text, "%Y-%m-%dT%H:%M:%SZ", &parts);
    return digits;
}

static const char *verdict(bool is_passed)
{
    return is_passed ? "pass" : "MISS";
}

static double reference_of(const struct check *check)
{
    return check->expectation == EXPECT_FAILURE ? NAN : check->reference;
}

static double errors_off(const struct finding *finding)
{
    return finding->error > 0 ? (finding->estimate - finding->check->reference) / finding->error
                              : NAN;
}

static struct run_fields fields_of_run(const struct findings *findings, const char *date)
{
    const struct settings *settings = findings->settings;
    return (struct run_fields){{
        {"version", .text = spl_version()},
        {"date", .text = date},
        {"device", .text = findings->device},
        {"driver", .text = findings->driver},
        {"precision", .text = findings->precision},
        {"lanes", .number = option(settings_given(settings, "lanes"))},
        {"antithetic", .number = option(settings_given(settings, "antithetic") ? "true" : "false")},
        {"seed", .number = option(settings_text(settings, "seed"))},
    }};
}

static struct check_fields fields_of_check(const struct finding *finding)
{
    static const char *const kinds[] = {
        [EXPECT_EXACTLY] = "exact", [EXPECT_ABOUT] = "estimate", [EXPECT_FAILURE] = "failure"};
    const struct check *check = finding->check;
    return (struct check_fields){{
        {"group", .text = finding->group},
        {"name", .text = check->output},
        {"kind", .text = kinds[check->expectation]},
        {"rng", .text = finding->rng},
        {"paths", .number = whole(finding->paths)},
        {"estimate", .number = real(finding->estimate)},
        {"reference", .number = real(reference_of(check))},
        {"stderr", .number = real(finding->error)},
        {"z", .number = real(errors_off(finding))},
        {"allowed", .number = real(finding->allowed)},
        {"verdict", .text = finding->is_passed ? "pass" : "miss"},
        {"source", .text = check->source},
    }};
}

static void write_members(FILE *stream, const struct field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fprintf(stream, "%s\"%s\": ", i ? ", " : "", fields[i].key);
        if (fields[i].text)
            report_json_string(stream, fields[i].text);
        else
            fputs(*fields[i].number.text ? fields[i].number.text : "null", stream);
    }
}

static void write_json(FILE *stream, const struct findings *findings, const char *date)
{
    fputs("{\"format\": 1, ", stream);
    write_members(stream, fields_of_run(findings, date).items, RUN_FIELDS);
    fprintf(stream, ", \"misses\": %zu, \"checks\": [", findings->misses);
    for (size_t i = 0; i < findings->count; i++) {
        fputs(i ? ", {" : "{", stream);
        write_members(stream, fields_of_check(&findings->items[i]).items, CHECK_FIELDS);
        fputc('}', stream);
    }
    fputs("]}\n", stream);
}

static void write_csv(FILE *stream, const struct findings *findings, const char *date)
{
    struct run_fields run = fields_of_run(findings, date);
    for (size_t line = 0; line <= findings->count; line++) {
        struct check_fields check = fields_of_check(&findings->items[line ? line - 1 : 0]);
        for (size_t i = 0; i < CHECK_FIELDS + RUN_FIELDS; i++) {
            const struct field *field =
                i < CHECK_FIELDS ? &check.items[i] : &run.items[i - CHECK_FIELDS];
            const char *value = field->text ? field->text : field->number.text;
            write_csv_cell(stream, line ? value : field->key,
                           i + 1 < CHECK_FIELDS + RUN_FIELDS ? ',' : '\n');
        }
    }
}

static struct digits shown(double value, int digit_count, const char *otherwise)
{
    struct digits digits;
    if (isnan(value))
        snprintf(digits.text, sizeof digits.text, "%s", otherwise);
    else
        snprintf(digits.text, sizeof digits.text, "%.*g", digit_count, value);
    return digits;
}

#define TEXT_ROW "%-14s %-19s %13s %13s %8s %10s %8s  %-7s  %s\n"

static void write_text_row(FILE *stream, const struct finding *finding)
{
    const struct check *check = finding->check;
    struct digits off = {""};
    if (!isnan(errors_off(finding)))
        snprintf(off.text, sizeof off.text, "%+.2f", errors_off(finding));
    fprintf(stream, TEXT_ROW, finding->group, check->output,
            shown(finding->estimate, 7, "no result").text,
            shown(reference_of(check), 7, "no result").text, off.text,
            shown(finding->estimate - reference_of(check), 2, "").text,
            shown(finding->allowed, 2, "").text, verdict(finding->is_passed), check->source);
}

static void write_text(FILE *stream, const struct findings *findings, const char *date)
{
    const struct settings *settings = findings->settings;
    fprintf(stream, "SPL %s, checked at %s\ndevice: %s\ndriver: %s\n", spl_version(), date,
            findings->device, *findings->driver ? findings->driver : "none");
    fprintf(stream, "options: --precision %s", findings->precision);
    for (const char *const *name = (const char *[]){"rng", "seed", "paths", NULL}; *name; name++)
        fprintf(stream, " --%s %s", *name, settings_text(settings, *name));
    if (settings_given(settings, "lanes"))
        fprintf(stream, " --lanes %s", settings_given(settings, "lanes"));
    fprintf(stream, "%s\n\n" TEXT_ROW,
            settings_given(settings, "antithetic") ? " --antithetic" : "", "group", "check",
            "estimate", "reference", "error/se", "error", "allowed", "verdict", "source");
    for (size_t i = 0; i < findings->count; i++)
        write_text_row(stream, &findings->items[i]);
    fprintf(stream, "\n%zu of %zu checks passed\n", findings->count - findings->misses,
            findings->count);
}

void findings_write(FILE *stream, const struct findings *findings)
{
    struct digits date = time_now();
    switch (findings->settings->format) {
    case FORMAT_TEXT:
        write_text(stream, findings, date.text);
        break;
    case FORMAT_JSON:
        write_json(stream, findings, date.text);
        break;
    case FORMAT_CSV:
        write_csv(stream, findings, date.text);
        break;
    }
}
