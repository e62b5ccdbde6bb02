/* The Black-Scholes batch, tuned: one vector loop on every core. libmvec has erfc from glibc 2.35.
 */
#include <math.h>

#include "formula.h"

static bool price(void *unused, size_t rows, const double *columns, double *prices)
{
    (void)unused;
    const double *s = columns + SPOT * rows, *k = columns + STRIKE * rows,
                 *r = columns + RATE * rows, *v = columns + VOLATILITY * rows,
                 *t = columns + MATURITY * rows;
#pragma omp parallel for simd schedule(dynamic, 8192)
    for (size_t i = 0; i < rows; i++) {
        double spread = v[i] * sqrt(t[i]), growth = r[i] * t[i],
               d1 = (log(s[i] / k[i]) + growth) / spread + spread / 2,
               owed = k[i] * exp(-growth) * erfc((spread - d1) * M_SQRT1_2);
        prices[i] = (s[i] * erfc(-d1 * M_SQRT1_2) - owed) / 2;
    }
    return true;
}

int main(int argc, char **argv)
{
    return formula_main(argc - 1, argv + 1, price, NULL);
}
