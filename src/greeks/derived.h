/* Chooses which Greeks come from pathwise derivatives, and by which sweep. */
#ifndef SPL_GREEKS_DERIVED_H
#define SPL_GREEKS_DERIVED_H

#include "greeks/greeks.h"

/* Fills in each Greek's source and moves, the derivatives, and the plan that gives them. */
void greeks_derive(struct work *work, struct greeks *greeks, struct variant variant);

#endif
