/* The words by which the parts of a table are known. Case is ignored. */
#ifndef SPL_CELLS_WORDS_H
#define SPL_CELLS_WORDS_H

#include <stdbool.h>
#include <stddef.h>

/* Of the letters that the text starts with. */
size_t word_length(const char *text);
/* Bars separate the entries of `list`, which are in lower case. */
bool is_listed(const char *list, const char *word, size_t length);

/* It stands for a missing number, as #N/A does. */
bool is_placeholder(const char *text);
/* ON, O/N. It counts as text until it is read, since ON is also a ticker and a switch. */
bool is_overnight(const char *text);
/* A place among tenors that has no number: ON, T/N, Spot. */
bool is_named_tenor(const char *text);
/* Such a place, ATM, or the open end of a table by years: Ultimate, Thereafter, Over 100. */
bool continues_axis(const char *text);
/* %, bp, (years) */
bool is_unit(const char *text);
/* The first half of a line such as `Table Name:,Example`. */
bool is_key(const char *text);

/* Portfolio or YTD, as against T-101, B or a date, which only tell one row from the next. */
bool is_wordy(const char *text);
/* Those, and also NPV at 8%. */
bool is_phrase(const char *text);

/* A corner cell that names both axes: Row\Column, Expiry/Strike; or that pandas has left empty
 * and then saved again. */
bool names_both_axes(const char *text);
/* Expiry, Strike, Time to maturity (years) */
bool names_axis(const char *text);
/* Rating, Ticker: it heads labels, and could not be the label of a row of numbers. */
bool names_labels(const char *text);

/* What pandas calls its count of the rows, once that is a column. */
bool names_index(const char *heading);
/* ATM, ATMF: a point of a smile, and so neither a corner nor a heading of labels. */
bool names_at_the_money(const char *label);
/* Long, Short, Net */
bool names_side(const char *label);

/* Average price, All or nothing */
bool names_option(const char *label);

bool names_dates(const char *heading);
bool names_births(const char *heading);
bool names_times(const char *heading);
bool names_amounts(const char *heading);
bool names_deltas(const char *heading);

enum summary {
    NO_SUMMARY,
    SUMMARY_PHRASE,  /* Total EUR or Desk Total, but also Total Energies */
    SUMMARY_SUM,     /* Total, which is a company too */
    SUMMARY_CERTAIN, /* Subtotal, Total long */
    SUMMARY_OVERALL, /* All ages, Average vol */
    SUMMARY_AVERAGE,
    SUMMARY_MEAN, /* these are as often the names of parameters */
    SUMMARY_EXTREME,
    SUMMARY_SPREAD, /* Std, Count */
};

/* What a row or a column with that label would hold. */
enum summary summary_named(const char *label);

#endif
