/* The floating-strike Asian as one would first write it: one thread, a path at a time, libm. */
#include <math.h>

#include "peer.h"

enum { SPOT, RATE, VOLATILITY, MATURITY, TERMS };

static double normal(uint64_t *counter)
{
    double radius = sqrt(-2 * log(unit_interval(split_mix(++*counter))));
    return radius * cos(TWO_PI * unit_interval(split_mix(++*counter)));
}

static struct sums price(const struct job *job)
{
    const double *terms = job->terms;
    double dt = terms[MATURITY] / job->steps, spread = terms[VOLATILITY] * sqrt(dt),
           drift = terms[RATE] * dt - spread * spread / 2,
           discount = exp(-terms[RATE] * terms[MATURITY]);
    struct sums sums = {0};
    uint64_t counter = 0;
    for (int64_t path = 0; path < job->paths; path++) {
        double stock = terms[SPOT], total = stock;
        for (int step = 0; step < job->steps; step++) {
            stock *= exp(drift + spread * normal(&counter));
            total += stock;
        }
        double payoff = discount * fmax(0, stock - total / (job->steps + 1));
        sums.payoffs += payoff;
        sums.squares += payoff * payoff;
    }
    return sums;
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price, TERMS, 0);
}
