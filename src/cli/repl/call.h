/* An expression has no parameters, and so no Greeks. But `call 100 5% 1` can also be run as the
 * entry `call` with three arguments. */
#ifndef SPL_CLI_REPL_CALL_H
#define SPL_CLI_REPL_CALL_H

#include "splrt.h"

/* That job, or NULL if the expression is not an entry's name with all its arguments after it. The
 * expression must have compiled on top of `program`. Nothing is printed. */
spl_job *job_for_call(spl_context *context, const spl_program *program, const char *expression);

#endif
