/* Tenors as markets write them: 1D, 2W, 6M, 1Y, 1Y6M, 3 Mo, 1.5 Month, 10-year. */
#ifndef SPL_CELLS_TENOR_H
#define SPL_CELLS_TENOR_H

#include <stdbool.h>

/* Days count over 365, and months over 12. `years` may be NULL. */
bool tenor_read(const char *text, double *years);

#endif
