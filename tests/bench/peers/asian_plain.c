/* The floating-strike Asian as one would first write it: one thread, a path at a time, libm. */
#include <math.h>

#include "peer.h"

static double normal(uint64_t *counter)
{
    double radius = sqrt(-2 * log(unit_interval(split_mix(++*counter))));
    return radius * cos(TWO_PI * unit_interval(split_mix(++*counter)));
}

static struct sums price(struct contract contract, int64_t paths)
{
    double dt = contract.maturity / contract.steps, spread = contract.volatility * sqrt(dt),
           drift = contract.rate * dt - spread * spread / 2,
           discount = exp(-contract.rate * contract.maturity);
    struct sums sums = {0};
    uint64_t counter = 0;
    for (int64_t path = 0; path < paths; path++) {
        double stock = contract.spot, total = stock;
        for (int step = 0; step < contract.steps; step++) {
            stock *= exp(drift + spread * normal(&counter));
            total += stock;
        }
        double payoff = discount * fmax(0, stock - total / (contract.steps + 1));
        sums.payoffs += payoff;
        sums.squares += payoff * payoff;
    }
    return sums;
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price);
}
