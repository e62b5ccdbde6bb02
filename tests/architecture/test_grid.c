#include "support.h"

#include <math.h>

#include "kernel/host.h"
#include "plan/grid.h"

static const double *grid_of(struct work *work, const double *times, size_t count, double dt)
{
    return grid_with_steps(work, grid_of_dates(work, times, count), dt);
}

static void assert_grid(const double *grid, const double *wanted, size_t count)
{
    assert_int_equal(table_length(grid), count);
    assert_memory_equal(grid, wanted, count * sizeof *wanted);
}

#define TIMES(...) (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double)

WORK_TEST(fixed_times_join_the_multiples_of_dt)
{
    assert_grid(grid_of(work, TIMES(0.9, 0.3, 0.3), 0.25), TIMES(0, 0.25, 0.3, 0.5, 0.75, 0.9));
    assert_grid(grid_of(work, TIMES(2, 1), INFINITY), TIMES(0, 1, 2));
    assert_grid(grid_of(work, TIMES(0.4), 0.1), TIMES(0, 0.1, 0.2, 0.3, 0.4));
}

WORK_TEST(unusable_times_add_nothing)
{
    assert_grid(grid_of(work, TIMES(-1, NAN, INFINITY, 0), 0.5), TIMES(0));
}

WORK_TEST(close_times_are_one_point_with_the_fixed_value)
{
    assert_grid(grid_of(work, TIMES(1, 0.5 + 1e-13), 0.5), TIMES(0, 0.5 + 1e-13, 1));
    assert_grid(grid_of(work, TIMES(1, 0.5 - 1e-13), 0.5), TIMES(0, 0.5 - 1e-13, 1));
    assert_grid(grid_of(work, TIMES(1, 0.5 + 1e-11), 0.5), TIMES(0, 0.5, 0.5 + 1e-11, 1));
}

WORK_TEST(a_year_has_no_sliver_of_a_step)
{
    for (int steps = 1; steps <= 400; steps++)
        assert_int_equal(table_length(grid_of(work, TIMES(1), 1.0 / steps)), steps + 1);
}

WORK_TEST(a_time_is_located_at_the_last_point_not_after_it)
{
    const double *grid = grid_of(work, TIMES(1), 0.25);
    static const struct {
        double time;
        int point;
    } cases[] = {{0, 0}, {0.24, 0},  {0.25, 1},   {0.5 - 1e-15, 2}, {0.99, 3},
                 {1, 4}, {1.01, -1}, {-0.01, -1}, {NAN, -1},        {INFINITY, -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(locate_time(grid, cases[i].time), cases[i].point);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_WORK(fixed_times_join_the_multiples_of_dt),
        WITH_WORK(unusable_times_add_nothing),
        WITH_WORK(close_times_are_one_point_with_the_fixed_value),
        WITH_WORK(a_year_has_no_sliver_of_a_step),
        WITH_WORK(a_time_is_located_at_the_last_point_not_after_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
