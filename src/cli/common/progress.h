/* Runs a job under a progress bar, and cancels it on Ctrl-C. */
#ifndef SPL_CLI_COMMON_PROGRESS_H
#define SPL_CLI_COMMON_PROGRESS_H

#include "splrt.h"

spl_status run_with_progress(spl_job *job, spl_result **result);

/* It is drawn only on a terminal, and only once a run has taken a while. */
struct bar {
    bool is_wanted, is_drawn;
    double started_at, drawn_at;
};

struct bar bar_new(void);
/* `share` is from 0 to 1. It returns false after Ctrl-C. */
bool bar_update(struct bar *bar, double share);
/* Makes room for other text. */
void bar_clear(struct bar *bar);

/* On a clock that starts at no particular time. */
double seconds_now(void);

#endif
