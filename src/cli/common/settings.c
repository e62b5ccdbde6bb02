#include "settings.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "digits.h"
#include "memory.h"

const char *const format_names[] = {
    [FORMAT_TEXT] = "text", [FORMAT_JSON] = "json", [FORMAT_CSV] = "csv", NULL};

static const char *const no_words[] = {NULL};
static const char *const off_word[] = {"off", NULL};
static const char *const switch_words[] = {"off", "on", NULL};
static const char *const device_words[] = {"gpu", "cpu", "reference", NULL};
static const char *const precision_words[] = {"f64", "f32", NULL};
static const char *const greek_words[] = {"off", "all", NULL};
static const char *const method_words[] = {"off", "adjoint", "bump", NULL};
static const char *const rng_words[] = {"mwc64x", "mrg32k3a", "sobol", NULL};

/* A value on its way into the settings. */
struct change {
    struct settings *settings;
    spl_context *context;
    const struct setting *setting;
    const char *text;
    int word; /* its place among the setting's words, or -1 */
    bool is_addition;
};

struct setting {
    const char *name, *rule;
    const char *const *words;
    enum exit_status (*set)(struct change change);
    /* NULL for the device, which the context keeps. */
    void (*show)(const struct settings *settings);
};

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

static enum exit_status require(struct change change, bool holds)
{
    return holds ? EXIT_DONE
                 : complain(EXIT_USAGE, NULL, "%s must be %s, not `%s`", change.setting->name,
                            change.setting->rule, change.text);
}

/* A constant expression, whose value lies strictly between 0 and `bound`; or may be any above 0,
 * with a bound of NaN. */
static enum exit_status read_real(struct change change, double bound, double *value)
{
    enum exit_status status =
        relay(change.context,
              spl_evaluate_real(change.context, change.setting->name, change.text, value));
    return status == EXIT_DONE ? require(change, *value > 0 && !(*value >= bound)) : status;
}

static enum exit_status set_paths(struct change change)
{
    return require(change,
                   parse_whole(change.text, &change.settings->paths) && change.settings->paths);
}

static void show_paths(const struct settings *settings)
{
    printf("%" PRIu64, settings->paths ? settings->paths : 1000000);
}

static enum exit_status set_dt(struct change change)
{
    return read_real(change, NAN, &change.settings->dt);
}

static void show_dt(const struct settings *settings)
{
    double steps = settings->dt == 0 ? 365 : round(1 / settings->dt);
    if (settings->dt == 0 || (steps > 1 && 1 / steps == settings->dt))
        printf("1/%s", exact_digits(steps).text);
    else
        fputs(exact_digits(settings->dt).text, stdout);
}

static enum exit_status set_seed(struct change change)
{
    change.settings->has_seed = true;
    return require(change, parse_whole(change.text, &change.settings->seed));
}

static void show_seed(const struct settings *settings)
{
    printf("%" PRIu64, settings->has_seed ? settings->seed : 1);
}

static enum exit_status set_device(struct change change)
{
    return relay(change.context, spl_context_set_device(change.context, change.text));
}

/* `off` gives 0, which leaves it to the library. */
static enum exit_status read_override(struct change change, uint64_t most, uint64_t *value)
{
    *value = 0;
    return require(change, change.word == 0 ||
                               (parse_whole(change.text, value) && *value && *value <= most));
}

static void show_override(uint64_t value)
{
    printf(value ? "%" PRIu64 : "what suits the fit", value);
}

static enum exit_status set_training_paths(struct change change)
{
    return read_override(change, SPL_MOST_TRAINING_PATHS, &change.settings->training_paths);
}

static void show_training_paths(const struct settings *settings)
{
    show_override(settings->training_paths);
}

static enum exit_status set_degree(struct change change)
{
    return read_override(change, SPL_MOST_DEGREE, &change.settings->degree);
}

static void show_degree(const struct settings *settings)
{
    show_override(settings->degree);
}

static enum exit_status set_lanes(struct change change)
{
    uint64_t lanes = 0;
    bool is_whole = parse_whole(change.text, &lanes);
    change.settings->lanes = (unsigned)lanes;
    return require(change, is_whole && lanes && lanes <= 16 && !(lanes & (lanes - 1)));
}

static void show_lanes(const struct settings *settings)
{
    printf(settings->lanes ? "%u" : "what suits the device", settings->lanes);
}

static enum exit_status set_format(struct change change)
{
    change.settings->format = change.word < 0 ? FORMAT_TEXT : (enum format)change.word;
    return require(change, change.word >= 0);
}

static void show_format(const struct settings *settings)
{
    fputs(format_names[settings->format], stdout);
}

static enum exit_status read_word(struct change change, const char **word)
{
    *word = change.word < 0 ? NULL : change.setting->words[change.word];
    return require(change, *word);
}

static enum exit_status set_precision(struct change change)
{
    return read_word(change, &change.settings->precision);
}

static void show_precision(const struct settings *settings)
{
    fputs(settings->precision ? settings->precision : *precision_words, stdout);
}

static enum exit_status set_rng(struct change change)
{
    return read_word(change, &change.settings->rng);
}

static void show_rng(const struct settings *settings)
{
    fputs(settings->rng ? settings->rng : *rng_words, stdout);
}

static enum exit_status set_antithetic(struct change change)
{
    change.settings->is_antithetic = change.word;
    return require(change, change.word >= 0);
}

static void show_antithetic(const struct settings *settings)
{
    fputs(switch_words[settings->is_antithetic], stdout);
}

static enum exit_status set_tolerance(struct change change)
{
    change.settings->tolerance = 0;
    return change.word < 0 ? read_real(change, INFINITY, &change.settings->tolerance) : EXIT_DONE;
}

static void show_tolerance(const struct settings *settings)
{
    fputs(settings->tolerance > 0 ? exact_digits(settings->tolerance).text : *off_word, stdout);
}

static enum exit_status add_level(struct change change, const char *start, size_t length)
{
    struct settings *settings = change.settings;
    if (settings->level_count == SPL_MOST_QUANTILES)
        return complain(EXIT_USAGE, NULL, "there may be at most %d quantiles", SPL_MOST_QUANTILES);
    char *item = trimmed_copy(start, length);
    double level = 0;
    change.text = *item ? item : change.text;
    enum exit_status status = *item ? read_real(change, 1, &level) : require(change, false);
    free(item);
    bool is_new = true;
    for (size_t i = 0; i < settings->level_count; i++)
        is_new = is_new && settings->levels[i] != level;
    if (is_new)
        settings->levels[settings->level_count++] = level;
    return status;
}

static enum exit_status set_quantiles(struct change change)
{
    change.settings->level_count = 0;
    for (const char *item = change.text; change.word < 0; item++) {
        size_t length = strcspn(item, ",");
        enum exit_status status = add_level(change, item, length);
        item += length;
        if (status != EXIT_DONE || !*item)
            return status;
    }
    return EXIT_DONE;
}

static void show_quantiles(const struct settings *settings)
{
    fputs(settings->level_count ? "" : *off_word, stdout);
    for (size_t i = 0; i < settings->level_count; i++)
        printf("%s%s", i ? "," : "", exact_digits(settings->levels[i]).text);
}

static enum exit_status set_bias(struct change change)
{
    change.settings->has_bias = change.word;
    return require(change, change.word >= 0);
}

static void show_bias(const struct settings *settings)
{
    fputs(switch_words[settings->has_bias], stdout);
}

static enum exit_status set_greeks(struct change change)
{
    /* Adding nothing would make no sense, so there `off` can only be a parameter. */
    if (change.word != 0 || change.is_addition)
        return greeks_read_names(&change.settings->greeks, change.text, change.is_addition);
    greeks_forget_names(&change.settings->greeks);
    return EXIT_DONE;
}

static void show_greeks(const struct settings *settings)
{
    fputs(settings->greeks.names ? settings->greeks.names : *off_word, stdout);
}

static enum exit_status set_greek_method(struct change change)
{
    if (change.word != 0)
        return greeks_read_methods(&change.settings->greeks, change.text);
    greeks_forget_methods(&change.settings->greeks);
    return EXIT_DONE;
}

static void show_greek_method(const struct settings *settings)
{
    if (!greeks_show_methods(&settings->greeks))
        fputs("what suits each Greek", stdout);
}

static enum exit_status set_bump(struct change change)
{
    if (change.word != 0)
        return greeks_read_bumps(&change.settings->greeks, change.context, change.text);
    greeks_forget_bumps(&change.settings->greeks);
    return EXIT_DONE;
}

static void show_bump(const struct settings *settings)
{
    if (!greeks_show_bumps(&settings->greeks))
        fputs("what suits each Greek", stdout);
}

static enum exit_status set_until(struct change change)
{
    return read_real(change, INFINITY, &change.settings->until);
}

double settings_until(const struct settings *settings)
{
    return settings->until > 0 ? settings->until : 1;
}

static void show_until(const struct settings *settings)
{
    fputs(exact_digits(settings_until(settings)).text, stdout);
}

#define show_device NULL

#define SETTINGS(X) \
    X("paths", paths, "a whole number from 1 to 2^64 - 1, such as 1e6 or 250_000", no_words) \
    X("dt", dt, "above 0", no_words) \
    X("seed", seed, "a whole number from 0 to 2^64 - 1", no_words) \
    X("device", device, NULL, device_words) \
    X("lanes", lanes, "1, 2, 4, 8 or 16", no_words) \
    X("format", format, "text, json or csv", format_names) \
    X("precision", precision, "f64 or f32", precision_words) \
    X("rng", rng, "mwc64x, mrg32k3a or sobol", rng_words) \
    X("antithetic", antithetic, "on or off", switch_words) \
    X("tolerance", tolerance, "a finite standard error above 0, or off", off_word) \
    X("quantiles", quantiles, "levels above 0 and below 1, such as 0.5,99%", off_word) \
    X("bias", bias, "on or off", switch_words) \
    X("training-paths", training_paths, "a whole number from 1 to 1e8, or off", off_word) \
    X("degree", degree, "a whole number from 1 to 12, or off", off_word) \
    X("greeks", greeks, NULL, greek_words) \
    X("greek-method", greek_method, NULL, method_words) \
    X("bump", bump, NULL, off_word) \
    X("until", until, "a finite time above 0", no_words)

#define SETTING_ROW(name, stem, rule, words) {name, rule, words, set_##stem, show_##stem},
#define SETTING_NAME(name, stem, rule, words) name,

static const struct setting table[] = {SETTINGS(SETTING_ROW){.words = no_words}};
const char *const setting_names[] = {SETTINGS(SETTING_NAME) NULL};

/* An unknown name gives the last row, which has none. */
static const struct setting *find(const char *name)
{
    const struct setting *setting = table;
    while (setting->name && strcmp(setting->name, name) != 0)
        setting++;
    return setting;
}

bool setting_is_switch(const char *name)
{
    return find(name)->words == switch_words;
}

const char *const *setting_words(const char *name)
{
    return find(name)->words;
}

static enum exit_status make_change(struct settings *settings, spl_context *context,
                                    const char *name, const char *value, bool is_addition)
{
    struct settings changed = *settings;
    struct change change = {&changed, context, find(name), value, -1, is_addition};
    for (int i = 0; change.setting->words[i]; i++)
        if (strcmp(change.setting->words[i], value) == 0)
            change.word = i;
    enum exit_status status = change.setting->set(change);
    if (status == EXIT_DONE)
        *settings = changed;
    return status;
}

enum exit_status settings_set(struct settings *settings, spl_context *context, const char *name,
                              const char *value)
{
    return make_change(settings, context, name, value, false);
}

enum exit_status settings_add(struct settings *settings, spl_context *context, const char *name,
                              const char *value)
{
    return make_change(settings, context, name, value, true);
}

enum exit_status settings_show(const struct settings *settings, spl_context *context,
                               const char *name)
{
    const struct setting *setting = find(name);
    size_t count = 0, chosen = 0;
    enum exit_status status =
        setting->show ? EXIT_DONE
                      : relay(context, spl_context_list_devices(context, &count, &chosen));
    if (status != EXIT_DONE)
        return status;
    int width = 0;
    for (const char *const *each = setting_names; *each; each++)
        if ((int)strlen(*each) > width)
            width = (int)strlen(*each);
    printf("%-*s %s", width, name, setting->show ? "" : spl_device_name(context, chosen));
    if (setting->show)
        setting->show(settings);
    putchar('\n');
    return EXIT_DONE;
}

spl_status settings_apply(const struct settings *settings, spl_job *job)
{
    spl_status status = spl_job_set_lanes(job, settings->lanes);
    if (status == SPL_OK)
        status = spl_job_set_precision(job, settings->precision);
    if (status == SPL_OK)
        status = spl_job_set_rng(job, settings->rng);
    if (status == SPL_OK)
        status = spl_job_set_antithetic(job, settings->is_antithetic);
    if (status == SPL_OK)
        status = spl_job_set_tolerance(job, settings->tolerance);
    if (status == SPL_OK)
        status = spl_job_set_quantiles(job, settings->levels, settings->level_count);
    if (status == SPL_OK)
        status = spl_job_set_bias(job, settings->has_bias);
    if (status == SPL_OK)
        status = spl_job_set_training_paths(job, settings->training_paths);
    if (status == SPL_OK)
        status = spl_job_set_degree(job, (unsigned)settings->degree);
    if (status == SPL_OK && settings->paths)
        status = spl_job_set_paths(job, settings->paths);
    if (status == SPL_OK && settings->dt > 0)
        status = spl_job_set_dt(job, settings->dt);
    if (status == SPL_OK && settings->has_seed)
        status = spl_job_set_seed(job, settings->seed);
    return status;
}
