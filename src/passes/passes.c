#include "passes/passes.h"

#include <string.h>

#include "base/diagnostic.h"
#include "ir/verify.h"

static const struct pass {
    const char *name;
    ir_pass *run;
    enum optimisation needs;
    enum ir_stage leaves;
} passes[] = {
    {"step_between_dates", pass_step_between_dates, OPTIMISE_NOTHING, IR_STAGE_LOWERED},
    {"hold_between_steps", pass_hold_between_steps, OPTIMISE_NOTHING, IR_STAGE_LOWERED},
    {"assign_streams", pass_assign_streams, OPTIMISE_NOTHING, IR_STAGE_DRAWN},
    {"simplify", pass_simplify, OPTIMISE_IN_PLACE, IR_STAGE_DRAWN},
    {"compute_elements", pass_compute_elements, OPTIMISE_FULLY, IR_STAGE_DRAWN},
    {"store_vectors", pass_store_vectors, OPTIMISE_IN_PLACE, IR_STAGE_DRAWN},
    {"compare_logarithms", pass_compare_logarithms, OPTIMISE_FULLY, IR_STAGE_DRAWN},
    {"tabulate", pass_tabulate, OPTIMISE_FULLY, IR_STAGE_DRAWN},
    /* Dropping what tabulating left unused frees some recipes from their surroundings. */
    {"simplify_tabulated", pass_simplify, OPTIMISE_FULLY, IR_STAGE_DRAWN},
    {"fuse", pass_fuse, OPTIMISE_NOTHING, IR_STAGE_FUSED},
    {"carry_logarithms", pass_carry_logarithms, OPTIMISE_FULLY, IR_STAGE_FUSED},
    {"simplify_fused", pass_simplify, OPTIMISE_IN_PLACE, IR_STAGE_FUSED},
    {"use_faster_forms", pass_use_faster_forms, OPTIMISE_FULLY, IR_STAGE_FUSED},
    {"skip_zero_weights", pass_skip_zero_weights, OPTIMISE_FULLY, IR_STAGE_FUSED},
};

static const struct ir_graph *run_first(struct work *work, const struct ir_graph *graph,
                                        enum optimisation level, size_t count)
{
    ir_verify(work, graph, IR_STAGE_LOWERED, "lowering");
    for (size_t i = 0; i < count; i++) {
        if (passes[i].needs > level)
            continue;
        struct ir_graph *next = ir_graph_new(work);
        next->drawing = graph->drawing;
        next->sweep = graph->sweep;
        passes[i].run(graph, next);
        ir_verify(work, next, passes[i].leaves, passes[i].name);
        graph = next;
    }
    return graph;
}

const struct ir_graph *passes_run(struct work *work, const struct ir_graph *graph,
                                  enum optimisation level)
{
    return run_first(work, graph, level, COUNT_OF(passes));
}

const struct ir_graph *passes_run_until(struct work *work, const struct ir_graph *graph,
                                        const char *last)
{
    struct text names = {.work = work};
    for (size_t count = 0; count <= COUNT_OF(passes); count++) {
        const char *name = count ? passes[count - 1].name : "lower";
        if (strcmp(name, last) == 0)
            return run_first(work, graph, OPTIMISE_FULLY, count);
        text_add(&names, "%s%s", count ? ", " : "in order, they are ", name);
    }
    fail(work, ERROR_ARGUMENT, NO_SPAN, names.bytes, "there is no pass `%s`", last);
}
