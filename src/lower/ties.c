/* Times that differ by a rounding error are one time, wherever a program compares, subtracts or
 * rounds them. Other numbers keep every bit.
 *
 * What is a time is known only once the whole entry is lowered, and a length may hang on the
 * answer. So each operation that could meet a tie is listed in turn, and if any needs a `snap`, the
 * entry is lowered again with that list at hand. */
#include <math.h>

#include "lower/lowering.h"

/* A constant between these is a margin that the program allows for rounding itself. */
#define LEAST_MARGIN 5e-15
#define LARGEST_MARGIN 1e-6

/* As a share of the time. It outweighs every rounding error and every snap. */
#define TIE_BREAK 1e-9

static bool may_meet_tie(enum ir_op op)
{
    return ir_compares(op) || op == IR_SUBTRACT || op == IR_FLOOR || op == IR_ROUND ||
           op == IR_MOD || op == IR_SEARCH;
}

static struct ir_node *snap(struct ir_graph *graph, struct ir_node *value, struct ir_node *target,
                            enum slack slack)
{
    return ir_ternary(graph, IR_SNAP, value, target,
                      ir_constant(graph, IR_REAL, slack == SLACK_OF_TIME));
}

static struct ir_node *add_with_slack(struct ir_graph *graph, struct ir_node draft,
                                      enum slack slack)
{
    struct ir_node *a = draft.operands[0], *b = draft.operands[1];
    if (draft.op == IR_SEARCH) {
        /* A time just short of the next knot has reached it. */
        struct ir_node *next = ir_unary(graph, IR_NEXT, ir_add(graph, draft));
        next = ir_binary(graph, IR_SOONER, next, ir_point(graph, a->size - 1));
        return ir_search(
            graph, a, snap(graph, draft.operands[2], ir_binary(graph, IR_LOOKUP, a, next), slack));
    }
    if (draft.op == IR_MOD) {
        /* A remainder just short of the divisor should have been 0. */
        struct ir_node *quotient = ir_unary(graph, IR_ROUND, ir_binary(graph, IR_DIVIDE, a, b));
        struct ir_node *multiple = ir_binary(graph, IR_MULTIPLY, quotient, b);
        struct ir_node *snapped = snap(graph, a, multiple, slack);
        return ir_ternary(graph, IR_CHOOSE, ir_binary(graph, IR_EQUAL, snapped, multiple),
                          ir_binary(graph, IR_SUBTRACT, snapped, multiple), ir_add(graph, draft));
    }
    if (draft.op == IR_FLOOR)
        b = ir_unary(graph, IR_ROUND, a);
    if (draft.op == IR_ROUND)
        b = ir_binary(graph, IR_ADD, ir_unary(graph, IR_FLOOR, a),
                      ir_constant(graph, IR_REAL, 0.5));
    draft.operands[0] = snap(graph, a, b, slack);
    return ir_add(graph, draft);
}

static bool has_size(const struct ir_node *node, double size)
{
    return node->is_known && fabs(node->known) == size;
}

static struct ir_node *unsigned_part(struct ir_node *node)
{
    return node->op == IR_NEGATE ? node->operands[0] : node;
}

/* What the node multiplies by `factor`, whatever the signs, or NULL. */
static struct ir_node *scaled_by(struct ir_node *node, double factor)
{
    node = unsigned_part(node);
    for (int i = 0; i < 2 && node->op == IR_MULTIPLY; i++)
        if (has_size(node->operands[i], factor))
            return unsigned_part(node->operands[!i]);
    return node->op == IR_DIVIDE && has_size(node->operands[1], 1 / factor)
               ? unsigned_part(node->operands[0])
               : NULL;
}

/* With or without its slack. An earlier `t` would turn a remainder of 0 into a whole period. */
static bool is_remainder(const struct ir_node *node)
{
    return node->op == IR_MOD || (node->op == IR_CHOOSE && node->operands[2]->op == IR_MOD);
}

/* The step's `t`, if the node is its `dt`. */
static struct ir_node *end_of_step(const struct ir_node *dt)
{
    if (!dt || dt->op != IR_SUBTRACT)
        return NULL;
    struct ir_node *t =
        dt->operands[0]->op == IR_SNAP ? dt->operands[0]->operands[0] : dt->operands[0];
    const struct ir_loop *process = trace_of_time(t);
    return process && process->stepping != IR_STEPS_OWN && trace_previous_time(t, dt) ? t : NULL;
}

/* The `dt` in `a`, if comparing that with `b` measures something against half a step. */
static struct ir_node *halved_step(struct ir_node *a, struct ir_node *b)
{
    struct ir_node *candidates[] = {
        scaled_by(a, 0.5),
        scaled_by(b, 2) ? unsigned_part(a) : NULL,
        a->op == IR_ADD ? scaled_by(a->operands[0], 0.5) : NULL,
        a->op == IR_ADD || a->op == IR_SUBTRACT ? scaled_by(a->operands[1], 0.5) : NULL,
        a->op == IR_DIVIDE && has_size(b, 0.5) ? a->operands[1] : NULL,
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (end_of_step(candidates[i]))
            return candidates[i];
    return NULL;
}

/* In `abs (t - date) < dt / 2`, a date midway between two steps would tie with both. With `t` a
 * little earlier, it belongs to the later step alone. */
static struct ir_node *add_without_tie(struct ir_graph *graph, struct ir_node draft,
                                       struct ir_node *dt)
{
    struct ir_node *from[] = {end_of_step(dt), dt}, *to[] = {NULL, dt};
    to[0] = ir_binary(graph, IR_MULTIPLY, from[0], ir_constant(graph, IR_REAL, 1 - TIE_BREAK));
    for (int i = 0; i < 2; i++)
        draft.operands[i] = times_replace(graph, draft.operands[i], from, to);
    return ir_add(graph, draft);
}

struct ir_node *ties_add(struct lowering *lowering, struct ir_node draft)
{
    if (!may_meet_tie(draft.op))
        return ir_add(lowering->graph, draft);
    for (int i = 0; i < 2 && ir_compares(draft.op); i++) {
        struct ir_node *dt = halved_step(draft.operands[i], draft.operands[!i]);
        if (dt && draft.op != IR_EQUAL && draft.op != IR_UNEQUAL &&
            !is_remainder(draft.operands[!i]))
            return add_without_tie(lowering->graph, draft, dt);
    }
    size_t place = lowering->ties.count;
    const tie_list *before = &lowering->hindsight->ties;
    enum slack slack = place < before->count && before->items[place].op == draft.op
                           ? before->items[place].slack
                           : SLACK_NONE;
    struct ir_node *other = draft.operands[draft.op == IR_SEARCH ? 2 : 1];
    PUSH(lowering->work, lowering->ties, {draft.op, draft.operands[0], other, slack});
    return slack ? add_with_slack(lowering->graph, draft, slack) : ir_add(lowering->graph, draft);
}

static bool is_margin(const struct ir_node *node, double neutral)
{
    double size = fabs(node->known - neutral);
    return node->is_known && size > LEAST_MARGIN && size < LARGEST_MARGIN;
}

/* As in `t < date + 1e-12`, where a snap would undo what the program asks for. */
static bool has_own_margin(const struct time_flow *flow, const struct ir_node *node)
{
    if (flow->is_date[node->id])
        return false;
    if (node->op != IR_ADD && node->op != IR_SUBTRACT && node->op != IR_MULTIPLY)
        return node->is_known && node->known != 0 && fabs(node->known) < LARGEST_MARGIN;
    double neutral = node->op == IR_MULTIPLY;
    return is_margin(node->operands[0], neutral) || is_margin(node->operands[1], neutral);
}

static enum slack slack_for(const struct time_flow *flow, struct tie tie)
{
    const struct ir_node *a = tie.a, *b = tie.b ? tie.b : tie.a;
    /* A number that varies smoothly with the draws meets no tie. */
    if ((flow->is_continuous[a->id] && !flow->is_time[a->id]) ||
        (flow->is_continuous[b->id] && !flow->is_time[b->id]))
        return SLACK_NONE;
    bool has_time = flow->is_time[a->id] || flow->is_time[b->id];
    bool is_timed = flow->is_timed[a->id] || flow->is_timed[b->id];
    if (!is_timed || (tie.op != IR_EQUAL && tie.op != IR_UNEQUAL &&
                      (has_own_margin(flow, a) || has_own_margin(flow, b))))
        return SLACK_NONE;
    /* A fraction such as `12 * t - floor (12 * t)` is as good as a difference of times. */
    if (tie.op == IR_SUBTRACT)
        return (has_time || b->op == IR_FLOOR || b->op == IR_ROUND) && !ir_is_constant(a, 0)
                   ? SLACK_OF_TIME
                   : SLACK_NONE;
    return has_time || tie.op == IR_FLOOR ? SLACK_OF_TIME : SLACK_OF_SIZE;
}

bool ties_settle(struct lowering *lowering)
{
    bool is_settled = true;
    if (!lowering->used_as_times.count)
        return true;
    const struct time_flow flow = times_flow(lowering);
    for (size_t i = 0; i < lowering->ties.count; i++) {
        struct tie *tie = &lowering->ties.items[i];
        enum slack needed = slack_for(&flow, *tie);
        is_settled &= needed == tie->slack;
        tie->slack = needed;
    }
    lowering->hindsight->ties = lowering->ties;
    return is_settled;
}
