/* The ways in which splc ends without returning from main: a signal, or a driver that exits or
 * aborts. None leaves half a file behind. */
#ifndef SPL_CLI_COMMON_ENDING_H
#define SPL_CLI_COMMON_ENDING_H

#include "messages.h"

/* Before anything is opened. From then on, an exit is the driver's unless it is announced, and an
 * allocation that fails in GLib ends splc with an error. */
void ending_prepare(void);

/* Announces that splc itself is about to exit, and returns that status. */
int ending_announce(enum exit_status status);

/* Prints the message and exits, without cleaning up. A signal handler may call it. */
_Noreturn void ending_now(enum exit_status status, const char *message);

/* A file that must not outlast splc, or NULL. The path is copied. */
void ending_removes(const char *path);

/* While this is true, an abort is the driver's. Say so again after a device may have been opened.
 */
void ending_blames_driver(bool is_running);

/* What to print if the driver ends splc, or NULL. The text is borrowed. */
void ending_rescues(const char *definitions);

#endif
