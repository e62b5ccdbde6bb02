#include "ir/machine.h"

#include <string.h>

/* A few milliseconds' worth. */
enum { OPERATIONS_BETWEEN_ASKING = 1 << 20 };

double *ir_table_new(struct work *work, size_t length)
{
    double *table = NEW_ARRAY(work, double, length + 1);
    table[0] = (double)length;
    return table + 1;
}

void ir_machine_set(struct ir_machine *machine, const struct ir_node *node, union ir_cell value)
{
    for (size_t lane = 0; lane < machine->lanes; lane++)
        machine->cells[node->id][lane] = value;
}

struct ir_machine *ir_machine_new(struct work *work, const struct ir_schedule *schedule,
                                  const struct ir_environment *environment, size_t lanes)
{
    const struct ir_graph *graph = schedule->graph;
    struct ir_machine *machine = NEW(work, struct ir_machine);
    *machine = (struct ir_machine){
        .work = work,
        .schedule = schedule,
        .environment = environment,
        .lanes = lanes,
        .paths = NEW_ARRAY(work, union ir_cell, lanes),
        .cells = NEW_ARRAY(work, union ir_cell *, graph->nodes.count),
        .variables = NEW_ARRAY(work, union ir_cell *, graph->loops.count),
        .points = NEW_ARRAY(work, int, graph->loops.count),
    };
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (schedule->live.nodes[id])
            machine->cells[id] = NEW_ARRAY(work, union ir_cell, lanes);
    for (size_t id = 0; id < graph->loops.count; id++)
        if (schedule->live.variables[id])
            machine->variables[id] =
                NEW_ARRAY(work, union ir_cell, graph->loops.items[id]->variables.count * lanes);
    return machine;
}

const union ir_cell *ir_machine_result(const struct ir_machine *machine, size_t index)
{
    return machine->cells[machine->schedule->results.items[index]->id];
}

static void copy_lanes(const struct ir_machine *machine, union ir_cell *to,
                       const union ir_cell *from)
{
    memcpy(to, from, machine->lanes * sizeof *to);
}

static union ir_cell *variable_cells(const struct ir_machine *machine, const struct ir_loop *loop,
                                     size_t index)
{
    return machine->variables[loop->id] + index * machine->lanes;
}

static void compute(struct ir_machine *machine, const struct ir_node *node)
{
    union ir_cell *result = machine->cells[node->id];
    const union ir_cell *operands[IR_MOST_OPERANDS];
    switch (node->op) {
    case IR_CONSTANT:
        ir_machine_set(machine, node, (union ir_cell){.number = node->number});
        break;
    case IR_PARAMETER:
        ir_machine_set(machine, node,
                       (union ir_cell){.number = machine->environment->parameters[node->index]});
        break;
    case IR_GRID:
        ir_machine_set(machine, node,
                       (union ir_cell){.table = machine->environment->grids[node->index]});
        break;
    case IR_STEP:
        ir_machine_set(machine, node, (union ir_cell){.number = machine->points[node->loop->id]});
        break;
    case IR_PATH:
        copy_lanes(machine, result, machine->paths);
        break;
    case IR_CARRIED:
    case IR_RESULT:
        copy_lanes(machine, result, variable_cells(machine, node->loop, node->index));
        break;
    default:
        for (unsigned i = 0; i < IR_MOST_OPERANDS; i++)
            operands[i] =
                node->operands[i] ? machine->cells[node->operands[i]->id] : machine->paths;
        ir_evaluate(node->op, result, operands, machine->lanes);
    }
    if (machine->observer)
        machine->observer->computed(machine->observer, node);
}

static void assign_variables(struct ir_machine *machine, const struct ir_loop *loop,
                             bool are_initial)
{
    for (size_t i = 0; i < loop->variables.count; i++) {
        if (!ir_carries(machine->schedule, loop, i))
            continue;
        const struct ir_variable *variable = &loop->variables.items[i];
        const struct ir_node *value = are_initial ? variable->initial : variable->next;
        copy_lanes(machine, variable_cells(machine, loop, i), machine->cells[value->id]);
        if (machine->observer)
            machine->observer->assigned(machine->observer, loop, i, value);
    }
}

static bool should_stop(struct ir_machine *machine, size_t operations)
{
    machine->work_since_asking += (operations + 1) * machine->lanes;
    if (machine->work_since_asking < OPERATIONS_BETWEEN_ASKING ||
        !machine->environment->should_stop)
        return false;
    machine->work_since_asking = 0;
    return machine->environment->should_stop(machine->environment->data);
}

static bool run_block(struct ir_machine *machine, ir_block block);

static bool run_loop(struct ir_machine *machine, const struct ir_statement *statement)
{
    const struct ir_loop *loop = statement->loop;
    int begin = (int)machine->cells[loop->begin->id]->number,
        end = (int)machine->cells[loop->end->id]->number;
    ir_node_list tables = statement->tables;
    for (size_t i = 0; i < tables.count; i++)
        ir_machine_set(machine, tables.items[i],
                       (union ir_cell){.table = ir_table_new(machine->work, (size_t)end)});

    assign_variables(machine, loop, true);
    for (int point = begin; point < end; point++) {
        machine->points[loop->id] = point;
        if (!run_block(machine, statement->body))
            return false;
        for (size_t i = 0; i < tables.count; i++) {
            double *table = (double *)machine->cells[tables.items[i]->id]->table;
            table[point] = machine->cells[tables.items[i]->operands[0]->id]->number;
        }
        assign_variables(machine, loop, false);
    }
    return true;
}

static bool run_block(struct ir_machine *machine, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        if (block.items[i].node)
            compute(machine, block.items[i].node);
        else if (!run_loop(machine, &block.items[i]))
            return false;
    }
    return !should_stop(machine, block.count);
}

bool ir_machine_run(struct ir_machine *machine)
{
    return run_block(machine, machine->schedule->body);
}
