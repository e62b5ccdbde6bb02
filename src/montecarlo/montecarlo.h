/* Pricing by simulation. It takes any row; a formula has one path. */
#ifndef SPL_MONTECARLO_MONTECARLO_H
#define SPL_MONTECARLO_MONTECARLO_H

#include "engine/batch.h"

pricer montecarlo_price;

#endif
