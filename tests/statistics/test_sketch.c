/* The sketch against the sorted values themselves. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "statistics/quantile.h"

enum { COUNT = 400000, LIMIT = 1 << 15 };

static const struct shortfall no_shortfalls[SIDES];

static double values[COUNT];

static double normal(unsigned short state[3])
{
    double radius = sqrt(-2 * log(1 - erand48(state)));
    return radius * cos(2 * M_PI * erand48(state));
}

static double plain(double z)
{
    return z;
}

static double far_from_zero(double z)
{
    return 1e9 + 1e-2 * z;
}

static double heavy_tailed(double z)
{
    return exp(30 * z);
}

static double floored_and_capped(double z)
{
    return fmin(fmax(100.3 + 10 * z, 100.3), 120.7);
}

static double mostly_zero(double z)
{
    return z < 2 ? 0 : 1e6 + z;
}

static struct sketch sketch_of(double (*shape)(double))
{
    unsigned short state[3] = {1, 2, 3};
    for (size_t i = 0; i < COUNT; i++)
        values[i] = shape(normal(state));
    struct sketch sketch = {.limit = LIMIT};
    assert_true(sketch_add(&sketch, values, COUNT));
    assert_true(sketch.capacity <= LIMIT);
    sketch_sort(&sketch);
    return sketch;
}

static int compare(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Within a quarter of the sampling error, and so exact at an atom. */
static void check_level(const struct sketch *sketch, double level)
{
    size_t rank = (size_t)round(level * COUNT), spread = (size_t)sqrt(COUNT * level * (1 - level));
    double value = values[rank - 1];
    double error = (values[rank - 1 + spread] - values[rank - 1 - spread]) / 2;
    struct quantile found = sketch_quantile(sketch, level, COUNT, COUNT, no_shortfalls);
    assert_true(fabs(found.figures[SPL_QUANTILE_VALUE] - value) <= error / 4);

    size_t first = level < 0.5 ? 0 : rank, count = level < 0.5 ? rank : COUNT - rank;
    double sum = 0, squares = 0;
    for (size_t i = first; i < first + count; i++) {
        sum += values[i] - value;
        squares += (values[i] - value) * (values[i] - value);
    }
    assert_true(fabs(found.figures[SPL_QUANTILE_TAIL_MEAN] - (value + sum / (double)count)) <=
                sqrt(squares) / (double)count / 4);
}

static void quantiles_are_well_within_the_sampling_error(void **state)
{
    (void)state;
    double (*const shapes[])(double) = {plain, far_from_zero, heavy_tailed, floored_and_capped,
                                        mostly_zero};
    const double levels[] = {0.001, 0.25, 0.6, 0.99, 0.999};
    for (size_t i = 0; i < sizeof shapes / sizeof *shapes; i++) {
        struct sketch sketch = sketch_of(shapes[i]);
        qsort(values, COUNT, sizeof *values, compare);
        for (size_t j = 0; j < sizeof levels / sizeof *levels; j++)
            check_level(&sketch, levels[j]);
        sketch_clear(&sketch);
    }
}

static double with_inner_atom(double z)
{
    return z > 0 && z < 1 ? 0.3 : z > 0 ? z - 1 : z;
}

static void an_atom_amid_other_values_is_in_its_interval(void **state)
{
    (void)state;
    struct sketch sketch = sketch_of(with_inner_atom);
    struct quantile found = sketch_quantile(&sketch, 0.7, COUNT, COUNT, no_shortfalls);
    assert_true(fabs(found.figures[SPL_QUANTILE_VALUE] - 0.3) < 1e-6);
    assert_true(found.figures[SPL_QUANTILE_LOW] <= 0.3 && 0.3 <= found.figures[SPL_QUANTILE_HIGH]);
    sketch_clear(&sketch);
}

static void pieces_in_any_order_make_the_same_sketch(void **state)
{
    (void)state;
    struct sketch whole = sketch_of(plain), merged = {.limit = LIMIT};
    const size_t cuts[] = {COUNT, COUNT - 7, COUNT / 3, 1000, 0};
    for (size_t i = 1; i < sizeof cuts / sizeof *cuts; i++) {
        struct sketch piece = {.limit = LIMIT};
        assert_true(sketch_add(&piece, values + cuts[i], cuts[i - 1] - cuts[i]));
        struct packer counter = {0};
        sketch_pack(&piece, &counter);
        struct packer packer = {.bytes = malloc(counter.size)};
        sketch_pack(&piece, &packer);
        struct unpacker from = {packer.bytes, .left = packer.size};
        assert_true(sketch_unpack(&merged, &from, cuts[i - 1] - cuts[i]));
        assert_false(from.is_damaged);
        free(packer.bytes);
        sketch_clear(&piece);
    }
    sketch_sort(&merged);
    assert_int_equal(merged.count, whole.count);
    assert_memory_equal(merged.buckets, whole.buckets, whole.count * sizeof *whole.buckets);
    sketch_clear(&whole);
    sketch_clear(&merged);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_are_well_within_the_sampling_error),
        cmocka_unit_test(an_atom_amid_other_values_is_in_its_interval),
        cmocka_unit_test(pieces_in_any_order_make_the_same_sketch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
