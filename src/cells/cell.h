/* What kind of thing a cell holds. */
#ifndef SPL_CELLS_CELL_H
#define SPL_CELLS_CELL_H

#include <stdbool.h>
#include <stddef.h>

#include "number.h"

enum cell_kind { CELL_EMPTY, CELL_MISSING, CELL_TEXT, CELL_NUMBER, CELL_DATE, CELL_TENOR };
enum { CELL_KINDS = CELL_TENOR + 1 };

struct surveyed {
    enum cell_kind kind;
    struct numeral numbers[MARKS]; /* if it is one */
};

enum cell_kind cell_kind(const char *text);

static inline bool is_value(enum cell_kind kind)
{
    return kind >= CELL_NUMBER;
}

/* Of a cell that is neither a number nor a date, for a caller that has tried those. */
enum cell_kind other_cell_kind(const char *text);

/* Whether text may be a number with a slip in it: 1O0, '5, ~3. */
bool starts_like_number(const char *text);

/* Labels or headings in order: numbers, dates, tenors or months, and then perhaps words. */
struct axis {
    size_t points, first_word;
    bool is_mixed; /* a point follows a word */
};

/* Places count from 1. */
void axis_add(struct axis *axis, const char *text, enum cell_kind kind, size_t place);
/* The place where words follow an axis, or 0. */
size_t axis_end(struct axis axis);

#endif
