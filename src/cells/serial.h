/* Numbers that stand where dates belong. A spreadsheet saves a date that has lost its format as its
 * own count of days, from 1900, and some systems leave out the hyphens: 46477 and 20270331. */
#ifndef SPL_CELLS_SERIAL_H
#define SPL_CELLS_SERIAL_H

#include "column.h"

/* No smaller number is taken for one. */
enum { LEAST_SERIAL = 367 };
enum { SERIAL_OF_1970 = 25569 };

/* By its value alone. */
bool is_like_serial(double value);

/* Whether the column's dates tie all relative ones to 1970. */
bool serial_is_anchor(const struct sheet_column *column);
/* Whether a number of that column has to be refused. */
bool serial_is_stray(const struct sheet_column *column, double value, bool is_anchored);
/* What a note should say of a column that is read, or NULL. */
const char *serial_doubt(const struct sheet_column *column, const char *heading);

#endif
