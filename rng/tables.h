/* The tables that mrg32k3a.cl and sobol.cl describe. */
#ifndef SPL_RNG_TABLES_H
#define SPL_RNG_TABLES_H

#include <stdint.h>

/* Seed n is L'Ecuyer's stream n: 2^127 n steps on from the state whose words are all 12345. */
void fill_mrg32k3a_table(uint64_t *table, uint64_t seed);

void fill_sobol_table(uint64_t *table);

#endif
