/* Source files, and the paths that name them. */
#ifndef SPL_SYNTAX_FILES_H
#define SPL_SYNTAX_FILES_H

#include "base/source.h"

/* `asked_at` is the import that names the file, or NO_SPAN. */
const struct source *file_read(struct work *work, const char *path, struct span asked_at);

void file_check_size(struct work *work, const struct source *source);

/* `path`, taken from the folder that holds `file`. */
const char *file_beside(struct work *work, const char *file, const char *path);

/* Absolute and without links; unchanged if there is no such file. */
const char *file_real_path(struct work *work, const char *path);

/* How a file at `to` names what a file at `from` calls `path`. */
const char *file_moved_path(struct work *work, const char *from, const char *to, const char *path);

#endif
