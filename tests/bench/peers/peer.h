/* What the benchmark's C pricers share: the command line, the clock and the report. */
#ifndef SPL_BENCH_PEER_H
#define SPL_BENCH_PEER_H

#include <stdint.h>

#define TWO_PI 6.283185307179586

struct job {
    int64_t paths;
    int steps;
    const double *terms; /* the SPL entry's arguments in order, with matrices row after row */
};

/* Over the paths' discounted payoffs. */
struct sums {
    double payoffs, squares;
};

typedef struct sums pricer(const struct job *job);

/* Reads PATHS STEPS TERM..., times `price`, and prints the result with the keys of
 * `splc --format json`. Returns the exit status. */
int peer_main(int argc, char **argv, pricer *price, int fixed_terms, int terms_per_step);

double peer_seconds(void);

/* Writes the lower triangular factor of a positive definite matrix. Both lie row after row. */
void peer_cholesky(int size, const double *matrix, double *factor);

/* SplitMix64's output for a counter (Steele, Lea and Flood, 2014). */
static inline uint64_t split_mix(uint64_t counter)
{
    uint64_t bits = counter * 0x9E3779B97F4A7C15U;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9U;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EBU;
    return bits ^ bits >> 31;
}

/* In (0, 1]. Made by setting an exponent, as AVX2 cannot convert a 64-bit integer. */
static inline double unit_interval(uint64_t bits)
{
    union {
        uint64_t bits;
        double value;
    } from_one_to_two = {bits >> 12 | 0x3FF0000000000000U};
    return 2 - from_one_to_two.value;
}

#endif
