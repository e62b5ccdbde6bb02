#include "plan/particles.h"

#include <string.h>

#include "base/diagnostic.h"
#include "ir/rewrite.h"

static bool is_of_process(const struct ir_node *node)
{
    return node->loop && node->loop->kind == IR_LOOP_PROCESS;
}

static struct ir_graph *rewritten(const struct ir_graph *from, const bool *given, ir_rule *rule,
                                  void *state)
{
    struct ir_graph *to = ir_graph_new(from->work);
    ir_rewrite_above(from, given, to, rule, state);
    return to;
}

/* Only the first date's grid has time 0. What is read there is the start, which a particle can
 * keep.
 */
static struct ir_node *resolve_start(struct ir_rewriter *rewriter, const struct ir_node *old,
                                     struct ir_node draft)
{
    (void)old;
    struct ir_graph *graph = rewriter->to;
    struct ir_node *const *operands = draft.operands;
    if (draft.op == IR_LOCATE && operands[1]->is_known && operands[1]->known == 0)
        return ir_point(graph, 0);
    if (draft.op == IR_LOOKUP && operands[0]->op == IR_GRID && ir_is_constant(operands[1], 0))
        return ir_constant(graph, IR_REAL, 0);
    if (draft.op == IR_READ && is_of_process(&draft) && ir_is_constant(operands[0], 0))
        return ir_variable_of(&draft)->initial;
    return ir_add(graph, draft);
}

static bool is_date(const struct ir_node *node, const struct filter *filter)
{
    return node->op == IR_PARAMETER && node->parameter == filter->date->parameter;
}

/* With `by_processes`, all that changes from date to date; without, what the date itself moves. */
static const bool *find_moving(const struct ir_graph *graph, const struct filter *filter,
                               bool by_processes)
{
    bool *marks = NEW_ARRAY(graph->work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++)
        marks[id] = is_date(graph->nodes.items[id], filter) ||
                    (by_processes && is_of_process(graph->nodes.items[id]));
    ir_spread(graph, marks, NULL);
    return marks;
}

/* The numbers that are drawn once, at the start. */
static const bool *find_drawn_once(const struct ir_graph *graph, const struct filter *filter)
{
    const bool *moves = find_moving(graph, filter, true);
    bool *marks = ir_find_varying(graph->work, graph);
    for (size_t id = 0; id < graph->nodes.count; id++)
        marks[id] &= !moves[id];
    return marks;
}

/* A vector that is drawn once would be drawn again wherever a loop reads it. */
static struct ir_node *store_vectors(struct ir_rewriter *rewriter, const struct ir_node *old,
                                     struct ir_node draft)
{
    const bool *is_drawn_once = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    const struct ir_variable *variable = ir_variable_of(old);
    if (old->op != IR_READ || is_of_process(old) || old->operands[0]->op == IR_CONSTANT ||
        old->type != IR_REAL || variable->scope.depths || !is_drawn_once[variable->next->id])
        return ir_add(graph, draft);
    struct ir_node *row = draft.size
                              ? ir_flatten(graph, draft.operands[0], draft.size, ir_point(graph, 0))
                              : draft.operands[0];
    return ir_slice(graph, ir_store(graph, draft.loop, draft.variable), row, draft.size);
}

static _Noreturn void refuse_other_time(struct work *work, const struct filter *filter,
                                        const struct ir_node *node, const char *what)
{
    fail(work, ERROR_FILTER, *(node->span ? node->span : filter->span),
         "carry what it needs in the state of `iterate` or `scan`",
         "a filter's process %s: it can read a trace only at its own `t`, or in a step of "
         "`iterate` at "
         "`t - dt`, and not at another time",
         what);
}

/* Returns the point of the date, or NULL if no trace is read there. */
static struct ir_node *check_reads(const struct ir_graph *graph, const struct filter *filter)
{
    struct work *work = graph->work;
    const bool *live = ir_find_live(work, graph, graph->outputs, NULL).nodes;
    const bool *is_dated = find_moving(graph, filter, false);
    struct ir_node *date = NULL;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        struct ir_node *node = graph->nodes.items[id];
        if (live[id] && node->op == IR_LOCATE) {
            const struct ir_node *time = node->operands[1];
            if (time->op != IR_LOOKUP || !is_date(time->operands[0], filter))
                refuse_other_time(work, filter, node, "looks away from the present");
            date = node;
        }
        if (!live[id] || !is_of_process(node) || !ir_variable_of(node))
            continue;
        if (is_dated[ir_variable_of(node)->initial->id] || is_dated[ir_variable_of(node)->next->id])
            refuse_other_time(work, filter, node, "has a scan that depends on when it is read");
        if (node->loop->scope.depths)
            refuse_other_time(work, filter, node, "starts a trace afresh in a step or a long map");
    }
    return date;
}

/* A number or a table of the state. */
struct part {
    const struct ir_node *node; /* what is drawn once, or any node of a process's variable */
    size_t first_column;
};

struct cut {
    const bool *is_given; /* by node id: it is drawn once, and can be kept */
    LIST(struct part) parts;
    struct map places; /* of parts, by node or by variable */
};

static const void *key_of_part(const struct cut *cut, const struct ir_node *node)
{
    return cut->is_given[node->id] ? (const void *)node : ir_variable_of(node);
}

static bool is_part(const struct cut *cut, const struct ir_node *node)
{
    return cut->is_given[node->id] ||
           (is_of_process(node) && ir_variable_of(node) && node->type != IR_GENERATOR);
}

/* Within a step, a variable does not need its start. */
static unsigned follow_step(const struct ir_node *node, struct ir_node *sources[IR_MOST_SOURCES],
                            const void *data)
{
    const struct cut *cut = data;
    if (cut->is_given[node->id])
        return 0;
    unsigned count = ir_sources(node, sources);
    if (is_part(cut, node))
        sources[ir_arity(node)] = ir_variable_of(node)->next;
    return count;
}

static size_t find_parts(const struct ir_graph *graph, const struct filter *filter, struct cut *cut)
{
    struct work *work = graph->work;
    const bool *is_drawn_once = find_drawn_once(graph, filter);
    bool *is_given = NEW_ARRAY(work, bool, graph->nodes.count);
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        is_given[id] = is_drawn_once[id] && !node->scope.depths &&
                       (node->type == IR_REAL || (node->type == IR_BOOL && !node->size));
    }
    cut->is_given = is_given;
    const bool *needed = ir_mark_from_outputs(work, graph, follow_step, cut);
    size_t columns = 0;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        bool is_sample = node->op == IR_DRAW_NORMAL || node->op == IR_DRAW_UNIFORM;
        if (needed[id] && is_sample && is_drawn_once[id] && !is_given[id])
            fail(work, ERROR_FILTER, *filter->span, "put them in the state of `iterate`",
                 "a filter's particles cannot keep the samples that this process draws at its "
                 "start");
        if (!needed[id] || !is_part(cut, node))
            continue;
        void **place = map_place_of_pair(work, &cut->places, key_of_part(cut, node), NULL);
        if (*place)
            continue;
        PUSH(work, cut->parts, {node, columns});
        *place = memcpy(NEW(work, struct part), &LAST(cut->parts), sizeof(struct part));
        columns += ir_width(node);
    }
    return columns;
}

static struct ir_node *load(struct ir_graph *graph, const struct part *part)
{
    ir_node_list columns = {0};
    for (size_t i = 0; i < ir_width(part->node); i++)
        PUSH(graph->work, columns, ir_column(graph, part->first_column + i));
    if (part->node->size)
        return ir_pack(graph, columns);
    return part->node->type == IR_BOOL
               ? ir_binary(graph, IR_UNEQUAL, *columns.items, ir_constant(graph, IR_REAL, 0))
               : *columns.items;
}

static struct ir_node *resume(struct ir_rewriter *rewriter, const struct ir_node *old,
                              struct ir_node draft)
{
    struct cut *cut = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    const struct part *part = is_part(cut, old) ? *map_place_of_pair(graph->work, &cut->places,
                                                                     key_of_part(cut, old), NULL)
                                                : NULL;
    /* One that is no part is needed only for a start, which is replaced below. */
    if (cut->is_given[old->id])
        return part ? load(graph, part) : ir_blank(graph, old->type, old->size);
    if (old->op != IR_READ || !is_of_process(old))
        return ir_add(graph, draft);
    const struct ir_loop *process = old->loop;
    for (size_t i = 0; i < process->variables.count; i++) {
        part = *map_place_of_pair(graph->work, &cut->places, &process->variables.items[i], NULL);
        if (part)
            draft.loop->variables.items[rewriter->variables[process->id][i]].initial =
                load(graph, part);
    }
    return ir_add(graph, draft);
}

static struct ir_node *as_number(struct ir_graph *graph, struct ir_node *node)
{
    return node->type == IR_BOOL ? ir_unary(graph, IR_INDICATOR, node) : node;
}

/* Whether a step's `next` is always what the variable was. */
static bool is_unchanged(const struct ir_node *next, const struct ir_variable *variable)
{
    return next->op == IR_CARRIED && ir_variable_of(next) == variable;
}

static const struct state_number *describe_state(const struct ir_graph *graph,
                                                 const struct cut *cut, size_t state)
{
    struct work *work = graph->work;
    const bool *is_random = ir_find_varying(work, graph);
    struct state_number *numbers = NEW_ARRAY(work, struct state_number, state + 1);
    for (size_t i = 0; i < cut->parts.count; i++) {
        const struct ir_node *node = cut->parts.items[i].node;
        const struct ir_variable *variable = cut->is_given[node->id] ? NULL : ir_variable_of(node);
        for (size_t j = 0; j < ir_width(node); j++)
            numbers[cut->parts.items[i].first_column + j] = (struct state_number){
                is_random[node->id], !variable || is_unchanged(variable->next, variable)};
    }
    return numbers;
}

struct particles particles_new(struct work *work, const struct filter *filter)
{
    struct ir_graph *graph = rewritten(filter->lowered.graph, NULL, resolve_start, NULL);
    graph = rewritten(graph, NULL, store_vectors, (void *)find_drawn_once(graph, filter));
    struct ir_node *date = check_reads(graph, filter);
    struct cut cut = {0};
    size_t state = find_parts(graph, filter, &cut), nodes = graph->nodes.count;

    const struct state_number *numbers = describe_state(graph, &cut, state);
    ir_node_list starts = {0}, nexts = {0};
    for (size_t i = 0; i < cut.parts.count; i++) {
        struct ir_node *node = (struct ir_node *)cut.parts.items[i].node;
        bool stays = cut.is_given[node->id];
        const struct ir_node read = {IR_READ, .operands = {date}, .loop = node->loop,
                                     .variable = node->variable};
        PUSH(work, starts, as_number(graph, stays ? node : ir_variable_of(node)->initial));
        PUSH(work, nexts, as_number(graph, stays ? node : ir_add(graph, read)));
    }
    if (!state) {
        PUSH(work, starts, ir_constant(graph, IR_REAL, 0));
        PUSH(work, nexts, LAST(starts));
    }
    for (size_t i = 0; i < graph->outputs.count; i++)
        PUSH(work, nexts, graph->outputs.items[i]);
    cut.is_given = memcpy(NEW_ARRAY(work, bool, graph->nodes.count), cut.is_given, nodes);

    graph->outputs = nexts;
    struct ir_graph *step = rewritten(graph, cut.is_given, resume, &cut);
    step->sites.uniforms = step->sites.normals = 0;
    graph->outputs = starts;
    return (struct particles){state ? state : 1, numbers, graph, step};
}
