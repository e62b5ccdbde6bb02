#include "ir/sampler.h"

#include "kernel/host.h"

/* A window starts where a kernel's buffer of samples does. */
enum { WINDOW_SAMPLES = 4096, FEWEST_WINDOW_STEPS = 32 };

struct ir_sampler {
    uint64_t generator;
    struct mrg32k3a sequence;
    struct bridge *bridge;
    double *buffer;

    /* The window holds the last steps before `next_step` that follow from `seed`. */
    double *window;
    uint64_t seed;
    int next_step;
};

int ir_bridge_depth(const struct ir_node *node)
{
    const struct ir_node *extent = node->operands[2];
    return extent->op == IR_CONSTANT ? bridge_depth((int)extent->number) : BRIDGE_DEPTH;
}

size_t ir_bridge_steps(const struct ir_node *node)
{
    return node->op == IR_NORMALS ? (size_t)ir_bridge_depth(node) * (1 + RANKS_AHEAD(node->size))
                                  : 1;
}

size_t ir_window_steps(const struct ir_node *node)
{
    const struct ir_node *extent = node->operands[2];
    size_t steps = FEWEST_WINDOW_STEPS;
    while (2 * steps * node->size <= WINDOW_SAMPLES)
        steps *= 2;
    return extent->op == IR_CONSTANT && extent->number < (double)steps ? (size_t)extent->number
                                                                       : steps;
}

struct ir_sampler *ir_samplers_new(const struct ir_machine *machine, const struct ir_node *node)
{
    bool is_sobol = ir_generator_of(machine->schedule->graph, node) == RNG_SOBOL;
    /* Normals come in pairs, so the others draw two steps at a time. */
    size_t steps = is_sobol ? ir_bridge_steps(node) : 2;
    struct ir_sampler *samplers = NEW_ARRAY(machine->work, struct ir_sampler, machine->lanes);
    for (size_t lane = 0; lane < machine->lanes; lane++) {
        samplers[lane].buffer = ir_table_new(machine->work, steps * node->size);
        samplers[lane].bridge = is_sobol ? NEW(machine->work, struct bridge) : NULL;
        if (node->window)
            samplers[lane].window = ir_table_new(machine->work, ir_window_steps(node) * node->size);
    }
    return samplers;
}

/* One lane's view of a node. */
struct request {
    const struct ir_node *node;
    const struct path *path;
    uint64_t seed;
    int step, steps;
    const double *times;
    bool is_lone; /* it is the one normal that the path's own generator gives */
};

static const double *draw_sobol(struct ir_sampler *sampler, struct request request)
{
    const struct ir_node *node = request.node;
    struct columns columns = {(int)node->size, (int)node->column - 1, (int)node->loop_columns};
    if (request.step == 0)
        sampler->bridge->generator = request.seed;
    if (node->op == IR_UNIFORMS)
        sobol_draw_uniforms(sampler->bridge, request.path, columns, sampler->buffer, request.step);
    else
        sobol_draw_normals(sampler->bridge, request.path, columns, sampler->buffer, request.step,
                           request.steps, request.times, ir_bridge_depth(node));
    return sampler->buffer + (size_t)sampler->bridge->depth * node->size;
}

static void draw_mrg32k3a(struct ir_sampler *sampler, struct request request, int count)
{
    const struct ir_node *node = request.node;
    uint64_t length = (uint64_t)request.steps * node->size;
    if (request.step == 0 && node->column)
        mrg_start(&sampler->sequence, request.path, node->column - 1,
                  length + (node->op == IR_NORMALS ? length % 2 : 0));
    else if (request.step == 0)
        mrg_start_anywhere(&sampler->sequence, request.seed);
    if (node->op == IR_UNIFORMS)
        mrg_draw_uniforms(&sampler->sequence, sampler->buffer, count);
    else
        mrg_draw_normals(&sampler->sequence, sampler->buffer, count);
}

static void draw_mwc64x(struct ir_sampler *sampler, struct request request, int count)
{
    if (request.step == 0)
        sampler->generator = request.seed;
    if (request.node->op == IR_UNIFORMS)
        draw_uniforms(&sampler->generator, sampler->buffer, count);
    else if (request.is_lone)
        *sampler->buffer = lone_normal(request.path, request.seed);
    else
        draw_normals(&sampler->generator, sampler->buffer, count);
}

static const double *draw(struct ir_sampler *sampler, enum rng rng, struct request request)
{
    int size = (int)request.node->size;
    if (rng == RNG_SOBOL)
        return draw_sobol(sampler, request);
    if (request.step % 2)
        return sampler->buffer + size;
    (rng == RNG_MRG32K3A ? draw_mrg32k3a : draw_mwc64x)(
        sampler, request, request.step + 1 < request.steps ? 2 * size : size);
    return sampler->buffer;
}

static const double *recall(struct ir_sampler *sampler, enum rng rng, struct request request)
{
    size_t size = request.node->size;
    int wanted = request.step, capacity = (int)ir_window_steps(request.node);
    if (sampler->seed != request.seed || wanted < sampler->next_step - capacity)
        sampler->next_step = 0;
    sampler->seed = request.seed;
    for (; sampler->next_step <= wanted; sampler->next_step++) {
        request.step = sampler->next_step;
        memcpy(sampler->window + (size_t)(request.step % capacity) * size,
               draw(sampler, rng, request), size * sizeof *sampler->window);
    }
    return sampler->window + (size_t)(wanted % capacity) * size;
}

static void draw_lanes(const struct ir_machine *machine, const struct ir_node *node)
{
    union ir_cell *const *cells = machine->cells;
    const struct ir_node *step = node->operands[1], *extent = node->operands[2];
    if (step->op == IR_HALF && (int)cells[step->operands[0]->id]->number % 2)
        return;
    const double *times = extent->size ? cells[extent->id]->table : NULL;
    struct request request = {
        node, .step = (int)cells[step->id]->number,
        .steps = times ? table_length(times) - 1 : (int)cells[extent->id]->number, .times = times};
    request.is_lone =
        ir_has_own_normals(machine->schedule->graph, node) && request.steps * node->size == 1;
    enum rng rng = ir_generator_of(machine->schedule->graph, node);
    for (size_t lane = 0; lane < machine->lanes; lane++) {
        request.path = &machine->paths[lane];
        request.seed = cells[node->operands[0]->id][lane].state;
        cells[node->id][lane].table =
            (node->window ? recall : draw)(&machine->samplers[node->id][lane], rng, request);
    }
}

IR_WITH_FMA static void draw_lanes_with_fma(const struct ir_machine *machine,
                                            const struct ir_node *node)
{
    draw_lanes(machine, node);
}

void ir_draw_samples(const struct ir_machine *machine, const struct ir_node *node)
{
    (ir_has_fma() ? draw_lanes_with_fma : draw_lanes)(machine, node);
}
