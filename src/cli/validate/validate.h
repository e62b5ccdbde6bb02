/* `splc validate`: runs the bundled cases on the chosen device, against their reference values. */
#ifndef SPL_CLI_VALIDATE_VALIDATE_H
#define SPL_CLI_VALIDATE_VALIDATE_H

#include "../command_line.h"

/* With no groups named, it runs them all. */
enum exit_status validate(spl_context *context, const struct command_line *line,
                          char *const *groups, size_t group_count);

#endif
