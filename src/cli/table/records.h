/* The rows of a CSV text, one at a time. libcsv splits them; this adds line numbers and a limit. */
#ifndef SPL_CLI_TABLE_RECORDS_H
#define SPL_CLI_TABLE_RECORDS_H

#include <csv.h>
#include <stdbool.h>
#include <stdio.h>

#include "../common/memory.h"

enum { RECORDS_BLOCK = 1 << 16 };

struct records {
    struct record row;
    const char *fault, *hint;

    bool keeps_empty_cell; /* whether a row of just "" counts; set after a restart */

    FILE *file;
    struct csv_parser parser;
    bool is_complete, is_after_return;
    size_t next_line, at, end;
    char block[RECORDS_BLOCK + 1];
};

/* Takes over `file`, which is from open_table. */
struct records *records_new(FILE *file);
void records_free(struct records *records);

void records_restart(struct records *records, char separator);

/* Skips blank rows. It returns false at the end, and on a fault, which it sets. */
bool records_next(struct records *records);

static inline const char *records_cell(const struct records *records, size_t index)
{
    return strings_at(&records->row.cells, index);
}

#endif
