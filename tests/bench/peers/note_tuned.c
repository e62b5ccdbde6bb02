/* The worst-of note, tuned. The barrier is watched in logarithms, so a step takes no exponential.
 */
#define BLOCK 64
#include "blocks.h"

enum { ASSETS = 3, DAYS_A_YEAR = 365 };
enum { BARRIER, COUPON, DISCOUNT, CORRELATIONS, TABLES = CORRELATIONS + ASSETS * ASSETS };

struct paths {
    lanes x[ASSETS], worst, lowest;
};

static void advance(struct paths *restrict paths, const double *factor, const double *drifts,
                    const double *volatilities, lanes *z)
{
    double dt = 1.0 / DAYS_A_YEAR, drift[ASSETS], loading[ASSETS][ASSETS];
    for (int asset = 0; asset < ASSETS; asset++) {
        drift[asset] = drifts[asset] * dt;
        for (int k = 0; k <= asset; k++)
            loading[asset][k] = volatilities[asset] * sqrt(dt) * factor[asset * ASSETS + k];
    }
#pragma omp simd
    for (int i = 0; i < BLOCK; i++) {
        double worst = 0;
#pragma GCC unroll 4
        for (int asset = 0; asset < ASSETS; asset++) {
            double x = paths->x[asset][i] + drift[asset];
#pragma GCC unroll 4
            for (int k = 0; k <= asset; k++)
                x += loading[asset][k] * z[k][i];
            paths->x[asset][i] = x;
            worst = asset == 0 ? x : fmin(worst, x);
        }
        paths->worst[i] = worst;
        paths->lowest[i] = fmin(paths->lowest[i], worst);
    }
}

static void simulate(const struct job *job, struct stream *stream, double *restrict payoffs)
{
    const double *terms = job->terms, *drifts = terms + TABLES,
                 *volatilities = drifts + ASSETS * job->steps;
    double factor[ASSETS * ASSETS];
    peer_cholesky(ASSETS, terms + CORRELATIONS, factor);
    struct paths paths = {0};
    lanes z[2 * ASSETS]; /* for two days */
    for (int day = 0; day < job->steps; day++) {
        for (int k = 0; day % 2 == 0 && k < ASSETS; k++)
            draw_normals(stream, z[k], z[ASSETS + k]);
        advance(&paths, factor, drifts + ASSETS * day, volatilities + ASSETS * day,
                z + day % 2 * ASSETS);
    }
    double level = log(terms[BARRIER]);
    for (int i = 0; i < BLOCK; i++) {
        double redemption = exp(paths.lowest[i] <= level ? fmin(0, paths.worst[i]) : 0);
        payoffs[i] = terms[DISCOUNT] * (terms[COUPON] + 1000 * redemption);
    }
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price_in_blocks, TABLES, 2 * ASSETS);
}
