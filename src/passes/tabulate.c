/* Takes work that is the same on every path out of the steps: `sqrt dt`, drifts, discount factors.
 * Each such value becomes a table over the grid, a vector or a nest of vectors, which the host
 * fills once a run. */
#include "ir/rewrite.h"
#include "passes/groups.h"
#include "passes/passes.h"

enum {
    /* A table over a nest is large, so it has to save at least a division. */
    LEAST_COST_IN_NEST = 8,
    MOST_NUMBERS_OF_NEST = 1 << 18,
};

/* The arrays are by node id, except the last. */
struct tabulation {
    const bool *is_random;
    uint64_t *states; /* the depths of the loops whose variables it is made from */
    unsigned *costs;  /* in each step of its innermost loop, up to LEAST_COST_IN_NEST */
    bool *has_random; /* by loop id */
    const struct ir_rewriter *host_copy;
};

/* Most points are cheap, and fusion needs to see them. */
static bool is_worth_a_table(const struct ir_node *node)
{
    if (node->size || node->op == IR_CARRIED || node->op == IR_POSITION)
        return false;
    if (node->op == IR_LOOKUP)
        return node->operands[0]->scope.depths;
    return node->type != IR_POINT || node->op == IR_LOCATE || node->op == IR_INDEX ||
           node->op == IR_SEARCH;
}

static bool has_depth(uint64_t depths, const struct ir_loop *loop)
{
    return depths >> loop->depth & 1;
}

/* A loop's variables may depend on enclosing steps that the node's scope does not show. */
static bool follows_from_steps(const struct tabulation *tabulation, const struct ir_node *node)
{
    for (const struct ir_loop *loop = node->scope.innermost; loop; loop = loop->outer)
        if (has_depth(node->scope.depths & tabulation->states[node->id], loop) &&
            (ir_scope_with_state(loop->scope).depths & ~node->scope.depths))
            return false;
    return true;
}

static bool is_in_nest(const struct ir_node *node)
{
    return node->scope.depths & (node->scope.depths - 1);
}

static bool suits_nest(const struct tabulation *tabulation, const struct ir_node *node,
                       const struct ir_loop *innermost)
{
    if (!tabulation->has_random[innermost->id])
        return false;
    double numbers = 1;
    for (const struct ir_loop *loop = innermost; loop; loop = loop->outer)
        if (has_depth(node->scope.depths, loop))
            numbers *= loop->kind == IR_LOOP_SEQUENCE ? (double)loop->length : 0;
    return numbers > 0 && numbers <= MOST_NUMBERS_OF_NEST &&
           tabulation->costs[node->id] >= LEAST_COST_IN_NEST;
}

static struct ir_node *look_up(struct ir_rewriter *rewriter, const struct ir_node *old,
                               struct ir_node draft)
{
    const struct tabulation *tabulation = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    const struct ir_loop *recipe = old->scope.innermost;
    if (!recipe || !ir_is_recipe(recipe) || tabulation->is_random[old->id] ||
        !is_worth_a_table(old) || !follows_from_steps(tabulation, old) ||
        (is_in_nest(old) && !suits_nest(tabulation, old, recipe)))
        return ir_add(graph, draft);

    const struct ir_rewriter *host = tabulation->host_copy;
    struct ir_node *table = host->nodes[old->id];
    for (const struct ir_loop *loop = recipe; loop; loop = loop->outer)
        if (has_depth(old->scope.depths, loop))
            table = ir_add(graph, (struct ir_node){.op = IR_TABULATE,
                                                   .loop = host->loops[loop->id],
                                                   .operands = {table},
                                                   .name = old->name});
    struct ir_scope scope = {old->scope.depths, rewriter->loops[recipe->id]};
    struct ir_node *value = ir_binary(graph, IR_LOOKUP, table, ir_place_of_steps(graph, scope));
    /* A path has no room for the adjoint of a table over the grid or a nest, so that goes round. */
    bool goes_round = graph->sweep == IR_SWEEP_REVERSE && (!recipe->length || is_in_nest(old)) &&
                      old->type == IR_REAL;
    return goes_round ? ir_binary(graph, IR_WITH_SLOPE, value, ir_add(graph, draft)) : value;
}

/* Those of the enclosing loops. */
static uint64_t states_of_loop(const struct tabulation *tabulation, const struct ir_loop *loop)
{
    uint64_t states = 0;
    for (size_t i = 0; loop->scope.depths && i < loop->variables.count; i++)
        states |= tabulation->states[loop->variables.items[i].initial->id] |
                  tabulation->states[loop->variables.items[i].next->id];
    return states & ((UINT64_C(1) << loop->depth) - 1);
}

static void survey(struct tabulation *tabulation, const struct ir_node *node)
{
    uint64_t states = node->op == IR_CARRIED  ? node->scope.depths
                      : ir_follows_loop(node) ? states_of_loop(tabulation, node->loop)
                                              : 0;
    unsigned cost = groups_in_step(node)    ? tabulation->costs[ir_variable_of(node)->next->id]
                    : ir_follows_loop(node) ? LEAST_COST_IN_NEST
                                            : ir_op_cost(node->op);
    for (unsigned i = 0; i < ir_arity(node); i++) {
        const struct ir_node *operand = node->operands[i];
        states |= tabulation->states[operand->id];
        if (operand->scope.depths == node->scope.depths || node->op == IR_LOOKUP)
            cost += operand->scope.depths ? tabulation->costs[operand->id] : 0;
    }
    tabulation->states[node->id] = states;
    tabulation->costs[node->id] = cost < LEAST_COST_IN_NEST ? cost : LEAST_COST_IN_NEST;
    if (tabulation->is_random[node->id] && node->scope.innermost)
        tabulation->has_random[node->scope.innermost->id] = true;
}

void pass_tabulate(const struct ir_graph *from, struct ir_graph *to)
{
    struct work *work = to->work;
    struct tabulation tabulation = {.is_random = ir_find_varying(work, from),
                                    .states = NEW_ARRAY(work, uint64_t, from->nodes.count),
                                    .costs = NEW_ARRAY(work, unsigned, from->nodes.count),
                                    .has_random = NEW_ARRAY(work, bool, from->loops.count)};
    for (size_t id = 0; id < from->nodes.count; id++)
        survey(&tabulation, from->nodes.items[id]);

    /* The tables come from a plain copy of the program, of which only they stay live. */
    tabulation.host_copy = ir_rewrite(from, to, NULL, NULL);
    ir_rewrite(from, to, look_up, &tabulation);
}
