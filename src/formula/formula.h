/* Pricing a batch of a formula, an entry without draws, with a row in each lane. A row with
 * anything wrong is left open, for the next pricer to find out what. */
#ifndef SPL_FORMULA_FORMULA_H
#define SPL_FORMULA_FORMULA_H

#include "engine/batch.h"

pricer formula_price;

#endif
