/* A sliver is a part of a payoff that lies between nodes, such as a narrow band or peak. No level
 * would show it, so the levels would agree on a wrong value. Samples between the nodes find it, and
 * its mass goes to the nodes beside it. */
#ifndef SPL_PDE_SLIVERS_H
#define SPL_PDE_SLIVERS_H

#include "pde/mesh.h"

struct slivers;

/* `work` is that of the march, in node-steps, of which a share is spent on samples. */
struct slivers *slivers_new(const struct problem *problem, const struct mesh *mesh,
                            const struct sheet *sheets, double work);

/* While the event's sheets have the nodes' plain values. */
void slivers_find(struct slivers *slivers, struct evaluator *evaluator, const struct event *event);

/* Adds those that smoothing has not taken in since. */
void slivers_add(const struct slivers *slivers);

#endif
