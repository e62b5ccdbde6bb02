/* The options that shape a run, read from text. */
#ifndef SPL_CLI_SETTINGS_H
#define SPL_CLI_SETTINGS_H

#include "messages.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

extern const char *const format_names[];

/* Zero leaves a number to the library. */
struct settings {
    uint64_t paths;
    double dt;
    double until; /* the last time in a picture */
    uint64_t seed;
    bool has_seed;
    unsigned lanes;
    const char *precision;
    enum format format;
};

/* Their names, without dashes, and then NULL. */
extern const char *const setting_names[];

/* `name` is one of setting_names. A bad value is reported and changes nothing. The device is kept
 * by the context. */
enum exit_status settings_set(struct settings *settings, spl_context *context, const char *name,
                              const char *value);

spl_status settings_apply(const struct settings *settings, spl_job *job);

#endif
