/* Runs a job under a progress bar, and cancels it on Ctrl-C. */
#ifndef SPL_CLI_PROGRESS_H
#define SPL_CLI_PROGRESS_H

#include "splrt.h"

spl_status run_with_progress(spl_job *job, spl_result **result);

/* On a clock that starts at no particular time. */
double seconds_now(void);

#endif
