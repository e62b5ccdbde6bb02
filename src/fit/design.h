/* The design is a basis as far as some observations bear it out. This has the passes over them. */
#ifndef SPL_FIT_DESIGN_H
#define SPL_FIT_DESIGN_H

#include "fit/basis.h"
#include "fit/solve.h"
#include "fit/workspace.h"

/* The places of vectors that have `count` numbers each, and at least one. All are finite. */
struct observations {
    const size_t *variables;
    size_t variable_count;
    size_t target;
    size_t count;
    size_t roots; /* of their weights, or 0 */
};

static inline struct vector observed(struct observations observations, size_t place)
{
    return (struct vector){place, observations.count};
}

struct design {
    struct workspace *workspace;
    const struct basis *basis;
    struct observations observations;
    const double *record;
    bool discounts_tails, is_raw;
    bool *is_varying;   /* by variable */
    size_t *knots;      /* by variable, how many are in use */
    LIST(size_t) terms; /* those in use */
};

/* It has no terms and no knots yet. */
struct design design_new(struct workspace *workspace, const struct basis *basis,
                         struct observations observations, const double *record);

void design_choose_terms(struct design *design, unsigned degree);

/* The terms, and then a hat for each knot. */
size_t design_columns(const struct design *design);

/* Over the observations from `begin` up to `end`, with the target measured from its first value.
 * Each hat's heights are added up in `masses`, by column. */
struct equations design_equations(const struct design *design, size_t begin, size_t end,
                                  double *masses);

/* Writes the record's value at each observation to that place, which may be a variable's. */
void design_predict(const struct design *design, size_t values);

#endif
