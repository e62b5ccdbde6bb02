/* A sliver is a part of a payoff that lies between nodes, such as a narrow peak. No level would
 * show it, so the levels would agree on a wrong value. To find one, a rough cell is halved until
 * its parts are not, and those are sampled. That tells a sliver's size, but too roughly to price
 * it. */
#ifndef SPL_PDE_SLIVERS_H
#define SPL_PDE_SLIVERS_H

#include "pde/mesh.h"

struct slivers;

struct slivers *slivers_new(const struct problem *problem, const struct mesh *mesh,
                            const struct sheet *sheets, struct sieve *sieve);

/* While the event's sheets have the nodes' plain values. */
void slivers_find(struct slivers *slivers, struct evaluator *evaluator, const struct event *event);

/* Adds each to its nearest node, if the sieve asks for that. */
void slivers_add(struct slivers *slivers);

#endif
