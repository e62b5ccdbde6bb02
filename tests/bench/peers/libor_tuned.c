/* The LIBOR swaptions, tuned. A step visits only the rates that have not fixed. */
#define BLOCK 32
#include "blocks.h"

enum { RATES = 80, EXPIRY = 40, TENORS = 5, STRIKES = 3 };
enum { VOLATILITY, CURVE, TERMS = CURVE + RATES };

#define PERIOD 0.25

static const int tenors[TENORS] = {4, 8, 20, 28, 40};
static const double strikes[STRIKES] = {0.045, 0.05, 0.055};

/* `accrued` holds each rate times the period. */
static void evolve(lanes *restrict accrued, int step, double sigma, const double *z)
{
    lanes exponent;
    for (int i = 0; i < BLOCK; i++)
        exponent[i] = sigma * (sqrt(PERIOD) * z[i] - PERIOD * sigma / 2);
    for (int rate = step + 1; rate < RATES; rate++) {
        /* Apart from the calls, the divisions overlap. */
        for (int i = 0; i < BLOCK; i++)
            exponent[i] += PERIOD * sigma * sigma * accrued[rate][i] / (1 + accrued[rate][i]);
        for (int i = 0; i < BLOCK; i++)
            accrued[rate][i] *= exp(exponent[i]);
    }
}

static void value(lanes *accrued, double *restrict payoffs)
{
    lanes bond, annuity = {0}, total = {0}, growth;
    for (int i = 0; i < BLOCK; i++)
        bond[i] = growth[i] = 1;
    for (int tenor = 0, period = 0; tenor < TENORS; tenor++) {
        for (; period < tenors[tenor]; period++) {
            for (int i = 0; i < BLOCK; i++) {
                bond[i] /= 1 + accrued[EXPIRY + period][i];
                annuity[i] += PERIOD * bond[i];
            }
        }
        for (int strike = 0; strike < STRIKES; strike++)
            for (int i = 0; i < BLOCK; i++)
                total[i] += fmax(0, 1 - bond[i] - strikes[strike] * annuity[i]);
    }
    for (int rate = 0; rate < EXPIRY; rate++)
        for (int i = 0; i < BLOCK; i++)
            growth[i] *= 1 + accrued[rate][i];
    for (int i = 0; i < BLOCK; i++)
        payoffs[i] = 100 * total[i] / growth[i];
}

static void simulate(const struct job *job, struct stream *stream, double *restrict payoffs)
{
    lanes accrued[RATES];
    for (int rate = 0; rate < RATES; rate++)
        for (int i = 0; i < BLOCK; i++)
            accrued[rate][i] = PERIOD * job->terms[CURVE + rate];
    for (int step = 0; step < EXPIRY; step++)
        evolve(accrued, step, job->terms[VOLATILITY], next_normals(stream));
    value(accrued, payoffs);
}

int main(int argc, char **argv)
{
    return peer_main(argc, argv, price_in_blocks, TERMS, 0);
}
