/* Which columns of a book fill which parameters. */
#ifndef SPL_CLI_TABLE_COLUMNS_H
#define SPL_CLI_TABLE_COLUMNS_H

#include "sheet.h"

#define NO_COLUMN SIZE_MAX

/* Finds the header, surveys the sheet, and sets `columns[p]` for each parameter. `is_given[p]` says
 * whether it has an ARG, and then it gets NO_COLUMN. */
enum exit_status match_columns(struct sheet *sheet, const spl_job *job, const bool *is_given,
                               size_t *columns);

#endif
