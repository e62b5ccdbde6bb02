#include "derive/rules.h"

#include <math.h>

#define ONE_OVER_SQRT_TWO_PI 0.3989422804014327

const bool *derive_active(struct work *work, const struct ir_graph *graph, const bool *parameters,
                          size_t count)
{
    bool *active = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        active[id] =
            node->op == IR_PARAMETER && node->parameter < count && parameters[node->parameter];
    }
    ir_spread(graph, active, has_no_slope);
    return active;
}

bool derive_flows(const struct ir_node *node, unsigned operand)
{
    return !has_no_slope(node) && node->operands[operand]->type == IR_REAL &&
           (node->op != IR_WITH_SLOPE || operand == 1) &&
           (!ir_passes_first(node->op) || operand == 0);
}

static struct ir_node *real(struct ir_graph *graph, double number)
{
    return ir_constant(graph, IR_REAL, number);
}

static struct ir_node *times(struct ir_graph *graph, struct ir_node *a, struct ir_node *b)
{
    return ir_binary(graph, IR_MULTIPLY, a, b);
}

static struct ir_node *inverse(struct ir_graph *graph, struct ir_node *x)
{
    return ir_binary(graph, IR_DIVIDE, real(graph, 1), x);
}

static struct ir_node *plus(struct ir_graph *graph, struct ir_node *sum, struct ir_node *term)
{
    return sum ? ir_binary(graph, IR_ADD, sum, term) : term;
}

static bool is_plain_number(const struct ir_node *node)
{
    return node->op == IR_CONSTANT && isfinite(node->number) && node->number != 0;
}

static struct ir_node *chain(struct ir_graph *graph, struct ir_node *slope, struct ir_node *factor,
                             struct ir_node *sum)
{
    if (ir_is_constant(slope, 1) || ir_is_constant(factor, 1))
        return plus(graph, sum, ir_is_constant(slope, 1) ? factor : slope);
    if (is_plain_number(slope) || is_plain_number(factor))
        return sum ? ir_ternary(graph, IR_FMA, slope, factor, sum) : times(graph, slope, factor);
    return ir_ternary(graph, IR_CHAIN, slope, factor, sum ? sum : real(graph, 0));
}

/* A condition that is NaN lies in a branch that was not taken, or else the run fails anyway. */
static struct ir_node *route(struct ir_graph *graph, enum ir_op choice, struct ir_node *condition,
                             bool is_first, struct ir_node *slope)
{
    struct ir_node *zero = real(graph, 0);
    return ir_ternary(graph, choice,
                      choice == IR_CHOOSE ? ir_unary(graph, IR_HOLDS, condition) : condition,
                      is_first ? slope : zero, is_first ? zero : slope);
}

/* For the operators that are one number times the slope. */
static struct ir_node *factor_of(struct ir_graph *graph, const struct application *application,
                                 unsigned operand)
{
    struct ir_node *x = application->operands[0], *y = application->operands[1],
                   *value = application->value;
    switch (application->op) {
    case IR_SUBTRACT:
        return real(graph, operand ? -1 : 1);
    case IR_NEGATE:
        return real(graph, -1);
    case IR_MULTIPLY:
    case IR_FMA:
    case IR_CHAIN:
        return operand == 2 ? real(graph, 1) : application->operands[1 - operand];
    case IR_ABS:
        return ir_binary(
            graph, IR_SUBTRACT,
            ir_unary(graph, IR_INDICATOR, ir_binary(graph, IR_GREATER, x, real(graph, 0))),
            ir_unary(graph, IR_INDICATOR, ir_binary(graph, IR_LESS, x, real(graph, 0))));
    case IR_SQRT:
        return ir_binary(graph, IR_DIVIDE, real(graph, 0.5), value);
    case IR_EXP:
    case IR_EXP_OF_INCREMENT:
    case IR_EXP_FOLLOWING:
        return value;
    case IR_LOG:
        return inverse(graph, x);
    case IR_SIN:
        return ir_unary(graph, IR_COS, x);
    case IR_COS:
        return ir_unary(graph, IR_NEGATE, ir_unary(graph, IR_SIN, x));
    case IR_TAN:
    case IR_TANH:
        return ir_binary(graph, application->op == IR_TAN ? IR_ADD : IR_SUBTRACT, real(graph, 1),
                         times(graph, value, value));
    case IR_ATAN:
        return inverse(graph, ir_binary(graph, IR_ADD, real(graph, 1), times(graph, x, x)));
    case IR_MOD:
        return operand ? ir_unary(graph, IR_NEGATE,
                                  ir_unary(graph, IR_FLOOR, ir_binary(graph, IR_DIVIDE, x, y)))
                       : real(graph, 1);
    case IR_NORMAL_CDF:
        return times(graph, real(graph, ONE_OVER_SQRT_TWO_PI),
                     ir_unary(graph, IR_EXP, times(graph, times(graph, real(graph, -0.5), x), x)));
    case IR_ADD:
    case IR_WITHIN:
    case IR_IF_FOUND:
    case IR_WITH_SLOPE:
    case IR_KNOWN_AT:
    case IR_GAUGE:
    case IR_SNAP:
        return real(graph, 1);
    default:
        /* An operator without a rule fails the run, and gives no wrong derivative. */
        return ir_binary(graph, IR_DIVIDE, real(graph, 0), real(graph, 0));
    }
}

struct ir_node *derive_add(struct ir_graph *graph, const struct application *application,
                           unsigned operand, struct ir_node *slope, struct ir_node *sum)
{
    enum ir_op op = application->op;
    struct ir_node *x = application->operands[0], *y = application->operands[1],
                   *value = application->value;
    switch (op) {
    case IR_CHOOSE:
    case IR_PICK:
        return plus(graph, sum, route(graph, op, x, operand == 1, slope));
    case IR_MIN:
    case IR_MAX: {
        /* At a tie, a difference gives the mean of the two slopes. */
        struct ir_node *is_tie = ir_unary(graph, IR_HOLDS, ir_binary(graph, IR_EQUAL, x, y));
        struct ir_node *own =
            route(graph, IR_CHOOSE, ir_binary(graph, IR_EQUAL, value, x), operand == 0, slope);
        return plus(
            graph, sum,
            ir_ternary(graph, IR_CHOOSE, is_tie, times(graph, real(graph, 0.5), slope), own));
    }
    case IR_DIVIDE:
        if (!operand)
            return chain(graph, slope, inverse(graph, y), sum);
        /* One division then serves both operands, and no tape has to keep the quotient. */
        slope = chain(graph, slope, inverse(graph, y), NULL);
        return chain(graph, slope, times(graph, ir_unary(graph, IR_NEGATE, x), inverse(graph, y)),
                     sum);
    case IR_POWER:
    case IR_POWER_BY_LOG: {
        struct ir_node *factor =
            operand ? ir_unary(graph, IR_LOG, x)
                    : ir_binary(graph, op, x, ir_binary(graph, IR_SUBTRACT, y, real(graph, 1)));
        return chain(graph, chain(graph, slope, operand ? value : y, NULL), factor, sum);
    }
    default:
        return chain(graph, slope, factor_of(graph, application, operand), sum);
    }
}

struct ir_node *derive_transform(struct ir_graph *graph, enum ir_op transform,
                                 struct ir_node *first, struct ir_node *second)
{
    struct ir_node *both = ir_pack(graph, (ir_node_list){(struct ir_node *[]){first, second}, 2});
    return ir_slice(graph, ir_unary(graph, transform, both), ir_point(graph, first->size),
                    second->size);
}

struct ir_node *derive_places(struct ir_graph *graph, size_t size, struct ir_node *place)
{
    struct ir_loop *loop = ir_loop_open(graph, IR_LOOP_WALK, NULL);
    loop->length = size;
    loop->begin = ir_point(graph, 0);
    loop->end = ir_point(graph, size);
    struct ir_node *element = ir_unary(graph, IR_POSITION, ir_step(graph, loop));
    if (place)
        element = ir_unary(graph, IR_INDICATOR, ir_binary(graph, IR_EQUAL, element, place));
    ir_loop_add_variable(graph, loop,
                         (struct ir_variable){.initial = ir_blank(graph, IR_REAL, size),
                                              .next = element,
                                              .collects = true});
    ir_loop_close(loop);
    return ir_result(graph, loop, 0);
}
