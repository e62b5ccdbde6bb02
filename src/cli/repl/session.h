/* What the prompt remembers, and how it turns an expression into a result. */
#ifndef SPL_CLI_REPL_SESSION_H
#define SPL_CLI_REPL_SESSION_H

#include <sys/stat.h>

#include "../common/settings.h"
#include "../table/options.h"
#include "lines.h"

struct known_file {
    bool is_reloaded;     /* it was named to :load */
    struct stat as_taken; /* when the session last held all of it; zeros if it never has */
    char path[];
};

struct session {
    spl_context *context;
    spl_program *program;
    struct settings *settings;
    struct table_options *tables;
    char *it;      /* the last result, as a literal; or NULL */
    GSList *files; /* of struct known_file, in the order of loading */
    bool is_interactive, is_over;
    size_t line; /* of piped input, where the text at hand starts; messages count from it */
};

/* Forgets the definitions and the files. It also starts a session. */
enum exit_status session_reset(struct session *session);
void session_free(struct session *session);

/* Takes over `program` in place of the session's. */
void session_adopt(struct session *session, spl_program *program);

/* Adds the definitions, or changes nothing. The diagnostics are left to the caller. */
spl_status session_define(struct session *session, const char *text);

/* SPL_ORIGIN_NONE if the name is not defined. */
spl_origin session_origin_of(struct session *session, const char *name);

/* The expression as a program on top of the session's. The diagnostics are left to the caller. */
spl_status session_try(struct session *session, const char *expression, spl_program **program);

/* The rest report their own errors. The caller frees what they give. */

enum exit_status session_compile(struct session *session, const char *expression,
                                 spl_program **program);
/* The same, with the expression's type and form. */
enum exit_status session_describe(struct session *session, const char *expression,
                                  spl_program **program, spl_names **description);

/* A job with the session's settings, for a program from session_compile. */
enum exit_status session_job(struct session *session, const spl_program *program, spl_job **job);

/* Gives a job the settings, and those of the session's Greeks that suit it. */
enum exit_status session_configure(struct session *session, spl_job *job);

/* As session_job, with those of the session's Greeks that the program's expression has. It has some
 * if it gives a function all its arguments. */
enum exit_status session_job_with_greeks(struct session *session, const spl_program *program,
                                         const char *expression, spl_job **job);

/* Prices such an expression with all its first derivatives, whatever Greeks are set. */
enum exit_status session_all_greeks(struct session *session, const char *expression);

/* Prices a distribution, prints a plain value, and gives the type of anything else. */
enum exit_status session_evaluate(struct session *session, const char *expression);

#endif
