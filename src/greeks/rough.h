/* A derivative with no finite variance looks tame on the few paths of a trial, which miss its rare
 * huge values. So a model that knows when it has such a state says so, with `_roughIf`. */
#ifndef SPL_GREEKS_ROUGH_H
#define SPL_GREEKS_ROUGH_H

#include "greeks/greeks.h"
#include "plan/binding.h"

/* For each source of a Greek, whether it passes through a state that is rough for this row. */
const bool *greeks_find_rough(struct work *work, const struct greeks *greeks,
                              const struct binding *binding);

#endif
