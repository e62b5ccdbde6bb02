#include "plan/plan.h"

#include <string.h>

#include "base/bounds.h"
#include "base/diagnostic.h"
#include "ir/rewrite.h"

static struct ir_node *make_column(struct ir_rewriter *rewriter, const struct ir_node *old,
                                   struct ir_node draft)
{
    const bool *is_column = rewriter->state;
    if (old->op == IR_PARAMETER && is_column[old->parameter])
        draft.op = IR_COLUMN;
    return ir_add(rewriter->to, draft);
}

struct ir_graph *plan_lowered(struct work *work, const struct model *model, struct variant variant)
{
    if (variant.stage) {
        struct ir_graph *graph = NEW(work, struct ir_graph);
        *graph = *(variant.stage == STAGE_START ? model->particles.start : model->particles.step);
        graph->drawing = (struct ir_drawing){variant.sampling,
                                             .takes_own_steps = model->filter->takes_own_steps};
        return graph;
    }
    struct ir_graph whole = *model->lowered.graph, *graph = ir_graph_new(work);
    whole.outputs = variant.outputs.count ? variant.outputs : whole.outputs;
    if (variant.columns)
        ir_rewrite(&whole, graph, make_column, (void *)variant.columns);
    else
        *graph = *gathering_apply(work, &model->gathering, &whole);
    graph->drawing = (struct ir_drawing){variant.sampling, model->takes_own_steps, variant.halving};
    return graph;
}

static void *copy_of(struct work *work, const void *items, size_t count, size_t size)
{
    return items ? memcpy(work_allocate(work, count, size), items, count * size) : NULL;
}

const struct plan *plan_schedule(struct work *work, const struct model *model,
                                 struct variant variant, const struct ir_graph *fused)
{
    variant.columns = copy_of(work, variant.columns, model->entry->parameters.count, sizeof(bool));
    variant.outputs.items = (struct ir_node **)copy_of(
        work, (void *)variant.outputs.items, variant.outputs.count, sizeof(struct ir_node *));
    if (model->options.has_open_lengths) {
        struct ir_graph *open = ir_graph_new(work);
        pass_open_lengths(fused, open);
        fused = open;
    }
    struct plan *plan = NEW(work, struct plan);
    *plan = (struct plan){model, variant, IR_GRID_DATES, .varying = ir_find_varying(work, fused)};
    bool *is_per_run = NEW_ARRAY(work, bool, fused->nodes.count);
    for (size_t id = 0; id < fused->nodes.count; id++) {
        const struct ir_node *node = fused->nodes.items[id];
        const struct ir_loop *loop = node->loop;
        if (loop && loop->kind == IR_LOOP_WALK && !loop->length && loop->grid == IR_GRID_FULL)
            plan->longest_grid = IR_GRID_FULL;
        is_per_run[id] = !plan->varying[id] && !node->scope.depths && !ir_is_immediate(node);
    }
    plan->path = ir_schedule(work, fused, fused->outputs, is_per_run);
    plan->setup = ir_schedule(work, fused, plan->path->inputs, NULL);
    return plan;
}

void plan_limit_tables(struct work *work, const struct plan *plan, const char *hint)
{
    if (ir_table_numbers(plan->path) > LIMIT_PATH_NUMBERS)
        fail_limit(work, plan->model->entry->definition->span, hint,
                   "each path has to keep more than", LIMIT_PATH_NUMBERS, "numbers");
}

const struct plan *plan_compile(struct work *work, const struct model *model,
                                struct variant variant)
{
    const struct ir_graph *fused =
        passes_run(work, plan_lowered(work, model, variant), OPTIMISE_FULLY);
    const struct plan *plan =
        plan_schedule(work, variant.stage ? model->filter : model, variant, fused);
    if (!variant.outputs.count && !variant.columns)
        plan_limit_tables(work, plan, "a vector that is only mapped and folded is not kept");
    return plan;
}

static bool are_same(const void *a, const void *b, size_t size)
{
    return a && b ? memcmp(a, b, size) == 0 : a == b;
}

bool plan_is_of(const struct plan *plan, struct variant variant)
{
    struct variant own = plan->variant;
    return is_same_sampling(own.sampling, variant.sampling) && own.halving == variant.halving &&
           own.stage == variant.stage && own.outputs.count == variant.outputs.count &&
           are_same((void *)own.outputs.items, (void *)variant.outputs.items,
                    own.outputs.count * sizeof(struct ir_node *)) &&
           are_same(own.columns, variant.columns, plan->model->entry->parameters.count);
}
