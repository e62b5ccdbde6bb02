#include "pde/march.h"

#include <math.h>
#include <string.h>

enum { READING_ORDER = 6 };

/* In node-steps, roughly: an event at a node, and a probe of the step there. */
#define EVENT_WORK 2.0
#define PROBE_WORK 10.0

#define TIE 1e-9

struct marcher {
    struct tape_run run; /* first, so that its callback can find the rest */
    struct solver *solver;
    struct march march;
    struct mesh mesh;
    struct sheet *sheets; /* by layer */
    LIST(struct layer *) live;
    double *values, *spare; /* the live layers' sheets, one after another; and room for as many */
    size_t copies;
    struct evaluator *evaluator;
    struct weigher *weigher;
    struct stepper *stepper;
    bool is_weighed;
    struct choices choices;
    unsigned decisions;
};

static size_t copies_of(struct march march, const struct layer *layer)
{
    return layer->memory ? layout_count(&march.memories[layer->place], march.fineness) : 1;
}

struct march_size march_size(struct march march)
{
    const struct problem *problem = march.problem;
    struct march_size size = {1, .most_memory = 1};
    if (!problem->peeling.layers.count)
        return size;
    for (size_t i = 0; i < problem->axes; i++)
        size.nodes *= (double)layout_count(&march.blueprint->layouts[i], march.fineness);
    struct layer *const *layers = problem->peeling.layers.items;
    size_t oldest = 0, born = 0;
    for (size_t i = 0; i + 1 < problem->stops.count; i++) {
        double time = problem->stops.items[i].time, copies = 0;
        for (; born < problem->peeling.layers.count && layers[born]->date == time; born++) {
            size.most_memory = fmax(size.most_memory, (double)copies_of(march, layers[born]));
            size.work += EVENT_WORK * size.nodes * (double)copies_of(march, layers[born]);
        }
        while (oldest < born && layers[oldest]->last_read >= time)
            oldest++;
        for (size_t k = oldest; k < born; k++)
            copies += layers[k]->last_read < time ? (double)copies_of(march, layers[k]) : 0;
        size.most_copies = fmax(size.most_copies, copies);
        size.work += (copies + (copies && problem->dynamics->drifts_in_time ? PROBE_WORK : 0)) *
                     size.nodes * (double)blueprint_steps(march.blueprint, problem, i) *
                     march.fineness.level;
    }
    /* A device has its own values, changes, middles, weights and factors. */
    size.bytes = sizeof(double) * size.nodes *
                 (5 * size.most_copies + 2 * size.most_memory +
                  (double)(2 * weight_arrays(problem->axes) + MESH_FACTORS * problem->axes));
    return size;
}

static struct sheet sheet_new(struct work *work, struct march march, const struct layer *layer)
{
    if (!layer->memory)
        return (struct sheet){.memory = {NULL, 1}};
    const struct layout *layout = &march.memories[layer->place];
    struct sheet sheet = {NULL, layout_knots(work, layout, march.fineness), layout->values,
                          .has_atom = {layout_has_atom(layout, 0), layout_has_atom(layout, 1)}};
    if (sheet.is_discrete)
        return sheet;
    double *scales = NEW_ARRAY(work, double, 4 * sheet.memory.count);
    for (size_t first = 0; first + 4 <= sheet.memory.count; first++) {
        const double *x = sheet.memory.points + first;
        for (size_t i = 0; i < 4; i++)
            scales[4 * first + i] =
                1 / ((x[i] - x[(i + 1) % 4]) * (x[i] - x[(i + 2) % 4]) * (x[i] - x[(i + 3) % 4]));
    }
    sheet.scales = scales;
    return sheet;
}

/* Makes the spare array the live layers' own. */
static void swap_arrays(struct marcher *marcher)
{
    double *values = marcher->spare;
    marcher->spare = marcher->values;
    marcher->values = values;
    for (size_t i = 0; i < marcher->live.count; i++) {
        struct sheet *sheet = &marcher->sheets[marcher->live.items[i]->place];
        sheet->values = values;
        values += sheet->memory.count * marcher->mesh.nodes;
    }
}

static void jump(struct marcher *marcher, const struct jump *own)
{
    if (!own || !marcher->copies)
        return;
    mesh_jump(&marcher->mesh, marcher->march.problem->dynamics, *own, marcher->values,
              marcher->copies, marcher->spare);
    swap_arrays(marcher);
}

/* Returns a layer that lacks a value, or NULL. */
static const struct layer *pass_events(struct marcher *marcher, const struct stop *stop)
{
    struct work *work = marcher->solver->job->work;
    size_t nodes = marcher->mesh.nodes, kept = 0, copies = 0;
    for (size_t i = 0; i < marcher->live.count; i++) {
        const struct sheet *sheet = &marcher->sheets[marcher->live.items[i]->place];
        if (marcher->live.items[i]->last_read >= stop->time)
            continue;
        memcpy(marcher->spare + copies * nodes, sheet->values,
               sheet->memory.count * nodes * sizeof(double));
        copies += sheet->memory.count;
        marcher->live.items[kept++] = marcher->live.items[i];
    }
    marcher->live.count = kept;
    for (size_t i = 0; i < stop->events.count; i++) {
        const struct event *event = &stop->events.items[i];
        size_t before = copies;
        for (size_t j = 0; j < event->layers.count; j++) {
            struct sheet *sheet = &marcher->sheets[event->layers.items[j]->place];
            *sheet = sheet_new(work, marcher->march, event->layers.items[j]);
            sheet->values = marcher->spare + copies * nodes;
            copies += sheet->memory.count;
            marcher->live.items[marcher->live.count++] = event->layers.items[j];
        }
        const struct layer *faulty = evaluator_run(marcher->evaluator, event);
        if (faulty)
            return faulty;
        solver_advance(marcher->solver, EVENT_WORK * (double)((copies - before) * nodes));
    }
    marcher->copies = copies;
    swap_arrays(marcher);
    return NULL;
}

/* Returns false if a coefficient has no value. */
static bool cross_interval(struct marcher *marcher, size_t stop)
{
    const struct problem *problem = marcher->march.problem;
    const struct dynamics *dynamics = problem->dynamics;
    double from = problem->stops.items[stop].time;
    size_t steps =
        blueprint_steps(marcher->march.blueprint, problem, stop) * marcher->march.fineness.level;
    size_t stretches = dynamics->drifts_in_time ? steps : 1;
    double length = (from - problem->stops.items[stop + 1].time) / (double)stretches;
    stepper_take(marcher->stepper, marcher->values, marcher->copies);
    for (size_t i = 0; i < stretches; i++) {
        if (!marcher->is_weighed || dynamics->drifts_in_time || dynamics->breaks.count) {
            if (!weigher_fill(marcher->weigher, from - ((double)i + 0.5) * length, length / 2,
                              stepper_weights(marcher->stepper)))
                return false;
            stepper_reweigh(marcher->stepper);
            solver_advance(marcher->solver, PROBE_WORK * (double)marcher->mesh.nodes);
            marcher->is_weighed = true;
        }
        stepper_run(marcher->stepper, length, steps / stretches);
    }
    stepper_return(marcher->stepper);
    return true;
}

static void read_start(struct tape_run *run, const struct chain_term *term, const double *operand,
                       double *result, size_t lanes)
{
    (void)operand, (void)lanes;
    const struct marcher *marcher = (struct marcher *)run;
    const struct unrolling *unrolling = marcher->march.problem->unrolling;
    double start[MOST_AXES] = {0};
    for (size_t i = 0; i < unrolling->axis_count; i++)
        start[i] = unrolling->axes[i]->start;
    mesh_interpolate(&marcher->mesh, start, READING_ORDER,
                     marcher->sheets[term->facts->layer->place].values, 1, result);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the tape's callback may change its result. */
static void note_choice(struct tape_run *run, const struct instruction *own,
                        const double *const *operands, double *result)
{
    (void)result;
    struct marcher *marcher = (struct marcher *)run;
    if (own->op == IR_FLOOR || own->op == IR_SEARCH)
        return;
    double a = *operands[0], b = own->op == IR_ABS ? 0 : *operands[1];
    uint64_t bit = UINT64_C(1) << marcher->decisions++ % 64;
    if (fabs(a - b) > TIE * (1 + fabs(a)))
        *(a > b ? &marcher->choices.above : &marcher->choices.below) |= bit;
}

static void prepare(struct marcher *marcher)
{
    struct work *work = marcher->solver->job->work;
    struct march march = marcher->march;
    struct march_size size = march_size(march);
    const struct mesh *mesh = &marcher->mesh;
    marcher->mesh = mesh_new(work, march.blueprint, march.fineness);
    size_t margin = stepper_margin(mesh), numbers = mesh->nodes * (size_t)size.most_copies;
    marcher->sheets = NEW_ARRAY(work, struct sheet, march.problem->peeling.layers.count);
    marcher->live.items = NEW_ARRAY(work, struct layer *, march.problem->peeling.layers.count);
    marcher->values = NEW_ARRAY(work, double, numbers + 2 * margin) + margin;
    marcher->spare = NEW_ARRAY(work, double, numbers + 2 * margin) + margin;
    marcher->evaluator = evaluator_new(work, march.problem, mesh, marcher->sheets,
                                       mesh->nodes * (size_t)size.most_memory, march.sieve);
    marcher->weigher = weigher_new(work, mesh, march.blueprint->growths, march.problem->dynamics);
    marcher->stepper = stepper_new(marcher->solver, mesh, (size_t)size.most_copies, size.work);
}

static bool march_back(struct marcher *marcher, struct march_fault *fault)
{
    const struct problem *problem = marcher->march.problem;
    prepare(marcher);
    for (size_t i = 0; i < problem->stops.count; i++) {
        const struct stop *stop = &problem->stops.items[i];
        jump(marcher, stop->jumps[true]);
        if (stop->time == 0)
            break;
        const struct layer *faulty = stop->events.count ? pass_events(marcher, stop) : NULL;
        *fault = (struct march_fault){
            faulty ? faulty->value.term->span : problem->unrolling->axes[0]->span, stop->time};
        if (faulty)
            return false;
        jump(marcher, stop->jumps[false]);
        if (marcher->copies && !cross_interval(marcher, i))
            return false;
    }
    return true;
}

bool march_run(struct solver *solver, struct march march, double *outputs, struct choices *choices,
               struct march_fault *fault)
{
    struct work *work = solver->job->work;
    const struct problem *problem = march.problem;
    work_open_scope(work);
    struct marcher marcher = {
        {tape_registers(work, problem->registers), 1, .load = read_start, .decide = note_choice},
        solver,
        .march = march};
    solver->steps = 0;
    *fault = (struct march_fault){0};
    bool has_values = !problem->peeling.layers.count || march_back(&marcher, fault);
    if (has_values)
        tape_execute(problem->outputs, &marcher.run);
    for (size_t i = 0; has_values && i < problem->output_count; i++)
        has_values = isfinite(outputs[i] = *tape_result(problem->outputs, &marcher.run, i));
    *choices = marcher.choices;
    work_close_scope(work);
    return has_values;
}
