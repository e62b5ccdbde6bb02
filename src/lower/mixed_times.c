/* Times that are fixed in some steps of a loop and random in others, as in `append dates [u]`.
 *
 * A loop has one node for all its steps, so it cannot tell them apart. The loops that such a time
 * comes through are found here, and are unrolled when the entry is lowered again. */
#include "ir/analysis.h"
#include "lower/lowering.h"

static void **place_of_site(struct lowering *lowering, const struct span *site)
{
    return map_place_of_pair(lowering->work, &lowering->hindsight->unrolled_sites, site, NULL);
}

static void **place_of_seam(struct lowering *lowering, const struct ir_node *condition)
{
    return map_place_of_pair(lowering->work, &lowering->seams, condition, NULL);
}

bool times_mix_here(struct lowering *lowering)
{
    return *place_of_site(lowering, lowering->graph->span);
}

bool times_unroll_site(struct lowering *lowering, struct attempt *attempt)
{
    void **place = place_of_site(lowering, attempt->site);
    bool is_new = !*place;
    *place = attempt;
    return is_new;
}

void times_note_seam(struct lowering *lowering, struct ir_node *condition)
{
    *place_of_seam(lowering, condition) = condition;
}

struct judge {
    struct lowering *lowering;
    const bool *is_unfixed;
    bool *is_random; /* in every step and every element */
};

static bool is_random_throughout(const struct judge *judge, const struct ir_node *node)
{
    const bool *is_random = judge->is_random;
    struct ir_node *const *operands = node->operands;
    if (times_never_fixed(node) || node->op == IR_SORT || node->op == IR_CHOLESKY)
        return true;
    if (node->op == IR_ITEM)
        return is_random[operands[0]->id] &&
               (operands[1]->op == IR_END || is_random[operands[1]->id]);
    if (node->op == IR_CHOOSE && *place_of_seam(judge->lowering, operands[0]))
        return is_random[operands[0]->id] ||
               (is_random[operands[1]->id] && is_random[operands[2]->id]);
    if (node->op == IR_CARRIED)
        return is_random[ir_variable_of(node)->initial->id];

    struct ir_node *sources[IR_MOST_SOURCES];
    for (unsigned i = ir_sources(node, sources); i-- > 0;)
        if (is_random[sources[i]->id])
            return true;
    return false;
}

static bool is_mixed(const struct judge *judge, const struct ir_node *node)
{
    return judge->is_unfixed[node->id] && !judge->is_random[node->id];
}

/* A fold over random arrivals has no fixed time but its start, and 0 is on every grid. */
static bool is_random_after_zero(const struct judge *judge, const struct ir_node *times)
{
    if (times->op != IR_STORE || ir_variable_of(times)->next->op != IR_CARRIED)
        return false;
    const struct ir_variable *clock = ir_variable_of(ir_variable_of(times)->next);
    return clock->initial->is_known && clock->initial->known == 0 &&
           judge->is_random[clock->next->id];
}

static void add_mixed_times(const struct judge *judge, time_list times, ir_node_list *mixed)
{
    for (size_t i = 0; i < times.count; i++) {
        struct ir_node *time = times.items[i].node;
        if (!times.items[i].whole && is_mixed(judge, time) && !is_random_after_zero(judge, time))
            PUSH(judge->lowering->work, *mixed, time);
    }
}

static bool carries_mixture(const struct judge *judge, const struct ir_loop *loop, const bool *live)
{
    for (size_t i = 0; live && i < loop->variables.count; i++)
        if (live[i] && is_mixed(judge, loop->variables.items[i].next))
            return true;
    return false;
}

bool times_find_mixed(struct lowering *lowering, const bool *is_unfixed)
{
    struct work *work = lowering->work;
    const struct ir_graph *graph = lowering->graph;
    const struct judge judge = {lowering, is_unfixed, NEW_ARRAY(work, bool, graph->nodes.count)};
    for (size_t id = 0; id < graph->nodes.count; id++)
        judge.is_random[id] =
            is_unfixed[id] && is_random_throughout(&judge, graph->nodes.items[id]);

    ir_node_list mixed = {0};
    add_mixed_times(&judge, lowering->times, &mixed);
    add_mixed_times(&judge, lowering->step_times, &mixed);
    if (!mixed.count)
        return false;

    struct ir_liveness live = ir_find_live(work, graph, mixed, judge.is_random);
    bool is_any_new = false;
    for (size_t i = 0; i < lowering->attempts.count; i++) {
        struct attempt *attempt = lowering->attempts.items[i];
        if (carries_mixture(&judge, attempt->loop, live.variables[attempt->loop->id]))
            is_any_new |= times_unroll_site(lowering, attempt);
    }
    return is_any_new;
}
