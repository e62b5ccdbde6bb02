#include "pde/problem.h"

#include <math.h>

static void add_layer(struct work *work, struct stop *stop, struct layer *layer)
{
    size_t place = 0;
    while (place < stop->events.count &&
           stop->events.items[place].layers.items[0]->memory != layer->memory)
        place++;
    if (place == stop->events.count)
        PUSH(work, stop->events, {0});
    PUSH(work, stop->events.items[place].layers, layer);
}

static const struct tape *compile(struct problem *problem, const struct chain_value *values,
                                  size_t count)
{
    const struct tape *tape = tape_new(problem->unrolling->chain, values, count, ALL_KINDS);
    problem->registers =
        tape->registers > problem->registers ? tape->registers : problem->registers;
    return tape;
}

static void compile_events(struct problem *problem, struct stop *stop)
{
    for (size_t i = 0; i < stop->events.count; i++) {
        struct event *event = &stop->events.items[i];
        struct chain_value *values =
            NEW_ARRAY(problem->work, struct chain_value, event->layers.count);
        for (size_t j = 0; j < event->layers.count; j++)
            values[j] = event->layers.items[j]->value;
        event->tape = compile(problem, values, event->layers.count);
    }
}

static void find_stops(struct problem *problem)
{
    const struct dynamics *dynamics = problem->dynamics;
    struct layer *const *layers = problem->peeling.layers.items;
    size_t next = 0, count = problem->peeling.layers.count;
    size_t breaks = dynamics->breaks.count, jumps = dynamics->jumps.count;
    do {
        struct stop stop = {.time = fmax(next < count ? layers[next]->date : 0,
                                         breaks ? dynamics->breaks.items[breaks - 1] : 0)};
        breaks -= breaks && dynamics->breaks.items[breaks - 1] == stop.time;
        for (; jumps && dynamics->jumps.items[jumps - 1].time == stop.time; jumps--)
            stop.jumps[dynamics->jumps.items[jumps - 1].is_after] =
                &dynamics->jumps.items[jumps - 1];
        for (; next < count && layers[next]->date == stop.time; next++) {
            add_layer(problem->work, &stop, layers[next]);
            problem->has_memory |= layers[next]->memory != NULL;
        }
        compile_events(problem, &stop);
        PUSH(problem->work, problem->stops, stop);
    } while (LAST(problem->stops).time > 0);
}

struct problem *problem_new(struct work *work, const struct model *model,
                            const struct ir_environment *environment)
{
    struct problem *problem = NEW(work, struct problem);
    const struct unrolling *unrolling = unroll_model(work, model, environment);
    *problem = (struct problem){work, unrolling, peel(unrolling), .axes = unrolling->axis_count,
                                .output_count = unrolling->outputs.count};
    struct peeling peeling = problem->peeling;
    problem->dynamics =
        dynamics_new(unrolling, peeling.layers.count ? peeling.layers.items[0]->date : 0);
    find_stops(problem);
    problem->outputs = compile(problem, peeling.outputs, problem->output_count);
    return problem;
}
