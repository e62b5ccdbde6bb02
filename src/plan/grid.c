#include "plan/grid.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "ir/machine.h"
#include "kernel/host.h"

/* As a share of the grid's end. Parts that the grid could not tell apart are no use. */
#define SHORTEST_STEP (1e3 * GRID_RESOLUTION)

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

/* What merges here is equal in the program's comparisons too: see `snap`. */
static double resolution_at(double time, double end)
{
    return GRID_RESOLUTION * fmin(end, fmax(time, 1));
}

const double *grid_of_dates(struct work *work, const double *times, size_t count)
{
    double *dates = ir_table_new(work, count + 1);
    size_t usable = 1, kept = 1;
    for (size_t i = 0; i < count; i++)
        if (times[i] > 0 && isfinite(times[i]))
            dates[usable++] = times[i];
    qsort(dates, usable, sizeof *dates, compare_times);

    /* Of the times that merge, the plainest is kept, so their order does not matter. */
    double end = dates[usable - 1], earliest = 0;
    for (size_t i = 1; i < usable; i++) {
        if (dates[i] - earliest > resolution_at(earliest, end))
            earliest = dates[kept++] = dates[i];
        else if (dates[i] != dates[kept - 1] && oddness(dates[i]) < oddness(dates[kept - 1]))
            dates[kept - 1] = dates[i];
    }
    dates[-1] = (double)kept;
    return dates;
}

static const char date_hint[] =
    "a date is a day number; a time is in years: `yearFraction today expiry`";

bool grid_is_like_date(double time)
{
    return time > 10000 && time < 50000 && time == floor(time);
}

static bool ends_in_calendar_dates(const double *dates, double dt)
{
    size_t count = (size_t)table_length(dates), first = count;
    while (first > 0 && grid_is_like_date(dates[first - 1]))
        first--;
    /* Someone who counts time in days takes whole steps, or has times all the way from 0. */
    return first < count && (dt < 1 || isinf(dt)) && dates[first - 1] < dates[first] / 2;
}

bool grid_warn_of_date(struct work *work, const double *dates, double dt)
{
    if (!ends_in_calendar_dates(dates, dt))
        return false;
    remark(work, WARNING_DATE_AS_TIME, NO_SPAN, date_hint, "the time %s looks like a date",
           text_of_real(work, dates[(size_t)table_length(dates) - 1], DIGITS_EXACT));
    return true;
}

void grid_warn_if_stale(struct work *work, const struct span *read, double end, double dt)
{
    if (read && end > 0 && end / dt < GRID_FEW_STEPS)
        remark(
            work, WARNING_STEP_BIAS, *read,
            text_format(work,
                        "set a shorter dt, such as 1/%.0f; or use `iterateExact` for a step that "
                        "is exact",
                        365 * ceil(10 * GRID_FEW_STEPS * dt / end)),
            "this trace steps once a day, so at a random time it has the value of its last "
            "step, and it is read within only %.0f days or so",
            ceil(end / dt - 1e-6));
}

static void limit_steps(struct work *work, const double *dates, double end, double dt)
{
    bool is_date = ends_in_calendar_dates(dates, dt);
    size_t limit = is_date ? LIMIT_STEPS_TO_DATE : LIMIT_GRID_STEPS;
    if (end / dt > (double)limit)
        fail_limit(work, NO_SPAN, grid_is_like_date(end) ? date_hint : "use a larger dt",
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
    double end = dates[date_count - 1];
    limit_steps(work, dates, end, dt);

    double *grid = ir_table_new(work, date_count + (size_t)(end / dt) + 1);
    size_t count = 1, k = 1;
    for (size_t i = 1; i < date_count; i++) {
        for (; multiple(k, dt) < dates[i] - resolution_at(dates[i], end); k++)
            if (multiple(k, dt) > dates[i - 1] + resolution_at(dates[i - 1], end))
                grid[count++] = multiple(k, dt);
        grid[count++] = dates[i];
    }
    grid[-1] = (double)count;
    return grid;
}

double grid_point_within(const double *grid, double low, double high)
{
    int last = table_length(grid) - 1, point = locate_time(grid, fmin(high, grid[last]));
    point -= point >= 0 && grid[point] > high;
    return point >= 0 && grid[point] >= low ? grid[point] : NAN;
}

double grid_multiple_within(double dt, double low, double high)
{
    if (high < 0)
        return -grid_multiple_within(dt, -high, -low);
    double time = low > 0 ? multiple((size_t)fmax(1, fmin(ceil(low / dt), 1e18)), dt) : 0;
    return time <= high ? time : NAN;
}

const double *grid_with_points(struct work *work, const double *grid, const double *points,
                               size_t count)
{
    int length = table_length(grid), kept = 1;
    double *both = ir_table_new(work, (size_t)length + count);
    double shortest = SHORTEST_STEP * fmax(1, grid[length - 1]);
    for (int i = 1; i < length; i++) {
        for (; count && *points < grid[i] - shortest; points++, count--)
            if (*points > both[kept - 1] + shortest)
                both[kept++] = *points;
        both[kept++] = grid[i];
    }
    both[-1] = kept;
    return both;
}

static size_t parts_of_step(const double *grid, int point, const double *dates,
                            struct own_steps own)
{
    int date = locate_time(dates, grid[point - 1]) + 1, last = table_length(dates) - 1;
    date = date < last ? date : last;
    double rate = fmax(own.in_gap / (dates[date] - dates[date - 1]), own.to_date / dates[date]);
    double length = grid[point] - grid[point - 1];
    double most = length / (SHORTEST_STEP * fmax(1, dates[last]));
    return (size_t)fmax(1,
                        fmin(ldexp(fmax(1, ceil(rate * length - 1e-6)), (int)own.doublings), most));
}

const double *grid_refined(struct work *work, const double *grid, const double *dates,
                           struct own_steps own, unsigned factor)
{
    if (!own.to_date && !own.in_gap && !own.doublings && factor == 1)
        return grid;
    size_t count = 1;
    for (int i = 1; i < table_length(grid); i++)
        count += factor * parts_of_step(grid, i, dates, own);
    double *fine = ir_table_new(work, count), *next = fine + 1;
    for (int i = 1; i < table_length(grid); i++) {
        size_t parts = factor * parts_of_step(grid, i, dates, own);
        for (size_t k = 1; k < parts; k++)
            *next++ = grid[i - 1] + (grid[i] - grid[i - 1]) * ((double)k / (double)parts);
        *next++ = grid[i];
    }
    return fine;
}

unsigned grid_fewest_in_gap(const double *grid, const double *dates)
{
    int fewest = table_length(grid) - 1;
    for (int i = 1; i < table_length(dates); i++) {
        int steps = locate_time(grid, dates[i]) - locate_time(grid, dates[i - 1]);
        fewest = steps < fewest ? steps : fewest;
    }
    return (unsigned)fewest;
}

const double *grid_cut_as(struct work *work, const double *grid, const double *fine,
                          unsigned factor)
{
    double *cut = ir_table_new(work, factor * (size_t)(table_length(grid) - 1) + 1),
           *next = cut + 1;
    for (int i = 1, from = 0, to = 0; i < table_length(grid); i++, from = to) {
        while (fine[to] < grid[i])
            to++;
        for (int k = 1; k <= (int)factor; k++)
            *next++ = fine[from + (to - from) / (int)factor * k];
    }
    return cut;
}

const double *grid_held(struct work *work, const double *fine, const double *coarse)
{
    double *held = ir_table_new(work, (size_t)table_length(fine));
    for (int i = 0, last = 0; i < table_length(fine); i++) {
        while (last + 1 < table_length(coarse) && coarse[last + 1] <= fine[i])
            last++;
        held[i] = coarse[last];
    }
    return held;
}
