/* Over many seeds, intervals must hold the means of heavy-tailed laws, which have closed forms, and
 * those of ordinary payoffs must stay as they are.
 *
 * `test_heavy_tails default sweep` prints the figures of docs/statistics.md, and takes minutes. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../embedding/host.h"

#define RATE 0.03
#define LEVEL 0.99
#define NORMAL_AT_LEVEL 2.3263478740408408

enum { LEAST_PERCENT = 85, MOST_LAWS = 32, FIRST_SEED = 1000 };

enum family {
    PARETO,
    PARETO_LOSS,
    NOISY_PARETO,
    TWO_SIDED,
    RARE_CLAIM,
    FRECHET,
    LOG_LOGISTIC,
    LOG_GAMMA,
    WEIBULL,
    CALL,
    PUT,
    DIGITAL
};

/* The entry's parameter `x` is 1, and scales `a`, which is a shape or a volatility. */
struct law {
    enum family family;
    double a, expiry, strike;
};

static const struct law heavy[] = {
    {PARETO, .a = 1.1},       {PARETO, .a = 1.2},       {PARETO, .a = 1.35},
    {PARETO, .a = 1.5},       {PARETO, .a = 1.75},      {PARETO, .a = 2},
    {PARETO_LOSS, .a = 1.25}, {NOISY_PARETO, .a = 1.6}, {FRECHET, .a = 1.3},
    {LOG_LOGISTIC, .a = 1.8}, {WEIBULL, .a = 0.25},     {CALL, 0.4, 10, 100},
    {CALL, 0.6, 10, 60},      {CALL, 0.5, 30, 300},     {CALL, 0.8, 20, 150},
    {CALL, 1, 30, 100},       {CALL, 2, 25, 100},       {TWO_SIDED, .a = 1.4},
    {RARE_CLAIM, .a = 1.45},  {CALL, 0.7, 15, 500},     {CALL, 1.2, 5, 20},
    {LOG_GAMMA, .a = 1.9},    {TWO_SIDED, .a = 1.15},   {CALL, 0.9, 12, 250}};

static const struct law ordinary[] = {{CALL, 0.2, 1, 100},  {CALL, 0.3, 2, 90},
                                      {CALL, 0.25, 1, 130}, {PUT, 0.2, 1, 100},
                                      {PUT, 0.8, 20, 100},  {DIGITAL, 0.2, 1, 110}};

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static const char *const formulas[] = {
    [PARETO] = "u ^ (-1 / a)",
    [PARETO_LOSS] = "1000 - u ^ (-1 / a)",
    [NOISY_PARETO] = "u ^ (-1 / a) + z",
    [TWO_SIDED] = "(if z > 0 then 3 else -1) * u ^ (-1 / a)",
    [RARE_CLAIM] = "if z > 2 then u ^ (-1 / a) else 0",
    [FRECHET] = "(-log u) ^ (-1 / a)",
    [LOG_LOGISTIC] = "(1 / u - 1) ^ (1 / a)",
    [LOG_GAMMA] = "exp ((z * z / 2 - log u) / a)",
    [WEIBULL] = "(-log u) ^ (1 / a)",
    [CALL] = "exp (-r * t) * max 0 (s - k)",
    [PUT] = "exp (-r * t) * max 0 (k - s)",
    [DIGITAL] = "if s > k then 1 else 0",
};

static double normal_cdf(double x)
{
    return erfc(-x / sqrt(2)) / 2;
}

/* Black and Scholes's value of a call, over the paths whose normal draw passes `least`. */
static double call_beyond(struct law law, double least)
{
    double spread = law.a * sqrt(law.expiry), strike = law.strike * exp(-RATE * law.expiry);
    double from = fmax(least, log(strike / 100) / spread + spread / 2);
    return 100 * normal_cdf(spread - from) - strike * normal_cdf(-from);
}

static double true_mean(struct law law)
{
    double a = law.a, strike = law.strike * exp(-RATE * law.expiry), spread = a * sqrt(law.expiry);
    switch (law.family) {
    case PARETO:
    case NOISY_PARETO:
    case TWO_SIDED:
        return a / (a - 1);
    case RARE_CLAIM:
        return normal_cdf(-2) * a / (a - 1);
    case PARETO_LOSS:
        return 1000 - a / (a - 1);
    case FRECHET:
        return tgamma(1 - 1 / a);
    case LOG_LOGISTIC:
        return M_PI / a / sin(M_PI / a);
    case LOG_GAMMA:
        return pow(a / (a - 1), 1.5);
    case WEIBULL:
        return tgamma(1 + 1 / a);
    case CALL:
        return call_beyond(law, -INFINITY);
    case PUT:
        return call_beyond(law, -INFINITY) - 100 + strike;
    case DIGITAL:
        return normal_cdf(log(100 / strike) / spread - spread / 2);
    }
    return NAN;
}

static double true_greek(struct law law)
{
    struct law up = law, down = law;
    up.a *= 1 + 1e-5;
    down.a *= 1 - 1e-5;
    return (true_mean(up) - true_mean(down)) / 2e-5;
}

/* NaN where it has no closed form. */
static double true_tail_mean(struct law law)
{
    if (law.family == PARETO)
        return pow(1 - LEVEL, -1 / law.a) * true_mean(law);
    return law.family == CALL ? call_beyond(law, NORMAL_AT_LEVEL) / (1 - LEVEL) : NAN;
}

enum figure { MEAN, GREEK, TAIL_MEAN };

struct mode {
    const char *name, *rng;
    bool is_antithetic;
    enum figure figure;
    const char *precision;
};

static const struct mode modes[] = {
    {.name = "mean"},
    {"antithetic", .is_antithetic = true},
    {"sobol", .rng = "sobol"},
    {"antithetic sobol", "sobol", .is_antithetic = true},
    {"Greek", .figure = GREEK},
    {"tail mean", .figure = TAIL_MEAN},
    {"f32", .precision = "f32"},
};

static void open_laws(struct host *host, const struct law *laws, size_t count, struct mode mode)
{
    char source[256 * MOST_LAWS] = "main x = do\n  u <- uniform\n  z <- normal\n  return {";
    for (size_t i = 0; i < count; i++)
        snprintf(source + strlen(source), sizeof source - strlen(source),
                 "law%zu = (\\a r t k -> (\\s -> %s) (100 * exp ((r - a^2 / 2) * t + a * sqrt t * "
                 "z))) (%g * x) %g %g %g%s",
                 i, formulas[laws[i].family], laws[i].a, RATE, laws[i].expiry, laws[i].strike,
                 i + 1 < count ? ", " : "}\n");
    assert_ok(host_open(host, source));
    assert_ok(spl_job_set_real(host->job, "x", 1));
    assert_ok(spl_job_set_rng(host->job, mode.rng));
    assert_ok(spl_job_set_antithetic(host->job, mode.is_antithetic));
    assert_ok(spl_job_set_precision(host->job, mode.precision));
    assert_ok(spl_job_set_greeks(host->job, mode.figure == GREEK ? "x" : NULL));
    assert_ok(spl_job_set_quantiles(host->job, &(double){LEVEL}, mode.figure == TAIL_MEAN));
}

static void run_seed(struct host *host, uint64_t paths, uint64_t seed)
{
    spl_result_free(host->result);
    assert_ok(spl_job_set_paths(host->job, paths));
    assert_ok(spl_job_set_seed(host->job, FIRST_SEED + seed));
    if (spl_job_run(host->job, &host->result) != SPL_OK)
        fail_msg("%s", spl_context_error(host->context));
}

/* A truth of NaN is never missed. */
static bool misses(const spl_result *result, size_t i, struct law law, enum figure figure)
{
    double truth = true_mean(law), low = spl_result_interval_low(result, i),
           high = spl_result_interval_high(result, i);
    if (figure == GREEK) {
        truth = true_greek(law);
        low = spl_result_greek(result, i, 0, SPL_GREEK_LOW);
        high = spl_result_greek(result, i, 0, SPL_GREEK_HIGH);
    } else if (figure == TAIL_MEAN) {
        truth = true_tail_mean(law);
        low = spl_result_quantile(result, i, 0, SPL_QUANTILE_TAIL_LOW);
        high = spl_result_quantile(result, i, 0, SPL_QUANTILE_TAIL_HIGH);
    }
    return !isnan(truth) && !(low <= truth && truth <= high);
}

/* For each law, in percent of the seeds. */
struct shares {
    double covered[MOST_LAWS], kept[MOST_LAWS], bounded[MOST_LAWS];
};

static struct shares measure(const struct law *laws, size_t count, struct mode mode, uint64_t paths,
                             uint64_t seeds)
{
    struct host host;
    struct shares shares = {0};
    open_laws(&host, laws, count, mode);
    for (uint64_t seed = 0; seed < seeds; seed++) {
        run_seed(&host, paths, seed);
        for (size_t i = 0; i < count; i++) {
            double widened = spl_result_widened_stderr(host.result, i);
            shares.covered[i] += !misses(host.result, i, laws[i], mode.figure);
            shares.kept[i] += widened == spl_result_stderr(host.result, i);
            shares.bounded[i] += isfinite(widened) != 0;
        }
    }
    host_close(&host);
    for (size_t i = 0; i < count; i++) {
        shares.covered[i] = 100 * shares.covered[i] / (double)seeds;
        shares.kept[i] = 100 * shares.kept[i] / (double)seeds;
        shares.bounded[i] = 100 * shares.bounded[i] / (double)seeds;
    }
    return shares;
}

static size_t place_of_least(const double *values, size_t count)
{
    size_t least = 0;
    for (size_t i = 1; i < count; i++)
        least = values[i] < values[least] ? i : least;
    return least;
}

static void heavy_tails_are_covered(void **state)
{
    const struct mode *mode = *state;
    const uint64_t paths[] = {10, 200, 5000};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        struct shares shares = measure(heavy, COUNT_OF(heavy), *mode, paths[i], 300);
        size_t worst = place_of_least(shares.covered, COUNT_OF(heavy));
        print_message("%s, %d paths: law %zu is covered least, at %.0f%%\n", mode->name,
                      (int)paths[i], worst, shares.covered[worst]);
        assert_true(shares.covered[worst] >= LEAST_PERCENT);
    }
}

static void ordinary_payoffs_keep_their_intervals(void **state)
{
    struct shares shares = measure(ordinary, COUNT_OF(ordinary), *(struct mode *)*state, 20000, 50);
    assert_true(shares.kept[place_of_least(shares.kept, COUNT_OF(ordinary))] == 100);
}

/* No bound at all would cover anything. */
static void a_mean_well_short_of_infinite_has_bounds(void **state)
{
    (void)state;
    const struct law laws[] = {{PARETO, .a = 1.75}, {PARETO, .a = 2}, {CALL, 0.4, 10, 100}};
    struct shares shares = measure(laws, COUNT_OF(laws), *modes, 20000, 100);
    assert_true(shares.bounded[place_of_least(shares.bounded, COUNT_OF(laws))] >= 95);
}

/* In percent of the seeds: how often it is said to be met, with an error of over 1.96 times it. */
static double false_claims(struct law law, double share, uint64_t cap, uint64_t seeds)
{
    struct host host;
    open_laws(&host, &law, 1, *modes);
    double truth = true_mean(law), tolerance = share * truth, count = 0;
    assert_ok(spl_job_set_tolerance(host.job, tolerance));
    for (uint64_t seed = 0; seed < seeds; seed++) {
        run_seed(&host, cap, seed);
        count += spl_result_meets_tolerance(host.result) &&
                 fabs(spl_result_mean(host.result, 0) - truth) > 1.96 * tolerance;
    }
    host_close(&host);
    return 100 * count / (double)seeds;
}

static void a_tolerance_is_not_met_by_too_short_an_error(void **state)
{
    (void)state;
    assert_true(false_claims((struct law){PARETO, .a = 1.1}, 0.05, 50000, 100) <=
                100 - LEAST_PERCENT);
    assert_true(false_claims((struct law){CALL, 0.8, 20, 150}, 0.15, 50000, 100) <=
                100 - LEAST_PERCENT);
}

/* A run looks many times, and must not stop at the one look that missed the tail. */
static void a_tolerance_keeps_the_coverage(void **state)
{
    (void)state;
    const struct law law = {PARETO, .a = 1.25};
    struct host host;
    open_laws(&host, &law, 1, *modes);
    assert_ok(spl_job_set_tolerance(host.job, 0.2));
    int covered = 0;
    for (uint64_t seed = 0; seed < 100; seed++) {
        run_seed(&host, 300000, seed);
        covered += !misses(host.result, 0, law, MEAN);
    }
    host_close(&host);
    assert_in_range(covered, LEAST_PERCENT, 100);
}

static void print_least(const double *shares, size_t count)
{
    size_t worst = place_of_least(shares, count);
    print_message("  %3.0f%% (law %2zu)", shares[worst], worst);
    fflush(stdout);
}

static void sweep(void **state)
{
    (void)state;
    const uint64_t paths[] = {4, 30, 1000, 30000, 1000000}, seeds[] = {400, 400, 400, 400, 200};
    print_message("The least share of seeds, with 4, 30, 1,000, 30,000 and 1,000,000 paths\n");
    for (const struct mode *mode = modes; mode < modes + COUNT_OF(modes); mode++) {
        print_message("covered: %-16s", mode->name);
        for (size_t i = 0; i < COUNT_OF(paths); i++)
            print_least(measure(heavy, COUNT_OF(heavy), *mode, paths[i], seeds[i]).covered,
                        COUNT_OF(heavy));
        print_message("\n");
    }
    print_message("%-25s", "ordinary, and kept");
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        print_least(measure(ordinary, COUNT_OF(ordinary), *modes, paths[i], seeds[i]).kept,
                    COUNT_OF(ordinary));
    double most = 0;
    for (size_t i = 0; i < COUNT_OF(heavy); i++)
        for (int percent = 1; percent <= 25; percent *= 5)
            most = fmax(most, false_claims(heavy[i], percent / 100.0, 300000, 100));
    print_message("\nfalse claims of a tolerance: at most %.0f%%\n", most);
}

int main(int argc, char **argv)
{
    choose_test_device(argc, argv);
    const struct CMUnitTest whole[] = {cmocka_unit_test(sweep)};
    if (argc > 2 && strcmp(argv[2], "sweep") == 0)
        return cmocka_run_group_tests(whole, NULL, NULL);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(heavy_tails_are_covered, (void *)&modes[0]),
        cmocka_unit_test_prestate(heavy_tails_are_covered, (void *)&modes[1]),
        cmocka_unit_test_prestate(heavy_tails_are_covered, (void *)&modes[2]),
        cmocka_unit_test_prestate(heavy_tails_are_covered, (void *)&modes[4]),
        cmocka_unit_test_prestate(heavy_tails_are_covered, (void *)&modes[5]),
        cmocka_unit_test_prestate(ordinary_payoffs_keep_their_intervals, (void *)&modes[0]),
        cmocka_unit_test_prestate(ordinary_payoffs_keep_their_intervals, (void *)&modes[1]),
        cmocka_unit_test_prestate(ordinary_payoffs_keep_their_intervals, (void *)&modes[2]),
        cmocka_unit_test(a_mean_well_short_of_infinite_has_bounds),
        cmocka_unit_test(a_tolerance_is_not_met_by_too_short_an_error),
        cmocka_unit_test(a_tolerance_keeps_the_coverage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
