#include "plan/reference.h"

#include "plan/fragment.h"

struct sums {
    double shift, sum, squares;
};

struct reference {
    struct simulator simulator;
    const struct binding *const *bindings;
    struct ir_machine *machine;
    const struct streams *streams;
    double *outputs;
    struct sums *sums;
    double *summary;
    double *values; /* NULL unless they are kept */
};

bool reference_run(struct ir_machine *machine, const struct streams *streams, uint64_t first_path)
{
    streams_paths(streams, first_path, machine->lanes, machine->paths);
    return ir_machine_run(machine);
}

size_t reference_find_failure(struct work *work, const struct binding *binding,
                              const struct streams *streams, uint64_t path, double *value)
{
    struct ir_machine *machine = binding_machine(work, binding, 1);
    if (!reference_run(machine, streams, path))
        work_stop(work, SPL_CANCELLED);
    size_t count = count_numbers(binding->plan->path->results);
    double *results = NEW_ARRAY(work, double, count);
    ir_machine_outputs(machine, 0, results);
    for (size_t i = 0; i < count; i++) {
        *value = results[i];
        if (!isfinite(*value))
            return i;
    }
    return NO_FAILURE;
}

static void add_path(struct reference *reference, size_t lane, size_t place)
{
    bool has_failed = false;
    ir_machine_outputs(reference->machine, lane, reference->outputs);
    for (size_t i = 0; i < reference->simulator.outputs; i++) {
        struct sums *sums = &reference->sums[i];
        struct digest *digest = &digests_of(reference->summary)[i];
        double value = reference->outputs[i];
        if (reference->values)
            reference->values[i * BLOCK_PATHS + place] = value;
        if (place == 0) {
            *sums = (struct sums){.shift = value};
            *digest = digest_of_values(NULL, 0);
        }
        digest_deal(digest, place % STRANDS, value);
        sums->sum += value - sums->shift;
        sums->squares += (value - sums->shift) * (value - sums->shift);
        has_failed |= !isfinite(value);
    }
    if (has_failed && reference->summary[SUMMARY_FAILURES]++ == 0)
        reference->summary[SUMMARY_FIRST_FAILURE] = (double)place;
}

static spl_status launch(struct simulator *simulator, uint64_t block, size_t blocks,
                         struct launched *launched)
{
    (void)blocks; /* always one */
    struct reference *reference = (struct reference *)simulator;
    struct ir_machine *machine = reference->machine;
    uint64_t row_blocks = blocks_for(simulator->paths),
             first_path = block % row_blocks * BLOCK_PATHS;
    uint64_t left = simulator->paths - first_path;
    size_t count = left < BLOCK_PATHS ? (size_t)left : BLOCK_PATHS;
    binding_load(reference->bindings[block / row_blocks], machine);
    reference->summary[SUMMARY_FAILURES] = 0;
    for (size_t place = 0; place < count; place += machine->lanes) {
        if (!reference_run(machine, reference->streams, first_path + place))
            return SPL_CANCELLED;
        for (size_t lane = 0; lane < machine->lanes && place + lane < count; lane++)
            add_path(reference, lane, place + lane);
    }

    for (size_t i = 0; i < simulator->outputs; i++) {
        struct sums sums = reference->sums[i];
        digests_of(reference->summary)[i].moments =
            moments_of_sums((double)count, sums.shift, sums.sum, sums.squares);
    }
    *launched = (struct launched){reference->summary, reference->values};
    return SPL_OK;
}

struct simulator *reference_new(struct work *work, const struct binding *const *bindings,
                                size_t rows, const struct streams *streams, uint64_t paths,
                                bool keeps_values)
{
    size_t outputs = count_numbers(bindings[0]->plan->path->results);
    struct reference *reference = NEW(work, struct reference);
    *reference = (struct reference){
        .simulator = {outputs, rows, paths, .fewest_blocks = 1, .most_blocks = 1, .launch = launch},
        .bindings = bindings,
        .machine =
            binding_machine(work, bindings[0], paths < BLOCK_PATHS ? (size_t)paths : BLOCK_PATHS),
        .streams = streams,
        .outputs = NEW_ARRAY(work, double, outputs),
        .sums = NEW_ARRAY(work, struct sums, outputs),
        .summary = NEW_ARRAY(work, double, summary_size(outputs)),
        .values = keeps_values ? NEW_ARRAY(work, double, outputs *BLOCK_PATHS) : NULL,
    };
    return &reference->simulator;
}
