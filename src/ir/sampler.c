#include "ir/sampler.h"

#include "kernel/host.h"

/* A window starts where a kernel's buffer of samples does. */
enum { WINDOW_SAMPLES = 4096, FEWEST_WINDOW_ROWS = 32 };

struct ir_sampler {
    uint64_t generator;
    struct mrg32k3a sequence;
    struct bridge *bridge;
    double *rows;

    /* The window holds the last rows before `next_row` that follow from `seed`. */
    double *window;
    uint64_t seed;
    int next_row;
};

int ir_bridge_depth(const struct ir_node *node)
{
    const struct ir_node *extent = node->operands[2];
    return extent->op == IR_CONSTANT ? 1 + count_bits((int)extent->number - 1) : BRIDGE_DEPTH;
}

size_t ir_bridge_rows(const struct ir_node *node)
{
    return node->op == IR_NORMALS ? (size_t)ir_bridge_depth(node) * (1 + RANKS_AHEAD(node->size))
                                  : 1;
}

size_t ir_window_rows(const struct ir_node *node)
{
    const struct ir_node *extent = node->operands[2];
    size_t rows = FEWEST_WINDOW_ROWS;
    while (2 * rows * node->size <= WINDOW_SAMPLES)
        rows *= 2;
    return extent->op == IR_CONSTANT && extent->number < (double)rows ? (size_t)extent->number
                                                                      : rows;
}

struct ir_sampler *ir_samplers_new(const struct ir_machine *machine, const struct ir_node *node)
{
    bool is_sobol = ir_generator_of(machine->schedule->graph, node) == RNG_SOBOL;
    /* Normals come in pairs, so the others draw two rows at a time. */
    size_t rows = is_sobol ? ir_bridge_rows(node) : 2;
    struct ir_sampler *samplers = NEW_ARRAY(machine->work, struct ir_sampler, machine->lanes);
    for (size_t lane = 0; lane < machine->lanes; lane++) {
        samplers[lane].rows = ir_table_new(machine->work, rows * node->size);
        samplers[lane].bridge = is_sobol ? NEW(machine->work, struct bridge) : NULL;
        if (node->window)
            samplers[lane].window = ir_table_new(machine->work, ir_window_rows(node) * node->size);
    }
    return samplers;
}

/* One lane's view of a node. */
struct request {
    const struct ir_node *node;
    const struct path *path;
    uint64_t seed;
    int row, rows;
    const double *times;
};

static const double *draw_sobol(struct ir_sampler *sampler, struct request request)
{
    const struct ir_node *node = request.node;
    struct columns columns = {(int)node->size, (int)node->index - 1, (int)node->number};
    if (request.row == 0)
        sampler->bridge->generator = request.seed;
    if (node->op == IR_UNIFORMS)
        sobol_draw_uniforms(sampler->bridge, request.path, columns, sampler->rows, request.row);
    else
        sobol_draw_normals(sampler->bridge, request.path, columns, sampler->rows, request.row,
                           request.rows, request.times, ir_bridge_depth(node));
    return sampler->rows + (size_t)sampler->bridge->depth * node->size;
}

static void draw_mrg32k3a(struct ir_sampler *sampler, struct request request, int count)
{
    const struct ir_node *node = request.node;
    uint64_t length = (uint64_t)request.rows * node->size;
    if (request.row == 0 && node->index)
        mrg_start(&sampler->sequence, request.path, node->index - 1,
                  length + (node->op == IR_NORMALS ? length % 2 : 0));
    else if (request.row == 0)
        mrg_start_anywhere(&sampler->sequence, request.seed);
    if (node->op == IR_UNIFORMS)
        mrg_draw_uniforms(&sampler->sequence, sampler->rows, count);
    else
        mrg_draw_normals(&sampler->sequence, sampler->rows, count);
}

static void draw_mwc64x(struct ir_sampler *sampler, struct request request, int count)
{
    if (request.row == 0)
        sampler->generator = request.seed;
    if (request.node->op == IR_UNIFORMS)
        draw_uniforms(&sampler->generator, sampler->rows, count);
    else
        draw_normals(&sampler->generator, sampler->rows, count);
}

static const double *draw(struct ir_sampler *sampler, enum rng rng, struct request request)
{
    int size = (int)request.node->size;
    if (rng == RNG_SOBOL)
        return draw_sobol(sampler, request);
    if (request.row % 2)
        return sampler->rows + size;
    (rng == RNG_MRG32K3A ? draw_mrg32k3a : draw_mwc64x)(
        sampler, request, request.row + 1 < request.rows ? 2 * size : size);
    return sampler->rows;
}

static const double *recall(struct ir_sampler *sampler, enum rng rng, struct request request)
{
    size_t size = request.node->size;
    int wanted = request.row, capacity = (int)ir_window_rows(request.node);
    if (sampler->seed != request.seed || wanted < sampler->next_row - capacity)
        sampler->next_row = 0;
    sampler->seed = request.seed;
    for (; sampler->next_row <= wanted; sampler->next_row++) {
        request.row = sampler->next_row;
        memcpy(sampler->window + (size_t)(request.row % capacity) * size,
               draw(sampler, rng, request), size * sizeof *sampler->window);
    }
    return sampler->window + (size_t)(wanted % capacity) * size;
}

void ir_draw_row(const struct ir_machine *machine, const struct ir_node *node)
{
    union ir_cell *const *cells = machine->cells;
    const struct ir_node *row = node->operands[1], *extent = node->operands[2];
    if (row->op == IR_HALF && (int)cells[row->operands[0]->id]->number % 2)
        return;
    const double *times = extent->size ? cells[extent->id]->table : NULL;
    struct request request = {
        node, .row = (int)cells[row->id]->number,
        .rows = times ? table_length(times) - 1 : (int)cells[extent->id]->number, .times = times};
    enum rng rng = ir_generator_of(machine->schedule->graph, node);
    for (size_t lane = 0; lane < machine->lanes; lane++) {
        request.path = &machine->paths[lane];
        request.seed = cells[node->operands[0]->id][lane].state;
        cells[node->id][lane].table =
            (node->window ? recall : draw)(&machine->samplers[node->id][lane], rng, request);
    }
}
