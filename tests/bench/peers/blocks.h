/* What the tuned pricers share: OpenMP over blocks of paths. */
#ifndef SPL_BENCH_BLOCKS_H
#define SPL_BENCH_BLOCKS_H

#include "normals.h"

/* A task has at least this many path-steps, to pay for being handed out and seeded. */
enum { TASK_STEPS = 1 << 16 };

/* The including file's part: a block of paths and their discounted payoffs. */
static void simulate(const struct job *job, struct stream *stream, double *restrict payoffs);

static struct sums price_in_blocks(const struct job *job)
{
    int64_t task_paths = BLOCK * (1 + TASK_STEPS / (BLOCK * (int64_t)job->steps));
    double total = 0, squares = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : total, squares)
    for (int64_t first = 0; first < job->paths; first += task_paths) {
        struct stream stream;
        seed(&stream, first / task_paths);
        int64_t left = job->paths - first < task_paths ? job->paths - first : task_paths;
        for (; left > 0; left -= BLOCK) {
            lanes payoffs;
            simulate(job, &stream, payoffs);
            for (int64_t i = left; i < BLOCK; i++)
                payoffs[i] = 0;
            for (int i = 0; i < BLOCK; i++) {
                total += payoffs[i];
                squares += payoffs[i] * payoffs[i];
            }
        }
    }
    return (struct sums){total, squares};
}

#endif
