/* Refines and widens the mesh until a price, or a difference of prices, is known well enough. */
#ifndef SPL_PDE_REFINE_H
#define SPL_PDE_REFINE_H

#include "pde/convergence.h"
#include "pde/march.h"

enum { MOST_WIDENINGS = 5 };

/* One problem, and its outputs on the meshes that it has been solved on. */
struct solutions {
    const struct problem *problem;
    const struct layout *memories;
    unsigned *gentle_levels; /* as a sieve has them */
    struct solution {
        bool is_tried, has_values;
        double work;
        uint64_t steps;
        struct choices choices;
        struct findings findings;
        bool is_sifted[2]; /* for a price, and for a difference */
    } known[MOST_WIDENINGS + 2][LEVELS];
    double *outputs; /* for each of those: as they are, and then as they are sifted */
    struct march_fault fault;
};

/* A weighted sum of problems. */
struct blend {
    LIST(struct share {
        struct solutions *solutions;
        double weight;
    })
    shares;
};

struct refiner {
    struct solver solver;
    struct blueprint *blueprint;
    int widening;
    size_t outputs;
};

/* What error is allowed: `absolute`, or else `relative` times the value or the floor. */
struct goal {
    double absolute, relative;
    const double *floors; /* by output; a value under a tenth of its floor counts as the floor */
    bool is_of_difference;
};

struct refined {
    double *values, *errors; /* by output */
    size_t level;            /* the index of the last */
    struct fineness fineness;
    uint64_t steps;
    size_t worst;      /* an output that misses its goal, or SPL_NONE */
    bool lacks_memory; /* that is why */
    bool has_cliffs;   /* on a recent level */
    /* What makes a sliver that leaves some output hardly a digit, or NULL. */
    const struct chain_term *sliver;
};

struct solutions *solutions_new(const struct blueprint *blueprint, const struct problem *problem,
                                const struct pilot *pilot);

double goal_for(struct goal goal, size_t output, double value);

/* Coarsens the blueprint until its first levels are affordable, and fails if memory cannot hold
 * them.
 */
void refine_prepare(struct refiner *refiner, const struct solutions *solutions);

/* The blend's outputs at one level, by its index. NULL if some problem has no value there. */
double *refine_measure(struct refiner *refiner, struct blend blend, size_t level, int widening);

/* Whether its problems, and `other`, all choose alike at time 0 on that level. */
bool refine_chooses_alike(struct refiner *refiner, struct blend blend, struct solutions *other,
                          size_t level);

/* Its values are NULL if some problem has no value. It may leave the refiner's mesh wider. */
struct refined refine(struct refiner *refiner, struct blend blend, struct goal goal);

#endif
