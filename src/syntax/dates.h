/* Which parameters of a definition are dates. The types cannot say, as a date is a Real, so this
 * follows the arguments of the library's date functions back to the names that they came from. */
#ifndef SPL_SYNTAX_DATES_H
#define SPL_SYNTAX_DATES_H

#include "syntax/program.h"

enum date_use {
    DATE_UNUSED,
    DATE_RELATIVE, /* it only meets other parameters in day counts, so any day could be day 0 */
    DATE_ABSOLUTE,
};

/* Sets a use for each of the first `count`. One that is converted on its way counts as unused. */
void dates_find_uses(struct work *work, const struct definition *definition, enum date_use *uses,
                     size_t count);

/* A day before 2060, where no spreadsheet's count of days is likely. One in 1970 is more likely a
 * plain count. */
static inline bool dates_is_day_number(double value)
{
    return (value < 0 || value > 366) && value < 32874;
}

#endif
