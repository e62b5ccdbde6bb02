#include "fit/horizon.h"

#include <string.h>

#include "kernel/host.h"

/* One horizon for each element, or one for them all. */
struct horizon {
    double *of_elements;
    size_t count;
};

struct horizons {
    struct ir_observer observer;
    struct ir_machine *machine;
    const bool *varying;
    bool has_random_place;
    struct horizon *of_nodes;
    struct horizon **of_variables; /* by loop */
};

static double of_element(struct horizon horizon, size_t index)
{
    return horizon.of_elements[horizon.count > 1 ? index : 0];
}

static double latest_of(const struct horizons *horizons, const struct ir_node *node)
{
    struct horizon horizon = horizons->of_nodes[node->id];
    double latest = 0;
    for (size_t i = 0; i < horizon.count; i++)
        latest = fmax(latest, horizon.of_elements[i]);
    return latest;
}

static double number_of(const struct horizons *horizons, const struct ir_node *node)
{
    return horizons->machine->cells[node->id]->number;
}

static void copy(double *to, size_t count, struct horizon from, double at_least)
{
    for (size_t i = 0; i < count; i++)
        to[i] = fmax(at_least, of_element(from, i));
}

/* Where the path picks a time or an index, other paths show the other choices. But a fit has to
 * wait for all that any of them may pick. */
static double awaited(const struct horizons *horizons, const struct ir_node *picker,
                      const struct ir_node *choice)
{
    return horizons->varying[picker->id] && isinf(latest_of(horizons, choice)) ? INFINITY : 0;
}

static void follow_choice(const struct horizons *horizons, const struct ir_node *node)
{
    struct ir_node *const *operands = node->operands;
    size_t taken = number_of(horizons, operands[0]) != 0 ? 1 : 2;
    const struct ir_node *other = operands[3 - taken];
    double at_least = node->op == IR_CHOOSE && horizons->varying[operands[0]->id]
                          ? latest_of(horizons, other)
                          : awaited(horizons, operands[0], other);
    struct horizon own = horizons->of_nodes[node->id];
    copy(own.of_elements, own.count, horizons->of_nodes[operands[taken]->id],
         fmax(at_least, latest_of(horizons, operands[0])));
}

static double of_lookup(const struct horizons *horizons, const struct ir_node *node)
{
    const struct ir_node *table = node->operands[0], *point = node->operands[1];
    return fmax(fmax(latest_of(horizons, point), awaited(horizons, point, table)),
                of_element(horizons->of_nodes[table->id], (size_t)number_of(horizons, point)));
}

/* Whether it settles the result on every path, as a weight of 0 does. */
static bool decides_alone(const struct horizons *horizons, const struct ir_node *node,
                          const struct ir_node *operand)
{
    bool may_decide = node->op == IR_MULTIPLY || node->op == IR_AND || node->op == IR_OR;
    return may_decide && !horizons->varying[operand->id] &&
           number_of(horizons, operand) == (node->op == IR_OR);
}

static double of_operation(const struct horizons *horizons, const struct ir_node *node)
{
    double latest = 0;
    bool is_decided = false;
    for (unsigned i = 0; i < ir_arity(node); i++) {
        latest = fmax(latest, latest_of(horizons, node->operands[i]));
        is_decided |= decides_alone(horizons, node, node->operands[i]);
    }
    return is_decided && isfinite(latest) ? 0 : latest;
}

/* All that a step binds, even a whole process, is known at that step's time. */
static double of_draws(const struct horizons *horizons, const struct ir_node *node)
{
    double inherited = latest_of(horizons, node->operands[0]);
    const struct ir_loop *loop = node->scope.innermost;
    if (inherited > 0 || !loop || loop->kind != IR_LOOP_WALK || loop->length)
        return inherited;
    const struct ir_machine *machine = horizons->machine;
    return machine->environment->grids[loop->grid][machine->points[loop->id]];
}

/* A walk that serves several points captures each with a `pick`, which follows that point. */
static double of_end(const struct horizons *horizons, const struct ir_node *result)
{
    const struct ir_node *end = result->loop->end;
    return result->op == IR_RESULT && end->op == IR_NEXT && end->operands[0]->op != IR_LATER
               ? latest_of(horizons, end)
               : 0;
}

static bool is_random_place(const struct horizons *horizons, const struct ir_node *node)
{
    if (node->op == IR_LOOKUP)
        return horizons->varying[node->operands[1]->id] && latest_of(horizons, *node->operands) > 0;
    return node->op == IR_LOCATE && horizons->varying[node->id];
}

static void computed(struct ir_observer *observer, const struct ir_node *node)
{
    struct horizons *horizons = (struct horizons *)observer;
    horizons->has_random_place = horizons->has_random_place || is_random_place(horizons, node);
    struct horizon own = horizons->of_nodes[node->id];
    switch (node->op) {
    case IR_PARAMETER:
    case IR_ITEM:
        break;
    case IR_CARRIED:
    case IR_RESULT:
        copy(own.of_elements, own.count, horizons->of_variables[node->loop->id][node->variable],
             of_end(horizons, node));
        break;
    case IR_PACK:
        for (const struct ir_node *list = *node->operands; list->op == IR_ITEM;
             list = list->operands[1])
            copy(own.of_elements + (node->size - list->size), ir_width(list->operands[0]),
                 horizons->of_nodes[list->operands[0]->id], 0);
        break;
    case IR_CHOOSE:
    case IR_PICK:
        follow_choice(horizons, node);
        break;
    case IR_LOOKUP:
        *own.of_elements = of_lookup(horizons, node);
        break;
    case IR_KNOWN_AT:
        *own.of_elements = of_operation(horizons, node);
        /* A fit that is not trained yet must still be waited for. */
        if (isfinite(*own.of_elements))
            *own.of_elements = fmin(*own.of_elements, number_of(horizons, node->operands[1]));
        break;
    case IR_NORMALS:
    case IR_UNIFORMS:
    case IR_SPLIT:
        *own.of_elements = of_draws(horizons, node);
        break;
    default:
        *own.of_elements = of_operation(horizons, node);
    }
}

static void assigned(struct ir_observer *observer, const struct ir_loop *loop, size_t variable,
                     const struct ir_node *value)
{
    const struct horizons *horizons = (struct horizons *)observer;
    struct horizon own = horizons->of_variables[loop->id][variable];
    if (loop->variables.items[variable].collects && value->op != IR_BLANK) {
        own.count = ir_width(value);
        own.of_elements += (size_t)horizons->machine->points[loop->id] * own.count;
    }
    copy(own.of_elements, own.count, horizons->of_nodes[value->id], 0);
}

static struct horizon horizon_new(struct work *work, size_t size)
{
    size_t count = size && size != IR_GRID_SIZED ? size : 1;
    return (struct horizon){NEW_ARRAY(work, double, count), count};
}

struct horizons *horizons_new(struct work *work, const struct ir_schedule *schedule,
                              const struct ir_environment *environment,
                              double *const *of_parameters)
{
    const struct ir_graph *graph = schedule->graph;
    struct horizons *horizons = NEW(work, struct horizons);
    *horizons = (struct horizons){
        .observer = {computed, assigned},
        .machine = ir_machine_new(work, schedule, environment, 1),
        .varying = ir_find_varying(work, graph),
        .of_nodes = NEW_ARRAY(work, struct horizon, graph->nodes.count),
        .of_variables = NEW_ARRAY(work, struct horizon *, graph->loops.count),
    };
    horizons->machine->observer = &horizons->observer;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        bool has_parts = ir_variable_of(node) || node->op == IR_PACK || node->op == IR_PICK;
        horizons->of_nodes[id] = node->op == IR_PARAMETER && of_parameters[node->parameter]
                                     ? (struct horizon){of_parameters[node->parameter], node->size}
                                     : horizon_new(work, has_parts ? node->size : 0);
    }
    for (size_t id = 0; id < graph->loops.count; id++) {
        const struct ir_loop *loop = graph->loops.items[id];
        horizons->of_variables[id] = NEW_ARRAY(work, struct horizon, loop->variables.count);
        for (size_t i = 0; i < loop->variables.count; i++)
            horizons->of_variables[id][i] = horizon_new(work, loop->variables.items[i].size);
    }
    return horizons;
}

bool horizons_vary(const struct horizons *horizons)
{
    return horizons->has_random_place;
}

bool horizons_follow(struct horizons *horizons, const struct path *path, double *latest,
                     double *outputs)
{
    *horizons->machine->paths = *path;
    if (!ir_machine_run(horizons->machine))
        return false;
    ir_machine_outputs(horizons->machine, 0, outputs);
    ir_node_list results = horizons->machine->schedule->results;
    for (size_t i = 0; i < results.count; i++)
        for (size_t j = 0; j < ir_width(results.items[i]); j++, latest++)
            *latest = fmax(*latest, of_element(horizons->of_nodes[results.items[i]->id], j));
    return true;
}
