/* `splc validate`: runs the bundled cases on the chosen device, against their reference values. */
#ifndef SPL_CLI_VALIDATE_VALIDATE_H
#define SPL_CLI_VALIDATE_VALIDATE_H

#include "../common/settings.h"

struct validation_request {
    spl_context *context;
    const struct settings *settings;
    const char *device, *output_path; /* NULL if not given */
    char *const *groups;              /* none stands for all */
    size_t group_count;
};

enum exit_status validate(struct validation_request request);

#endif
