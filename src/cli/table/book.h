/* --batch: a result for each row of a table. */
#ifndef SPL_CLI_TABLE_BOOK_H
#define SPL_CLI_TABLE_BOOK_H

#include "../common/settings.h"
#include "options.h"

struct book_request {
    spl_context *context;
    spl_job *job;
    const bool *is_given; /* for each parameter, whether an ARG has set it */
    struct table_options *options;
    enum format format;
    const char *output_path;
};

enum exit_status book_price(struct book_request request);

#endif
