#include "engine/interpreter.h"

#include "kernel/reduction.h"
#include "plan/fragment.h"

/* What the interpreter takes on a typical core, for one path. */
#define SECONDS_OF_A_PATH 10e-9
#define SECONDS_OF_AN_OUTPUT 6e-9
#define SECONDS_OF_A_SAMPLE 25e-9
#define SECONDS_OF_A_SOBOL_SAMPLE 100e-9
#define SECONDS_OF_AN_ADDITION 0.4e-9

enum { METERED_PATHS = 4 };

/* Of one output's deviations from `shift`. They have the order of kernel/estimate.cl's sums. */
struct strands {
    double shift;
    double sums[STRANDS], squares[STRANDS];
};

struct interpreter {
    struct simulator simulator;
    const struct binding *const *bindings;
    struct ir_machine *machine;
    const struct streams *streams;
    double *outputs;
    struct strands *sums;
    double *summary;
    double *values; /* NULL unless they are kept */
    struct states states;
};

static void add_value(struct strands *strands, struct digest *digest, size_t place, double value)
{
    size_t strand = place % STRANDS;
    if (place == 0) {
        *strands = (struct strands){.shift = value};
        digest_zeros(0, digest);
    }
    double deviation = value - strands->shift;
    strands->sums[strand] += deviation;
    strands->squares[strand] = fma(deviation, deviation, strands->squares[strand]);
    digest->least[strand] = value < digest->least[strand] ? value : digest->least[strand];
    digest->greatest[strand] = value > digest->greatest[strand] ? value : digest->greatest[strand];
}

static struct moments moments_of_strands(const struct strands *strands, size_t count)
{
    double sum = 0, squares = 0;
    for (size_t i = 0; i < STRANDS; i++) {
        sum += strands->sums[i];
        squares += strands->squares[i];
    }
    return moments_of_sums((double)count, strands->shift, sum, squares);
}

static void add_path(struct interpreter *interpreter, size_t lane, size_t place)
{
    bool has_failed = false;
    ir_machine_outputs(interpreter->machine, lane, interpreter->outputs);
    for (size_t i = 0; i < interpreter->simulator.outputs; i++) {
        double value = interpreter->outputs[i];
        if (interpreter->values)
            interpreter->values[i * BLOCK_PATHS + place] = value;
        add_value(&interpreter->sums[i], &digests_of(interpreter->summary)[i], place, value);
        has_failed |= !isfinite(value);
    }
    if (has_failed && interpreter->summary[SUMMARY_FAILURES]++ == 0)
        interpreter->summary[SUMMARY_FIRST_FAILURE] = (double)place;
}

/* Whole blocks of one row, which are not summed. */
static spl_status launch_particles(struct simulator *simulator, uint64_t first_block, size_t blocks)
{
    struct interpreter *interpreter = (struct interpreter *)simulator;
    struct ir_machine *machine = interpreter->machine;
    const double *states = (const double *)interpreter->states.array->bytes;
    binding_load(interpreter->bindings[first_block / blocks_for(simulator->paths)], machine);
    for (size_t first = 0; first < blocks * BLOCK_PATHS; first += machine->lanes) {
        size_t block = first / BLOCK_PATHS, place = first % BLOCK_PATHS;
        ir_machine_set_columns(machine,
                               states + block * interpreter->states.columns * BLOCK_PATHS + place,
                               BLOCK_PATHS);
        if (!binding_run_paths(machine, interpreter->streams, first_block * BLOCK_PATHS + first))
            return SPL_CANCELLED;
        double *values = interpreter->values + block * simulator->outputs * BLOCK_PATHS + place;
        for (size_t lane = 0; lane < machine->lanes; lane++) {
            ir_machine_outputs(machine, lane, interpreter->outputs);
            for (size_t i = 0; i < simulator->outputs; i++)
                values[i * BLOCK_PATHS + lane] = interpreter->outputs[i];
        }
    }
    return SPL_OK;
}

static spl_status launch(struct simulator *simulator, uint64_t block, size_t blocks)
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

    for (size_t i = 0; i < simulator->outputs; i++)
        digests_of(interpreter->summary)[i].moments =
            moments_of_strands(&interpreter->sums[i], count);
    return SPL_OK;
}

struct simulator *interpreter_new(struct work *work, struct simulation simulation)
{
    const struct binding *first = simulation.bindings[0];
    size_t outputs = fragment_numbers(first->plan->path->results);
    size_t values = simulation.keeps_values * outputs * BLOCK_PATHS *
                    (simulation.states.columns ? simulation.states.blocks : 1);
    struct interpreter *interpreter = NEW(work, struct interpreter);
    *interpreter = (struct interpreter){
        .simulator = {outputs, simulation.rows, simulation.paths, 1, 1,
                      .launch = simulation.states.columns ? launch_particles : launch},
        .bindings = simulation.bindings,
        .machine = binding_machine(work, first, paths_in_block(simulation.paths, 0)),
        .streams = simulation.streams,
        .outputs = NEW_ARRAY(work, double, outputs),
        .sums = NEW_ARRAY(work, struct strands, outputs),
        .summary = NEW_ARRAY(work, double, summary_size(outputs)),
        .values = values ? NEW_ARRAY(work, double, values) : NULL,
        .states = simulation.states,
    };
    interpreter->simulator.results = (struct results){
        {(char *)interpreter->summary, .size = summary_size(outputs) * sizeof(double)},
        {(char *)interpreter->values, .size = values * sizeof(double)}};
    return &interpreter->simulator;
}

struct meter {
    struct ir_observer observer;
    double seconds, most; /* for one path of every row */
    double of_sample;
};

static void charge(struct ir_observer *observer, const struct ir_node *node)
{
    struct meter *meter = (struct meter *)observer;
    double numbers = node->op == IR_SLICE || node->op == IR_ACCUMULATE ? 1 : (double)ir_width(node);
    meter->seconds +=
        numbers *
        (ir_is_samples(node) ? meter->of_sample : SECONDS_OF_AN_ADDITION * ir_op_cost(node->op));
}

static bool has_run_out(void *data)
{
    const struct meter *meter = data;
    return meter->seconds >= meter->most;
}

double interpreter_seconds(struct work *work, struct simulation simulation, double most)
{
    bool is_sobol = simulation.streams->sampling.rng == RNG_SOBOL;
    struct meter meter = {{.computed = charge},
                          .most = most / (double)simulation.paths,
                          .of_sample = is_sobol ? SECONDS_OF_A_SOBOL_SAMPLE : SECONDS_OF_A_SAMPLE};
    struct binding first = *simulation.bindings[0];
    first.environment.should_stop = has_run_out;
    first.environment.data = &meter;
    double outputs = (double)fragment_numbers(first.plan->path->results);
    work_open_scope(work);
    struct ir_machine *machine = binding_machine(work, &first, METERED_PATHS);
    machine->observer = &meter.observer;
    for (size_t row = 0; row < simulation.rows && !has_run_out(&meter); row++) {
        meter.seconds += SECONDS_OF_A_PATH + outputs * SECONDS_OF_AN_OUTPUT;
        binding_load(simulation.bindings[row], machine);
        binding_run_paths(machine, simulation.streams, 0);
    }
    work_close_scope(work);
    return has_run_out(&meter) ? most : meter.seconds * (double)simulation.paths;
}
