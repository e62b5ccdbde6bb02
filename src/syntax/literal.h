/* The values of numbers and dates, whatever the host's locale. */
#ifndef SPL_SYNTAX_LITERAL_H
#define SPL_SYNTAX_LITERAL_H

#include "base/source.h"

/* A number as digits and an exponent, for strtod. So there is no decimal mark for a locale to
 * change, and 7% is rounded once, to the same double as 0.07. */
const char *literal_digits(struct work *work, const char *written);

/* The span must have matched the lexer's pattern for a number. */
double literal_number(struct work *work, struct span span);

/* Days from 1970-01-01 to the YYYY-MM-DD at the span. */
double literal_date(struct work *work, struct span span);

#endif
