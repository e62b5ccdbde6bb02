#include "syntax/literal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"

/* strtod sees only digits and an exponent: no decimal mark for a locale to change, and 7% is
 * rounded once, to the same double as 0.07. */
double literal_number(struct work *work, struct span span)
{
    const char *written = span_text(work, span);
    if (written[0] == '0' && written[1] && strchr("0123456789_", written[1]))
        fail(work, ERROR_SYNTAX, span,
             "group digits with `_`, as in 1_000; a comma separates two values",
             "the number `%s` has a leading zero", written);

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

    double value = strtod(text_string(&digits), NULL);
    if (isinf(value))
        fail(work, ERROR_SYNTAX, span, "the largest is about 1.8e308; infinity is written `inf`",
             "this number is too large");
    return value;
}

static long days_before_year(long year)
{
    long past = year + 399; /* a whole cycle is added so that year 0 divides like the rest */
    return 365 * past + past / 4 - past / 100 + past / 400;
}

static long days_in_month(long year, long month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    long leap_day = days_before_year(year + 1) - days_before_year(year) - 365;
    return days[month - 1] + (month == 2 ? leap_day : 0);
}

double literal_date(struct work *work, struct span span)
{
    const char *written = span_text(work, span);
    long year = strtol(written, NULL, 10);
    long month = strtol(written + 5, NULL, 10);
    long day = strtol(written + 8, NULL, 10);
    if (month < 1 || month > 12 || day < 1 || day > days_in_month(year, month))
        fail(work, ERROR_SYNTAX, span,
             "a date is year-month-day; to subtract, put spaces around `-`",
             "the date %s does not exist", written);

    long days = days_before_year(year) - days_before_year(1970) + day - 1;
    for (long earlier = 1; earlier < month; earlier++)
        days += days_in_month(year, earlier);
    return (double)days;
}
