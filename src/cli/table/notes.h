/* What splc says of how it has read a table. */
#ifndef SPL_CLI_TABLE_NOTES_H
#define SPL_CLI_TABLE_NOTES_H

#include "sheet.h"

/* Names, in one note, each part that is left out and has not been named yet. A row of names counts
 * only if the table `is_whole` and the row holds values. Another names the rows that may be
 * totals. These move the sheet's place. */
void note_left_out(struct sheet *sheet, bool is_whole);

void note_blank_line(const struct sheet *sheet);

/* For a table that is read whole: points out a row or a column that may be meant otherwise. */
void note_doubts(struct sheet *sheet);

#endif
