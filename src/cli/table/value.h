/* The number that a cell stands for, by what the survey of its table has shown. */
#ifndef SPL_CLI_TABLE_VALUE_H
#define SPL_CLI_TABLE_VALUE_H

#include "sheet.h"

struct reading {
    double value;
    char plain[40]; /* if it was written in a local way, how it is written in plain CSV; else "" */
};

/* Call it once the columns have their roles. It leaves the sheet before its body. */
void values_begin(struct sheet *sheet);

/* A cell of the row in hand. These set the problem if they return false. */
bool value_read(const struct sheet *sheet, size_t column, struct reading *reading,
                struct problem *problem);

/* A cell such as [0.5, 1]. It appends the numbers. */
bool value_read_list(const struct sheet *sheet, size_t column, GArray *values,
                     struct problem *problem);
/* Sets the problem to that of a cell, by the words that follow its text. */
void value_refuse(const struct sheet *sheet, size_t column, struct problem *problem,
                  const char *cause);

/* The headings of the columns that are read. */
bool values_of_header(struct sheet *sheet, double *values, struct problem *problem);

#endif
