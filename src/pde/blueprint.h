/* The meshes and time steps of all levels. Bumped problems keep the blueprint of the unbumped one,
 * so that their errors cancel. */
#ifndef SPL_PDE_DESIGN_H
#define SPL_PDE_DESIGN_H

#include "pde/layout.h"
#include "pde/pilot.h"

struct blueprint {
    const struct problem *problem;
    struct layout layouts[MOST_AXES];
    /* Differences along an axis are exact for exp (growth * x), as the payoff has it. */
    double growths[MOST_AXES];
    bool is_swept;   /* the paths drift much further than they spread */
    double steps;    /* that level 1 would take over an interval as long as the whole */
    size_t substeps; /* into which each of those is cut */
};

/* It refuses a step that has no limit where the paths go. */
struct blueprint *blueprint_new(const struct problem *problem, const struct pilot *pilot);

/* Takes a quarter off the cells and the steps. Returns false if they are at their fewest. */
bool blueprint_coarsen(struct blueprint *blueprint);

/* At level 1, from that stop to the next. */
size_t blueprint_steps(const struct blueprint *blueprint, const struct problem *problem,
                       size_t stop);

/* Whether the problem has the blueprint's axes, and starts where its mesh is fine. */
bool blueprint_suits(const struct blueprint *blueprint, const struct problem *problem);

/* domain.c */

/* Sets all but the cells. */
void domain_choose(struct blueprint *blueprint, const struct pilot *pilot);

/* floors.c */

/* Refuses a payoff that jumps where paths may come to rest, just beyond an end of the mesh. */
void floors_check(const struct blueprint *blueprint, const struct pilot *pilot);

/* ranges.c */

/* By layer, the layout of what it remembers. NULL if none remembers anything. */
const struct layout *ranges_find(const struct blueprint *blueprint, const struct problem *problem,
                                 const struct pilot *pilot);

#endif
