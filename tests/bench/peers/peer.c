#include "peer.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PATHS, STEPS, SPOT, RATE, VOLATILITY, MATURITY, ARGUMENT_COUNT };

static double seconds_since(struct timespec start)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)(now.tv_sec - start.tv_sec) + (double)(now.tv_nsec - start.tv_nsec) * 1e-9;
}

static int usage(void)
{
    fputs("the arguments are PATHS STEPS SPOT RATE VOLATILITY MATURITY\n", stderr);
    return 2;
}

int peer_main(int argc, char **argv, pricer *price)
{
    double given[ARGUMENT_COUNT];
    if (argc != ARGUMENT_COUNT + 1)
        return usage();
    for (int i = 0; i < ARGUMENT_COUNT; i++) {
        char *end = NULL;
        given[i] = strtod(argv[i + 1], &end);
        if (*end || end == argv[i + 1])
            return usage();
    }
    struct contract contract = {given[SPOT], given[RATE], given[VOLATILITY], given[MATURITY],
                                (int)given[STEPS]};
    int64_t paths = (int64_t)given[PATHS];

    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    struct sums sums = price(contract, paths);
    double seconds = seconds_since(start);

    double mean = sums.payoffs / (double)paths,
           variance = (sums.squares - sums.payoffs * mean) / (double)(paths - 1);
    printf("{\"paths\": %" PRId64 ", \"steps\": %d, \"seconds\": {\"run\": %.6f}, "
           "\"outputs\": [{\"mean\": %.17g, \"stddev\": %.17g}]}\n",
           paths, contract.steps, seconds, mean, sqrt(variance));
    return 0;
}
