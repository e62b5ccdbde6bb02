/* The options that say how to read tables, such as --batch, --map and --encoding. */
#ifndef SPL_CLI_TABLE_OPTIONS_H
#define SPL_CLI_TABLE_OPTIONS_H

#include "../common/memory.h"
#include "../common/messages.h"
#include "cells/conventions.h"

struct table_options {
    const char *batch_path;
    struct conventions cells;
    const char *encoding; /* NULL is UTF-8 */

    struct strings left_out; /* what notes have named, as several arguments may read one file */
};

/* Their names, without dashes, and then NULL. */
extern const char *const table_option_names[];

enum exit_status table_options_set(struct table_options *options, spl_context *context,
                                   const char *name, const char *value);
void table_options_free(struct table_options *options);

/* The mapping for a column that is read, or NULL. */
const struct mapping *mapping_use(struct table_options *options, const char *column);
/* Fails if a mapping is for no column that was read. */
enum exit_status mappings_check(const struct table_options *options);

#endif
