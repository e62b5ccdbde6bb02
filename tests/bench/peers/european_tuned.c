/* The European call, tuned. A pair of normals serves two paths. */
#define BLOCK 256
#include "blocks.h"

enum { SPOT, STRIKE, RATE, VOLATILITY, MATURITY, TERMS };

static void simulate(const struct job *job, struct stream *stream, double *restrict payoffs)
{
    const double *terms = job->terms, *z = next_normals(stream);
    double spread = terms[VOLATILITY] * sqrt(terms[MATURITY]),
           centre = log(terms[SPOT]) - spread * spread / 2,
           strike = terms[STRIKE] * exp(-terms[RATE] * terms[MATURITY]);
    for (int i = 0; i < BLOCK; i++)
        payoffs[i] = fmax(0, exp(centre + spread * z[i]) - strike);
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price_in_blocks, TERMS, 0);
}
