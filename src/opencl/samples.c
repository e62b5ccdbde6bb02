/* With several lanes, samples are drawn a bufferful at a time, in a loop of their own:
 * there the slow division and square root overlap with other samples, where in a step everything
 * would wait for them. With one lane they stay in registers. */
#include "ir/sampler.h"
#include "kernel/host.h"
#include "opencl/emitter.h"

enum { SAMPLES_IN_BUFFER = 32 };

/* The names that one node's statements use. */
struct sampler {
    const struct ir_node *node;
    enum rng rng;
    struct expression buffer;
    const char *kind, *state, *step, *steps;
};

static enum rng generator_of(const struct emitter *emitter, const struct ir_node *node)
{
    return ir_generator_of(emitter->request.path->graph, node);
}

/* Normals come in pairs, so an odd number of them in a step needs an even number of steps. */
static size_t steps_in_buffer(const struct emitter *emitter, const struct ir_node *node)
{
    const struct ir_loop *loop = node->scope.innermost;
    if (generator_of(emitter, node) == RNG_SOBOL)
        return ir_bridge_steps(node);
    if (!loop || node->op == IR_UNIFORMS)
        return 1;
    size_t steps = 1 + node->size % 2;
    /* Nobody knows how many steps a rejection loop will use, but it is mostly few. */
    if (emitter->request.lanes > 1 && loop->kind != IR_LOOP_WHILE)
        while (2 * steps * node->size <= SAMPLES_IN_BUFFER)
            steps *= 2;
    return steps;
}

const char *sampler_type(const struct emitter *emitter, const struct ir_node *node, size_t *reals)
{
    static const char *const states[] = {
        [RNG_MWC64X] = "bits", [RNG_MRG32K3A] = "struct mrg32k3a", [RNG_SOBOL] = "struct bridge"};
    static const size_t sizes[] = {[RNG_MWC64X] = 0, [RNG_MRG32K3A] = 12, [RNG_SOBOL] = 8};
    *reals = sizes[generator_of(emitter, node)];
    return states[generator_of(emitter, node)];
}

static bool is_bridge_over_grid(const struct emitter *emitter, const struct ir_node *node)
{
    return generator_of(emitter, node) == RNG_SOBOL && node->op == IR_NORMALS &&
           node->operands[2]->size == IR_GRID_SIZED;
}

struct expression sampler_declare(struct emitter *emitter, const struct ir_node *node)
{
    bool is_mwc = generator_of(emitter, node) == RNG_MWC64X;
    size_t size = steps_in_buffer(emitter, node) * node->size, reals = 0;
    const char *name = ir_op_info(node->op)->name;
    struct expression buffer =
        is_bridge_over_grid(emitter, node)
            ? emit_levels(emitter, name, size / (size_t)ir_bridge_depth(node))
            : (is_mwc ? emit_array : emit_scratch)(emitter, name, size + size % 2);
    /* The first step sets a generator, and clearing it would slow a short path. */
    emit_line(emitter, "%s %s_state%s;", sampler_type(emitter, node, &reals), buffer.text,
              !is_mwc        ? " = {0}"
              : node->window ? " = 0"
                             : "");
    emitter->private_reals += reals;
    return buffer;
}

static void start(struct emitter *emitter, const struct sampler *sampler)
{
    const struct ir_node *node = sampler->node;
    const char *seed = value_text(emitter, node->operands[0]);
    emit_line(emitter, "if (%s == 0)", sampler->step);
    if (sampler->rng != RNG_MRG32K3A)
        emit_line(emitter, "    %s%s = %s;", sampler->state,
                  sampler->rng == RNG_SOBOL ? ".generator" : "", seed);
    else if (!node->column)
        emit_line(emitter, "    mrg_start_anywhere(&%s, %s);", sampler->state, seed);
    else
        emit_line(emitter,
                  node->op == IR_NORMALS
                      ? "    mrg_start(&%s, path, %zu, ((ulong)%s * %zu + 1) / 2 * 2);"
                      : "    mrg_start(&%s, path, %zu, (ulong)%s * %zu);",
                  sampler->state, node->column - 1, sampler->steps, node->size);
}

/* These two return the step's place in the buffer, or NULL if it is the first. */
static const char *draw_sobol(struct emitter *emitter, const struct sampler *sampler)
{
    const struct ir_node *node = sampler->node, *extent = node->operands[2];
    const char *call = text_format(
        emitter->work, "sobol_draw_%s(&%s, path, (struct columns){%zu, %zu, %zu}, %s, %s",
        sampler->kind, sampler->state, node->size, node->column - 1, node->loop_columns,
        sampler->buffer.text, sampler->step);
    if (node->op == IR_UNIFORMS) {
        emit_line(emitter, "%s);", call);
        return NULL;
    }
    emit_line(emitter, "%s, %s, %s, %s);", call, sampler->steps,
              extent->size ? value_text(emitter, extent) : "0",
              is_bridge_over_grid(emitter, node)
                  ? "rounds->bridge_depth"
                  : text_format(emitter->work, "%d", ir_bridge_depth(node)));
    return text_format(emitter->work, "%s.depth", sampler->state);
}

static const char *draw_in_turn(struct emitter *emitter, const struct sampler *sampler)
{
    bool is_mrg = sampler->rng == RNG_MRG32K3A;
    const char *name = sampler->buffer.text;
    const char *call =
        text_format(emitter->work, "%sdraw_%s%s(&%s, %s", is_mrg ? "mrg_" : "", sampler->kind,
                    !is_mrg && sampler->buffer.space == SPACE_SCRATCH ? "_into_scratch" : "",
                    sampler->state, name);
    size_t steps = steps_in_buffer(emitter, sampler->node), size = sampler->node->size;
    if (steps == 1) {
        emit_line(emitter, "%s, %zu);", call, size);
        return NULL;
    }
    const char *place = text_format(emitter->work, "%s %% %zu", sampler->step, steps);
    emit_line(emitter, "if (%s == 0)", place);
    if (emitter->request.lanes > 1) {
        emit_line(emitter, "    %s, min(%s - %s, %zu) * %zu);", call, sampler->steps, sampler->step,
                  steps, size);
        return place;
    }
    /* A GPU keeps an array in registers only if its indices are constants. */
    emit_line(emitter, "    %s, %zu);", call, 2 * size);
    emit_line(emitter, "else for (int i = 0; i < %zu; i++)", size);
    emit_line(emitter, "    %s = %s;", element_text(emitter, sampler->buffer, "i"),
              element_text(emitter, sampler->buffer, text_format(emitter->work, "%zu + i", size)));
    return NULL;
}

const char *sampler_steps(struct emitter *emitter, const struct ir_node *node)
{
    const struct ir_node *extent = node->operands[2];
    return text_format(emitter->work, extent->size ? "(table_length(%s) - 1)" : "%s",
                       value_text(emitter, extent));
}

static struct expression draw_step(struct emitter *emitter, const struct ir_node *node,
                                   const char *step)
{
    struct expression buffer = emitter->memories[node->id];
    const struct sampler sampler = {
        node,
        generator_of(emitter, node),
        buffer,
        ir_op_info(node->op)->name,
        .state = text_format(emitter->work, "%s_state", buffer.text),
        .step = step,
        .steps = sampler_steps(emitter, node),
    };
    bool is_halved = node->operands[1]->op == IR_HALF;
    if (is_halved)
        emit_line(emitter, "if ((%s) %% 2 == 0) {",
                  value_text(emitter, node->operands[1]->operands[0]));
    emitter->indent += is_halved;
    start(emitter, &sampler);
    const char *place = (sampler.rng == RNG_SOBOL ? draw_sobol : draw_in_turn)(emitter, &sampler);
    emitter->indent -= is_halved;
    if (is_halved)
        emit_line(emitter, "}");
    return place ? emit_view(emitter, "row", buffer,
                             text_format(emitter->work, "%s * %zu", place, node->size))
                 : buffer;
}

/* The most steps for which the node takes a short way, or 0 if it never does. */
static size_t short_steps(const struct emitter *emitter, const struct ir_node *node)
{
    const struct ir_node *extent = node->operands[2];
    bool is_ahead = emitter->request.lanes >= FEWEST_LANES_AHEAD &&
                    emitter->memories[node->id].space == SPACE_PRIVATE;
    size_t steps = (is_ahead ? 2 : 1) / node->size;
    bool is_longer = extent->op == IR_CONSTANT && extent->number > (double)steps;
    return ir_has_own_normals(emitter->request.path->graph, node) && !is_longer ? steps : 0;
}

struct expression sampler_draw_at(struct emitter *emitter, const struct ir_node *node,
                                  const char *step)
{
    size_t most = short_steps(emitter, node);
    if (!most)
        return draw_step(emitter, node, step);

    struct expression row = emitter->memories[node->id];
    const char *steps = sampler_steps(emitter, node), *buffer = row.text;
    row.text = emit_name(emitter, NULL, "row");
    emit_line(emitter, "%sconst real *%s = %s;", row.space == SPACE_PRIVATE ? "" : "GLOBAL ",
              row.text, buffer);
    emit_line(emitter, "if (%s <= %zu) {", steps, most);
    if (most * node->size == 2)
        emit_line(emitter, "    %s = few_normals(rounds, %s * %zu) + (%s);", row.text, steps,
                  node->size, step);
    else
        emit_line(emitter, "    %s[0] = lone_normal(path, %s);", buffer,
                  value_text(emitter, node->operands[0]));
    emit_line(emitter, "} else {");
    emitter->indent++;
    const char *drawn = draw_step(emitter, node, step).text;
    emit_line(emitter, "%s = %s;", row.text, drawn);
    emitter->indent--;
    emit_line(emitter, "}");
    return row;
}

struct expression sampler_draw(struct emitter *emitter, const struct ir_node *node)
{
    return sampler_draw_at(emitter, node, value_text(emitter, node->operands[1]));
}
