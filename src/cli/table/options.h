/* The options that say how to read tables, such as --batch, --map and --encoding. */
#ifndef SPL_CLI_TABLE_OPTIONS_H
#define SPL_CLI_TABLE_OPTIONS_H

#include "../common/memory.h"
#include "../common/messages.h"
#include "date.h"

struct mapping {
    char *column;
    struct strings texts;
    double *values;
    bool is_used;
    struct mapping *next;
};

struct table_options {
    const char *batch_path, *entry_column;
    const struct strings *entry_names; /* which that column may hold, once they are known */
    struct mapping *mappings;
    char decimal_mark; /* 0 leaves it to the table */
    enum date_order date_order;
    const char *encoding; /* NULL is UTF-8 */

    struct strings left_out; /* what notes have named, as several arguments may read one file */
};

/* Their names, without dashes, and then NULL. */
extern const char *const table_option_names[];

enum exit_status table_options_set(struct table_options *options, spl_context *context,
                                   const char *name, const char *value);
void table_options_free(struct table_options *options);

/* The mapping for a column, or NULL. The second is for a column that is read. */
struct mapping *mapping_for(const struct table_options *options, const char *column);
const struct mapping *mapping_use(struct table_options *options, const char *column);
bool mapping_read(const struct mapping *mapping, const char *text, double *value);
/* Fails if a mapping is for no column that was read. */
enum exit_status mappings_check(const struct table_options *options);

#endif
