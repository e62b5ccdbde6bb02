#include "syntax/literal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/diagnostic.h"

const char *literal_digits(struct work *work, const char *written)
{
    struct text digits = {.work = work};
    double exponent = strchr(written, '%') ? -2 : 0;
    bool in_fraction = false;
    const char *at = written;
    for (; *at && !strchr("eE%", *at); at++) {
        if (*at == '.') {
            in_fraction = true;
        } else if (*at != '_') {
            text_add_bytes(&digits, at, 1);
            exponent -= in_fraction;
        }
    }
    if (*at == 'e' || *at == 'E') {
        const char *size = at + strcspn(at, "0123456789");
        bool is_negative = size > at + 1 && at[1] != '+';
        exponent += (double)strtol(size, NULL, 10) * (is_negative ? -1 : 1);
    }
    text_add(&digits, "e%ld", (long)fmax(-1e9, fmin(exponent, 1e9)));
    return digits.bytes;
}

double literal_number(struct work *work, struct span span)
{
    const char *written = span_text(work, span);
    if (written[0] == '0' && written[1] && strchr("0123456789_", written[1]))
        fail(work, ERROR_SYNTAX, span,
             "group digits with `_`, as in 1_000; a comma separates two values",
             "the number `%s` has a leading zero", written);
    double value = strtod(literal_digits(work, written), NULL);
    if (isinf(value))
        fail(work, ERROR_SYNTAX, span, "the largest is about 1.8e308; infinity is written `inf`",
             "this number is too large");
    return value;
}

double literal_date(struct work *work, struct span span)
{
    const char *written = span_text(work, span);
    int month = (int)strtol(written + 5, NULL, 10) - 1;
    /* At noon, the leap seconds of some time zones cannot change the day. */
    struct tm date = {.tm_year = (int)strtol(written, NULL, 10) - 1900,
                      .tm_mon = month,
                      .tm_mday = (int)strtol(written + 8, NULL, 10),
                      .tm_hour = 12};
    double seconds = (double)timegm(&date);
    if (date.tm_mon != month)
        fail(work, ERROR_SYNTAX, span,
             "a date is year-month-day; to subtract, put spaces around `-`",
             "the date %s does not exist", written);
    return floor(seconds / (24 * 60 * 60));
}
