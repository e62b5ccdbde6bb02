/* Arithmetic on values that jump.
 *
 * Let the threshold of every smoothed comparison fall through a band around its place, all at one
 * pace. At each moment the program runs as written, so a value goes in steps from `from` to `to`.
 * Its mean over that fall is continuous in the parameters, and so can be differentiated.
 *
 * Each operator finds that mean as if its operands took one step each. That is exact for flags,
 * sums and products of them, and choices; otherwise the error vanishes with the bands. */
#ifndef SPL_DERIVE_SMOOTHED_H
#define SPL_DERIVE_SMOOTHED_H

#include "ir/ir.h"

struct smoothed {
    struct ir_node *from, *to;
    /* The mean less `from`, as a real or a table of them; NULL if the value never steps. A point
     * has no mean, so it has the share of the fall that it spends at `to`. */
    struct ir_node *excess;
};

static inline struct smoothed smoothed_plain(struct ir_node *node)
{
    return (struct smoothed){node, node, NULL};
}

/* The excess, or else zeros. */
struct ir_node *smoothed_excess(struct ir_graph *graph, struct smoothed value);

/* A pure operator. */
struct smoothed smoothed_apply(struct ir_graph *graph, enum ir_op op,
                               const struct smoothed *operands, bool may_be_infinite);

/* A count, as if it took one step between the two values around its mean. Otherwise a function of
 * it would jump whenever one more of its terms entered a band. */
struct smoothed smoothed_count(struct ir_graph *graph, struct smoothed count);

/* An element at a point that steps, given the elements at both its places. */
struct smoothed smoothed_at(struct ir_graph *graph, struct smoothed point, struct smoothed at_from,
                            struct smoothed at_to);

struct band {
    struct ir_node *width; /* from its middle to its edge */
    struct ir_node *tilt;  /* from 0 to 1, how far its weight leans to one side; NULL is 0 */
};

/* The Bool `is_above`, which says whether `gap` is above 0. */
struct smoothed smoothed_above(struct ir_graph *graph, struct smoothed gap,
                               struct smoothed is_above, struct band band);

#endif
