/* Dates as spreadsheets write them: 2027-03-31, 31.03.2027, 3/31/2027, 31-Mar-2027. */
#ifndef SPL_CELLS_DATE_H
#define SPL_CELLS_DATE_H

#include <stdbool.h>

enum date_order { ORDER_UNKNOWN, ORDER_DAY_FIRST, ORDER_MONTH_FIRST };

struct date {
    int year, month, day;
    bool may_be_swapped; /* it was written as two numbers and a year, and is held day first */
    bool has_short_year, has_time;
};

/* Whether the text has the form of a date, which need not exist. */
bool date_read(const char *text, struct date *date);

/* Jun or June */
bool is_month(const char *text);

/* The only order in which it could be a date, if there is just one. */
enum date_order date_order_shown(struct date date);
bool date_needs_order(struct date date);
struct date date_in_order(struct date date, enum date_order order);

bool date_exists(struct date date);
/* Counted from 1970-01-01. The date must exist. */
double date_day_number(struct date date);

#endif
