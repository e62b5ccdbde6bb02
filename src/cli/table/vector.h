/* The value of an option that is a vector, such as --times. */
#ifndef SPL_CLI_TABLE_VECTOR_H
#define SPL_CLI_TABLE_VECTOR_H

#include "argument.h"

/* It is a constant expression, numbers with commas between them, or @FILE. Messages call it `name`.
 * On success the caller frees the values. */
enum exit_status vector_read(spl_context *context, const char *name, const char *text,
                             struct table_options *options, struct numbers *vector);

#endif
