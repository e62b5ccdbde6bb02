#include "settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *const setting_names[] = {"paths",  "dt",        "seed", "device", "lanes",
                                     "format", "precision", "rng",  "until",  NULL};

const char *const format_names[] = {
    [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv"};

static bool times_ten_plus(uint64_t *value, unsigned digit)
{
    if (*value > (UINT64_MAX - digit) / 10)
        return false;
    *value = *value * 10 + digit;
    return true;
}

/* Reads 1000, 1_000 or 2.5e6 in integers, as a double would round a 64-bit value. */
static bool parse_whole(const char *text, uint64_t *value)
{
    long exponent = 0;
    bool in_fraction = false, has_digit = false;
    for (*value = 0; *text && *text != 'e' && *text != 'E'; text++) {
        if (*text == '.' && !in_fraction) {
            in_fraction = true;
        } else if (*text != '_' || !has_digit) {
            if (*text < '0' || *text > '9' || !times_ten_plus(value, (unsigned)(*text - '0')))
                return false;
            exponent -= in_fraction;
            has_digit = true;
        }
    }
    if (*text) {
        const char *digits = text + 1 + (text[1] == '+');
        if (!*digits || strlen(digits) > 2 || strspn(digits, "0123456789") != strlen(digits))
            return false;
        exponent += strtol(digits, NULL, 10);
    } else if (in_fraction) {
        return false; /* 1.000 may well mean a thousand */
    }
    for (; exponent < 0 && *value % 10 == 0; exponent++)
        *value /= 10;
    while (exponent > 0 && times_ten_plus(value, 0))
        exponent--;
    return has_digit && exponent == 0;
}

static enum exit_status refuse(const char *name, const char *rule, const char *value)
{
    return complain(EXIT_USAGE, NULL, "%s must be %s, not `%s`", name, rule, value);
}

static enum exit_status set_whole(struct settings *settings, const char *name, const char *text)
{
    uint64_t value = 0;
    bool is_whole = parse_whole(text, &value);
    if (strcmp(name, "paths") == 0) {
        if (!is_whole || value == 0)
            return refuse(name, "a whole number from 1 to 2^64 - 1, such as 1e6 or 250_000", text);
        settings->paths = value;
    } else if (strcmp(name, "seed") == 0) {
        if (!is_whole)
            return refuse(name, "a whole number from 0 to 2^64 - 1", text);
        settings->seed = value;
        settings->has_seed = true;
    } else {
        if (!is_whole || value == 0 || value > 16 || (value & (value - 1)))
            return refuse(name, "1, 2, 4, 8 or 16", text);
        settings->lanes = (unsigned)value;
    }
    return EXIT_DONE;
}

static enum exit_status set_dt(struct settings *settings, spl_context *context, const char *text)
{
    double dt = 0;
    enum exit_status status = relay(context, spl_evaluate_real(context, "dt", text, &dt));
    if (status != EXIT_DONE)
        return status;
    if (dt <= 0)
        return refuse("dt", "above 0", text);
    settings->dt = dt;
    return EXIT_DONE;
}

static enum exit_status set_until(struct settings *settings, spl_context *context, const char *text)
{
    double until = 0;
    enum exit_status status = relay(context, spl_evaluate_real(context, "until", text, &until));
    if (status != EXIT_DONE)
        return status;
    if (until <= 0 || isinf(until))
        return refuse("until", "a finite time above 0", text);
    settings->until = until;
    return EXIT_DONE;
}

static enum exit_status set_format(struct settings *settings, const char *text)
{
    for (enum format format = FORMAT_TEXT; format <= FORMAT_CSV; format++) {
        if (strcmp(text, format_names[format]) == 0) {
            settings->format = format;
            return EXIT_DONE;
        }
    }
    return refuse("format", "text, json or csv", text);
}

static enum exit_status set_precision(struct settings *settings, const char *text)
{
    static const char *const names[] = {"f64", "f32"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (strcmp(text, names[i]) == 0) {
            settings->precision = names[i];
            return EXIT_DONE;
        }
    }
    return refuse("precision", "f64 or f32", text);
}

enum exit_status settings_set(struct settings *settings, spl_context *context, const char *name,
                              const char *value)
{
    if (strcmp(name, "dt") == 0)
        return set_dt(settings, context, value);
    if (strcmp(name, "until") == 0)
        return set_until(settings, context, value);
    if (strcmp(name, "format") == 0)
        return set_format(settings, value);
    if (strcmp(name, "device") == 0)
        return relay(context, spl_context_set_device(context, value));
    if (strcmp(name, "precision") == 0)
        return set_precision(settings, value);
    if (strcmp(name, "rng") == 0)
        return strcmp(value, "mwc64x") == 0 ? EXIT_DONE
                                            : refuse(name, "mwc64x in this version", value);
    return set_whole(settings, name, value);
}

spl_status settings_apply(const struct settings *settings, spl_job *job)
{
    spl_status status = spl_job_set_lanes(job, settings->lanes);
    if (status == SPL_OK)
        status = spl_job_set_precision(job, settings->precision);
    if (status == SPL_OK && settings->paths)
        status = spl_job_set_paths(job, settings->paths);
    if (status == SPL_OK && settings->dt > 0)
        status = spl_job_set_dt(job, settings->dt);
    if (status == SPL_OK && settings->has_seed)
        status = spl_job_set_seed(job, settings->seed);
    return status;
}
