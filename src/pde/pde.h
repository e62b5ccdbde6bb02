/* The pricer by finite differences. docs/finite-differences.md says what it does for the user, and
 * docs/architecture.md how. */
#ifndef SPL_PDE_PDE_H
#define SPL_PDE_PDE_H

#include "engine/batch.h"

/* If the job's method is `pde`, it settles every row of an entry that draws. */
pricer pde_price;

/* The same for one row, whatever the method, without settling it. NULL for a formula. */
const spl_result *pde_solve(spl_batch *batch, size_t row);

#endif
