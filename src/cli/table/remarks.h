/* The warnings and notes of a book's rows. Those that differ only in their numbers are said once,
 * with the lines that they are about. */
#ifndef SPL_CLI_TABLE_REMARKS_H
#define SPL_CLI_TABLE_REMARKS_H

#include "../common/messages.h"

struct remarks *remarks_new(void);
void remarks_free(struct remarks *remarks);

/* Lines must come in order. It copies what it keeps. */
void remarks_add(struct remarks *remarks, size_t line, struct message remark);

/* `path` is the table's. */
void remarks_print(const struct remarks *remarks, const char *path);

#endif
