/* The floating-strike Asian, tuned: OpenMP over blocks of paths that stay in the first-level cache,
 * loops over a block that vectorise with libmvec's functions, and both outputs of Box-Muller.
 * The cosine has its own loop, or GCC joins it with the sine in a sincos that stays scalar. */
#include <math.h>

#include "peer.h"

enum { BLOCK = 256 };

struct block {
    _Alignas(64) uint64_t generator[2][BLOCK];
    double radius[BLOCK], angle[BLOCK];
    double moves[2][BLOCK]; /* of the logarithm, in two successive steps */
    double stock[BLOCK], total[BLOCK];
};

/* xorshift128+ (Vigna, 2017), which needs no multiplication. */
static inline double uniform(struct block *block, int path)
{
    uint64_t older = block->generator[0][path], newer = block->generator[1][path],
             mixed = older ^ older << 23;
    block->generator[0][path] = newer;
    block->generator[1][path] = mixed ^ newer ^ mixed >> 18 ^ newer >> 5;
    return unit_interval(older + newer);
}

static void draw_moves(struct block *block, double drift, double spread)
{
    for (int i = 0; i < BLOCK; i++) {
        block->radius[i] = uniform(block, i);
        block->angle[i] = TWO_PI * (uniform(block, i) - 0.5);
    }
    for (int i = 0; i < BLOCK; i++)
        block->radius[i] = log(block->radius[i]);
    for (int i = 0; i < BLOCK; i++)
        block->moves[0][i] = cos(block->angle[i]);
    for (int i = 0; i < BLOCK; i++) {
        double radius = spread * sqrt(-2 * block->radius[i]), cosine = block->moves[0][i],
               sine = sin(block->angle[i]);
        block->moves[0][i] = drift + radius * cosine;
        block->moves[1][i] = drift + radius * sine;
    }
}

static void advance(struct block *block, int which)
{
    for (int i = 0; i < BLOCK; i++) {
        block->stock[i] *= exp(block->moves[which][i]);
        block->total[i] += block->stock[i];
    }
}

static void simulate(struct block *block, struct contract contract, int64_t first_path)
{
    double dt = contract.maturity / contract.steps, spread = contract.volatility * sqrt(dt),
           drift = contract.rate * dt - spread * spread / 2;
    for (int i = 0; i < BLOCK; i++) {
        block->generator[0][i] = split_mix(2 * (uint64_t)(first_path + i) + 1);
        block->generator[1][i] = split_mix(2 * (uint64_t)(first_path + i) + 2);
        block->stock[i] = block->total[i] = contract.spot;
    }
    for (int step = 0; step < contract.steps; step++) {
        if (step % 2 == 0)
            draw_moves(block, drift, spread);
        advance(block, step % 2);
    }
}

static struct sums price(struct contract contract, int64_t paths)
{
    double discount = exp(-contract.rate * contract.maturity), payoffs = 0, squares = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : payoffs, squares)
    for (int64_t first = 0; first < paths; first += BLOCK) {
        struct block block;
        simulate(&block, contract, first);
        for (int i = 0; i < BLOCK && first + i < paths; i++) {
            double average = block.total[i] / (contract.steps + 1),
                   payoff = discount * fmax(0, block.stock[i] - average);
            payoffs += payoff;
            squares += payoff * payoff;
        }
    }
    return (struct sums){payoffs, squares};
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price);
}
