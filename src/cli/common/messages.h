/* What splc says on standard error, and the exit statuses that go with it. */
#ifndef SPL_CLI_COMMON_MESSAGES_H
#define SPL_CLI_COMMON_MESSAGES_H

#include <stdio.h>

#include "splrt.h"

enum exit_status {
    EXIT_DONE = 0,
    EXIT_PROGRAM = 1,
    EXIT_USAGE = 2,
    EXIT_DEVICE = 3,
    EXIT_INTERRUPTED = 130,
};

bool is_terminal(FILE *stream);
bool wants_colour(FILE *stream);

/* Sends what the functions below print to that stream; NULL restores standard error. */
void messages_divert(FILE *stream);

/* Prints nothing for NULL. */
void print_hint(const char *hint);
__attribute__((format(printf, 1, 2))) void print_note(const char *format, ...);

/* Prints an error, and returns `status`. `hint` may be NULL. */
__attribute__((format(printf, 3, 4))) enum exit_status
complain(enum exit_status status, const char *hint, const char *format, ...);

/* The parts of a diagnostic, which may have come from another rank. */
struct message {
    spl_severity severity;
    unsigned line, column;
    const char *file, *text, *excerpt, *hint;
};

/* Its strings are the diagnostic's own. */
struct message message_of(const spl_diagnostic *diagnostic);
void print_message(struct message message);

/* Prints the diagnostics of the call that returned `status`. */
enum exit_status relay(const spl_context *context, spl_status status);

struct codes_seen {
    char words[256];
};

/* It is then seen. */
bool is_new_code(struct codes_seen *seen, const char *code);

/* Likewise, but by what was seen `before` a call, which may make several remarks of one kind. */
bool is_news(struct codes_seen *seen, struct codes_seen before, const char *code);

/* As relay, without warnings and notes of a kind that has been seen, or about a batch's rows. */
enum exit_status relay_news(const spl_context *context, spl_status status, struct codes_seen *seen);

#endif
