/* An outline of the first rows of a file, from which layout.c finds the header. */
#ifndef SPL_CLI_TABLE_HEAD_H
#define SPL_CLI_TABLE_HEAD_H

#include <stdint.h>

#include "cells/cell.h"
#include "records.h"

/* The header must lie within this many rows that are not blank. */
enum { HEAD_ROWS = 100 };

struct outline {
    size_t cells, first, width; /* `first` is the first cell that is not empty: the label */
    size_t filled, values, numbers;
    uint64_t columns[CELL_KINDS]; /* a bit for each column; the last stands for the rest */
    bool follows_blank;

    enum cell_kind label, last;
    bool is_key, is_named_tenor, is_overnight, is_at_the_money, is_summary, names_both_axes,
        names_axis, names_labels;
    bool may_name_period; /* Jun-27, Z27, June */
    bool label_starts_like_number, label_holds_separator;
    bool last_starts_like_number, ends_like_number, is_units;

    double first_number, last_number;
    bool is_monotonic, is_whole;
    bool are_years, goes_by_ones; /* 2020,2021,2022 */
    bool counts_from_zero;        /* 0,1,2: the header that pandas gives to columns without names */

    size_t matches; /* how many of the names it holds */
    uint64_t matched_columns;
};

struct head {
    struct outline rows[HEAD_ROWS];
    size_t count;
};

/* `names` may be NULL. */
void head_read(struct head *head, struct records *records, char separator,
               const struct strings *names);

#endif
