/* An expression has no parameters, and so no Greeks. But `call 100 5% 1` can also be run as the
 * entry `call` with three arguments. */
#ifndef SPL_CLI_REPL_CALL_H
#define SPL_CLI_REPL_CALL_H

#include "session.h"

/* That job, or NULL if the expression is not an entry's name with all its arguments after it. The
 * expression must have compiled in the session. Nothing is printed. With a `variable`, exactly one
 * argument has to be that name, and no other may use it. That parameter is left unset, and its name
 * put in `*varied`. */
spl_job *job_for_call(struct session *session, const char *expression, const char *variable,
                      const char **varied);

#endif
