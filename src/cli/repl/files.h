/* The commands that read and write files. */
#ifndef SPL_CLI_REPL_FILES_H
#define SPL_CLI_REPL_FILES_H

#include "session.h"

/* Without quotes around it, and with a leading `~/` made the home folder. The caller frees it. */
char *path_from_argument(const char *argument);

enum exit_status load_path(struct session *session, const char *path);

enum exit_status command_load(struct session *session, const char *argument);
enum exit_status command_reload(struct session *session, const char *argument);
enum exit_status command_save(struct session *session, const char *argument);
enum exit_status command_overwrite(struct session *session, const char *argument);

#endif
