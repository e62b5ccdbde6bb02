/* A number on some date, as a sum of (a product of older terms) * (a function of today's axes). */
#ifndef SPL_PDE_POLYNOMIAL_H
#define SPL_PDE_POLYNOMIAL_H

#include "pde/terms.h"

enum factor_kind {
    FACTOR_FLAG,  /* 1 if the term is the weight, which is 0 or 1; else 0 */
    FACTOR_POWER, /* term ^ weight, for a whole weight */
    FACTOR_EXP,   /* exp (weight * term) */
};

struct factor {
    struct chain_term *term;
    enum factor_kind kind;
    double weight;
};

/* Equal products are one. The oldest factor comes first, and the product 1 has no `rest`. */
struct product {
    struct factor first;
    struct product *rest;
    double date; /* the latest; -1 for the product 1 */
    size_t id, place;
    bool has_flag, is_exponential;
};

struct summand {
    struct product *product;
    struct chain_value coefficient;
    struct chain_term *memory; /* an older number that the coefficient depends on, or NULL */
};

/* No two summands have the same product and memory, and no coefficient is 0. */
struct polynomial {
    struct summand *items;
    size_t count;
};

struct algebra {
    struct work *work;
    struct chain *chain;
    struct map products;
    struct product *one;
    size_t summands; /* made so far */
};

struct algebra *algebra_new(struct chain *chain);

static inline bool product_is_one(const struct product *product)
{
    return !product->rest;
}

struct product *product_of(struct algebra *algebra, struct factor factor);
/* NULL for 0. */
struct product *product_times(struct algebra *algebra, struct product *a, struct product *b);
/* Of a product without flags. */
struct product *product_raised(struct algebra *algebra, struct product *product, double power);
/* The same factor of another value. */
struct chain_value factor_applied(struct chain *chain, struct factor factor,
                                  struct chain_value value);

struct polynomial polynomial_of(struct algebra *algebra, struct summand summand);
struct polynomial polynomial_today(struct algebra *algebra, struct chain_value value);
/* An older value as it stands, but for constant factors and exponentials. */
struct polynomial polynomial_older(struct algebra *algebra, struct chain_value value);
struct polynomial polynomial_flag(struct algebra *algebra, struct chain_value value, bool wanted);
struct polynomial polynomial_exp(struct algebra *algebra, struct chain_value value, double weight);

/* Adds to the polynomial that was last added to. */
void polynomial_include(struct algebra *algebra, struct polynomial *sum, struct summand summand);
/* a + weight * b */
struct polynomial polynomial_plus(struct algebra *algebra, struct polynomial a, struct polynomial b,
                                  double weight);
struct polynomial polynomial_times(struct algebra *algebra, struct polynomial a,
                                   struct polynomial b);
/* What it is when that flag has that value. */
struct polynomial polynomial_given(struct algebra *algebra, struct polynomial polynomial,
                                   const struct chain_term *flag, bool value);
/* yes * a + no * b, where yes + no is 1. */
struct polynomial polynomial_choose(struct algebra *algebra, struct polynomial yes,
                                    struct polynomial no, struct polynomial a, struct polynomial b);

/* Whether it has no older factor, and at most one memory. It is then its `polynomial_plain`. */
static inline bool polynomial_is_plain(struct polynomial polynomial)
{
    return !polynomial.count ||
           (polynomial.count == 1 && product_is_one(polynomial.items->product));
}

static inline struct summand polynomial_plain(const struct algebra *algebra,
                                              struct polynomial polynomial)
{
    return polynomial.count ? *polynomial.items : (struct summand){.product = algebra->one};
}

/* memory.c */

/* The one of them that is not NULL. It refuses two that differ. */
struct chain_term *memory_shared(struct algebra *algebra, struct chain_term *a,
                                 struct chain_term *b);
/* The leaf that stands for that memory in a coefficient. */
struct chain_value memory_leaf(struct algebra *algebra, const struct chain_term *memory);
/* Moves the factors that are functions of the summand's memory into its coefficient. */
struct summand memory_absorb(struct algebra *algebra, struct summand summand);
/* Writes a polynomial without flags as one coefficient. `*memory` may start as NULL. If that takes
 * a second memory it returns false, with that one in `*other`. */
bool memory_express(struct algebra *algebra, struct polynomial polynomial,
                    struct chain_term **memory, struct chain_term **other,
                    struct chain_value *coefficient);
/* The term of a polynomial without flags, whose coefficients are constants. */
struct chain_value memory_older_value(struct algebra *algebra, struct polynomial polynomial);

#endif
