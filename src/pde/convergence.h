/* What a number tends to as the levels get finer, and how well that is known. */
#ifndef SPL_PDE_CONVERGENCE_H
#define SPL_PDE_CONVERGENCE_H

#include <stdbool.h>
#include <stddef.h>

/* An estimate needs the fewest levels, and looks at the changes over the recent ones. */
enum { LEVELS = 14, FEWEST_LEVELS = 4, RECENT_LEVELS = 4 };

/* By a level's index, how many times the first one's cells and steps it has. */
extern const unsigned level_scales[LEVELS];

struct sequence {
    double values[LEVELS];
    size_t last;
    bool is_unresolved;  /* it has a cliff, or a recent level had a sliver */
    bool has_thin_bands; /* across several axes */
};

double sequence_limit(const struct sequence *sequence);
double sequence_error(const struct sequence *sequence);

#endif
