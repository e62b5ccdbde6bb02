#include "engine/interpreter.h"

#include "plan/fragment.h"
#include "statistics/tally.h"

struct sums {
    double shift, sum, squares;
};

struct interpreter {
    struct simulator simulator;
    const struct binding *const *bindings;
    struct ir_machine *machine;
    const struct streams *streams;
    double *outputs;
    struct sums *sums;
    double *summary;
    double *values; /* NULL unless they are kept */
};

static void add_path(struct interpreter *interpreter, size_t lane, size_t place)
{
    bool has_failed = false;
    ir_machine_outputs(interpreter->machine, lane, interpreter->outputs);
    for (size_t i = 0; i < interpreter->simulator.outputs; i++) {
        struct sums *sums = &interpreter->sums[i];
        struct digest *digest = &digests_of(interpreter->summary)[i];
        double value = interpreter->outputs[i];
        if (interpreter->values)
            interpreter->values[i * BLOCK_PATHS + place] = value;
        if (place == 0) {
            *sums = (struct sums){.shift = value};
            *digest = digest_of_values(NULL, 0);
        }
        digest_deal(digest, place % STRANDS, value);
        sums->sum += value - sums->shift;
        sums->squares += (value - sums->shift) * (value - sums->shift);
        has_failed |= !isfinite(value);
    }
    if (has_failed && interpreter->summary[SUMMARY_FAILURES]++ == 0)
        interpreter->summary[SUMMARY_FIRST_FAILURE] = (double)place;
}

static spl_status launch(struct simulator *simulator, uint64_t block, size_t blocks,
                         struct launched *launched)
{
    (void)blocks; /* always one */
    struct interpreter *interpreter = (struct interpreter *)simulator;
    struct ir_machine *machine = interpreter->machine;
    uint64_t row_blocks = blocks_for(simulator->paths),
             first_path = block % row_blocks * BLOCK_PATHS;
    size_t count = paths_in_block(simulator->paths, block);
    binding_load(interpreter->bindings[block / row_blocks], machine);
    interpreter->summary[SUMMARY_FAILURES] = 0;
    for (size_t place = 0; place < count; place += machine->lanes) {
        if (!binding_run_paths(machine, interpreter->streams, first_path + place))
            return SPL_CANCELLED;
        for (size_t lane = 0; lane < machine->lanes && place + lane < count; lane++)
            add_path(interpreter, lane, place + lane);
    }

    for (size_t i = 0; i < simulator->outputs; i++) {
        struct sums sums = interpreter->sums[i];
        digests_of(interpreter->summary)[i].moments =
            moments_of_sums((double)count, sums.shift, sums.sum, sums.squares);
    }
    *launched = (struct launched){interpreter->summary, interpreter->values};
    return SPL_OK;
}

struct simulator *interpreter_new(struct work *work, struct simulation simulation)
{
    const struct binding *first = simulation.bindings[0];
    size_t outputs = fragment_numbers(first->plan->path->results);
    struct interpreter *interpreter = NEW(work, struct interpreter);
    *interpreter = (struct interpreter){
        .simulator = {outputs, simulation.rows, simulation.paths, 1, 1, .launch = launch},
        .bindings = simulation.bindings,
        .machine = binding_machine(work, first, paths_in_block(simulation.paths, 0)),
        .streams = simulation.streams,
        .outputs = NEW_ARRAY(work, double, outputs),
        .sums = NEW_ARRAY(work, struct sums, outputs),
        .summary = NEW_ARRAY(work, double, summary_size(outputs)),
        .values = simulation.keeps_values ? NEW_ARRAY(work, double, outputs *BLOCK_PATHS) : NULL,
    };
    return &interpreter->simulator;
}
