#include "progress.h"

#include <time.h>

#include "interrupt.h"
#include "messages.h"

#define QUIET_SECONDS 0.7
#define REDRAW_SECONDS 0.1

enum { BAR_WIDTH = 30 };

struct bar {
    bool is_wanted, is_drawn;
    double started_at, drawn_at;
};

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void draw(double share, double elapsed)
{
    char cells[BAR_WIDTH + 1] = "";
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i < (int)(share * BAR_WIDTH) ? '#' : '.';
    double left = elapsed * (1 - share) / share;
    const char *unit = left < 120 ? "s" : left < 7200 ? "min" : "h";
    double scale = left < 120 ? 1 : left < 7200 ? 60 : 3600;
    fprintf(stderr, "\r[%s] %3d%%, %.0f %s left\033[K", cells, (int)(100 * share), left / scale,
            unit);
}

static bool on_progress(void *data, uint64_t done, uint64_t paths)
{
    struct bar *bar = data;
    double now = seconds_now();
    if (done)
        interrupt_defer();
    else
        bar->started_at = now;
    if (bar->is_wanted && now - bar->started_at > QUIET_SECONDS &&
        now - bar->drawn_at > REDRAW_SECONDS) {
        draw((double)done / (double)paths, now - bar->started_at);
        bar->is_drawn = true;
        bar->drawn_at = now;
    }
    return !interrupt_is_pending();
}

spl_status run_with_progress(spl_job *job, spl_result **result)
{
    struct bar bar = {.is_wanted = is_terminal(stderr)};
    spl_status status = spl_job_set_progress(job, on_progress, &bar);
    if (status == SPL_OK)
        status = spl_job_run(job, result);
    if (bar.is_drawn || (bar.is_wanted && interrupt_is_pending()))
        fputs("\r\033[K", stderr);
    return status;
}
