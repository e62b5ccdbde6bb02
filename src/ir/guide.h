/* The guide to a table of knots, laid out as kernel/knots.cl says. */
#ifndef SPL_IR_GUIDE_H
#define SPL_IR_GUIDE_H

#include <stddef.h>

size_t ir_guide_size(size_t count);
/* `count` is at least 2. */
void ir_guide_fill(double *guide, const double *knots, size_t count);

#endif
