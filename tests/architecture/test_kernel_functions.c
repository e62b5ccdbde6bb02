/* The generator and the inline mathematics. With a lane count as its argument, this runs them on
 * the device, and with a second argument in single precision. The known answers are those of David
 * B. Thomas's MWC64X. */
#include "support.h"

#include <float.h>
#include <stdlib.h>

#include "prober.h"
#include "streams.h"

#define STATE(x, c) ((uint64_t)(c) << 32 | (x))
#define PERIOD 9223191774929879039U

enum { SAMPLES = 1 << 18, SKIPPED = 77 };

static struct prober prober;
static uint64_t inputs[SAMPLES], outputs[SAMPLES];

static uint64_t apply_one(enum probe which, uint64_t value)
{
    prober_apply(&prober, which, &value, 1);
    return value;
}

static void apply_to_inputs(enum probe which)
{
    memcpy(outputs, inputs, sizeof outputs);
    prober_apply(&prober, which, outputs, SAMPLES);
}

static void assert_words(uint64_t state, const uint32_t *words)
{
    for (int i = 0; i < 4; i++, state = apply_one(PROBE_STEP, state))
        assert_int_equal(apply_one(PROBE_WORD, state), words[i]);
}

static void skipping_ahead_gives_the_known_answers(void **state)
{
    (void)state;
    static const struct {
        uint64_t position;
        uint32_t x, c, words[4];
    } known[] = {
        {0, 949352540, 406302289, {547509773, 3511070692, 1610718447, 533438619}},
        {PERIOD, 949352540, 406302289, {547509773, 3511070692, 1610718447, 533438619}},
        {1, 3922919429, 949333985, {3511070692, 1610718447, 533438619, 1663421712}},
        {1000, 1832150147, 278531119, {2108582060, 426448547, 2667162201, 3307322934}},
        {1000000, 1139572108, 194321394, {1215915646, 2001133370, 4138334974, 2998012532}},
        {1ULL << 32, 2442894704, 859975067, {2732175595, 3178146459, 2120311022, 1072210600}},
        {1000000000000, 2516665239, 334840567, {2247360864, 3514656913, 2373047507, 352895067}},
        {1ULL << 40, 10436854, 1172332534, {1165958912, 1273907650, 1806344933, 1129427667}},
    };
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        uint64_t wanted = STATE(known[i].x, known[i].c);
        assert_int_equal(apply_one(PROBE_SKIP, known[i].position), wanted);
        assert_words(wanted, known[i].words);

        uint64_t jumps[STREAM_JUMPS];
        struct streams streams = {
            .origin = streams_at(jumps, known[i].position % 8, known[i].position / 8),
            .tables = jumps};
        struct path paths[3];
        streams_paths(&streams, 6, COUNT_OF(paths), paths);
        assert_int_equal(paths[2].generator, wanted);
    }
    assert_words(STATE(1, 0), (uint32_t[]){1, 4294883355, 1544004334, 1320265163});
}

static void a_child_is_its_parents_next_two_words(void **state)
{
    (void)state;
    uint64_t child = apply_one(PROBE_SPLIT, STATE(949352540, 406302289));
    assert_int_equal(child, STATE(547509773, 3511070692));
    assert_words(child, (uint32_t[]){4058315241, 1686583042, 2176513960, 2908098452});
}

/* The plain recipe fails once in 51,000 splits, and always from the state 0. */
static void every_child_is_a_valid_state(void **state)
{
    (void)state;
    size_t plain_failures = 0;
    inputs[0] = 0;
    for (size_t i = 1; i < SAMPLES; i++) {
        inputs[i] = i == 1 ? MWC64X_ORIGIN : mwc64x_step(inputs[i - 1]);
        plain_failures += mwc64x_word(mwc64x_step(inputs[i])) >= MWC64X_A;
    }
    assert_true(plain_failures > 0);
    apply_to_inputs(PROBE_SPLIT);
    for (size_t i = 0; i < SAMPLES; i++)
        assert_in_range(outputs[i], 1, MWC64X_M - 1);
}

static double in_precision(long double value)
{
    return prober.is_single ? (float)value : (double)value;
}

static void assert_close(double input, double found, long double exact, long double tolerance)
{
    bool is_close = found == in_precision(exact) || fabsl(found - exact) <= tolerance ||
                    (isnan(found) && isnan(exact));
    if (!is_close)
        print_error("%a gives %a, not %La\n", input, found, exact);
    assert_true(is_close);
}

static double ulp_of(long double exact)
{
    double size = fabs(in_precision(exact));
    if (!isfinite(size) || size == 0)
        return 0;
    return prober.is_single ? ldexp(FLT_EPSILON, ilogb(fmax(size, FLT_MIN)))
                            : ldexp(DBL_EPSILON, ilogb(fmax(size, DBL_MIN)));
}

static void assert_within_ulps(enum probe which, long double (*reference)(long double), double ulps)
{
    apply_to_inputs(which);
    for (size_t i = 0; i < SAMPLES; i++) {
        long double exact = reference(in_precision(as_real(inputs[i])));
        /* Only the functions with the tightest bound have to underflow at the very point. */
        bool may_round_up = ulps > 2 && exact > 0 && in_precision(exact) == 0;
        assert_close(as_real(inputs[i]), as_real(outputs[i]), exact,
                     (long double)ulps *
                         ulp_of(may_round_up ? (prober.is_single ? FLT_MIN : DBL_MIN) : exact));
    }
}

static void fill_evenly(double low, double high)
{
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i] = as_pattern(low + (high - low) * ((double)i / (SAMPLES - 1)));
}

/* Every sign and exponent, with NaNs and subnormals, and then the edges. */
static void fill_with_all_kinds(void)
{
    static const double edges[] = {
        0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, DBL_MAX, -DBL_MAX, DBL_MIN, DBL_TRUE_MIN,
        /* The last arguments whose exponentials are finite and above 0, and the next ones. */
        0x1.62e42fefa39efp9, 0x1.62e42fefa39f0p9, -0x1.74910d52d3051p9, -0x1.74910d52d3052p9};
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i] = i < COUNT_OF(edges) ? as_pattern(edges[i]) : i * 0x9E3779B97F4A7C15U;
}

/* Neighbours share a work-item, so even ranges take the short ways and mixed kinds the long one. */
static void assert_accuracy(enum probe which, long double (*reference)(long double), double ulps,
                            const double (*ranges)[2], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fill_evenly(ranges[i][0], ranges[i][1]);
        assert_within_ulps(which, reference, ulps);
    }
    fill_with_all_kinds();
    assert_within_ulps(which, reference, ulps);
}

static void exp_is_within_2_ulp(void **state)
{
    (void)state;
    static const double ranges[][2] = {
        {-760, 720}, {-1.1, 1.1}, {-746, -707}, {709, 710.1}, {-110, 90}};
    assert_accuracy(PROBE_EXP, expl, 2, ranges, COUNT_OF(ranges));
    assert_accuracy(PROBE_EXP_OF_INCREMENT, expl, 2, ranges, 2);
}

static void a_followed_exp_is_within_256_ulp(void **state)
{
    (void)state;
    static const double ranges[][2] = {{-760, 720}, {-110, 90}};
    assert_accuracy(PROBE_EXP_FOLLOWING, expl, 256, ranges, COUNT_OF(ranges));
}

static void log_is_within_2_ulp(void **state)
{
    (void)state;
    static const double ranges[][2] = {
        {0.3, 3.1}, {1 - 1e-10, 1 + 1e-10}, {0, 3 * DBL_MIN}, {0, 3 * FLT_MIN}};
    assert_accuracy(PROBE_LOG, logl, 2, ranges, COUNT_OF(ranges));
}

static long double normal_cdf(long double x)
{
    return erfcl(-x / sqrtl(2)) / 2;
}

static void the_normal_cdf_is_within_16_ulp(void **state)
{
    (void)state;
    static const double ranges[][2] = {{-41, 10}, {-2, 2}};
    assert_accuracy(PROBE_NORMAL_CDF, normal_cdf, 16, ranges, COUNT_OF(ranges));
    assert_true(as_real(apply_one(PROBE_NORMAL_CDF, as_pattern(0))) == 0.5);
}

static long double power(long double x)
{
    return powl(x, PROBED_EXPONENT);
}

static void a_power_is_within_32_ulp(void **state)
{
    (void)state;
    static const double ranges[][2] = {{-1, 2}, {0, 2000}};
    assert_accuracy(PROBE_POWER, power, 32, ranges, COUNT_OF(ranges));
}

static long double modulo(long double a, long double b)
{
    long double rest = fmodl(a, b);
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

static long double mod_whole(long double x)
{
    return modulo(x, 3);
}

static long double mod_negative(long double x)
{
    return modulo(x, in_precision(PROBED_DIVISOR));
}

static long double mod_by(long double x)
{
    return modulo(PROBED_DIVIDEND, x);
}

/* The first range has a step of 1/4, so that it meets whole numbers and halves. */
static const double plain_ranges[][2] = {{-1000, (SAMPLES - 1) / 4.0 - 1000}, {-8, 8}};

static void a_modulus_is_exact(void **state)
{
    (void)state;
    assert_accuracy(PROBE_MOD_WHOLE, mod_whole, 0.5, plain_ranges, COUNT_OF(plain_ranges));
    assert_accuracy(PROBE_MOD_NEGATIVE, mod_negative, 0.5, plain_ranges, COUNT_OF(plain_ranges));
    assert_accuracy(PROBE_MOD_BY, mod_by, 0.5, plain_ranges, COUNT_OF(plain_ranges));
}

/* The bounds are those of the OpenCL specification. */
static void the_drivers_functions_are_as_accurate_as_specified(void **state)
{
    (void)state;
    static const struct {
        enum probe probe;
        long double (*reference)(long double);
        double ulps;
    } functions[] = {
        {PROBE_POW, power, 16},   {PROBE_SQRT, sqrtl, 3},   {PROBE_SIN, sinl, 4},
        {PROBE_COS, cosl, 4},     {PROBE_TAN, tanl, 5},     {PROBE_TANH, tanhl, 5},
        {PROBE_FLOOR, floorl, 0}, {PROBE_ROUND, roundl, 0}, {PROBE_RINT, rintl, 0},
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        assert_accuracy(functions[i].probe, functions[i].reference, functions[i].ulps, plain_ranges,
                        COUNT_OF(plain_ranges));
}

/* The first word runs from the lowest to the highest, and the second is scattered. */
static void fill_with_pairs_of_words(void)
{
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i] = i * (uint64_t)UINT32_MAX / (SAMPLES - 1) | (i * 0x9E3779B9U) << 32;
}

static long double uniform_at(size_t i)
{
    return ((inputs[i] & LOW_WORD) + 0.5L) / 0x1p32L;
}

static void a_uniform_is_the_middle_of_its_cell(void **state)
{
    (void)state;
    fill_with_pairs_of_words();
    apply_to_inputs(PROBE_UNIFORM);
    for (size_t i = 0; i < SAMPLES; i++) {
        double found = as_real(outputs[i]);
        assert_close((double)inputs[i], found, uniform_at(i), prober.is_single ? 0x1p-24L : 0);
        assert_true(found > 0 && found < 1);
    }
}

/* The uniform is rounded, which moves a small radius most. What would bias a price is an error in
 * the variance. */
static void normals_match_their_formulas(void **state)
{
    (void)state;
    fill_with_pairs_of_words();
    for (enum probe which = PROBE_FIRST_NORMAL; which <= PROBE_SECOND_NORMAL; which++) {
        apply_to_inputs(which);
        long double excess = 0;
        for (size_t i = 0; i < SAMPLES; i++) {
            uint64_t second = inputs[i] >> 32;
            long double radius = sqrtl(-2 * logl(uniform_at(i))), found = as_real(outputs[i]),
                        angle = acosl(-1) * (second / 0x1p32L - 0.5L + second % 2),
                        exact = radius * (which == PROBE_FIRST_NORMAL ? cosl(angle) : sinl(angle));
            assert_close((double)inputs[i], (double)found, exact,
                         0x1p-21L * radius + (0x1p-23L + 0x1p-32L / uniform_at(i)) / radius);
            /* The lowest word is far rarer than the others that stand for a range. */
            excess += i ? (found * found - exact * exact) / SAMPLES : 0;
        }
        assert_close(which, (double)excess, 0, 1e-7L);
    }
}

/* A program may divide by a normal. The words crowd where a radius, a sine or a cosine ends. */
static void normals_are_never_0_and_the_same_on_every_device(void **state)
{
    (void)state;
    for (size_t i = 0; i < SAMPLES; i++) {
        uint32_t second = (uint32_t)(i / 4 % 1024) - 512 + (i % 2 ? 0x80000000U : 0);
        inputs[i] = (uint64_t)second << 32 | (i / 2 % 2 ? UINT32_MAX - i / 1024 : i * 16381);
    }
    for (enum probe which = PROBE_FIRST_NORMAL; which <= PROBE_SECOND_NORMAL; which++) {
        apply_to_inputs(which);
        for (size_t i = 0; i < SAMPLES; i++) {
            assert_true(fabs(as_real(outputs[i])) > 0);
            assert_int_equal(outputs[i], probe(which, NULL, inputs[i]));
        }
    }
}

/* The words crowd into both tails. One step of Newton's method measures the error. */
static void the_quantile_inverts_the_normal_cdf(void **state)
{
    (void)state;
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i] = ((uint32_t)(i * 0x9E3779B9U) >> i / 2 % 32) ^ (i % 2 ? UINT32_MAX : 0);
    for (enum probe which = PROBE_QUANTILE; which <= PROBE_SHORT_QUANTILE; which++) {
        apply_to_inputs(which);
        bool is_single = prober.is_single || which == PROBE_SHORT_QUANTILE;
        for (size_t i = 0; i < SAMPLES; i++) {
            long double z = as_real(outputs[i]), density = expl(-z * z / 2) / sqrtl(2 * acosl(-1));
            /* Single precision drops a word's lowest bit, which moves it by a cell at most. */
            long double allowed = is_single ? 0x1p-19L * density + 0x1p-32L : 0x1p-32L * density;
            assert_close((double)inputs[i], (double)(normal_cdf(z) - uniform_at(i)), 0, allowed);
            if (which == PROBE_SHORT_QUANTILE)
                assert_int_equal(outputs[i], probe(which, NULL, inputs[i]));
        }
    }
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(skipping_ahead_gives_the_known_answers),
        cmocka_unit_test(a_child_is_its_parents_next_two_words),
        cmocka_unit_test(every_child_is_a_valid_state),
        cmocka_unit_test(exp_is_within_2_ulp),
        cmocka_unit_test(a_followed_exp_is_within_256_ulp),
        cmocka_unit_test(log_is_within_2_ulp),
        cmocka_unit_test(the_normal_cdf_is_within_16_ulp),
        cmocka_unit_test(a_power_is_within_32_ulp),
        cmocka_unit_test(a_modulus_is_exact),
        cmocka_unit_test(the_drivers_functions_are_as_accurate_as_specified),
        cmocka_unit_test(a_uniform_is_the_middle_of_its_cell),
        cmocka_unit_test(normals_match_their_formulas),
        cmocka_unit_test(normals_are_never_0_and_the_same_on_every_device),
        cmocka_unit_test(the_quantile_inverts_the_normal_cdf),
    };
    if (argc > 1 && !prober_open_device(&prober, (unsigned)strtoul(argv[1], NULL, 10), argc > 2))
        return SKIPPED;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    prober_close(&prober);
    return failures;
}
