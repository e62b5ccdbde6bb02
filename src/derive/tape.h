/* What the reverse sweep knows of a loop's steps.
 *
 * A tape has the states before each step, and the values that are dear to compute again. A short
 * loop fills its tape as it runs. A long one, or one over the grid, is gone through in segments
 * from the last to the first, and each is replayed from a checkpoint. So memory does not grow with
 * the steps. Tapes are made for everything, and only those that get used stay live. */
#ifndef SPL_DERIVE_TAPE_H
#define SPL_DERIVE_TAPE_H

#include "derive/copier.h"

/* The steps from `begin` up to `end`. Step k is in slot k - `offset`. */
struct tape {
    struct ir_node *begin, *end, *offset;
    struct ir_node **states; /* by variable */
    struct ir_node **values; /* by statement, or NULL */
    struct ir_node ***inner; /* by statement: NULL, or the `values` of its loop in every step */
};

struct recorder {
    struct copier copier;
    const bool *varying;
    struct tape **tapes; /* by source loop, of its latest copy; NULL for a long one */
};

/* The states of a long loop at the start of every `spacing`th segment. */
struct checkpoints {
    size_t segment_steps;
    struct ir_node *first_segment, *segments, *spacing;
    struct ir_node **states;
};

struct recorder tape_recorder(const struct ir_graph *from, struct ir_graph *to);

/* In these, `outer` is the open loop that the copies go into, or NULL. */

void tape_record(struct recorder *recorder, ir_block block, struct ir_loop *outer);

struct checkpoints tape_checkpoints(struct recorder *recorder, const struct ir_statement *statement,
                                    struct ir_loop *outer);

/* The segment that is as far from the last as `outer` has counted. */
const struct tape *tape_replay(struct recorder *recorder, const struct ir_statement *statement,
                               const struct checkpoints *checkpoints, struct ir_loop *outer);

/* Opens a loop that goes back through the tape, with a copy of each step's values. */
struct ir_loop *tape_open_reversal(struct recorder *recorder, const struct ir_statement *statement,
                                   const struct tape *tape, struct ir_loop *outer);

/* Opens a loop that counts from 0 up to `count`. */
struct ir_loop *tape_open_count(struct ir_graph *graph, struct ir_node *count,
                                struct ir_loop *outer);

#endif
