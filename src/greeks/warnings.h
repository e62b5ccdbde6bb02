/* Tells the user why a Greek is missing, or is less sure than its standard error says. */
#ifndef SPL_GREEKS_WARNINGS_H
#define SPL_GREEKS_WARNINGS_H

#include "greeks/stencil.h"
#include "statistics/estimate.h"

/* Of a row whose paths all have values. */
void greeks_check(struct work *work, const struct greeks *greeks, const struct binding *binding,
                  const struct greek_scheme *schemes, const struct estimate *estimate);

/* These remarks hold for every row of a batch. */
void greeks_remark_on_parameters(struct work *work, const struct greeks *greeks);

#endif
