#include "tenor.h"

#include <ctype.h>
#include <string.h>

#include "number.h"
#include "words.h"

/* Longest first, as the parts of 1Y6M must be. */
static const struct unit {
    const char *names;
    double count, in_a_year;
} units[] = {
    {"y|yr|yrs|year|years", 1, 1},
    {"m|mo|mos|mth|mths|month|months", 1, 12},
    {"w|wk|wks|week|weeks", 7, 365},
    {"d|day|days", 1, 365},
};

/* No tenor groups thousands, so either mark is a decimal mark. */
static const char *read_count(const char *text, double *count)
{
    char digits[16] = "";
    size_t length = strspn(text, "0123456789.,");
    if (!isdigit((unsigned char)*text) || length >= sizeof digits)
        return NULL;
    memcpy(digits, text, length);
    if (number_marks(digits) == NUMBER_DOUBTFUL && strchr(digits, ','))
        return NULL;
    return number_read(digits, strchr(digits, ',') ? ',' : '.', count) ? text + length : NULL;
}

bool tenor_read(const char *text, double *years)
{
    const struct unit *unit = units, *end = units + sizeof units / sizeof *units;
    double sum = 0, count = 0;
    do {
        if (!(text = read_count(text, &count)))
            return false;
        text += *text == ' ' || *text == '-';
        size_t length = word_length(text);
        while (unit < end && !is_listed(unit->names, text, length))
            unit++;
        if (unit == end)
            return false;
        sum += count * unit->count / unit->in_a_year;
        unit++;
        text += length + (text[length] == ' ');
    } while (*text);
    if (years)
        *years = sum;
    return true;
}
