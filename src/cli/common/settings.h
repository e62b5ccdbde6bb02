/* The options that shape a run, read from text. */
#ifndef SPL_CLI_COMMON_SETTINGS_H
#define SPL_CLI_COMMON_SETTINGS_H

#include "greeks.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

extern const char *const format_names[];

/* Zero leaves a number to the library. */
struct settings {
    uint64_t paths, training_paths, degree;
    double dt;
    double until; /* the last time in a picture */
    uint64_t seed;
    bool has_seed;
    unsigned lanes;
    const char *precision, *rng;
    bool is_antithetic, has_bias;
    double tolerance, levels[SPL_MOST_QUANTILES];
    size_t level_count;
    enum format format;
    struct greeks greeks; /* a copy of the settings only borrows these */
};

/* Their names, without dashes, and then NULL. */
extern const char *const setting_names[];

/* `name` is one of setting_names. A bad value is reported and changes nothing. The device is kept
 * by the context. */
enum exit_status settings_set(struct settings *settings, spl_context *context, const char *name,
                              const char *value);

/* The same, except that Greeks are added to those already named. */
enum exit_status settings_add(struct settings *settings, spl_context *context, const char *name,
                              const char *value);

/* Prints the name and the value on a line of standard output. */
enum exit_status settings_show(const struct settings *settings, spl_context *context,
                               const char *name);

/* Whether it is "on" or "off", so that its option needs no value. */
bool setting_is_switch(const char *name);

/* The words that it takes, and then NULL. It may take other values too. */
const char *const *setting_words(const char *name);

/* The last time that a picture shows. */
double settings_until(const struct settings *settings);

/* All but the Greeks, which suit only some entries. */
spl_status settings_apply(const struct settings *settings, spl_job *job);

#endif
