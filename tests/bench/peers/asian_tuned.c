/* The floating-strike Asian, tuned. */
#define BLOCK 256
#include "blocks.h"

enum { SPOT, RATE, VOLATILITY, MATURITY, TERMS };

static void simulate(const struct job *job, struct stream *stream, double *restrict payoffs)
{
    const double *terms = job->terms;
    double dt = terms[MATURITY] / job->steps, spread = terms[VOLATILITY] * sqrt(dt),
           drift = terms[RATE] * dt - spread * spread / 2,
           discount = exp(-terms[RATE] * terms[MATURITY]);
    lanes stock, total;
    for (int i = 0; i < BLOCK; i++)
        stock[i] = total[i] = terms[SPOT];
    for (int step = 0; step < job->steps; step++) {
        const double *z = next_normals(stream);
        for (int i = 0; i < BLOCK; i++) {
            stock[i] *= exp(drift + spread * z[i]);
            total[i] += stock[i];
        }
    }
    for (int i = 0; i < BLOCK; i++)
        payoffs[i] = discount * fmax(0, stock[i] - total[i] / (job->steps + 1));
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price_in_blocks, TERMS, 0);
}
