/* Arguments from tables: @FILE, @FILE:COLUMN, @FILE::rows and @FILE::columns. */
#ifndef SPL_CLI_TABLE_ARGUMENT_H
#define SPL_CLI_TABLE_ARGUMENT_H

#include "options.h"

/* `source` is what follows the @. `output_path`, if there is one, may not be that file. */
enum exit_status set_from_table(spl_context *context, spl_job *job, size_t parameter,
                                const char *source, struct table_options *options,
                                const char *output_path);

#endif
