/* Lists of names, as the prompt shows them. */
#ifndef SPL_CLI_REPL_NAMES_H
#define SPL_CLI_REPL_NAMES_H

#include <stdio.h>

#include "splrt.h"

/* Its index, or the count if it is not there. */
size_t names_find(const spl_names *names, const char *name);

/* "subject :: type", and a line more if it is lifted. */
void print_type(FILE *stream, const char *subject, const spl_names *names, size_t index);

/* The type, the comment, and where it is defined. */
void print_documentation(const spl_names *names, size_t index);

/* The program's own names and its imports', or else the prelude's, under their headings. Returns
 * how many. */
size_t print_names(const spl_names *names, bool of_prelude);

#endif
