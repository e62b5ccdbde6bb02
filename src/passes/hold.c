/* When models take steps of their own, the grid has points between those of dt. Scans and the
 * program's own processes must not see them, so they hold their values there, and their previous
 * point is the last one of dt. An exact process does the same, but only where it pauses. */
#include "ir/rewrite.h"
#include "passes/passes.h"

static bool holds(const struct ir_graph *graph, const struct ir_loop *loop)
{
    return graph->drawing.takes_own_steps && loop && loop->kind == IR_LOOP_PROCESS &&
           (loop->stepping == IR_STEPS_OF_DT || (loop->may_pause && !loop->may_skip_points));
}

static struct ir_node *last_time_stepped(struct ir_graph *graph, struct ir_node *point)
{
    bool keeps_to_dt = ir_loop_of_point(point)->stepping == IR_STEPS_OF_DT;
    return ir_binary(graph, IR_LOOKUP, ir_grid(graph, keeps_to_dt ? IR_GRID_HELD : IR_GRID_PAUSED),
                     point);
}

static struct ir_node *if_stepping(struct ir_graph *graph, struct ir_loop *loop, size_t variable,
                                   struct ir_node *next)
{
    struct ir_node *step = ir_step(graph, loop);
    struct ir_node *now = ir_binary(graph, IR_LOOKUP, ir_grid(graph, IR_GRID_FULL), step);
    return ir_ternary(graph, IR_PICK,
                      ir_binary(graph, IR_EQUAL, last_time_stepped(graph, step), now), next,
                      ir_carried(graph, loop, variable));
}

/* The reader keeps what it saw at its last step, which spares a second walk of the trace. */
static struct ir_node *read_previous(struct ir_graph *graph, struct ir_node read,
                                     struct ir_loop *reader)
{
    if (read.loop->scope.depths >> reader->depth) {
        read.operands[0] = ir_binary(graph, IR_LOCATE, ir_grid(graph, IR_GRID_FULL),
                                     last_time_stepped(graph, read.operands[0]));
        return ir_add(graph, read);
    }
    read.operands[0] = ir_step(graph, reader);
    struct ir_variable kept = {.initial = ir_variable_of(&read)->initial,
                               .next = ir_add(graph, read)};
    return ir_carried(graph, reader, ir_loop_add_variable(graph, reader, kept));
}

static struct ir_node *hold_node(struct ir_rewriter *rewriter, const struct ir_node *old,
                                 struct ir_node draft)
{
    struct ir_graph *graph = rewriter->to;
    bool *is_held = rewriter->state;
    if (draft.op == IR_READ && holds(graph, draft.loop) && !is_held[old->loop->id]) {
        is_held[old->loop->id] = true;
        for (size_t i = 0; i < draft.loop->variables.count; i++) {
            struct ir_variable *variable = &draft.loop->variables.items[i];
            variable->next = if_stepping(graph, draft.loop, i, variable->next);
        }
    }
    bool is_of_grid = draft.op == IR_LOOKUP && draft.operands[0]->op == IR_GRID;
    struct ir_node *point = is_of_grid ? draft.operands[1] : draft.operands[0];
    if ((!is_of_grid && draft.op != IR_READ) || point->op != IR_PREVIOUS ||
        !holds(graph, ir_loop_of_point(point)))
        return ir_add(graph, draft);
    return is_of_grid ? last_time_stepped(graph, point)
                      : read_previous(graph, draft, ir_loop_of_point(point));
}

void pass_hold_between_steps(const struct ir_graph *from, struct ir_graph *to)
{
    ir_rewrite(from, to, hold_node, NEW_ARRAY(to->work, bool, from->loops.count));
}
