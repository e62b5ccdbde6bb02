/* What the user has said about how to read a table. Zeros leave everything to the table. */
#ifndef SPL_CELLS_CONVENTIONS_H
#define SPL_CELLS_CONVENTIONS_H

#include "date.h"
#include "record.h"

/* The numbers that the texts of a column stand for. */
struct mapping {
    char *column;
    struct strings texts;
    double *values;
    bool is_used;
    struct mapping *next;
};

struct conventions {
    const char *entry_column;
    const struct strings *entry_names; /* which that column may hold, once they are known */
    struct mapping *mappings;
    char decimal_mark;
    enum date_order date_order;
};

/* NULL if the column has none. */
struct mapping *mapping_for(const struct conventions *conventions, const char *column);
bool mapping_read(const struct mapping *mapping, const char *text, double *value);

#endif
