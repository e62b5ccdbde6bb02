/* The state of lowering, shared by the files of this folder. */
#ifndef SPL_LOWER_LOWERING_H
#define SPL_LOWER_LOWERING_H

#include "lower/lower.h"
#include "lower/value.h"

struct lowering {
    struct work *work;
    struct ir_graph *graph; /* its `span` is the user's innermost call */
    struct lowered lowered;
    struct value **definitions; /* by index; evaluated on first use */
    struct map scalars;         /* one value for each node */
    struct map builtins;
    struct map applications; /* applying draws nothing, so each result is reused */
    struct map times;
    struct ir_loop *loop;   /* the process whose step is being lowered */
    struct ir_node *stream; /* the generator that draws come from */
    size_t steps;
    unsigned depth;
};

/* value.c */

/* Counts a step, and a level of recursion, against the limits. */
void enter(struct lowering *lowering);
struct value *leave(struct lowering *lowering, struct value *result);

struct value *value_new(struct lowering *lowering, enum value_kind kind, struct value *const *parts,
                        size_t count);
struct value *scalar(struct lowering *lowering, struct ir_node *node);
struct value *field_of(const struct value *record, const char *name);
/* The part of `value` that corresponds to part `index` of `shape`: fields may be in any order. */
struct value *matching_part(const struct value *shape, const struct value *value, size_t index);

/* Combines the scalars of two states of one type, in the order and the shape of the first. */
typedef struct ir_node *leaf_function(struct lowering *lowering, struct ir_node *a,
                                      struct ir_node *b, void *data);
struct value *zip_leaves(struct lowering *lowering, const struct value *a, const struct value *b,
                         leaf_function *combine, void *data);

/* evaluate.c */

struct value *evaluate_definition(struct lowering *lowering, const struct definition *definition);
struct value *apply(struct lowering *lowering, struct value *function, struct value *argument);
/* Draws one sample. */
struct value *sample(struct lowering *lowering, struct value *distribution);

/* lift.c */

struct value *operate(struct lowering *lowering, struct operation operation,
                      struct value *const *operands, size_t count);
struct value *apply_pointwise(struct lowering *lowering, const struct value *pointwise,
                              struct value *argument);
struct value *choose(struct lowering *lowering, struct value *condition, struct value *yes,
                     struct value *no);

/* builtins.c */

struct value *builtin_value(struct lowering *lowering, enum builtin builtin);
struct value *apply_builtin(struct lowering *lowering, const struct value *function,
                            struct value *argument);
struct value *sample_builtin(struct lowering *lowering, const struct value *distribution);

/* traces.c */

struct ir_node *draw(struct lowering *lowering, enum ir_op op);
struct value *make_process(struct lowering *lowering, struct value *start, struct value *step,
                           bool is_exact);
struct value *make_scan(struct lowering *lowering, struct value *input, struct value *start,
                        struct value *fold);
struct value *read_trace(struct lowering *lowering, const struct value *trace,
                         struct ir_node *time);
/* The time of the previous grid point if `a - b` is a step's `t - dt`, else NULL. */
struct ir_node *previous_time(const struct ir_node *a, const struct ir_node *b);

#endif
