/* Where a table lies in its file: its separator, its header, and the titles above that. */
#ifndef SPL_CLI_TABLE_LAYOUT_H
#define SPL_CLI_TABLE_LAYOUT_H

#include "records.h"

struct layout {
    char separator;
    size_t rows_above; /* the titles and the header */
    bool has_header;
    bool could_be_data; /* the header may be a first row of data, with a slip in it */
    bool is_doubtful;   /* the only row may be one number or two: 100,95 */
};

/* The header is the row that holds most of the names. It returns false if none holds any. */
bool layout_by_names(struct records *records, const struct strings *names, struct layout *layout);

/* For a table of numbers, which need have no header. */
struct layout layout_by_shape(struct records *records, bool is_vector);

/* Whether a cell stands for a missing number, as #N/A does. */
bool is_placeholder(const char *text);

/* Whether it is a number or a date. */
bool is_value(const char *text);

#endif
