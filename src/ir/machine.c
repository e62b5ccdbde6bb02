#include "ir/machine.h"

#include <string.h>

#include "ir/abreast.h"
#include "ir/guide.h"
#include "ir/sampler.h"
#include "kernel/host.h"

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

void ir_machine_set_columns(struct ir_machine *machine, const double *columns, size_t stride)
{
    const ir_block body = machine->schedule->body;
    for (size_t i = 0; i < body.count; i++) {
        const struct ir_node *node = body.items[i].node;
        for (size_t lane = 0; node && node->op == IR_COLUMN && lane < machine->lanes; lane++)
            machine->cells[node->id][lane].number = columns[node->parameter * stride + lane];
    }
}

union ir_cell *ir_machine_variable(const struct ir_machine *machine, const struct ir_loop *loop,
                                   size_t index)
{
    return machine->variables[loop->id] + 2 * index * machine->lanes;
}

static void give_tables(const struct ir_machine *machine, union ir_cell *cells, size_t count,
                        size_t size)
{
    for (size_t i = 0; i < count; i++)
        cells[i].table = ir_table_new(machine->work, size);
}

static void make_room(struct ir_machine *machine, ir_block block)
{
    size_t lanes = machine->lanes;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        const struct ir_loop *loop = block.items[i].loop;
        if (node) {
            if (node->op == IR_PACK || node->op == IR_ZEROS || node->op == IR_GUIDE ||
                ir_transforms_table(node))
                give_tables(machine, machine->cells[node->id], lanes, node->size);
            if (ir_is_samples(node))
                machine->samplers[node->id] = ir_samplers_new(machine, node);
            continue;
        }
        machine->variables[loop->id] =
            NEW_ARRAY(machine->work, union ir_cell, 2 * loop->variables.count * lanes);
        for (size_t j = 0; j < loop->variables.count; j++) {
            const struct ir_variable *variable = &loop->variables.items[j];
            if (ir_carries(machine->schedule, loop, j) && variable->size &&
                variable->size != IR_GRID_SIZED && !variable->accumulates)
                give_tables(machine, ir_machine_variable(machine, loop, j),
                            variable->collects ? lanes : 2 * lanes, variable->size);
        }
        make_room(machine, block.items[i].body);
    }
}

static struct ir_machine *bare_machine(struct work *work, const struct ir_schedule *schedule,
                                       const struct ir_environment *environment, size_t lanes)
{
    const struct ir_graph *graph = schedule->graph;
    struct ir_machine *machine = NEW(work, struct ir_machine);
    *machine = (struct ir_machine){
        .work = work,
        .schedule = schedule,
        .environment = environment,
        .lanes = lanes,
        .paths = NEW_ARRAY(work, struct path, lanes),
        .unused = NEW_ARRAY(work, union ir_cell, lanes),
        .cells = NEW_ARRAY(work, union ir_cell *, graph->nodes.count),
        .samplers = NEW_ARRAY(work, struct ir_sampler *, graph->nodes.count),
        .variables = NEW_ARRAY(work, union ir_cell *, graph->loops.count),
        .points = NEW_ARRAY(work, int, graph->loops.count),
        .abreast = NEW_ARRAY(work, struct ir_abreast *, graph->loops.count),
    };
    return machine;
}

static void give_cells(struct ir_machine *machine, const struct ir_node *node)
{
    machine->cells[node->id] = NEW_ARRAY(machine->work, union ir_cell, machine->lanes);
}

static void give_block_cells(struct ir_machine *machine, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        if (block.items[i].node)
            give_cells(machine, block.items[i].node);
        give_block_cells(machine, block.items[i].body);
    }
}

static void find_abreast(struct ir_machine *machine, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_statement *statement = &block.items[i];
        if (statement->node)
            continue;
        struct ir_abreast *abreast = machine->abreast[statement->loop->id] =
            ir_abreast_new(machine->work, machine->schedule, statement);
        if (!abreast) {
            find_abreast(machine, statement->body);
            continue;
        }
        abreast->machine =
            bare_machine(machine->work, machine->schedule, machine->environment, abreast->lanes);
        for (size_t j = 0; j < abreast->shared.count; j++)
            give_cells(abreast->machine, abreast->shared.items[j]);
        give_block_cells(abreast->machine, abreast->together);
        make_room(abreast->machine, abreast->together);
    }
}

struct ir_machine *ir_machine_new(struct work *work, const struct ir_schedule *schedule,
                                  const struct ir_environment *environment, size_t lanes)
{
    struct ir_machine *machine = bare_machine(work, schedule, environment, lanes);
    for (size_t id = 0; id < schedule->graph->nodes.count; id++)
        if (schedule->live.nodes[id])
            give_cells(machine, schedule->graph->nodes.items[id]);
    make_room(machine, schedule->body);
    if (lanes == 1)
        find_abreast(machine, schedule->body);
    return machine;
}

void ir_machine_follow(struct ir_machine *machine, const bool *follows)
{
    size_t count = machine->schedule->graph->nodes.count;
    machine->memories = NEW_ARRAY(machine->work, struct exp_memory *, count);
    for (size_t id = 0; id < count; id++)
        if (follows[id])
            machine->memories[id] = NEW_ARRAY(machine->work, struct exp_memory, machine->lanes);
}

const union ir_cell *ir_machine_result(const struct ir_machine *machine, size_t index)
{
    return machine->cells[machine->schedule->results.items[index]->id];
}

/* Copies the numbers of a value in one lane, and returns their end. */
static double *spill(const struct ir_machine *machine, const struct ir_node *node, size_t lane,
                     double *to)
{
    const union ir_cell *cell = &machine->cells[node->id][lane];
    memcpy(to, node->size ? cell->table : &cell->number, ir_width(node) * sizeof *to);
    return to + ir_width(node);
}

void ir_machine_outputs(const struct ir_machine *machine, size_t lane, double *outputs)
{
    ir_node_list results = machine->schedule->results;
    for (size_t i = 0; i < results.count; i++)
        outputs = spill(machine, results.items[i], lane, outputs);
}

static void copy_lanes(const struct ir_machine *machine, union ir_cell *to,
                       const union ir_cell *from)
{
    memcpy(to, from, machine->lanes * sizeof *to);
}

static void pack(const struct ir_machine *machine, const struct ir_node *list, size_t lane,
                 double *table)
{
    for (; list->op == IR_ITEM; list = list->operands[1])
        table = spill(machine, list->operands[0], lane, table);
}

static void fill_table(const struct ir_machine *machine, const struct ir_node *node, size_t lane)
{
    double *table = (double *)machine->cells[node->id][lane].table;
    static void (*const transforms[])(double *table, int size) = {
        [IR_SORT] = sort_table,
        [IR_CHOLESKY] = cholesky_table,
        [IR_SORT_BY] = sort_by_table,
        [IR_CHOLESKY_SLOPE] = cholesky_slope_table,
        [IR_CHOLESKY_ADJOINT] = cholesky_adjoint_table,
    };
    if (node->op == IR_PACK) {
        pack(machine, node->operands[0], lane, table);
    } else if (node->op == IR_GUIDE) {
        const struct ir_node *knots = node->operands[0];
        ir_guide_fill(table, machine->cells[knots->id][lane].table, knots->size);
    } else if (node->op == IR_ZEROS) {
        memset(table, 0, node->size * sizeof *table);
    } else {
        spill(machine, node->operands[0], lane, table);
        transforms[node->op](table, (int)node->size);
    }
}

static void share_table(const struct ir_machine *machine, const struct ir_node *node, size_t lane)
{
    union ir_cell *const *cells = machine->cells;
    double *table = (double *)cells[node->operands[0]->id][lane].table;
    double *place = table + (size_t)cells[node->operands[1]->id][lane].number;
    cells[node->id][lane].table = node->op == IR_SLICE ? place : table;
    if (node->op == IR_SLICE)
        return;
    const struct ir_node *value = node->operands[2];
    const union ir_cell *cell = &cells[value->id][lane];
    for (size_t i = 0; i < ir_width(value); i++)
        place[i] += value->size ? cell->table[i] : cell->number;
}

static void compute(struct ir_machine *machine, const struct ir_node *node)
{
    union ir_cell *result = machine->cells[node->id];
    const union ir_cell *operands[IR_MOST_OPERANDS];
    switch (node->op) {
    case IR_COLUMN:
    case IR_BLANK:
    case IR_ITEM:
    case IR_END:
        break;
    case IR_PACK:
    case IR_SORT:
    case IR_CHOLESKY:
    case IR_SORT_BY:
    case IR_CHOLESKY_SLOPE:
    case IR_CHOLESKY_ADJOINT:
    case IR_GUIDE:
    case IR_ZEROS:
        for (size_t lane = 0; lane < machine->lanes; lane++)
            fill_table(machine, node, lane);
        break;
    case IR_ACCUMULATE:
    case IR_SLICE:
        for (size_t lane = 0; lane < machine->lanes; lane++)
            share_table(machine, node, lane);
        break;
    case IR_NORMALS:
    case IR_UNIFORMS:
        ir_draw_samples(machine, node);
        break;
    case IR_CONSTANT:
    case IR_LITERAL:
        ir_machine_set(machine, node, (union ir_cell){.number = node->number});
        break;
    case IR_PARAMETER:
        ir_machine_set(machine, node, machine->environment->parameters[node->parameter]);
        break;
    case IR_GRID:
        ir_machine_set(machine, node,
                       (union ir_cell){.table = machine->environment->grids[node->grid]});
        break;
    case IR_STEP:
        /* A machine that has no variables for a loop takes its steps side by side. */
        for (size_t lane = 0; lane < machine->lanes; lane++)
            result[lane].number =
                machine->variables[node->loop->id]
                    ? machine->points[node->loop->id]
                    : fmin(machine->points[node->loop->id] + (double)lane, machine->last_step);
        break;
    case IR_PATH:
        for (size_t lane = 0; lane < machine->lanes; lane++)
            result[lane].state = machine->paths[lane].generator;
        break;
    case IR_IS_MIRRORED:
        for (size_t lane = 0; lane < machine->lanes; lane++)
            result[lane].number = (double)machine->paths[lane].is_mirrored;
        break;
    case IR_CARRIED:
    case IR_RESULT:
        copy_lanes(machine, result, ir_machine_variable(machine, node->loop, node->variable));
        break;
    default:
        for (unsigned i = 0; i < IR_MOST_OPERANDS; i++)
            operands[i] =
                node->operands[i] ? machine->cells[node->operands[i]->id] : machine->unused;
        if (node->op == IR_EXP_FOLLOWING && machine->memories && machine->memories[node->id])
            ir_evaluate_following(machine->memories[node->id], result, operands[0], machine->lanes);
        else
            ir_evaluate(node->op, result, operands, machine->lanes);
    }
    if (machine->observer) {
        machine->observer->machine = machine;
        machine->observer->computed(machine->observer, node);
    }
}

/* A table is copied to the spare and swapped in, as another variable may yet take its old value. */
static void assign(struct ir_machine *machine, const struct ir_loop *loop, size_t index,
                   const struct ir_node *value)
{
    const struct ir_variable *variable = &loop->variables.items[index];
    union ir_cell *cells = ir_machine_variable(machine, loop, index),
                  *spares = cells + machine->lanes;
    if (!variable->size || variable->accumulates) {
        copy_lanes(machine, cells, machine->cells[value->id]);
    } else if (value->op == IR_BLANK) {
        if (value->size == IR_GRID_SIZED)
            give_tables(machine, cells, machine->lanes,
                        (size_t)machine->cells[loop->end->id]->number);
    } else if (variable->collects) {
        size_t point = (size_t)machine->points[loop->id];
        size_t place = (loop->wraps ? point % loop->length : point) * ir_width(value);
        for (size_t lane = 0; lane < machine->lanes; lane++)
            spill(machine, value, lane, (double *)cells[lane].table + place);
    } else {
        for (size_t lane = 0; lane < machine->lanes; lane++) {
            union ir_cell filled = spares[lane];
            spill(machine, value, lane, (double *)filled.table);
            spares[lane] = cells[lane];
            cells[lane] = filled;
        }
    }
}

static void assign_variables(struct ir_machine *machine, const struct ir_loop *loop,
                             bool are_initial)
{
    for (size_t i = 0; i < loop->variables.count; i++) {
        if (!ir_carries(machine->schedule, loop, i))
            continue;
        const struct ir_variable *variable = &loop->variables.items[i];
        const struct ir_node *value = are_initial ? variable->initial : variable->next;
        assign(machine, loop, i, value);
        if (machine->observer && machine->observer->assigned)
            machine->observer->assigned(machine->observer, loop, i, value);
    }
}

static bool should_stop(struct ir_machine *machine, size_t operations)
{
    machine->work_since_asking += (operations + 1) * machine->lanes;
    if (machine->work_since_asking < IR_OPERATIONS_BETWEEN_ASKING ||
        !machine->environment->should_stop)
        return false;
    machine->work_since_asking = 0;
    return machine->environment->should_stop(machine->environment->data);
}

static bool run_block(struct ir_machine *machine, ir_block block);

static bool goes_on(const struct ir_machine *machine, const struct ir_loop *loop, int point)
{
    if (loop->kind != IR_LOOP_WHILE)
        return point < (int)machine->cells[loop->end->id]->number;
    const union ir_cell *conditions = ir_machine_variable(machine, loop, loop->end->variable);
    for (size_t lane = 0; lane < machine->lanes; lane++)
        if (conditions[lane].number != 0)
            return true;
    return false;
}

static bool run_abreast(struct ir_machine *machine, const struct ir_loop *loop,
                        const struct ir_abreast *abreast)
{
    struct ir_machine *wide = abreast->machine;
    int begin = (int)machine->cells[loop->begin->id]->number,
        end = (int)machine->cells[loop->end->id]->number;
    wide->observer = machine->observer;
    wide->last_step = end - 1;
    for (size_t i = 0; i < abreast->shared.count; i++)
        ir_machine_set(wide, abreast->shared.items[i],
                       *machine->cells[abreast->shared.items[i]->id]);
    for (int point = begin; point < end; point++) {
        size_t lane = (size_t)(point - begin) % wide->lanes;
        machine->points[loop->id] = wide->points[loop->id] = point;
        if (!lane && !run_block(wide, abreast->together))
            return false;
        for (size_t i = 0; i < abreast->handed.count; i++)
            *machine->cells[abreast->handed.items[i]->id] =
                wide->cells[abreast->handed.items[i]->id][lane];
        if (!run_block(machine, abreast->in_turn))
            return false;
        assign_variables(machine, loop, false);
    }
    return true;
}

static bool run_loop(struct ir_machine *machine, const struct ir_statement *statement)
{
    const struct ir_loop *loop = statement->loop;
    assign_variables(machine, loop, true);
    /* An exponential that follows its last value would lose it. */
    if (machine->abreast[loop->id] && !machine->memories &&
        (!machine->observer || machine->observer->takes_lanes))
        return run_abreast(machine, loop, machine->abreast[loop->id]);
    for (int point = (int)machine->cells[loop->begin->id]->number; goes_on(machine, loop, point);
         point++) {
        machine->points[loop->id] = point;
        if (!run_block(machine, statement->body))
            return false;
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
    for (size_t id = 0; machine->memories && id < machine->schedule->graph->nodes.count; id++)
        if (machine->memories[id])
            memset(machine->memories[id], 0, machine->lanes * sizeof **machine->memories);
    return run_block(machine, machine->schedule->body);
}
