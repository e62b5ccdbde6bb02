/* The tests of time that no grid can serve. */
#include "base/diagnostic.h"
#include "plan/grid.h"
#include "plan/windows.h"

/* A test for the date has a window that moves when the date does. If the date is a point of the
 * grid, 0 stands for it, and then the window has to be at a multiple of dt. */
static void check_date(const struct search *search, const struct test *test)
{
    struct ir_prober *prober = windows_prober(search->work, test, search->environment);
    bool is_on_grid = test->lowered.kind == DATE_ON_GRID;
    double end = search->end, date = is_on_grid ? 0 : end / M_E, shift = 1e-7 * fmax(1, end);
    window_list found = windows_of(search, test, prober, date, -end, 2 * end),
                moved = windows_of(search, test, prober, date + shift, -end, 2 * end);
    for (size_t i = 0; i < found.count && i < moved.count; i++) {
        struct window window = found.items[i], other = moved.items[i];
        if (is_narrow(window.low, window.high) &&
            fmin(fabs(other.low - window.low), fabs(other.high - window.high)) > shift / 1e3 &&
            (!is_on_grid ||
             isnan(grid_multiple_within(search->environment->dt, window.low, window.high))))
            fail(search->work, ERROR_ARGUMENT, *window.condition->span,
                 "ask whether the step has passed it, with `t - dt < date && date <= t`; or, if it "
                 "is one of a few dates, put them on the grid with `withTimes`",
                 "this tests for a time that is not known before the paths, so no step need fall "
                 "on it");
    }
}

/* A window that is as long as the step, and shrinks to its middle with it, stands for the step
 * nearest to a date. So does its half, as in `mod t 0.25 < dt / 2`. NaN for any other. */
static double date_sought(struct ir_prober *prober, struct ir_window window, double step)
{
    double width = window.high - window.low, middle = (window.low + window.high) / 2;
    if (fabs(width - step) <= step / 10)
        return ir_window_is_met(prober, window, step / 10, middle) &&
                       !ir_window_is_met(prober, window, step / 10, middle + step / 4)
                   ? middle
                   : NAN;
    if (fabs(width - step / 2) > step / 10 || ir_window_is_met(prober, window, step / 10, middle))
        return NAN;
    return ir_window_is_met(prober, window, step / 10, window.low + step / 40)    ? window.low
           : ir_window_is_met(prober, window, step / 10, window.high - step / 40) ? window.high
                                                                                  : NAN;
}

/* Where steps differ in length, such windows overlap or leave gaps. */
static void check_nearest(const struct search *search, const struct test *test,
                          struct ir_prober *prober, double unknown)
{
    const double step = ONE_DAY / M_E, *daily = NULL;
    struct ir_switches found = ir_find_switches(prober, unknown, step, -step, search->end + step);
    for (size_t i = 0; i < found.windows.count; i++) {
        struct ir_window window = found.windows.items[i];
        double date = date_sought(prober, window, step);
        if (!(date >= 1e-9 && date <= search->end))
            continue;
        const struct ir_node *condition = test->lowered.probe.nodes[window.output];
        daily =
            daily ? daily : grid_with_steps(search->work, search->dates, search->environment->dt);
        const double *grid = may_skip(condition) ? search->dates : daily;
        /* An exact process's step may be far longer than dt, and end nowhere near the date. */
        bool is_exact = ir_loop_around(condition, IR_LOOP_PROCESS)->stepping == IR_STEPS_EXACT;
        double usual = is_exact ? search->environment->dt : INFINITY;
        int steps = 0, before = locate_time(grid, date);
        for (int k = before > 2 ? before - 2 : 1; k <= before + 1 && k < table_length(grid); k++) {
            double dt = grid[k] - grid[k - 1];
            steps += fabs(grid[k] - date) < 0.6 * fmin(dt, usual) &&
                     ir_window_is_met(prober, window, dt, grid[k]);
        }
        if (steps != 1)
            fail(search->work, ERROR_ARGUMENT, *condition->span,
                 "test `t == date`, which puts the date on the grid",
                 "this looks for the step nearest to time %s, but holds on %s",
                 text_of_real(search->work, date, DIGITS_BRIEF),
                 steps ? "more than one step" : "no step near it");
    }
}

static void check_nearest_steps(const struct search *search, const struct test *test)
{
    struct ir_prober *prober = windows_prober(search->work, test, search->environment);
    if (!test->lowered.date) {
        check_nearest(search, test, prober, NAN);
        return;
    }
    const double *dates =
        test->lowered.kind == DATE_OF_STATE
            ? ir_machine_result(windows_run(search->work, test->values, search->environment), 0)
                  ->table
            : windows_numbers(search, test->values);
    for (int k = 0; k < table_length(dates); k++)
        if (!k || dates[k] != dates[k - 1])
            check_nearest(search, test, prober, dates[k]);
}

static void warn_of_model_instant(struct work *work, const struct instants *instants,
                                  const struct ir_environment *environment)
{
    struct ir_switches found =
        windows_of_models(work, instants, environment, environment->grids[IR_GRID_DATES]);
    for (size_t i = 0; i < found.windows.count; i++) {
        struct ir_window window = found.windows.items[i];
        if (window.low > 0 && window.high - window.low < ONE_MOMENT) {
            remark(work, WARNING_STEP_BIAS,
                   *instants->of_models.lowered.probe.nodes[window.output]->span,
                   "test for a stretch of time, such as the day `date - 1/365 < t && t <= date`",
                   "this model moves in continuous time, so what holds only at the instant %s has "
                   "no effect",
                   text_of_real(work, (window.low + window.high) / 2, DIGITS_BRIEF));
            return;
        }
    }
}

void instants_check(struct work *work, const struct instants *instants,
                    const struct ir_environment *environment)
{
    warn_of_model_instant(work, instants, environment);
    for (size_t i = 0; i < instants->tests.count; i++) {
        const struct test *test = &instants->tests.items[i];
        if (test->uses_dt) {
            const struct search search = windows_start_search(work, instants, environment);
            check_nearest_steps(&search, test);
        }
        if (test->lowered.kind == DATE_ON_GRID || test->lowered.kind == DATE_ANYWHERE) {
            const struct search search = windows_start_search(work, instants, environment);
            check_date(&search, test);
        }
    }
}
