#include "greeks/rough.h"

#include "derive/rules.h"
#include "plan/fragment.h"

static bool is_rough(struct work *work, const struct binding *binding, struct rough_state state)
{
    if (!state.condition)
        return true;
    double holds = 0;
    const struct ir_schedule *schedule = fragment_schedule(
        work, binding->plan->model->lowered.graph, (ir_node_list){&state.condition, 1});
    fragment_evaluate(work, schedule, binding->environment.parameters, &holds);
    return holds != 0;
}

static bool moves_any(struct work *work, const struct ir_graph *graph, size_t parameter,
                      ir_node_list values)
{
    bool *marks = NEW_ARRAY(work, bool, parameter + 1), moves = false;
    marks[parameter] = true;
    const bool *active = derive_active(work, graph, marks, parameter + 1);
    for (size_t i = 0; i < values.count; i++)
        moves |= active[values.items[i]->id];
    return moves;
}

const bool *greeks_find_rough(struct work *work, const struct greeks *greeks,
                              const struct binding *binding)
{
    const struct lowered *lowered = &greeks->model->lowered;
    bool *sources = NEW_ARRAY(work, bool, 1 + greeks->derivatives.count);
    work_open_scope(work);
    ir_node_list values = {0};
    for (size_t i = 0; i < lowered->rough_states.count; i++)
        if (is_rough(work, binding, lowered->rough_states.items[i]))
            PUSH(work, values, lowered->rough_states.items[i].value);
    for (size_t i = 0; values.count && i < greeks->model->entry->parameters.count; i++) {
        if (!greeks->is_asked[i] || !moves_any(work, lowered->graph, i, values))
            continue;
        for (size_t j = 0; j < greeks->derivatives.count; j++)
            for (unsigned order = 0; order < greeks->derivatives.items[j].order; order++)
                sources[1 + j] |= greeks->derivatives.items[j].by[order].parameter == i;
    }
    work_close_scope(work);
    return sources;
}
