/* Moves each exact process that is read at fixed times only onto the grid of those times, so that a
 * European option takes one step. */
#include "ir/rewrite.h"
#include "passes/passes.h"

static struct ir_node *move_to_dates(struct ir_rewriter *rewriter, const struct ir_node *old,
                                     struct ir_node draft)
{
    (void)old;
    struct ir_graph *graph = rewriter->to;
    if (draft.op == IR_LOOKUP) {
        const struct ir_loop *process = ir_loop_of_point(draft.operands[1]);
        if (process && process->may_skip_points)
            draft.operands[0] = ir_grid(graph, IR_GRID_DATES);
    }
    if (draft.op == IR_READ && draft.loop->may_skip_points) {
        draft.loop->grid = IR_GRID_DATES;
        struct ir_node *point = draft.operands[0];
        const struct ir_loop *reader = ir_loop_of_point(point);
        graph->span = point->span;
        struct ir_node *time =
            reader ? ir_binary(graph, IR_LOOKUP, ir_grid(graph, IR_GRID_FULL), point)
                   : point->operands[1];
        if (!reader || !reader->may_skip_points)
            draft.operands[0] = ir_binary(graph, IR_LOCATE, ir_grid(graph, IR_GRID_DATES), time);
    }
    return ir_add(graph, draft);
}

void pass_step_between_dates(const struct ir_graph *from, struct ir_graph *to)
{
    ir_rewrite(from, to, move_to_dates, NULL);
}
