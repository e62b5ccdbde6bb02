/* The pricer for the method `both`: Monte Carlo's result, with that of finite differences beside
 * it, and what explains a gap between them. */
#ifndef SPL_COMPARE_COMPARE_H
#define SPL_COMPARE_COMPARE_H

#include "engine/batch.h"

pricer compare_price;

#endif
