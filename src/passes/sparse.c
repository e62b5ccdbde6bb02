/* A sum of draws, each times a weight that is known once a run, need only go from its first weight
 * that is not 0 to its last. That halves a product with a Cholesky factor, and leaves little of one
 * with a banded or block-diagonal matrix. A draw is finite, so no NaN is lost. */
#include "base/bounds.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

/* How many nodes deep a weight or a draw is followed. */
enum { DEEPEST = 6 };

/* A sum over `columns`, in a step of `rows`. That may be NULL. */
struct sum {
    const struct ir_loop *columns, *rows;
    ir_node_list weights; /* one for each variable */
};

static bool is_draw(const struct ir_node *node, unsigned depth)
{
    struct ir_node *const *operands = node->operands;
    if (!depth)
        return false;
    switch (node->op) {
    case IR_NORMALS:
    case IR_UNIFORMS:
        return true;
    case IR_LOOKUP:
    case IR_NEGATE:
    case IR_COMPLEMENT:
        return is_draw(operands[0], depth - 1);
    case IR_CHOOSE:
        return operands[0]->op == IR_IS_MIRRORED && is_draw(operands[1], depth - 1) &&
               is_draw(operands[2], depth - 1);
    case IR_RESULT:
        return ir_variable_of(node)->collects && is_draw(ir_variable_of(node)->next, depth - 1);
    default:
        return false;
    }
}

/* Whether it follows from numbers of the run and from the steps of the sum's loops. */
static bool is_weight(struct sum *sum, const bool *varying, const struct ir_node *node,
                      unsigned depth)
{
    if (varying[node->id] || !depth)
        return false;
    if (node->op == IR_STEP && node->loop != sum->columns) {
        sum->rows = sum->rows ? sum->rows : node->loop;
        return sum->rows == node->loop && node->loop->length;
    }
    if (node->op == IR_STEP || !node->scope.depths)
        return true;
    bool is = ir_op_info(node->op)->opencl && !node->size;
    for (unsigned i = 0; is && i < ir_arity(node); i++)
        is = is_weight(sum, varying, node->operands[i], depth - 1);
    return is;
}

/* A loop that takes its own samples has to take them all. */
static bool is_drawn_outside(const bool *varying, const struct ir_node *node,
                             const struct ir_loop *loop)
{
    return node->op == IR_LOOKUP && node->operands[0]->scope.innermost != loop &&
           !varying[node->operands[1]->id] && is_draw(node, DEEPEST);
}

static bool find_sum(const struct ir_rewriter *rewriter, struct sum *sum)
{
    const struct ir_loop *loop = sum->columns;
    const bool *varying = rewriter->state;
    if (!loop->length || loop->begin->op != IR_CONSTANT || loop->end->op != IR_CONSTANT)
        return false;
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        struct ir_node *const *operands = variable->next->operands;
        if (!rewriter->live.variables[loop->id][i])
            continue;
        if (variable->next->op != IR_FMA || operands[2]->op != IR_CARRIED ||
            ir_variable_of(operands[2]) != variable)
            return false;
        unsigned drawn = is_drawn_outside(varying, operands[1], loop);
        if (!is_drawn_outside(varying, operands[drawn], loop) ||
            !is_weight(sum, varying, operands[1 - drawn], DEEPEST))
            return false;
        PUSH(rewriter->to->work, sum->weights, operands[1 - drawn]);
    }
    return !sum->rows || sum->rows->length * loop->length <= LIMIT_TABLE_NUMBERS;
}

/* The weight at the steps of two new loops. */
static struct ir_node *weight_at(const struct ir_rewriter *rewriter, const struct sum *sum,
                                 const struct ir_node *node, struct ir_loop *columns)
{
    if (!node->scope.depths)
        return rewriter->nodes[node->id];
    if (node->op == IR_STEP)
        return ir_step(rewriter->to, node->loop == sum->columns ? columns : columns->outer);
    struct ir_node draft = *node;
    for (unsigned i = 0; i < ir_arity(node); i++)
        draft.operands[i] = weight_at(rewriter, sum, node->operands[i], columns);
    return ir_add(rewriter->to, draft);
}

static struct ir_loop *open_walk(struct ir_graph *graph, size_t length, struct ir_loop *outer)
{
    struct ir_loop *loop = ir_loop_open(graph, IR_LOOP_WALK, outer);
    loop->length = length;
    return loop;
}

enum { FIRST, END, BOUNDS };

/* A loop that leaves the first column that counts, and the one after the last. */
static struct ir_loop *search_row(const struct ir_rewriter *rewriter, const struct sum *sum,
                                  struct ir_loop *rows)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_loop *loop = open_walk(graph, sum->columns->length, rows);
    loop->begin = rewriter->nodes[sum->columns->begin->id];
    loop->end = rewriter->nodes[sum->columns->end->id];
    for (int i = 0; i < BOUNDS; i++)
        ir_loop_add_variable(graph, loop, (struct ir_variable){.initial = loop->begin});
    struct ir_node *column = ir_step(graph, loop), *after = ir_unary(graph, IR_NEXT, column);
    struct ir_node *first = ir_carried(graph, loop, FIRST), *end = ir_carried(graph, loop, END);
    struct ir_node *is_zero = ir_constant(graph, IR_BOOL, 1);
    for (size_t i = 0; i < sum->weights.count; i++)
        is_zero = ir_binary(graph, IR_AND, is_zero,
                            ir_binary(graph, IR_EQUAL,
                                      weight_at(rewriter, sum, sum->weights.items[i], loop),
                                      ir_constant(graph, IR_REAL, 0)));
    is_zero = ir_unary(graph, IR_HOLDS, is_zero);
    struct ir_node *moved =
        ir_ternary(graph, IR_PICK, ir_binary(graph, IR_SAME_POINT, first, column), after, first);
    loop->variables.items[FIRST].next = ir_ternary(graph, IR_PICK, is_zero, moved, first);
    loop->variables.items[END].next = ir_ternary(graph, IR_PICK, is_zero, end, after);
    ir_loop_close(loop);
    return loop;
}

/* The host searches every row once a run, and the sum looks its bounds up. */
static void narrow(const struct ir_rewriter *rewriter, const struct sum *sum)
{
    struct ir_graph *graph = rewriter->to;
    struct ir_loop *rows = sum->rows ? open_walk(graph, sum->rows->length, NULL) : NULL;
    struct ir_loop *search = search_row(rewriter, sum, rows);
    struct ir_node *bounds[BOUNDS] = {ir_result(graph, search, FIRST),
                                      ir_result(graph, search, END)};
    if (rows) {
        rows->begin = ir_point(graph, 0);
        rows->end = ir_point(graph, rows->length);
        for (int i = 0; i < BOUNDS; i++)
            ir_loop_add_variable(
                graph, rows,
                (struct ir_variable){.initial = ir_blank(graph, IR_POINT, rows->length),
                                     .next = bounds[i],
                                     .collects = true});
        ir_loop_close(rows);
        for (int i = 0; i < BOUNDS; i++) {
            struct ir_node *table = ir_result(graph, rows, i);
            table->name = i == FIRST ? "firsts" : "ends";
            bounds[i] =
                ir_binary(graph, IR_LOOKUP, table, ir_step(graph, rewriter->loops[sum->rows->id]));
        }
    }
    struct ir_loop *loop = rewriter->loops[sum->columns->id];
    loop->begin = bounds[FIRST];
    loop->end = bounds[END];
    ir_loop_close(loop);
}

static struct ir_node *narrow_sum(struct ir_rewriter *rewriter, const struct ir_node *old,
                                  struct ir_node draft)
{
    struct sum sum = {.columns = old->loop};
    /* The derivative by a weight that is 0 is not 0, so a graph for Greeks keeps every term. */
    if (old->op == IR_RESULT && !rewriter->to->sweep && draft.loop->begin->op == IR_CONSTANT &&
        find_sum(rewriter, &sum))
        narrow(rewriter, &sum);
    return ir_add(rewriter->to, draft);
}

void pass_skip_zero_weights(const struct ir_graph *from, struct ir_graph *to)
{
    ir_rewrite(from, to, narrow_sum, ir_find_varying(to->work, from));
}
