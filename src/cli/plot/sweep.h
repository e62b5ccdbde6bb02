/* Draws a job's prices and Greeks against one of its parameters. */
#ifndef SPL_CLI_PLOT_SWEEP_H
#define SPL_CLI_PLOT_SWEEP_H

#include "../common/settings.h"
#include "../table/argument.h"

struct sweep {
    char *name;
    struct numbers values; /* they rise */
};

/* From NAME=FROM..TO, or NAME=VECTOR. Free it whether or not this succeeds. */
enum exit_status sweep_read(spl_context *context, const char *text, struct table_options *options,
                            struct sweep *sweep);
void sweep_free(struct sweep *sweep);

/* Gives the sweep's values to that parameter. `path` is as for plot_job. */
enum exit_status plot_sweep(spl_job *job, const char *parameter, const struct sweep *sweep,
                            const struct settings *settings, const char *path);

#endif
