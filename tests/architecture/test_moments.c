#include "support.h"

#include "kernel/host.h"

/* Of offset + first, ..., offset + last, from deviations from the first. */
static struct moments moments_of_range(double offset, int first, int last)
{
    double sum = 0, squares = 0;
    for (int i = 0; i <= last - first; i++) {
        sum += i;
        squares += i * i;
    }
    return moments_of_sums(last - first + 1, offset + first, sum, squares);
}

/* The numbers 1 to n have the mean (n + 1) / 2, and squared deviations of n (n^2 - 1) / 12. */
static void any_split_merges_to_the_whole_whatever_the_mean(void **state)
{
    (void)state;
    static const double offsets[] = {0, 1e12};
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        for (int split = 0; split <= 100; split++) {
            struct moments whole = moments_merge(moments_of_range(offsets[i], 1, split),
                                                 moments_of_range(offsets[i], split + 1, 100));
            assert_true(whole.count == 100);
            assert_true(fabs(whole.mean - (offsets[i] + 50.5)) <= 1e-15 * whole.mean);
            assert_true(fabs(whole.squares - 83325) < 1e-9);
        }
    }
}

static void equal_samples_have_no_spread(void **state)
{
    (void)state;
    struct moments both =
        moments_merge(moments_of_sums(3, 0.1, 0, 0), moments_of_sums(7, 0.1, 0, 0));
    assert_true(both.mean == 0.1 && both.squares == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_split_merges_to_the_whole_whatever_the_mean),
        cmocka_unit_test(equal_samples_have_no_spread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
