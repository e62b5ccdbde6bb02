#include "date.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { MONTHS = 12, FIELDS = 3, YEAR_DIGITS = 4, CYCLE_YEARS = 400, FEBRUARY = 2 };

struct field {
    int value;
    size_t digits; /* 0 for the name of a month */
};

static const char *const month_names[] = {"january",  "february", "march",  "april",     "may",
                                          "june",     "july",     "august", "september", "october",
                                          "november", "december", NULL};
static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};
static const char *const ordinal_endings[] = {"st", "nd", "rd", "th", NULL};

/* Takes a word that is one of the names, or its first three letters or more. Returns its place
 * from 1, or 0. */
static int take_name(const char **text, const char *const *names)
{
    size_t length = 0;
    while (isalpha((unsigned char)(*text)[length]))
        length++;
    for (int i = 0; length > 1 && names[i]; i++) {
        if (*names[i] == (**text | ' ') && (length >= 3 || length == strlen(names[i])) &&
            strncasecmp(*text, names[i], length) == 0) {
            *text += length;
            return i + 1;
        }
    }
    return 0;
}

bool is_month(const char *text)
{
    return take_name(&text, month_names) && !*text;
}

/* Returns the end of the field, or NULL. */
static const char *read_field(const char *text, struct field *field)
{
    *field = (struct field){0};
    for (; isdigit((unsigned char)*text) && field->digits < YEAR_DIGITS; field->digits++)
        field->value = 10 * field->value + (*text++ - '0');
    if (!field->digits) {
        field->value = take_name(&text, month_names);
        return field->value && *text ? text : NULL;
    }
    if (field->digits == 3 || isdigit((unsigned char)*text))
        return NULL;
    take_name(&text, ordinal_endings);
    return text;
}

/* Z, UTC, +01, -05:00 or +0100. */
static bool is_zone(const char *text)
{
    text += *text == ' ';
    if (!*text || strcmp(text, "Z") == 0 || strcmp(text, "UTC") == 0 || strcmp(text, "GMT") == 0)
        return true;
    return strchr("+-", *text) && isdigit((unsigned char)text[1]) &&
           !text[1 + strspn(text + 1, "0123456789:")];
}

/* Exports often add midnight to a date. In any time zone, the day is the one that is written. */
static bool read_time(const char *text, struct date *date)
{
    if (!*text)
        return true;
    if ((*text != ' ' && *text != 'T') || !strchr(text, ':'))
        return false;
    date->has_time = !is_zone(text + 1 + strspn(text + 1, "0:.")) &&
                     strcasecmp(text, " 12:00:00 AM") != 0 && strcasecmp(text, " 12:00 AM") != 0;
    return true;
}

bool date_read(const char *text, struct date *date)
{
    struct field fields[FIELDS];
    char separators[FIELDS] = "";
    int names = 0;
    if (take_name(&text, weekdays))
        text += strspn(text, "., ");
    for (size_t i = 0; i < FIELDS; i++) {
        separators[i] = *text;
        text = read_field(text + (i ? strspn(text, "-/., ") : 0), &fields[i]);
        if (!text)
            return false;
        names += !fields[i].digits;
    }
    bool is_year_first = fields[0].digits == YEAR_DIGITS, is_month_first = !fields[0].digits;
    struct field year = fields[is_year_first ? 0 : 2], month = fields[is_month_first ? 0 : 1];
    struct field day = fields[is_year_first ? 2 : is_month_first ? 1 : 0];
    if (year.digits < 2 || month.digits > 2 || !day.digits || day.digits > 2 ||
        (!names && (separators[1] != separators[2] || !strchr("-/.", separators[1]))))
        return false;
    *date = (struct date){year.value, month.value, day.value,
                          .may_be_swapped = !is_year_first && !names,
                          .has_short_year = year.digits < YEAR_DIGITS};
    return read_time(text, date);
}

struct date date_in_order(struct date date, enum date_order order)
{
    struct date swapped = date;
    swapped.day = date.month;
    swapped.month = date.day;
    return date.may_be_swapped && order == ORDER_MONTH_FIRST ? swapped : date;
}

enum date_order date_order_shown(struct date date)
{
    bool as_written = date_exists(date);
    if (!date.may_be_swapped || date.has_short_year ||
        as_written == date_exists(date_in_order(date, ORDER_MONTH_FIRST)))
        return ORDER_UNKNOWN;
    return as_written ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
}

bool date_needs_order(struct date date)
{
    return date.may_be_swapped && date.day != date.month && date_exists(date) && date.day <= MONTHS;
}

/* A year that starts in March ends with its leap day. The calendar repeats every 400 years, so that
 * many are added to keep the year above 0. */
static int days_before(int year, int month)
{
    year += CYCLE_YEARS - (month <= FEBRUARY);
    int months = month + (month <= FEBRUARY ? MONTHS : 0) - (FEBRUARY + 1);
    return 365 * year + year / 4 - year / 100 + year / CYCLE_YEARS + (153 * months + 2) / 5;
}

bool date_exists(struct date date)
{
    return date.month >= 1 && date.month <= MONTHS && date.day >= 1 &&
           date.day <= days_before(date.year, date.month + 1) - days_before(date.year, date.month);
}

double date_day_number(struct date date)
{
    return days_before(date.year, date.month) + date.day - 1 - days_before(1970, 1);
}
