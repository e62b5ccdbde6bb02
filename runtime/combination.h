/* A simulator whose outputs are weighted sums, path by path, of what other simulators give for the
 * same paths in several of their rows. A difference of two then has its true, small error. */
#ifndef SPL_RUNTIME_COMBINATION_H
#define SPL_RUNTIME_COMBINATION_H

#include "estimate.h"

enum { MOST_SOURCES = 2 };

/* Outputs come in bands of one width. A term adds a source's band to the band of a formula. */
struct summand {
    size_t formula, band;
    double weight;
    bool is_whole; /* the formula is just this band, and keeps the digits that the source gives */
};

/* One row of a source, and what it adds to. */
struct ingredient {
    size_t source, row;
    const struct summand *terms;
    size_t count;
};

struct mixture {
    const struct ingredient *ingredients;
    size_t count;
};

struct combination_request {
    struct simulator *sources[MOST_SOURCES]; /* they keep their values; an unused one is NULL */
    const struct mixture *rows;
    size_t row_count, width, formulas;
    uint64_t paths;
    struct watch *watch;
};

/* What the request points to has to outlive it. */
spl_status combination_new(struct combination_request request, struct simulator **simulator);
void combination_free(struct simulator *simulator);

#endif
