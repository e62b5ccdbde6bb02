/* A table's bytes as UTF-8 text that can be read more than once. */
#ifndef SPL_CLI_TABLE_ENCODING_H
#define SPL_CLI_TABLE_ENCODING_H

#include "../common/messages.h"

/* The text holds no NUL. A pipe, or a file in another encoding, is copied to a scratch file. The
 * path "-" is standard input. */
enum exit_status open_as_utf8(const char *path, FILE **text);

/* A file without a name, in TMPDIR. It reports a failure, and returns NULL. */
FILE *scratch_file(void);
/* Goes back to its start, and reports it if anything could not be written. */
enum exit_status scratch_rewind(FILE *scratch);

#endif
