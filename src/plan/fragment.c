#include "plan/fragment.h"

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "passes/passes.h"

const struct ir_schedule *fragment_schedule(struct work *work, const struct ir_graph *graph,
                                            ir_node_list results)
{
    struct ir_graph part = *graph;
    part.outputs = results;
    const struct ir_graph *fused = passes_run(work, &part, OPTIMISE_IN_PLACE);
    return ir_schedule(work, fused, fused->outputs, NULL);
}

size_t fragment_numbers(ir_node_list nodes)
{
    size_t count = 0;
    for (size_t i = 0; i < nodes.count; i++)
        count += ir_width(nodes.items[i]);
    return count;
}

static bool is_over_limit(void *spent)
{
    return (*(size_t *)spent += IR_OPERATIONS_BETWEEN_ASKING) > LIMIT_CONSTANT_OPERATIONS;
}

void fragment_evaluate(struct work *work, const struct ir_schedule *schedule,
                       const union ir_cell *parameters, double *results)
{
    fragment_evaluate_next(work, schedule, parameters, results, &(size_t){0});
}

void fragment_evaluate_next(struct work *work, const struct ir_schedule *schedule,
                            const union ir_cell *parameters, double *results, size_t *spent)
{
    const struct ir_environment environment = {
        .parameters = parameters, .should_stop = is_over_limit, .data = spent};
    struct ir_machine *machine = ir_machine_new(work, schedule, &environment, 1);
    if (*spent > LIMIT_CONSTANT_OPERATIONS || !ir_machine_run(machine))
        fail_limit(work, NO_SPAN, NULL,
                   "working out a length, a date or an argument takes more than",
                   LIMIT_CONSTANT_OPERATIONS, "operations");
    ir_machine_outputs(machine, 0, results);
}
