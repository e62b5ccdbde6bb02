#include "plan/grid.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "ir/machine.h"
#include "kernel/host.h"

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

/* How unlikely it is that someone wrote this time, as a decimal or a fraction: 0 for a short
 * decimal, and else the least denominator that gives it, by continued fractions. */
static double oddness(double time)
{
    const double finest = 1e9;
    if (round(time * finest) / finest == time)
        return 0;
    double rest = time, denominator = 1, before = 0;
    while (denominator < finest && round(time * denominator) / denominator != time) {
        rest = 1 / (rest - floor(rest));
        double next = floor(rest) * denominator + before;
        before = denominator;
        denominator = next;
    }
    return fmin(denominator, finest);
}

const double *grid_of_dates(struct work *work, const double *times, size_t count)
{
    double *dates = ir_table_new(work, count + 1);
    size_t usable = 1, kept = 1;
    for (size_t i = 0; i < count; i++)
        if (times[i] > 0 && isfinite(times[i]))
            dates[usable++] = times[i];
    qsort(dates, usable, sizeof *dates, compare_times);

    /* Of the times that merge, the plainest is the one that a step may compare `t` with. */
    double resolution = GRID_RESOLUTION * dates[usable - 1], earliest = 0;
    for (size_t i = 1; i < usable; i++) {
        if (dates[i] - earliest > resolution)
            earliest = dates[kept++] = dates[i];
        else if (dates[i] != dates[kept - 1] && oddness(dates[i]) < oddness(dates[kept - 1]))
            dates[kept - 1] = dates[i];
    }
    dates[-1] = (double)kept;
    return dates;
}

static const char date_hint[] =
    "a date is a day number; a time is in years: `yearFraction today expiry`";

bool looks_like_date(double time)
{
    return time > 10000 && time < 50000 && time == floor(time);
}

static bool ends_in_calendar_dates(const double *dates, double dt)
{
    size_t count = (size_t)table_length(dates), first = count;
    while (first > 0 && looks_like_date(dates[first - 1]))
        first--;
    /* Someone who counts time in days takes whole steps, or has times all the way from 0. */
    return first < count && (dt < 1 || isinf(dt)) && dates[first - 1] < dates[first] / 2;
}

bool warn_of_date(struct work *work, const double *dates, double dt)
{
    if (!ends_in_calendar_dates(dates, dt))
        return false;
    remark(work, WARNING_DATE_AS_TIME, NO_SPAN, date_hint, "the time %s looks like a date",
           text_of_real(work, dates[(size_t)table_length(dates) - 1], DIGITS_EXACT));
    return true;
}

static void limit_steps(struct work *work, const double *dates, double end, double dt)
{
    bool is_date = ends_in_calendar_dates(dates, dt);
    size_t limit = is_date ? LIMIT_STEPS_TO_DATE : LIMIT_GRID_STEPS;
    if (end / dt > (double)limit)
        fail_limit(work, NO_SPAN, looks_like_date(end) ? date_hint : "use a larger dt",
                   text_format(work, "reaching time %s%s with a dt of %s takes more than",
                               text_of_real(work, end, DIGITS_BRIEF),
                               is_date ? ", which looks like a date," : "",
                               text_of_real(work, dt, DIGITS_BRIEF)),
                   limit, "steps");
}

/* With a dt of 1/n, k/n is the time that a user would write: 3 * 0.1 is not 0.3, but 3 / 10 is. */
static double multiple(size_t k, double dt)
{
    double per_unit = round(1 / dt);
    return per_unit > 0 && 1 / per_unit == dt ? (double)k / per_unit : (double)k * dt;
}

const double *grid_with_steps(struct work *work, const double *dates, double dt)
{
    size_t date_count = (size_t)table_length(dates);
    double end = dates[date_count - 1], resolution = GRID_RESOLUTION * end;
    limit_steps(work, dates, end, dt);

    double *grid = ir_table_new(work, date_count + (size_t)(end / dt) + 1);
    size_t count = 1, k = 1;
    for (size_t i = 1; i < date_count; i++) {
        for (; multiple(k, dt) < dates[i] - resolution; k++)
            if (multiple(k, dt) > dates[i - 1] + resolution)
                grid[count++] = multiple(k, dt);
        grid[count++] = dates[i];
    }
    grid[-1] = (double)count;
    return grid;
}

const double *grid_halved(struct work *work, const double *grid)
{
    size_t count = 2 * (size_t)table_length(grid) - 1;
    double *halved = ir_table_new(work, count);
    for (size_t i = 0; i < count; i++)
        halved[i] = (grid[i / 2] + grid[(i + 1) / 2]) / 2;
    return halved;
}
