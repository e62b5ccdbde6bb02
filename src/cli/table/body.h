/* Which columns of a table that is read whole hold its numbers, and which its labels. */
#ifndef SPL_CLI_TABLE_BODY_H
#define SPL_CLI_TABLE_BODY_H

#include "sheet.h"

/* Gives each column its role. A matrix keeps dates that nothing shows to be labels, whereas a
 * vector cannot mix them with numbers. */
void body_find(struct sheet *sheet, bool is_matrix);

#endif
