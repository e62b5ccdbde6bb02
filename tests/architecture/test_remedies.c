/* Quotients and roots that a kernel rounds for itself, against the host's, which IEEE 754 fixes.
 * The device's own are made as wrong as OpenCL allows. */
#include "lanes.h"
#include "support.h"

enum { MOST_ULPS = 3, PAIRS = 300000 };

static int ulps_out;

static float spoiled(float exact)
{
    return isnormal(exact) && isnormal(exact * 2) ? as_single(as_halves(exact) + ulps_out) : exact;
}

#undef single_divide
#undef single_sqrt
#define single_divide(a, b) spoiled((a) / (b))
#define single_sqrt(x) spoiled(sqrtf(x))
#include "kernel/remedies.cl"

static void assert_same(float found, float wanted)
{
    if (!isnan(found) || !isnan(wanted))
        assert_int_equal(as_halves(found), as_halves(wanted));
}

static void check_quotient(float a, float b)
{
    if (fpclassify(a) == FP_SUBNORMAL || fpclassify(b) == FP_SUBNORMAL)
        return;
    for (ulps_out = -MOST_ULPS; ulps_out <= MOST_ULPS; ulps_out++)
        assert_same(rounded_quotient(a, b), a / b);
}

static void check_root(float x)
{
    for (ulps_out = -MOST_ULPS; ulps_out <= MOST_ULPS; ulps_out += MOST_ULPS)
        assert_same(rounded_root(x), sqrtf(x));
}

static void whole_numbers_divide_exactly(void **state)
{
    (void)state;
    for (int n = 1; n < 1 << 16; n++) {
        check_quotient((float)n, (float)n);
        check_quotient((float)(n * 255), (float)n);
    }
}

static void any_quotient_is_rounded_correctly(void **state)
{
    (void)state;
    uint64_t word = 1;
    for (int i = 0; i < PAIRS; i++) {
        word = word * 6364136223846793005U + 1442695040888963407U;
        const float a = as_single(word >> 32), b = as_single(word >> 8);
        check_quotient(a, b);
        check_quotient(a, as_single(as_halves(a) + i % 5 - 2));
    }
}

/* A root's digits depend only on the argument's, and on whether its exponent is odd. */
static void any_root_is_rounded_correctly(void **state)
{
    (void)state;
    for (halves word = as_halves(1); word < as_halves(4); word += 13)
        check_root(as_single(word));
    for (halves exponent = 2; exponent < 255; exponent++)
        for (int step = -4; step <= 4; step++)
            check_root(as_single((exponent << 23) + step));
}

static void special_values_are_left_to_the_device(void **state)
{
    (void)state;
    const float values[] = {0, -0.0F, 1, -3, 0x1p-126F, 0x1.fffffep127F, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        check_root(values[i]);
        for (size_t j = 0; j < sizeof values / sizeof *values; j++)
            check_quotient(values[i], values[j]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_numbers_divide_exactly),
        cmocka_unit_test(any_quotient_is_rounded_correctly),
        cmocka_unit_test(any_root_is_rounded_correctly),
        cmocka_unit_test(special_values_are_left_to_the_device),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
