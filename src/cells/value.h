/* The number that a cell stands for, by what the survey of its table has shown. */
#ifndef SPL_CELLS_VALUE_H
#define SPL_CELLS_VALUE_H

#include "column.h"
#include "foot.h"

/* A table that has been surveyed. It owns nothing. */
struct reader {
    const struct record *row;
    const struct strings *header;
    const struct conventions *conventions;
    const struct foot *foot;
    struct sheet_column *columns; /* and then one of zeros */
    size_t width, header_width, rows;
    char separator;

    /* `reader_begin` sets these. */
    struct marks_seen in_read_columns, in_other_columns;
    bool is_anchored; /* some date counts from 1970 */
};

struct reading {
    double value;
    struct date date; /* its day is 0 if the cell holds none */
    bool has_decimal_comma;
};

/* Why a row cannot be read. */
struct problem {
    char text[400];
    const char *hint;
    size_t place; /* how many of the text's first bytes name the line and the column */
};

/* Call it once the columns have their roles. */
void reader_begin(struct reader *reader);

/* These are about the row in hand, and set the problem if they return false. */
bool row_is_data(const struct reader *reader, struct problem *problem);
bool value_read(const struct reader *reader, size_t column, struct reading *reading,
                struct problem *problem);
/* For a cell that has a number already, and no text. */
bool value_check(const struct reader *reader, size_t column, double value, struct problem *problem);
/* A cell such as [0.5, 1]. `values` needs room for a number for each of its bytes. */
bool value_read_list(const struct reader *reader, size_t column, double *values, size_t *count,
                     struct problem *problem);
/* The headings of the columns that are read. Their row lacks the first `shift` cells. */
bool values_of_headings(struct reader *reader, size_t shift, double *values,
                        struct problem *problem);

/* Sets the problem to that of a cell, by the words that follow its text. */
void value_refuse(const struct reader *reader, size_t column, struct problem *problem,
                  const char *cause);

#endif
