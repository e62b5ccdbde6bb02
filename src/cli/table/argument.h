/* Arguments from tables: @FILE, @FILE:COLUMN, @FILE::rows and @FILE::columns. */
#ifndef SPL_CLI_TABLE_ARGUMENT_H
#define SPL_CLI_TABLE_ARGUMENT_H

#include "options.h"

struct table_request {
    const char *source; /* what follows the @ */
    const char *name;   /* of what the numbers are for */
    spl_type type;      /* any but a vector and a matrix leaves that to the table */
    struct table_options *options;
    const char *output_path; /* if there is one, it may not be that file */
    bool holds_dates;        /* that count from 1970 */
};

struct numbers {
    double *values; /* row after row */
    size_t rows, width;
    bool is_matrix; /* or else they are a vector of all the values */
};

/* On success the caller frees the values. */
enum exit_status numbers_from_table(struct table_request request, struct numbers *numbers);

enum exit_status set_from_table(spl_context *context, spl_job *job, size_t parameter,
                                const char *source, struct table_options *options,
                                const char *output_path);

#endif
