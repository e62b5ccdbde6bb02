/* What a parameter reaches in a lowered graph, which decides how its Greeks may be taken. */
#ifndef SPL_GREEKS_DEPENDENCE_H
#define SPL_GREEKS_DEPENDENCE_H

#include "lower/lower.h"

struct dependence {
    bool sets_length;
    bool sets_time;  /* a fixed one */
    bool meets_grid; /* it is compared with the grid's times, so it acts in whole steps */
    bool moves_fit;  /* a forecast, or a rule, that has to be trained again when it moves */
    bool moves_rule;
    bool reaches_rule;  /* even one that may be held fixed */
    bool has_jump;      /* on some paths its value jumps, in a way that can be smoothed */
    bool has_kink;      /* on some paths its derivative jumps */
    bool is_factored;   /* it reaches `cholesky` */
    bool is_rearranged; /* that or `sort`, which have no second derivative here */
    /* Where each path's derivative misses something, even if smoothed. NULL if they are right. */
    const struct span *obstacle;
};

struct dependence dependence_find(struct work *work, const struct lowered *lowered,
                                  size_t parameter);

/* By node: the jumps that the marked parameters move, and that can be smoothed. With `has_kinks`,
 * also the kinks outside the steps of processes. */
const bool *dependence_turns(struct work *work, const struct ir_graph *graph,
                             const bool *parameters, size_t count, bool has_kinks);

/* Whether some step does one thing before a time and another after it. */
bool dependence_on_time(struct work *work, const struct lowered *lowered);

/* The nodes that the outputs depend on other than by a check of a domain. Without `through_choices`
 * these are only the ones that reach them by arithmetic. */
const bool *dependence_useful(struct work *work, const struct ir_graph *graph,
                              bool through_choices);

/* Whether its value jumps as an operand moves. */
static inline bool is_jump(const struct ir_node *node)
{
    return ir_compares(node->op) || node->op == IR_FLOOR || node->op == IR_ROUND ||
           node->op == IR_MOD || node->op == IR_INDEX || node->op == IR_LOCATE ||
           ir_searches(node->op);
}

static inline bool is_kink(const struct ir_node *node)
{
    return node->op == IR_MIN || node->op == IR_MAX || node->op == IR_ABS;
}

#endif
