#include "ir/blame.h"

#include <math.h>

struct tracer {
    struct ir_observer observer;
    const struct ir_machine *machine;
    struct ir_birth *of_nodes;
    struct ir_birth **of_variables;
};

static double number_of(const struct tracer *tracer, const struct ir_node *node)
{
    bool is_number = node->type != IR_GENERATOR && node->type != IR_TABLE;
    return is_number ? tracer->machine->cells[node->id]->number : 0;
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
    if (node->op == IR_ON_GRID)
        return operands[number_of(tracer, operands[0]) < 0 ? 0 : 1];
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
    if (!loop || loop->kind != IR_LOOP_WALK)
        return NAN;
    return tracer->machine->environment->grids[loop->grid][tracer->machine->points[loop->id]];
}

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    struct tracer *tracer = (struct tracer *)observer;
    struct ir_birth *birth = &tracer->of_nodes[node->id];
    if (ir_variable_of(node)) {
        *birth = tracer->of_variables[node->loop->id][node->index];
        return;
    }
    double value = number_of(tracer, node);
    birth->node = NULL;
    if (isfinite(value) && !(node->op == IR_LOCATE && value < 0))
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
    tracer->of_variables[loop->id][variable] = tracer->of_nodes[value->id];
}

bool ir_find_blame(struct work *work, const struct ir_schedule *schedule,
                   const struct ir_environment *environment, uint64_t path_state,
                   struct ir_blame *blame)
{
    const struct ir_graph *graph = schedule->graph;
    struct ir_machine *machine = ir_machine_new(work, schedule, environment, 1);
    struct tracer *tracer = NEW(work, struct tracer);
    *tracer = (struct tracer){
        .observer = {computed, assigned},
        .machine = machine,
        .of_nodes = NEW_ARRAY(work, struct ir_birth, graph->nodes.count),
        .of_variables = NEW_ARRAY(work, struct ir_birth *, graph->loops.count),
    };
    for (size_t id = 0; id < graph->loops.count; id++)
        tracer->of_variables[id] =
            NEW_ARRAY(work, struct ir_birth, graph->loops.items[id]->variables.count);
    machine->observer = &tracer->observer;
    machine->paths->state = path_state;
    if (!ir_machine_run(machine))
        return false;

    for (size_t i = 0; i < schedule->results.count; i++) {
        *blame = (struct ir_blame){i, ir_machine_result(machine, i)->number,
                                   tracer->of_nodes[schedule->results.items[i]->id]};
        if (blame->birth.node)
            return true;
    }
    return false;
}
