#include "progress.h"

#include <time.h>

#include "ending.h"
#include "interrupt.h"

#define QUIET_SECONDS 0.7
#define REDRAW_SECONDS 0.1

enum { BAR_WIDTH = 30 };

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

struct bar bar_new(void)
{
    return (struct bar){.is_wanted = is_terminal(stderr), .started_at = seconds_now()};
}

bool bar_update(struct bar *bar, double share)
{
    double now = seconds_now();
    ending_blames_driver(true);
    if (share > 0)
        interrupt_defer();
    else
        bar->started_at = now;
    if (bar->is_wanted && now - bar->started_at > QUIET_SECONDS &&
        now - bar->drawn_at > REDRAW_SECONDS) {
        draw(share, now - bar->started_at);
        bar->is_drawn = true;
        bar->drawn_at = now;
    }
    return !interrupt_is_pending();
}

void bar_clear(struct bar *bar)
{
    if (bar->is_drawn || (bar->is_wanted && interrupt_is_pending()))
        fputs("\r\033[K", stderr);
    bar->is_drawn = false;
    ending_blames_driver(false);
}

static bool on_progress(void *data, uint64_t done, uint64_t paths)
{
    return bar_update(data, done ? (double)done / (double)paths : 0);
}

spl_status run_with_progress(spl_job *job, spl_result **result)
{
    struct bar bar = bar_new();
    spl_status status = spl_job_set_progress(job, on_progress, &bar);
    if (status == SPL_OK)
        status = spl_job_run(job, result);
    bar_clear(&bar);
    return status;
}
