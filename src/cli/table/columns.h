/* Which columns of a book fill which parameters. */
#ifndef SPL_CLI_TABLE_COLUMNS_H
#define SPL_CLI_TABLE_COLUMNS_H

#include "sheet.h"

#define NO_COLUMN SIZE_MAX

/* The caller frees them. */
struct strings parameter_names(const spl_job *job);

/* Finds the header by the names that it should hold, and surveys the sheet. */
enum exit_status survey_book(struct sheet *sheet, const struct strings *names);

/* Sets `columns[p]` for each parameter, and marks that column as read. `is_given[p]` says whether
 * it has an ARG, and then it gets NO_COLUMN. */
enum exit_status match_columns(struct sheet *sheet, const spl_job *job, const bool *is_given,
                               size_t *columns);

#endif
