/* The options that shape a run: the library's, which it reads and describes itself, and splc's own
 * device, format and until. */
#ifndef SPL_CLI_COMMON_SETTINGS_H
#define SPL_CLI_COMMON_SETTINGS_H

#include "messages.h"

enum format { FORMAT_TEXT, FORMAT_JSON, FORMAT_CSV };

extern const char *const format_names[];

struct settings {
    spl_context *context; /* it keeps the device */
    spl_job *options;     /* a job that is never run */
    enum format format;
    double until; /* the last time in a picture; 0 if it is not set */
};

enum exit_status settings_start(struct settings *settings, spl_context *context);
void settings_free(struct settings *settings);

/* Without dashes, and then NULL. */
const char *const *setting_names(void);

/* As SPL_OPTION_FORM. `name` here and below is one of setting_names. */
const char *setting_form(const char *name);

/* A bad value is reported and changes nothing. */
enum exit_status settings_set(struct settings *settings, const char *name, const char *value);

/* One of the library's options, or NULL if it is not set. It lasts until the next call of the
 * library. The second gives the default instead of NULL. */
const char *settings_given(const struct settings *settings, const char *name);
const char *settings_text(const struct settings *settings, const char *name);

/* Prints the name and the value on a line of standard output. */
enum exit_status settings_show(const struct settings *settings, const char *name);

/* Whether the method is finite differences alone, which have no paths. */
bool settings_want_mesh(const struct settings *settings);

double settings_until(const struct settings *settings);

spl_status settings_apply(const struct settings *settings, spl_job *job);
/* The same with those `greeks`, and without the items that name parameters which the job lacks. */
spl_status settings_apply_suitable(const struct settings *settings, spl_job *job,
                                   const char *greeks);

/* Whether the text starts with a parameter of the job, or with an element of one. */
bool starts_with_parameter(const spl_job *job, const char *text);

#endif
