#include "plan/gather.h"

#include <math.h>

#include "base/bounds.h"
#include "ir/rewrite.h"
#include "plan/grid.h"

/* A cursor may cover the path this many times. The tables leave room for the program's own. */
enum { MOST_PASSES = 2, MOST_GATHERED_NUMBERS = LIMIT_PATH_NUMBERS / 2 };

/* The time of one step, if these are the times of all a loop's steps. */
static const struct ir_node *time_of_step(const struct ir_node *times)
{
    /* A `pick` masks the padding of a ragged vector. */
    while (times->op == IR_STORE || (times->op == IR_PICK && ir_is_constant(times->operands[2], 0)))
        times = times->op == IR_STORE ? ir_variable_of(times)->next : times->operands[1];
    return times;
}

/* Whether a loop that the process lies outside of reads it at a time of its own. */
static bool has_cursor(const struct ir_node *node)
{
    if (node->op != IR_READ || node->loop->kind != IR_LOOP_PROCESS ||
        node->operands[0]->op != IR_LOCATE)
        return false;
    const struct ir_loop *reader = node->operands[0]->scope.innermost;
    return reader && node->loop->scope.depths >> reader->depth == 0;
}

struct gathering gathering_find(struct work *work, const struct lowered *lowered)
{
    const struct ir_graph *graph = lowered->graph;
    struct dated_read *of_time = NEW_ARRAY(work, struct dated_read, graph->nodes.count);
    for (size_t i = 0, first = 0; i < lowered->fixed_times.count; i++) {
        const struct ir_node *times = lowered->fixed_times.items[i];
        of_time[time_of_step(times)->id] =
            (struct dated_read){.first = first, .count = ir_width(times)};
        first += ir_width(times);
    }

    struct gathering gathering = {0};
    ir_node_list roots = {0};
    for (size_t i = 0; i < graph->outputs.count; i++)
        PUSH(work, roots, graph->outputs.items[i]);
    for (size_t i = 0; i < lowered->fits.count; i++)
        PUSH(work, roots, lowered->fits.items[i].inputs);
    const bool *live = ir_find_live(work, graph, roots, NULL).nodes;
    for (size_t id = 0; id < graph->nodes.count; id++) {
        const struct ir_node *node = graph->nodes.items[id];
        if (!live[id] || !has_cursor(node))
            continue;
        struct dated_read read = of_time[time_of_step(node->operands[0]->operands[1])->id];
        read.node = node;
        read.is_repeated = node->scope.innermost->scope.depths > node->loop->scope.depths;
        if (read.count)
            PUSH(work, gathering.reads, read);
    }
    return gathering;
}

static bool walks_too_far(const double *times, size_t count)
{
    double walked = 0, reached = 0, latest = 0;
    for (size_t i = 0; i < count; i++) {
        double time = times[i] > 0 && isfinite(times[i]) ? times[i] : 0;
        walked += time < reached ? time : time - reached;
        reached = time;
        latest = fmax(latest, time);
    }
    return walked > MOST_PASSES * latest;
}

static bool wants_gathering(const struct dated_read *read, const double *times)
{
    size_t steps = read->node->scope.innermost->length;
    bool wants = read->is_repeated;
    for (size_t first = 0; !wants && first < read->count; first += steps)
        wants = walks_too_far(times + read->first + first, steps);
    return wants;
}

static size_t count_dates(struct work *work, const double *times, size_t count)
{
    return (size_t)grid_of_dates(work, times, count)[-1];
}

/* Marks each read that wants a table, while there is room. */
static bool *mark_reads(struct work *work, const struct gathering *gathering, const double *times)
{
    bool *marks = NEW_ARRAY(work, bool, gathering->reads.count);
    struct map kept = {0};
    size_t numbers = 0;
    for (size_t i = 0; i < gathering->reads.count; i++) {
        const struct dated_read *read = &gathering->reads.items[i];
        void **place = map_place_of_pair(work, &kept, ir_variable_of(read->node), NULL);
        size_t more = *place ? 0 : gathering->dates * ir_width(read->node);
        marks[i] = numbers + more <= MOST_GATHERED_NUMBERS && wants_gathering(read, times);
        if (marks[i]) {
            numbers += more;
            *place = marks;
        }
    }
    return marks;
}

void gathering_choose(struct work *work, struct gathering *gathering, const double *times,
                      size_t count)
{
    /* Times that coincide now may differ with other arguments, which should need no new kernel. */
    size_t roomy = 2 * count_dates(work, times, count);
    gathering->dates = roomy < count + 1 ? roomy : count + 1;
    const bool *marks = mark_reads(work, gathering, times);
    for (size_t i = 0; i < gathering->reads.count; i++)
        gathering->reads.items[i].is_gathered = marks[i];
}

static bool gathers_any(const struct gathering *gathering)
{
    for (size_t i = 0; i < gathering->reads.count; i++)
        if (gathering->reads.items[i].is_gathered)
            return true;
    return false;
}

bool gathering_suits(struct work *work, const struct gathering *gathering, const double *times,
                     size_t count)
{
    const bool *marks = mark_reads(work, gathering, times);
    for (size_t i = 0; i < gathering->reads.count; i++)
        if (marks[i] && !gathering->reads.items[i].is_gathered)
            return false;
    return !gathers_any(gathering) || count_dates(work, times, count) <= gathering->dates;
}

struct rewriting {
    size_t dates;
    bool *is_gathered;       /* by old node */
    struct ir_loop **keeper; /* by old process */
};

static struct ir_loop *open_sequence(struct ir_graph *graph, struct ir_loop *outer, size_t length)
{
    struct ir_loop *loop = ir_loop_open(graph, IR_LOOP_SEQUENCE, outer);
    loop->length = length;
    return loop;
}

static void add_output(struct ir_graph *graph, struct ir_loop *loop, struct ir_node *value)
{
    struct ir_variable variable = {.initial = ir_blank(graph, IR_REAL, value->size), .next = value};
    ir_loop_add_variable(graph, loop, variable);
}

/* A sequence of the process's variables at each date. Any room left over repeats the last. */
static struct ir_loop *keep_at_dates(struct ir_graph *graph, struct ir_loop *process, size_t room)
{
    struct ir_loop *keeper = open_sequence(graph, process->scope.innermost, room);
    struct ir_node *dates = ir_grid(graph, IR_GRID_DATES), *step = ir_step(graph, keeper);
    struct ir_node *last = ir_unary(graph, IR_PREVIOUS, ir_unary(graph, IR_LENGTH, dates));
    struct ir_node *date =
        ir_ternary(graph, IR_PICK, ir_binary(graph, IR_EARLIER, step, last), step, last);
    struct ir_node *time = ir_binary(graph, IR_LOOKUP, dates, date);
    struct ir_node *point = ir_binary(graph, IR_LOCATE, ir_grid(graph, IR_GRID_FULL), time);
    for (size_t i = 0; i < process->variables.count; i++) {
        struct ir_node *value = ir_add(
            graph,
            (struct ir_node){.op = IR_READ, .loop = process, .variable = i, .operands = {point}});
        value = value->type == IR_BOOL ? ir_unary(graph, IR_INDICATOR, value) : value;
        add_output(graph, keeper, value->type == IR_REAL ? value : time);
    }
    ir_loop_close(keeper);
    return keeper;
}

/* What a read gives, or with `place` that number of the table that it gives. */
static struct ir_node *look_up(struct ir_graph *graph, struct ir_loop *keeper,
                               const struct ir_node *read, struct ir_node *place)
{
    struct ir_node *time = read->operands[0]->operands[1];
    struct ir_node *date = ir_binary(graph, IR_LOCATE, ir_grid(graph, IR_GRID_DATES), time);
    date = ir_binary(graph, IR_LATER, date, ir_point(graph, 0));
    struct ir_node *value = ir_binary(graph, IR_LOOKUP, ir_store(graph, keeper, read->variable),
                                      place ? ir_flatten(graph, date, read->size, place) : date);
    return read->type == IR_BOOL
               ? ir_binary(graph, IR_UNEQUAL, value, ir_constant(graph, IR_REAL, 0))
               : value;
}

static struct ir_node *copy_row(struct ir_graph *graph, struct ir_loop *keeper,
                                const struct ir_node *read)
{
    struct ir_loop *copy = open_sequence(graph, read->operands[0]->scope.innermost, read->size);
    add_output(graph, copy, look_up(graph, keeper, read, ir_step(graph, copy)));
    ir_loop_close(copy);
    return ir_store(graph, copy, 0);
}

static struct ir_node *read_from_table(struct ir_rewriter *rewriter, const struct ir_node *old,
                                       struct ir_node draft)
{
    const struct rewriting *rewriting = rewriter->state;
    struct ir_graph *graph = rewriter->to;
    const struct ir_node *old_read = old->op == IR_LOOKUP ? old->operands[0] : old;
    if (!rewriting->is_gathered[old_read->id])
        return ir_add(graph, draft);

    struct ir_node read = *old_read;
    read.operands[0] = rewriter->nodes[old_read->operands[0]->id];
    read.variable = rewriter->variables[old_read->loop->id][old_read->variable];
    struct ir_loop **keeper = &rewriting->keeper[old_read->loop->id];
    if (!*keeper)
        *keeper = keep_at_dates(graph, rewriter->loops[old_read->loop->id], rewriting->dates);
    if (old->op == IR_LOOKUP)
        return look_up(graph, *keeper, &read, draft.operands[1]);
    return read.size ? copy_row(graph, *keeper, &read) : look_up(graph, *keeper, &read, NULL);
}

const struct ir_graph *gathering_apply(struct work *work, const struct gathering *gathering,
                                       const struct ir_graph *graph)
{
    if (!gathers_any(gathering))
        return graph;
    struct rewriting rewriting = {gathering->dates, NEW_ARRAY(work, bool, graph->nodes.count),
                                  NEW_ARRAY(work, struct ir_loop *, graph->loops.count)};
    for (size_t i = 0; i < gathering->reads.count; i++)
        rewriting.is_gathered[gathering->reads.items[i].node->id] =
            gathering->reads.items[i].is_gathered;
    struct ir_graph *gathered = ir_graph_new(work);
    ir_rewrite(graph, gathered, read_from_table, &rewriting);
    return gathered;
}
