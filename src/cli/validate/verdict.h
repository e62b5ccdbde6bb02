/* Whether a result bears out a check. docs/validation.md gives the rules. */
#ifndef SPL_CLI_VALIDATE_VERDICT_H
#define SPL_CLI_VALIDATE_VERDICT_H

#include "findings.h"

/* Fills in the estimate that the finding's check is about. Unless a failure was expected, it also
 * fills in the errors and the verdict. */
void verdict_reach(struct finding *finding, const spl_result *result);

#endif
