#include "plan/reference.h"

/* Enough to spread the cost of dispatching an operator, and few enough to stay in the cache. */
enum { LANES = 64 };

struct sums {
    double shift, sum, squares;
};

struct reference {
    struct simulator simulator;
    struct ir_machine *machine;
    const struct streams *streams;
    struct sums *sums;
    double *summary;
};

static void add_path(struct reference *reference, size_t lane, size_t place)
{
    bool has_failed = false;
    for (size_t i = 0; i < reference->simulator.outputs; i++) {
        struct sums *sums = &reference->sums[i];
        double value = ir_machine_result(reference->machine, i)[lane].number;
        if (place == 0)
            *sums = (struct sums){.shift = value};
        sums->sum += value - sums->shift;
        sums->squares += (value - sums->shift) * (value - sums->shift);
        has_failed |= !isfinite(value);
    }
    if (has_failed && reference->summary[SUMMARY_FAILURES]++ == 0)
        reference->summary[SUMMARY_FIRST_FAILURE] = (double)place;
}

static spl_status launch(struct simulator *simulator, uint64_t first_path, uint64_t path_count,
                         const double **summaries)
{
    struct reference *reference = (struct reference *)simulator;
    struct ir_machine *machine = reference->machine;
    uint64_t state = streams_state(reference->streams, first_path);
    reference->summary[SUMMARY_FAILURES] = 0;
    for (size_t place = 0; place < path_count; place += machine->lanes) {
        for (size_t lane = 0; lane < machine->lanes; lane++) {
            machine->paths[lane].state = state;
            state = mwc64x_jump(state, reference->streams->jumps[0]);
        }
        if (!ir_machine_run(machine))
            return SPL_CANCELLED;
        for (size_t lane = 0; lane < machine->lanes && place + lane < path_count; lane++)
            add_path(reference, lane, place + lane);
    }

    for (size_t i = 0; i < simulator->outputs; i++) {
        struct sums sums = reference->sums[i];
        struct moments block =
            moments_of_sums((double)path_count, sums.shift, sums.sum, sums.squares);
        memcpy(reference->summary + summary_size(i), &block, sizeof block);
    }
    *summaries = reference->summary;
    return SPL_OK;
}

struct simulator *reference_new(struct work *work, const struct binding *binding,
                                const struct streams *streams)
{
    size_t outputs = binding->plan->path->results.count;
    struct reference *reference = NEW(work, struct reference);
    *reference = (struct reference){
        .simulator = {.outputs = outputs, .fewest_blocks = 1, .most_blocks = 1, .launch = launch},
        .machine = binding_machine(work, binding, binding->plan->is_random ? LANES : 1),
        .streams = streams,
        .sums = NEW_ARRAY(work, struct sums, outputs),
        .summary = NEW_ARRAY(work, double, summary_size(outputs)),
    };
    return &reference->simulator;
}
