/* A table's bytes in a file that can be read more than once. */
#ifndef SPL_CLI_TABLE_ENCODING_H
#define SPL_CLI_TABLE_ENCODING_H

#include "../common/messages.h"

/* Whether iconv knows the name. */
bool is_encoding(const char *name);

/* Converts to UTF-8 from the encoding of a byte-order mark, or else from `encoding`, which may be
 * NULL. Other bytes stay as they are. A pipe, or a file that is converted, is copied to a scratch
 * file. The path "-" is standard input. */
enum exit_status open_table(const char *path, const char *encoding, FILE **text);

/* A file without a name, in TMPDIR. It reports a failure, and returns NULL. */
FILE *scratch_file(void);
/* Goes back to its start, and reports it if anything could not be written. */
enum exit_status scratch_rewind(FILE *scratch);

#endif
