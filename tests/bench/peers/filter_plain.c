/* A particle filter as it is first written: a particle at a time, with libm. Islands share the
 * cores.
 */
#include "filter.h"

static double normal(uint64_t *counter)
{
    double radius = sqrt(-2 * log(unit_interval(split_mix(++*counter))));
    return radius * cos(TWO_PI * unit_interval(split_mix(++*counter)));
}

/* Systematic resampling from `states` into `next`, by merging. */
static void resample(struct island island, double total, double uniform)
{
    double spacing = total / island.count, reached = island.weights[0];
    for (int slot = 0, ancestor = 0; slot < island.count; slot++) {
        while (reached < (slot + uniform) * spacing && ancestor + 1 < island.count)
            reached += island.weights[++ancestor];
        island.next[slot] = island.states[ancestor];
    }
}

static double filter(const struct job *job, struct island island, int number)
{
    const double mean = job->terms[MEAN], persistence = job->terms[PERSISTENCE],
                 noise = job->terms[NOISE];
    uint64_t counter = (uint64_t)number << 48;
    double likelihood = 0;
    for (int i = 0; i < island.count; i++)
        island.next[i] = mean + noise / sqrt(1 - persistence * persistence) * normal(&counter);
    for (int date = 0; date < job->steps; date++) {
        double y = job->terms[RETURNS + date], greatest = -INFINITY, total = 0;
        for (int i = 0; i < island.count; i++) {
            double h = mean + persistence * (island.next[i] - mean) + noise * normal(&counter);
            island.states[i] = h;
            island.weights[i] = -(log(TWO_PI) + h + y * y * exp(-h)) / 2;
            greatest = island.weights[i] > greatest ? island.weights[i] : greatest;
        }
        for (int i = 0; i < island.count; i++)
            total += island.weights[i] = exp(island.weights[i] - greatest);
        likelihood += greatest + log(total / island.count);
        resample(island, total, 1 - unit_interval(split_mix(++counter)));
    }
    return likelihood;
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, filter_islands, RETURNS, 1);
}
