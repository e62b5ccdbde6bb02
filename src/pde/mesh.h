/* The nodes of one level, and the layers' values on them. */
#ifndef SPL_PDE_MESH_H
#define SPL_PDE_MESH_H

#include "pde/blueprint.h"

struct mesh {
    size_t axes, nodes;
    struct knots knots[MOST_AXES]; /* an axis that it lacks has one */
    size_t strides[MOST_AXES];
    bool is_swept;
};

/* A layer on the mesh: a copy of the nodes for each value of its memory. */
struct sheet {
    double *values;
    struct knots memory; /* it has one if the layer remembers nothing */
    bool is_discrete;
    bool has_atom[2];     /* the first or last copy is for that very value alone */
    const double *scales; /* for each first knot of a cubic, its four inverse denominators */
};

/* Moves a node's indices on to the next node's. Returns whether they came round to the first. */
static inline bool mesh_advance(const struct mesh *mesh, size_t *indices)
{
    for (size_t i = 0; i < MOST_AXES; i++) {
        if (++indices[i] < mesh->knots[i].count)
            return false;
        indices[i] = 0;
    }
    return true;
}

/* mesh.c */

struct mesh mesh_new(struct work *work, const struct blueprint *blueprint,
                     struct fineness fineness);

/* By Lagrange's polynomials on that many nodes of each axis, for copies that lie `nodes` apart. */
void mesh_interpolate(const struct mesh *mesh, const double *point, size_t order,
                      const double *values, size_t copies, double *results);

/* Makes `to` the values before the jump, where `from` are those after it. */
void mesh_jump(const struct mesh *mesh, struct dynamics *dynamics, struct jump jump,
               const double *from, size_t copies, double *to);

/* weights.c */

struct weigher;

/* The arrays of weights that kernel/mesh.cl takes. */
static inline size_t weight_arrays(size_t axes)
{
    return 2 * axes + axes * (axes - 1) / 2;
}

struct weigher *weigher_new(struct work *work, const struct mesh *mesh, const double *growths,
                            struct dynamics *dynamics);
/* Sets the weights for that time, probing within `room` of it. Returns false if one has no value.
 */
bool weigher_fill(struct weigher *weigher, double time, double room, double *weights);
/* A bound on the size of the operator's eigenvalues. */
double weights_radius(const struct mesh *mesh, const double *weights);

/* events.c and leaves.c */

struct evaluator;

/* What a march finds between its nodes. */
struct findings {
    const struct chain_term *sliver; /* an operation that made one, or NULL */
    bool has_cliffs;     /* a formula rises or falls within a cell, as it does in a sliver */
    bool is_rough;       /* some cell may have one, or a kink that is rounded within it */
    bool has_thin_bands; /* on some date, kinks ran side by side within a cell */
};

/* The first ends at a sliver. The others add to the nodes what the rough cells hold between them:
 * only where that stands out from the nodes around, or all of it. */
enum sifting { SIFT_TO_FIND, SIFT_CLIFFS, SIFT_ALL };

struct sieve {
    /* By an event's first layer, a level on which it left no doubt, or 0. From there on it is not
     * searched, as smaller cells are gentler, and wider meshes add only far tails. */
    unsigned *gentle_levels, level;
    enum sifting sifting;
    struct findings findings;
};

/* `sheets` is by layer, and `numbers` the most that one layer has. */
struct evaluator *evaluator_new(struct work *work, const struct problem *problem,
                                const struct mesh *mesh, const struct sheet *sheets, size_t numbers,
                                struct sieve *sieve);
/* Computes the sheets of the event's layers. Returns a layer that lacks a value, or NULL. */
const struct layer *evaluator_run(struct evaluator *evaluator, const struct event *event);
/* Within that, runs the event's tape at points up to a cell from inner nodes of its sheets. The
 * offsets along the axes are followed by those along the memory. */
const struct tape_run *evaluator_sample(struct evaluator *evaluator, const size_t *places,
                                        const struct block *offsets, size_t count,
                                        struct tape_watcher *watcher);

#endif
