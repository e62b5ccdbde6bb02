/* --batch: a result for each row of a table. */
#ifndef SPL_CLI_TABLE_BOOK_H
#define SPL_CLI_TABLE_BOOK_H

#include "../common/settings.h"
#include "options.h"

struct book_entry {
    spl_job *job;
    bool *is_given; /* for each parameter, whether an ARG has set it */
};

struct book_request {
    spl_context *context;
    struct table_options *options;
    enum format format;
    const char *output_path;

    struct book_entry only; /* unless there is an entry column */

    /* Or else this is called once for each of the options' `entry_names` that the column holds. It
     * gives a job with its options and ARGs, which stays the caller's. */
    enum exit_status (*open_entry)(void *data, size_t index, struct book_entry *entry);
    void *data;
};

enum exit_status book_price(struct book_request request);

#endif
