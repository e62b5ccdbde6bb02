#include "peer.h"

#include <inttypes.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { PATHS, STEPS, FIRST_TERM };

double peer_seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void peer_cholesky(int size, const double *matrix, double *factor)
{
    for (int row = 0; row < size; row++) {
        for (int column = 0; column <= row; column++) {
            double rest = matrix[row * size + column];
            for (int k = 0; k < column; k++)
                rest -= factor[row * size + k] * factor[column * size + k];
            factor[row * size + column] =
                column == row ? sqrt(rest) : rest / factor[column * size + column];
        }
    }
}

static bool read_numbers(int count, char **words, double *numbers)
{
    for (int i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod(words[i], &end);
        if (*end || end == words[i])
            return false;
    }
    return true;
}

static void time_and_report(pricer *price, struct job job)
{
    double start = peer_seconds();
    struct sums sums = price(&job);
    double seconds = peer_seconds() - start;

    double mean = sums.payoffs / (double)job.paths,
           variance = (sums.squares - sums.payoffs * mean) / (double)(job.paths - 1);
    printf("{\"paths\": %" PRId64 ", \"steps\": %d, \"seconds\": {\"run\": %.9f}, "
           "\"outputs\": [{\"mean\": %.17g, \"stddev\": %.17g}]}\n",
           job.paths, job.steps, seconds, mean, sqrt(variance));
}

int peer_main(int argc, char **argv, pricer *price, int fixed_terms, int terms_per_step)
{
    int count = argc - 1;
    double *given = calloc(FIRST_TERM + argc, sizeof *given);
    bool is_right = given && read_numbers(count, argv + 1, given) && given[PATHS] >= 2 &&
                    given[STEPS] >= 1 &&
                    count == FIRST_TERM + fixed_terms + terms_per_step * given[STEPS];
    if (is_right)
        time_and_report(price,
                        (struct job){(int64_t)given[PATHS], (int)given[STEPS], given + FIRST_TERM});
    else
        fprintf(stderr, "the arguments are PATHS, STEPS, %d terms, and %d more for each step\n",
                fixed_terms, terms_per_step);
    free(given);
    return is_right ? 0 : 2;
}
