/* Over many seeds, a 95% interval must hold the true value 92 to 98% of the time. That is more than
 * four standard deviations either way. */
#include <math.h>

#include "../embedding/host.h"

enum { SEEDS = 1000, PATHS = 2048 };

/* A call, in two factors. Its true values follow. */
static const char source[] = "main = do\n"
                             "  x <- normal\n"
                             "  y <- normal\n"
                             "  return $ max 0 (0.6 * x + 0.8 * y)\n";

#define MEAN 0.3989422804014327        /* the normal density at 0 */
#define QUANTILE_90 1.2815515655446004 /* of the normal distribution */
#define TAIL_MEAN_90 1.7549833193248685

static void assert_honest(const char *what, int covered)
{
    print_message("%s: %d of %d\n", what, covered, SEEDS);
    assert_in_range(covered, SEEDS * 92 / 100, SEEDS * 98 / 100);
}

static void run_seed(struct host *host, uint64_t seed)
{
    spl_result_free(host->result);
    assert_ok(spl_job_set_seed(host->job, seed));
    assert_ok(spl_job_run(host->job, &host->result));
}

static void cover_mean(const char *rng, bool is_antithetic)
{
    struct host host;
    assert_ok(host_open(&host, source));
    assert_ok(spl_job_set_paths(host.job, PATHS));
    assert_ok(spl_job_set_rng(host.job, rng));
    assert_ok(spl_job_set_antithetic(host.job, is_antithetic));
    int covered = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        run_seed(&host, seed);
        covered += spl_result_interval_low(host.result, 0) <= MEAN &&
                   MEAN <= spl_result_interval_high(host.result, 0);
    }
    host_close(&host);
    assert_honest(rng, covered);
}

static void means_are_covered(void **rng)
{
    cover_mean(*rng, false);
    cover_mean(*rng, true);
}

static bool holds(const spl_result *result, spl_quantile_figure low, spl_quantile_figure high,
                  double value)
{
    return spl_result_quantile(result, 0, 0, low) <= value &&
           value <= spl_result_quantile(result, 0, 0, high);
}

static void quantiles_and_tail_means_are_covered(void **state)
{
    (void)state;
    struct host host;
    assert_ok(host_open(&host, source));
    assert_ok(spl_job_set_quantiles(host.job, &(double){0.9}, 1));
    int quantiles = 0, tails = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        run_seed(&host, seed);
        quantiles += holds(host.result, SPL_QUANTILE_LOW, SPL_QUANTILE_HIGH, QUANTILE_90);
        tails += holds(host.result, SPL_QUANTILE_TAIL_LOW, SPL_QUANTILE_TAIL_HIGH, TAIL_MEAN_90);
    }
    host_close(&host);
    assert_honest("quantile", quantiles);
    assert_honest("tail mean", tails);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(means_are_covered, "mwc64x"),
        cmocka_unit_test_prestate(means_are_covered, "mrg32k3a"),
        cmocka_unit_test_prestate(means_are_covered, "sobol"),
        cmocka_unit_test(quantiles_and_tail_means_are_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
