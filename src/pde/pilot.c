#include "pde/pilot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernel/host.h"
#include "plan/grid.h"

enum { FEWEST_STEPS = 24, MOST_STEPS = 1024, QUANTILE_BITS = 10, QUANTILES = 1 << QUANTILE_BITS };

/* In one step, a volatility may change by the root of the first, and a drift undo the second. */
#define VARIANCE_OF_VOLATILITY 0.02
#define REVERSION 0.1

/* By lane, of an axis at all times. */
struct extremes {
    double least[TAPE_LANES], most[TAPE_LANES], positive[TAPE_LANES];
};

struct simulation {
    struct tape_run run; /* first, so that its callback can find the rest */
    const struct problem *problem;
    struct pilot *pilot;
    const double *dates;  /* a table: the axes are kept at these */
    struct block *states; /* by date */
    double *samples, *ends[MOST_AXES];
    struct extremes extremes[MOST_AXES];
    double longest_step;
    uint64_t generator;
    double quantiles[QUANTILES];
};

double summary_spread(struct summary summary)
{
    double mean = summary_mean(summary);
    return sqrt(fmax(0, summary.squares / (double)summary.count - mean * mean));
}

static struct summary *summaries_new(struct work *work, size_t count)
{
    struct summary *summaries = NEW_ARRAY(work, struct summary, count);
    for (size_t i = 0; i < count; i++)
        summaries[i] = (struct summary){INFINITY, -INFINITY, .least_positive = INFINITY};
    return summaries;
}

static void note_extreme(struct summary *summary, double x)
{
    summary->least = x < summary->least ? x : summary->least;
    summary->most = x > summary->most ? x : summary->most;
    summary->least_positive = x > 0 && x < summary->least_positive ? x : summary->least_positive;
}

static void summarise(struct summary *summary, const double *numbers)
{
    for (size_t n = 0; n < TAPE_LANES; n++) {
        double x = numbers[n];
        summary->failures += !isfinite(x);
        if (!isfinite(x))
            continue;
        double tie = 1e-12 * (1 + fabs(x));
        summary->at_least =
            x < summary->least - tie ? 1 : summary->at_least + (x <= summary->least + tie);
        summary->at_most =
            x > summary->most + tie ? 1 : summary->at_most + (x >= summary->most - tie);
        note_extreme(summary, x);
        summary->sum += x;
        summary->sizes += fabs(x);
        summary->squares += x * x;
        summary->count++;
    }
}

static void draw(struct simulation *simulation, double *samples, size_t count)
{
    uint64_t state = simulation->generator;
    for (size_t i = 0; i < count; i += 2) {
        state = mwc64x_step(state);
        uint64_t word = mwc64x_word(state);
        samples[i] = simulation->quantiles[word % QUANTILES];
        samples[i + 1] = simulation->quantiles[(word >> QUANTILE_BITS) % QUANTILES];
    }
    simulation->generator = state;
}

/* A rule such as Euler's goes astray in a step that changes its own coefficients much. */
static double longest_step(struct dynamics *dynamics, double end)
{
    struct block state;
    struct coefficients limit;
    double shifts[MOST_AXES] = {0}, rate = 0;
    for (size_t i = 0; i < dynamics->axes; i++) {
        double start = dynamics->unrolling->axes[i]->start;
        fill(state.of[i], MOST_AXES + 1, start);
        state.of[i][1 + i] += shifts[i] = start == 0 ? 1e-3 : 1e-3 * start;
    }
    dynamics_probe(dynamics, &state, MOST_AXES + 1, end * M_1_PI, end / 4, &limit);
    for (size_t i = 0; i < dynamics->axes && i < MOST_AXES; i++) {
        const double *drift = limit.drift.of[i], *variance = limit.covariance[i].of[i];
        double slope = (sqrt(fabs(variance[1 + i])) - sqrt(fabs(variance[0]))) / shifts[i];
        rate = fmax(rate, slope * slope / VARIANCE_OF_VOLATILITY);
        rate = fmax(rate, fabs((drift[1 + i] - drift[0]) / shifts[i]) / REVERSION);
    }
    return end / fmax(FEWEST_STEPS, rate * end);
}

/* A path stays where it is in a step that has no value. */
static inline void move_paths(double *restrict state, const double *restrict moves,
                              struct extremes *restrict extremes, double *restrict failures)
{
    for (size_t n = 0; n < TAPE_LANES; n++) {
        bool has_value = fabs(moves[n]) < INFINITY;
        double x = state[n] += has_value ? moves[n] : 0, positive = x > 0 ? x : INFINITY;
        failures[n] += has_value ? 0 : 1;
        extremes->least[n] = x < extremes->least[n] ? x : extremes->least[n];
        extremes->most[n] = x > extremes->most[n] ? x : extremes->most[n];
        extremes->positive[n] = positive < extremes->positive[n] ? positive : extremes->positive[n];
    }
}

IR_WITH_FMA static void move_in_vectors(double *restrict state, const double *restrict moves,
                                        struct extremes *restrict extremes,
                                        double *restrict failures)
{
    move_paths(state, moves, extremes, failures);
}

static void take_step(struct simulation *simulation, struct block *state, double end, double length,
                      double *failures)
{
    struct dynamics *dynamics = simulation->problem->dynamics;
    struct block moves;
    draw(simulation, simulation->samples, dynamics->unrolling->draw_count * TAPE_LANES);
    dynamics_move(dynamics, state, TAPE_LANES, end, length, &moves);
    for (size_t i = 0; i < dynamics->axes; i++)
        (ir_has_fma() ? move_in_vectors : move_paths)(state->of[i], moves.of[i],
                                                      &simulation->extremes[i], failures);
}

static void simulate_block(struct simulation *simulation, size_t first)
{
    const struct problem *problem = simulation->problem;
    const struct ir_environment *environment = problem->unrolling->environment;
    const double *dates = simulation->dates;
    struct block *state = simulation->states;
    double failures[TAPE_LANES] = {0};
    for (size_t i = 0; i < problem->axes; i++)
        fill(state->of[i], TAPE_LANES, problem->unrolling->axes[i]->start);
    for (int date = 1; date < table_length(dates); date++, state++) {
        memcpy(state[1].of, state->of, problem->axes * sizeof *state->of);
        double length = dates[date] - dates[date - 1];
        size_t steps = (size_t)ceil(length / simulation->longest_step - 1e-9);
        steps += !steps;
        for (size_t k = steps; k-- > 0;)
            take_step(simulation, state + 1, dates[date] - length * (double)k / (double)steps,
                      length / (double)steps, failures);
        if (date % 256 == 0 && environment->should_stop(environment->data))
            work_stop(problem->work, SPL_CANCELLED);
    }
    for (size_t i = 0; i < problem->axes; i++)
        memcpy(simulation->ends[i] + first, state->of[i], sizeof state->of[i]);
    for (size_t n = 0; n < TAPE_LANES; n++)
        simulation->pilot->failures += failures[n] > 0;
}

static void load(struct tape_run *run, const struct chain_term *term, const double *operand,
                 double *result, size_t lanes)
{
    (void)operand;
    struct simulation *simulation = (struct simulation *)run;
    if (term->op == IR_RESIDUAL)
        draw(simulation, result, lanes);
    else
        memcpy(result,
               simulation->states[locate_time(simulation->dates, term->date)]
                   .of[term->facts->axis->place],
               lanes * sizeof *result);
}

static const double *find_dates(const struct problem *problem, const struct tape *tape)
{
    LIST(double) times = {0};
    for (size_t i = 0; i < tape->instructions.count; i++)
        if (tape->instructions.items[i].op == IR_READ)
            PUSH(problem->work, times, tape->instructions.items[i].term->date);
    for (size_t i = 0; i < problem->stops.count; i++)
        PUSH(problem->work, times, problem->stops.items[i].time);
    return grid_of_dates(problem->work, times.items, times.count);
}

static int compare_numbers(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void summarise_ends(const struct simulation *simulation)
{
    for (size_t i = 0; i < simulation->problem->axes; i++) {
        double *ends = simulation->ends[i];
        for (size_t n = 0; n < PILOT_PATHS; n++)
            simulation->pilot->means[i] += ends[n] / PILOT_PATHS;
        const struct extremes *extremes = &simulation->extremes[i];
        struct summary *travel = &simulation->pilot->travels[i];
        for (size_t n = 0; n < TAPE_LANES; n++) {
            note_extreme(travel, extremes->least[n]);
            note_extreme(travel, extremes->most[n]);
            travel->least_positive = fmin(travel->least_positive, extremes->positive[n]);
        }
        /* A block's quartiles are near enough. */
        qsort(ends, TAPE_LANES, sizeof *ends, compare_numbers);
        for (size_t k = 0; k < 3; k++)
            simulation->pilot->quartiles[i][k] = ends[(k + 1) * TAPE_LANES / 4];
    }
}

/* The outputs, and then what each layer remembers. */
static const struct tape *compile(const struct problem *problem)
{
    size_t outputs = problem->output_count;
    size_t count = outputs + (problem->has_memory ? problem->peeling.layers.count : 0);
    struct chain_value *roots = NEW_ARRAY(problem->work, struct chain_value, count);
    for (size_t i = 0; i < count; i++)
        roots[i] = i < outputs ? problem->unrolling->outputs.items[i]
                               : term_value(problem->peeling.layers.items[i - outputs]->memory);
    return tape_new(problem->unrolling->chain, roots, count, ALL_KINDS);
}

static void simulate(struct simulation *simulation, const struct tape *tape)
{
    const struct problem *problem = simulation->problem;
    struct pilot *pilot = simulation->pilot;
    struct dynamics *dynamics = problem->dynamics;
    dynamics->samples = simulation->samples;
    dynamics->run.is_strict = true;
    for (size_t first = 0; first < PILOT_PATHS; first += TAPE_LANES) {
        simulate_block(simulation, first);
        tape_execute(tape, &simulation->run);
        for (size_t i = 0; i < problem->output_count; i++)
            summarise(&pilot->outputs[i], tape_result(tape, &simulation->run, i));
        for (size_t i = 0; problem->has_memory && i < problem->peeling.layers.count; i++)
            summarise(&pilot->memories[i],
                      tape_result(tape, &simulation->run, problem->output_count + i));
    }
    dynamics->samples = NULL;
    dynamics->run.is_strict = false;
}

static void stress(struct simulation *simulation, const struct tape *tape)
{
    const struct problem *problem = simulation->problem;
    struct pilot *pilot = simulation->pilot;
    for (int date = 1; date < table_length(simulation->dates); date++) {
        for (size_t i = 0; i < problem->axes; i++) {
            double *state = simulation->states[date].of[i],
                   start = problem->unrolling->axes[i]->start;
            struct summary travel = pilot->travels[i];
            draw(simulation, state, TAPE_LANES);
            for (size_t n = 0; n < TAPE_LANES; n++) {
                /* Calm lanes and wild ones, the wildest beyond the paths' range. */
                double reach = state[n] * (double)(n + 1) / TAPE_LANES;
                state[n] = reach > 0          ? start + reach * (travel.most - start)
                           : travel.least > 0 ? start * pow(travel.least / start, -reach)
                                              : start + reach * (start - travel.least);
            }
        }
    }
    tape_execute(tape, &simulation->run);
    for (size_t i = 0; i < problem->peeling.layers.count; i++)
        summarise(&pilot->stressed[i],
                  tape_result(tape, &simulation->run, problem->output_count + i));
}

const struct pilot *pilot_run(const struct problem *problem)
{
    struct work *work = problem->work;
    struct pilot *pilot = NEW(work, struct pilot);
    pilot->outputs = summaries_new(work, problem->output_count);
    pilot->memories = summaries_new(work, problem->peeling.layers.count);
    pilot->stressed = summaries_new(work, problem->peeling.layers.count);
    work_open_scope(work);
    const struct tape *tape = compile(problem);
    struct simulation *simulation = NEW(work, struct simulation);
    *simulation = (struct simulation){
        {tape_registers(work, tape->registers), TAPE_LANES, .is_strict = true, .load = load},
        problem,
        pilot,
        find_dates(problem, tape),
        .samples = tape_registers(work, problem->unrolling->draw_count),
        .generator = MWC64X_ORIGIN};
    int dates = table_length(simulation->dates);
    simulation->states = NEW_ARRAY(work, struct block, (size_t)dates);
    double end = simulation->dates[dates - 1], step = longest_step(problem->dynamics, end);
    simulation->longest_step = fmax(step, end / MOST_STEPS);
    pilot->is_stiff = end > 2 * FEWEST_STEPS * step;
    pilot->is_coarse = simulation->longest_step > 2 * step;
    for (uint32_t i = 0; i < QUANTILES / 2; i++) {
        uint32_t word = (2 * i + 1) << (31 - QUANTILE_BITS);
        simulation->quantiles[i] = quantile_of(word, quantile_argument(word));
        simulation->quantiles[QUANTILES - 1 - i] = -simulation->quantiles[i];
    }
    for (size_t i = 0; i < problem->axes; i++) {
        simulation->ends[i] = NEW_ARRAY(work, double, PILOT_PATHS);
        pilot->travels[i] = *summaries_new(work, 1);
        fill(simulation->extremes[i].least, TAPE_LANES, problem->unrolling->axes[i]->start);
        fill(simulation->extremes[i].most, TAPE_LANES, problem->unrolling->axes[i]->start);
        fill(simulation->extremes[i].positive, TAPE_LANES, INFINITY);
    }
    simulate(simulation, tape);
    summarise_ends(simulation);
    if (problem->has_memory)
        stress(simulation, tape);
    work_close_scope(work);
    return pilot;
}
