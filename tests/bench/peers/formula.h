/* What the pricers of the Black-Scholes batch share: the files, the clock and the report. */
#ifndef SPL_BENCH_FORMULA_H
#define SPL_BENCH_FORMULA_H

#include <stdbool.h>
#include <stddef.h>

enum { SPOT, STRIKE, RATE, VOLATILITY, MATURITY, COLUMNS };

/* The columns lie one after another. Returns whether it succeeded. */
typedef bool batch_pricer(void *data, size_t rows, const double *columns, double *prices);

/* Reads the words COLUMNS_FILE PRICES_FILE PASSES. Both files hold raw doubles. It prices the batch
 * once untimed, and prints the mean time of the passes after that. Returns the exit status. */
int formula_main(int count, char **words, batch_pricer *price, void *data);

#endif
