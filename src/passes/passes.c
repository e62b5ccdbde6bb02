#include "passes/passes.h"

#include "ir/verify.h"

static const struct pass {
    const char *name;
    void (*run)(const struct ir_graph *from, struct ir_graph *to);
    enum optimisation needs;
    enum ir_stage leaves;
} passes[] = {
    {"step_between_dates", step_between_dates, OPTIMISE_NOTHING, IR_STAGE_LOWERED},
    {"hold_between_steps", hold_between_steps, OPTIMISE_NOTHING, IR_STAGE_LOWERED},
    {"assign_words", assign_words, OPTIMISE_NOTHING, IR_STAGE_DRAWN},
    {"simplify", simplify, OPTIMISE_IN_PLACE, IR_STAGE_DRAWN},
    {"store_vectors", store_vectors, OPTIMISE_IN_PLACE, IR_STAGE_DRAWN},
    {"compare_logarithms", compare_logarithms, OPTIMISE_FULLY, IR_STAGE_DRAWN},
    {"tabulate", tabulate, OPTIMISE_FULLY, IR_STAGE_DRAWN},
    /* Dropping what tabulating left unused frees some recipes from their surroundings. */
    {"simplify", simplify, OPTIMISE_FULLY, IR_STAGE_DRAWN},
    {"fuse", fuse, OPTIMISE_NOTHING, IR_STAGE_FUSED},
    {"carry_logarithms", carry_logarithms, OPTIMISE_FULLY, IR_STAGE_FUSED},
    {"simplify", simplify, OPTIMISE_IN_PLACE, IR_STAGE_FUSED},
    {"use_faster_forms", use_faster_forms, OPTIMISE_FULLY, IR_STAGE_FUSED},
};

const struct ir_graph *run_passes(struct work *work, const struct ir_graph *graph,
                                  enum optimisation level)
{
    ir_verify(work, graph, IR_STAGE_LOWERED, "lowering");
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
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
