/* The basket barrier, tuned. The number of assets is known to the compiler, which unrolls the
 * triangular product. */
#define BLOCK 64
#include "blocks.h"

enum { ASSETS = 10 };
enum {
    STRIKE,
    BARRIER,
    RATE,
    MATURITY,
    WEIGHTS,
    VOLATILITIES = WEIGHTS + ASSETS,
    CORRELATIONS = VOLATILITIES + ASSETS,
    TERMS = CORRELATIONS + ASSETS * ASSETS
};

static void simulate(const struct job *job, struct stream *stream, double *restrict payoffs)
{
    const double *terms = job->terms;
    double dt = terms[MATURITY] / job->steps, drift[ASSETS], loading[ASSETS][ASSETS], start = 0;
    peer_cholesky(ASSETS, terms + CORRELATIONS, loading[0]);
    lanes holding[ASSETS], z[ASSETS], level, lowest; /* `holding` is a logarithm */
    for (int asset = 0; asset < ASSETS; asset++) {
        double spread = terms[VOLATILITIES + asset] * sqrt(dt);
        drift[asset] = terms[RATE] * dt - spread * spread / 2;
        for (int k = 0; k <= asset; k++)
            loading[asset][k] *= spread;
        for (int i = 0; i < BLOCK; i++)
            holding[asset][i] = log(terms[WEIGHTS + asset]);
        start += terms[WEIGHTS + asset];
    }
    for (int i = 0; i < BLOCK; i++)
        level[i] = lowest[i] = start;

    for (int step = 0; step < job->steps; step++) {
        for (int asset = 0; asset < ASSETS; asset += 2)
            draw_normals(stream, z[asset], z[asset + 1]);
        for (int i = 0; i < BLOCK; i++) {
#pragma GCC unroll 16
            for (int asset = 0; asset < ASSETS; asset++) {
                double move = drift[asset];
#pragma GCC unroll 16
                for (int k = 0; k <= asset; k++)
                    move += loading[asset][k] * z[k][i];
                holding[asset][i] += move;
            }
            level[i] = 0;
        }
        for (int asset = 0; asset < ASSETS; asset++)
            for (int i = 0; i < BLOCK; i++)
                level[i] += exp(holding[asset][i]);
        for (int i = 0; i < BLOCK; i++)
            lowest[i] = fmin(lowest[i], level[i]);
    }
    double discount = exp(-terms[RATE] * terms[MATURITY]);
    for (int i = 0; i < BLOCK; i++)
        payoffs[i] = lowest[i] > terms[BARRIER] ? discount * fmax(0, level[i] - terms[STRIKE]) : 0;
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price_in_blocks, TERMS, 0);
}
