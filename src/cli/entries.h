/* --entry-column: a book whose rows each name the entry that they run. */
#ifndef SPL_CLI_ENTRIES_H
#define SPL_CLI_ENTRIES_H

#include "command_line.h"
#include "table/book.h"

/* `words` are the ARGs. Each entry takes those that name its parameters, and likewise the Greeks.
 */
enum exit_status price_mixed_book(struct book_request request, const spl_program *program,
                                  struct command_line *line, char *const *words, size_t count);

#endif
