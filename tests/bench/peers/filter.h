/* What the two particle filters share. Their model is that of programs/filter.spl. */
#ifndef SPL_BENCH_FILTER_H
#define SPL_BENCH_FILTER_H

#include <math.h>
#include <stdlib.h>

#include "peer.h"

enum { ISLANDS = 32 };
enum { MEAN, PERSISTENCE, NOISE, RETURNS };

struct island {
    int count;
    double *states, *next, *weights;
};

/* The including file's part. It returns the island's log likelihood. */
static double filter(const struct job *job, struct island island, int number);

/* The mean that it reports is that of the islands' log likelihoods. */
static struct sums filter_islands(const struct job *job)
{
    int count = (int)(job->paths / ISLANDS);
    double total = 0, squares = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : total, squares)
    for (int number = 0; number < ISLANDS; number++) {
        double *room = aligned_alloc(64, 3 * sizeof *room * (size_t)count);
        double likelihood =
            room ? filter(job, (struct island){count, room, room + count, room + 2 * count}, number)
                 : NAN;
        total += count * likelihood;
        squares += count * likelihood * likelihood;
        free(room);
    }
    return (struct sums){total, squares};
}

#endif
