#include "derive/smoothed.h"

/* It stands for infinity, such as the time of an exercise that never comes. */
#define VAST 1e24

static struct ir_node *real(struct ir_graph *graph, double number)
{
    return ir_constant(graph, IR_REAL, number);
}

static struct ir_node *plus(struct ir_graph *graph, struct ir_node *a, struct ir_node *b)
{
    return a && b ? ir_binary(graph, IR_ADD, a, b) : a ? a : b;
}

static struct ir_node *minus(struct ir_graph *graph, struct ir_node *a, struct ir_node *b)
{
    return !b ? a : a ? ir_binary(graph, IR_SUBTRACT, a, b) : ir_unary(graph, IR_NEGATE, b);
}

/* NULL is 0. A factor of 0 hides a NaN, as one may lie on a side that is not taken. */
static struct ir_node *times(struct ir_graph *graph, struct ir_node *a, struct ir_node *b)
{
    return a && b ? ir_ternary(graph, IR_CHAIN, a, b, real(graph, 0)) : NULL;
}

static struct ir_node *clamp(struct ir_graph *graph, struct ir_node *x, double least, double most)
{
    return ir_binary(graph, IR_MIN, ir_binary(graph, IR_MAX, x, real(graph, least)),
                     real(graph, most));
}

static struct ir_node *as_real(struct ir_graph *graph, struct ir_node *node)
{
    return node->type == IR_BOOL ? ir_unary(graph, IR_INDICATOR, ir_unary(graph, IR_HOLDS, node))
                                 : clamp(graph, node, -VAST, VAST);
}

static struct ir_node *difference(struct ir_graph *graph, struct ir_node *a, struct ir_node *b)
{
    return minus(graph, as_real(graph, a), as_real(graph, b));
}

static struct ir_node *step_of(struct ir_graph *graph, struct smoothed value)
{
    return value.from->type == IR_POINT ? real(graph, 1) : difference(graph, value.to, value.from);
}

/* How much of the fall it spends at `to`; NULL if it never steps. */
static struct ir_node *share_of(struct ir_graph *graph, struct smoothed value)
{
    if (!value.excess || value.from->type == IR_POINT)
        return value.excess;
    struct ir_node *step = step_of(graph, value);
    if (value.from->type == IR_BOOL)
        return ir_binary(graph, IR_MULTIPLY, value.excess, step);
    struct ir_node *steps = ir_binary(graph, IR_UNEQUAL, step, real(graph, 0));
    return ir_ternary(graph, IR_CHOOSE, ir_unary(graph, IR_HOLDS, steps),
                      ir_binary(graph, IR_DIVIDE, value.excess, step), real(graph, 0));
}

static struct ir_node *possible_share(struct ir_graph *graph, struct smoothed value)
{
    return clamp(graph, share_of(graph, value), 0, 1);
}

/* How much of it they both spend there. */
static struct ir_node *common_share(struct ir_graph *graph, struct smoothed a, struct smoothed b)
{
    return ir_binary(graph, IR_MIN, possible_share(graph, a), possible_share(graph, b));
}

/* The mean of the product of their changes. A value that goes up and down again has an excess that
 * no one step explains, which is taken to be spread over the whole fall. */
static struct ir_node *overlap(struct ir_graph *graph, struct smoothed a, struct smoothed b)
{
    if (!a.excess || !b.excess)
        return NULL;
    struct ir_node *of_a = times(graph, step_of(graph, a), possible_share(graph, a)),
                   *of_b = times(graph, step_of(graph, b), possible_share(graph, b));
    struct ir_node *spread = plus(graph, times(graph, a.excess, minus(graph, b.excess, of_b)),
                                  times(graph, minus(graph, a.excess, of_a), of_b));
    return plus(graph, spread,
                times(graph, times(graph, step_of(graph, a), step_of(graph, b)),
                      common_share(graph, a, b)));
}

struct ir_node *smoothed_excess(struct ir_graph *graph, struct smoothed value)
{
    struct ir_node *zero = real(graph, 0);
    if (value.excess || !value.from->size)
        return value.excess ? value.excess : zero;
    struct ir_loop *loop = ir_loop_open(graph, IR_LOOP_SEQUENCE, NULL);
    loop->length = value.from->size;
    ir_loop_add_variable(graph, loop, (struct ir_variable){.initial = zero, .next = zero});
    ir_loop_close(loop);
    return ir_store(graph, loop, 0);
}

/* The operator, with the operands whose bits are set at `to` and the others at `from`. */
static struct ir_node *corner(struct ir_graph *graph, enum ir_op op,
                              const struct smoothed *operands, unsigned bits)
{
    struct ir_node draft = {.op = op};
    for (unsigned i = 0; i < ir_op_info(op)->arity; i++)
        draft.operands[i] = bits >> i & 1 ? operands[i].to : operands[i].from;
    return ir_add(graph, draft);
}

static struct ir_node *excess_of_product(struct ir_graph *graph, struct smoothed a,
                                         struct smoothed b)
{
    bool is_real = a.from->type == IR_REAL;
    return plus(graph,
                plus(graph, times(graph, a.excess, is_real ? b.from : as_real(graph, b.from)),
                     times(graph, b.excess, is_real ? a.from : as_real(graph, a.from))),
                overlap(graph, a, b));
}

/* What a choice gains as it turns from `b` to `a`. */
static struct ir_node *excess_of_turn(struct ir_graph *graph, struct smoothed choice,
                                      struct smoothed a, struct smoothed b)
{
    if (!choice.excess)
        return NULL;
    return plus(graph, times(graph, choice.excess, difference(graph, a.from, b.from)),
                minus(graph, overlap(graph, choice, a), overlap(graph, choice, b)));
}

static struct smoothed side_of(struct ir_graph *graph, struct ir_node *choice,
                               const struct smoothed *operands)
{
    struct smoothed a = operands[1], b = operands[2];
    return (struct smoothed){
        ir_ternary(graph, IR_CHOOSE, choice, a.from, b.from),
        ir_ternary(graph, IR_CHOOSE, choice, a.to, b.to),
        ir_ternary(graph, IR_CHOOSE, choice, smoothed_excess(graph, a), smoothed_excess(graph, b))};
}

static struct ir_node *is_less(struct ir_graph *graph, struct ir_node *a, struct ir_node *b)
{
    return ir_unary(graph, IR_HOLDS, ir_binary(graph, IR_LESS, a, b));
}

/* Vast terms that cancel would leave only their rounding. So this adds up the values that the
 * choice passes through, and lets none of them count as further off than both its ends. */
static struct ir_node *excess_of_vast_choice(struct ir_graph *graph,
                                             const struct smoothed *operands)
{
    struct smoothed early = side_of(graph, operands[0].from, operands),
                    late = side_of(graph, operands[0].to, operands);
    struct ir_node *turned = possible_share(graph, operands[0]),
                   *both = common_share(graph, operands[0], late),
                   *whole = difference(graph, late.to, early.from), *half = real(graph, VAST / 2);
    struct ir_node *ends[] = {early.to, late.from},
                   *shares[] = {minus(graph, possible_share(graph, early),
                                      common_share(graph, operands[0], early)),
                                minus(graph, turned, both)},
                   *sum = times(graph, whole, both);
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        struct ir_node *change = difference(graph, ends[i], early.from);
        change = ir_ternary(graph, IR_CHOOSE, is_less(graph, ir_unary(graph, IR_ABS, change), half),
                            change, whole);
        sum = plus(graph, sum, times(graph, change, shares[i]));
    }
    return ir_ternary(graph, IR_CHOOSE, is_less(graph, real(graph, 0), turned), sum, early.excess);
}

static struct ir_node *excess_of_point(struct ir_graph *graph, const struct smoothed *operands,
                                       unsigned count)
{
    struct ir_node *share = NULL;
    for (unsigned i = 0; i < count; i++) {
        struct ir_node *own = share_of(graph, operands[i]);
        share = share && own ? ir_binary(graph, IR_MAX, share, own) : share ? share : own;
    }
    return share;
}

/* For any operator of one or two numbers. */
static struct ir_node *excess_by_corners(struct ir_graph *graph, enum ir_op op,
                                         const struct smoothed *operands)
{
    struct ir_node *first = corner(graph, op, operands, 0), *changes[2] = {0}, *sum = NULL;
    for (unsigned i = 0; i < 2 && i < ir_op_info(op)->arity; i++) {
        if (operands[i].excess)
            changes[i] = difference(graph, corner(graph, op, operands, 1U << i), first);
        sum = plus(graph, sum, times(graph, changes[i], share_of(graph, operands[i])));
    }
    if (!changes[0] || !changes[1])
        return sum;
    struct ir_node *together =
        minus(graph, difference(graph, corner(graph, op, operands, 3), first),
              plus(graph, changes[0], changes[1]));
    return plus(graph, sum, times(graph, together, common_share(graph, operands[0], operands[1])));
}

static struct ir_node *excess_of(struct ir_graph *graph, enum ir_op op,
                                 const struct smoothed *operands, bool may_be_infinite)
{
    switch (op) {
    case IR_NEGATE:
    case IR_NOT:
        return minus(graph, NULL, operands[0].excess);
    case IR_INDICATOR:
    case IR_HOLDS:
    case IR_KNOWN_AT:
    case IR_GAUGE:
    case IR_SNAP:
        return operands[0].excess;
    case IR_WITHIN:
    case IR_IF_FOUND:
        return operands[1].excess;
    case IR_WITH_SLOPE:
        /* What is held still has to follow a jump. */
        if (!operands[0].excess || !operands[1].excess)
            return operands[0].excess;
        return ir_binary(graph, op, operands[0].excess, operands[1].excess);
    case IR_AND:
        return excess_of_product(graph, operands[0], operands[1]);
    case IR_OR:
        return minus(graph, plus(graph, operands[0].excess, operands[1].excess),
                     excess_of_product(graph, operands[0], operands[1]));
    case IR_CHOOSE:
    case IR_PICK: {
        if (may_be_infinite && operands[0].excess && !operands[1].from->size)
            return excess_of_vast_choice(graph, operands);
        struct ir_node *kept = NULL;
        if (operands[1].excess || operands[2].excess)
            kept = ir_ternary(graph, op, operands[0].from, smoothed_excess(graph, operands[1]),
                              smoothed_excess(graph, operands[2]));
        return plus(graph, kept, excess_of_turn(graph, operands[0], operands[1], operands[2]));
    }
    case IR_ADD:
        return plus(graph, operands[0].excess, operands[1].excess);
    case IR_SUBTRACT:
        return minus(graph, operands[0].excess, operands[1].excess);
    /* A multiple of infinity is no larger than it, so its excess must not be either. */
    case IR_MULTIPLY:
        if (!may_be_infinite)
            return excess_of_product(graph, operands[0], operands[1]);
        break;
    case IR_DIVIDE:
        if (!may_be_infinite && !operands[1].excess)
            return ir_binary(graph, op, operands[0].excess, operands[1].from);
        break;
    default:
        break;
    }
    return excess_by_corners(graph, op, operands);
}

struct smoothed smoothed_apply(struct ir_graph *graph, enum ir_op op,
                               const struct smoothed *operands, bool may_be_infinite)
{
    struct smoothed value = {corner(graph, op, operands, 0), corner(graph, op, operands, ~0U),
                             NULL};
    if (op == IR_SEARCH && operands[0].excess) {
        /* Of the knots, only the one that is passed at just one end counts. */
        struct ir_node *place = ir_binary(graph, IR_LATER, value.from, value.to);
        struct smoothed knot = {ir_binary(graph, IR_LOOKUP, operands[0].from, place),
                                ir_binary(graph, IR_LOOKUP, operands[0].to, place),
                                ir_binary(graph, IR_LOOKUP, operands[0].excess, place)};
        value.excess = excess_of_point(graph, (struct smoothed[]){knot, operands[2]}, 2);
    } else if (value.from != value.to)
        value.excess = value.from->type == IR_POINT
                           ? excess_of_point(graph, operands, ir_op_info(op)->arity)
                           : excess_of(graph, op, operands, may_be_infinite);
    return value.excess ? value : smoothed_plain(value.from);
}

struct smoothed smoothed_count(struct ir_graph *graph, struct smoothed count)
{
    if (!count.excess)
        return count;
    struct ir_node *zero = real(graph, 0);
    struct ir_node *sign =
        difference(graph, is_less(graph, zero, count.excess), is_less(graph, count.excess, zero));
    struct ir_node *whole = ir_binary(
        graph, IR_MULTIPLY, sign, ir_unary(graph, IR_FLOOR, ir_unary(graph, IR_ABS, count.excess)));
    struct ir_node *from = plus(graph, count.from, whole);
    return (struct smoothed){from, plus(graph, from, sign), minus(graph, count.excess, whole)};
}

struct smoothed smoothed_at(struct ir_graph *graph, struct smoothed point, struct smoothed at_from,
                            struct smoothed at_to)
{
    return (struct smoothed){
        at_from.from, at_to.to,
        at_from.from->type == IR_POINT
            ? excess_of_point(graph, (struct smoothed[]){point, at_from, at_to}, 3)
            : plus(graph, at_from.excess, excess_of_turn(graph, point, at_to, at_from))};
}

static struct ir_node *is_in_band(struct ir_graph *graph, struct ir_node *gap,
                                  struct ir_node *width)
{
    return is_less(graph, ir_unary(graph, IR_ABS, gap), width);
}

/* The threshold spends its time by Epanechnikov's kernel, so that derivatives are continuous too.
 */
static struct ir_node *share_above(struct ir_graph *graph, struct ir_node *gap, struct band band,
                                   struct ir_node *outside)
{
    struct ir_node *u = ir_binary(graph, IR_DIVIDE, gap, band.width);
    struct ir_node *square = ir_binary(graph, IR_MULTIPLY, u, u);
    struct ir_node *quarter = ir_binary(graph, IR_MULTIPLY, real(graph, 0.25), u);
    struct ir_node *rise =
        ir_binary(graph, IR_MULTIPLY, quarter, minus(graph, real(graph, 3), square));
    if (band.tilt) { /* It multiplies the kernel by 1 + tilt * u. */
        struct ir_node *rest = minus(graph, real(graph, 1), square);
        struct ir_node *lean = ir_binary(graph, IR_MULTIPLY, real(graph, 3.0 / 16), band.tilt);
        rise =
            minus(graph, rise,
                  ir_binary(graph, IR_MULTIPLY, lean, ir_binary(graph, IR_MULTIPLY, rest, rest)));
    }
    return ir_ternary(graph, IR_CHOOSE, is_in_band(graph, gap, band.width),
                      plus(graph, real(graph, 0.5), rise), outside);
}

struct smoothed smoothed_above(struct ir_graph *graph, struct smoothed gap,
                               struct smoothed is_above, struct band band)
{
    struct ir_node *width = band.width;
    struct smoothed value = {ir_binary(graph, IR_AND, is_above.from,
                                       ir_unary(graph, IR_NOT, is_in_band(graph, gap.from, width))),
                             ir_binary(graph, IR_OR, is_above.to, is_in_band(graph, gap.to, width)),
                             NULL};
    if (!gap.excess) {
        value.excess = share_above(graph, gap.from, band, real(graph, 0));
        return value;
    }
    /* The gap has its first value early in the fall, and its second late. */
    struct ir_node *late = possible_share(graph, gap);
    struct ir_node *first = share_above(graph, gap.from, band, as_real(graph, is_above.from));
    struct ir_node *second = share_above(graph, gap.to, band, as_real(graph, is_above.to));
    struct ir_node *mean =
        plus(graph, ir_binary(graph, IR_MAX, minus(graph, first, late), real(graph, 0)),
             ir_binary(graph, IR_MIN, second, late));
    value.excess = minus(graph, mean, as_real(graph, value.from));
    return value;
}
