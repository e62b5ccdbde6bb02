/* The generator and the inline mathematics. With a lane count as its argument, this runs them on
 * the device. The known answers are those of David B. Thomas's MWC64X. */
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

        struct streams streams;
        streams_at(&streams, known[i].position % 8, known[i].position / 8);
        assert_int_equal(streams_state(&streams, 8), wanted);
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

static void assert_close(double input, double found, long double exact, long double tolerance)
{
    bool is_close = found == (double)exact || fabsl(found - exact) <= tolerance ||
                    (isnan(found) && isnan(exact));
    if (!is_close)
        print_error("%a gives %a, not %La\n", input, found, exact);
    assert_true(is_close);
}

static void assert_within_2_ulp(enum probe which, long double (*reference)(long double))
{
    apply_to_inputs(which);
    for (size_t i = 0; i < SAMPLES; i++) {
        long double exact = reference(as_real(inputs[i]));
        double size = fabs((double)exact);
        double ulp =
            !isfinite(size) || size == 0 ? 0 : ldexp(DBL_EPSILON, ilogb(fmax(size, DBL_MIN)));
        assert_close(as_real(inputs[i]), as_real(outputs[i]), exact, 2.0L * ulp);
    }
}

static void fill_evenly(double low, double high)
{
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i] = as_bits(low + (high - low) * ((double)i / (SAMPLES - 1)));
}

/* Every sign and exponent, with NaNs and subnormals, and then the edges. */
static void fill_with_all_kinds(void)
{
    static const double edges[] = {
        0, -0.0, 1, -1, INFINITY, -INFINITY, NAN, DBL_MAX, -DBL_MAX, DBL_MIN, DBL_TRUE_MIN,
        /* The last arguments whose exponentials are finite and above 0, and the next ones. */
        0x1.62e42fefa39efp9, 0x1.62e42fefa39f0p9, -0x1.74910d52d3051p9, -0x1.74910d52d3052p9};
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i] = i < COUNT_OF(edges) ? as_bits(edges[i]) : i * 0x9E3779B97F4A7C15U;
}

static void exp_is_within_2_ulp(void **state)
{
    (void)state;
    static const double ranges[][2] = {{-760, 720}, {-1.1, 1.1}, {-746, -707}, {709, 710.1}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        fill_evenly(ranges[i][0], ranges[i][1]);
        assert_within_2_ulp(PROBE_EXP, expl);
    }
    fill_with_all_kinds();
    assert_within_2_ulp(PROBE_EXP, expl);
}

static void log_is_within_2_ulp(void **state)
{
    (void)state;
    static const double ranges[][2] = {{0.3, 3.1}, {1 - 1e-10, 1 + 1e-10}, {0, 3 * DBL_MIN}};
    for (size_t i = 0; i < COUNT_OF(ranges); i++) {
        fill_evenly(ranges[i][0], ranges[i][1]);
        assert_within_2_ulp(PROBE_LOG, logl);
    }
    fill_with_all_kinds();
    assert_within_2_ulp(PROBE_LOG, logl);
}

/* A state below 2^32 is its own word. The words run from the first to the last. */
static void variates_match_their_formulas(void **state)
{
    (void)state;
    for (size_t i = 0; i < SAMPLES; i++)
        inputs[i] = i * (uint64_t)UINT32_MAX / (SAMPLES - 1);
    for (enum probe which = PROBE_UNIFORM; which <= PROBE_SINE; which++) {
        apply_to_inputs(which);
        for (size_t i = 0; i < SAMPLES; i++) {
            long double uniform = (inputs[i] + 0.5L) / 0x1p32L;
            long double angle = acosl(-1) * (2 * uniform - 0.5L);
            long double exact = which == PROBE_UNIFORM  ? uniform
                                : which == PROBE_RADIUS ? sqrtl(-2 * logl(uniform))
                                : which == PROBE_COSINE ? cosl(angle)
                                                        : sinl(angle);
            assert_close((double)inputs[i], as_real(outputs[i]), exact,
                         which == PROBE_UNIFORM ? 0 : 0x1p-32L);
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
        cmocka_unit_test(log_is_within_2_ulp),
        cmocka_unit_test(variates_match_their_formulas),
    };
    if (argc > 1 && !prober_open_device(&prober, (unsigned)strtoul(argv[1], NULL, 10)))
        return SKIPPED;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    prober_close(&prober);
    return failures;
}
