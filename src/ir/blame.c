#include "ir/blame.h"

#include "kernel/host.h"

struct tracer {
    struct ir_observer observer;
    const struct ir_machine *machine;
    struct ir_birth *of_nodes;
    struct ir_birth **of_variables;
};

/* A table counts as NaN if any element is, and keeps the birth of only one of them. */
static double number_of(const struct tracer *tracer, const struct ir_node *node)
{
    const union ir_cell *cell = tracer->machine->cells[node->id];
    if (node->type == IR_GENERATOR)
        return 0;
    if ((node->op == IR_PARAMETER && node->size != IR_GRID_SIZED) || node->op == IR_CHOLESKY)
        for (size_t i = 0; i < node->size; i++)
            if (!isfinite(cell->table[i]))
                return cell->table[i];
    const struct ir_birth *birth = &tracer->of_nodes[node->id];
    return node->size || node->type == IR_LIST ? (birth->node ? birth->value : 0) : cell->number;
}

static struct ir_birth worse(struct ir_birth first, struct ir_birth second)
{
    bool is_second_worse =
        second.node && (!first.node || (isinf(first.value) && !isinf(second.value)));
    return is_second_worse ? second : first;
}

/* The operand that the node's bad value came from, or NULL if it was born here. */
static const struct ir_node *carrier(const struct tracer *tracer, const struct ir_node *node,
                                     double value)
{
    struct ir_node *const *operands = node->operands;
    if (node->op == IR_CHOOSE || node->op == IR_PICK) {
        double condition = number_of(tracer, operands[0]);
        return operands[isnan(condition) ? 0 : condition != 0 ? 1 : 2];
    }
    if (node->op == IR_IF_FOUND)
        return operands[number_of(tracer, operands[0]) < 0 ? 0 : 1];
    if (node->op == IR_LOOKUP)
        return operands[0];
    /* A condition that is NaN means that the parameter is. */
    if (node->op == IR_WITHIN && !isnan(number_of(tracer, operands[0])))
        return NULL;
    for (unsigned i = 0; i < ir_arity(node); i++) {
        double operand = number_of(tracer, operands[i]);
        if (isinf(value) ? isinf(operand) : isnan(operand))
            return operands[i];
    }
    return NULL;
}

static double time_of(const struct tracer *tracer, const struct ir_node *node)
{
    const struct ir_loop *loop = node->scope.innermost;
    while (loop && (loop->kind != IR_LOOP_WALK || loop->length))
        loop = loop->scope.innermost;
    if (!loop)
        return NAN;
    return tracer->machine->environment->grids[loop->grid][tracer->machine->points[loop->id]];
}

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    struct tracer *tracer = (struct tracer *)observer;
    struct ir_birth *birth = &tracer->of_nodes[node->id];
    if (ir_variable_of(node)) {
        *birth = tracer->of_variables[node->loop->id][node->variable];
        return;
    }
    birth->node = NULL;
    if (node->op == IR_ITEM || node->op == IR_PACK || node->op == IR_SORT) {
        for (unsigned i = 0; i < ir_arity(node); i++)
            *birth = worse(*birth, tracer->of_nodes[node->operands[i]->id]);
        return;
    }
    double value = number_of(tracer, node);
    if ((node->op == IR_LOCATE || node->op == IR_INDEX) && value < 0)
        value = NAN;
    if (isfinite(value) && !(node->op == IR_PICK && node->size))
        return;

    const struct ir_node *source = carrier(tracer, node, value);
    if (source) {
        *birth = tracer->of_nodes[source->id];
        return;
    }
    *birth = (struct ir_birth){.node = node, .value = value, .time = time_of(tracer, node)};
    for (unsigned i = 0; i < ir_arity(node); i++)
        birth->operands[i] = number_of(tracer, node->operands[i]);
}

static void assigned(struct ir_observer *observer, const struct ir_loop *loop, size_t variable,
                     const struct ir_node *value)
{
    struct tracer *tracer = (struct tracer *)observer;
    struct ir_birth *birth = &tracer->of_variables[loop->id][variable];
    bool is_added = loop->variables.items[variable].collects && value->op != IR_BLANK;
    *birth = is_added ? worse(*birth, tracer->of_nodes[value->id]) : tracer->of_nodes[value->id];
}

bool ir_find_blame(struct work *work, const struct ir_schedule *schedule,
                   const struct ir_environment *environment, const struct path *path,
                   struct ir_blame *blame)
{
    const struct ir_graph *graph = schedule->graph;
    struct ir_machine *machine = ir_machine_new(work, schedule, environment, 1);
    struct tracer *tracer = NEW(work, struct tracer);
    *tracer = (struct tracer){
        .observer = {computed, .assigned = assigned},
        .machine = machine,
        .of_nodes = NEW_ARRAY(work, struct ir_birth, graph->nodes.count),
        .of_variables = NEW_ARRAY(work, struct ir_birth *, graph->loops.count),
    };
    for (size_t id = 0; id < graph->loops.count; id++)
        tracer->of_variables[id] =
            NEW_ARRAY(work, struct ir_birth, graph->loops.items[id]->variables.count);
    machine->observer = &tracer->observer;
    *machine->paths = *path;
    if (!ir_machine_run(machine))
        return false;

    /* A NaN comes before an infinity, which a sample may have by right. */
    size_t output = 0;
    *blame = (struct ir_blame){0};
    for (size_t i = 0; i < schedule->results.count; i++) {
        const struct ir_node *result = schedule->results.items[i];
        const union ir_cell *cell = ir_machine_result(machine, i);
        for (size_t j = 0; j < ir_width(result); j++) {
            struct ir_blame own = {output++, result->size ? cell->table[j] : cell->number,
                                   tracer->of_nodes[result->id]};
            bool is_worse = isnan(own.value) ? !isnan(blame->value)
                                             : isinf(own.value) && isfinite(blame->value);
            if (own.birth.node && is_worse)
                *blame = own;
        }
    }
    return blame->birth.node;
}
