/* Samples whose steps are taken in any order, as a reverse sweep does. A window keeps a stretch of
 * them. To go back, it is filled again from a generator that was saved at its start. */
#include "ir/sampler.h"
#include "opencl/emitter.h"

/* A later window is reached by drawing on from the last of these. */
enum { SAVED_GENERATORS = 16 };

/* Its other variables are named after `samples`. */
struct window {
    struct expression samples, buffer;
    bool saves_generators;
};

static void **place_of(struct emitter *emitter, const struct ir_node *node)
{
    return map_place(emitter->work, &emitter->windows, &node->window, sizeof node->window);
}

/* A Brownian bridge has its state in its buffer, so it goes back to the start. */
static bool needs_saved_generators(const struct emitter *emitter, const struct ir_node *node)
{
    return ir_generator_of(emitter->request.path->graph, node) != RNG_SOBOL &&
           !ir_is_constant(node->operands[2], (double)ir_window_steps(node));
}

struct expression window_declare(struct emitter *emitter, const struct ir_node *node)
{
    void **place = place_of(emitter, node);
    if (*place)
        return ((const struct window *)*place)->buffer;
    struct window *window = *place = NEW(emitter->work, struct window);
    window->buffer = sampler_declare(emitter, node);
    window->samples = emit_array(emitter, "window", ir_window_steps(node) * node->size);
    window->saves_generators = needs_saved_generators(emitter, node);
    const char *name = window->samples.text;
    emit_line(emitter, "int %s_number = -1, %s_next = 0;", name, name);
    if (node->operands[0]->scope.innermost)
        emit_line(emitter, "bits %s_seed = 0;", name);
    if (window->saves_generators) {
        size_t reals = 0;
        emit_line(emitter, "%s %s_saved[%d];", sampler_type(emitter, node, &reals), name,
                  SAVED_GENERATORS);
        emitter->private_reals += SAVED_GENERATORS * (reals + 2);
    }
    return window->buffer;
}

/* A stream that a step binds has a new seed in each step. */
static void check_seed(struct emitter *emitter, const char *name, const struct ir_node *seed)
{
    if (!seed->scope.innermost)
        return;
    emit_line(emitter, "if (any_lane(%s_seed != %s))", name, value_text(emitter, seed));
    emit_line(emitter, "    %s_seed = %s, %s_number = -1, %s_next = 0;", name,
              value_text(emitter, seed), name, name);
}

static void go_back(struct emitter *emitter, const struct window *window, size_t steps)
{
    const char *name = window->samples.text;
    emit_line(emitter, "if (%s_next > %s_number * %zu) {", name, name, steps);
    if (window->saves_generators) {
        emit_line(emitter, "    %s_next = min(%s_number, %d) * %zu;", name, name,
                  SAVED_GENERATORS - 1, steps);
        emit_line(emitter, "    %s_state = %s_saved[%s_next / %zu];", window->buffer.text, name,
                  name, steps);
    } else {
        emit_line(emitter, "    %s_next = 0;", name);
    }
    emit_line(emitter, "}");
}

static void fill(struct emitter *emitter, const struct window *window, const struct ir_node *node)
{
    const char *name = window->samples.text, *next = text_format(emitter->work, "%s_next", name);
    size_t steps = ir_window_steps(node);
    emit_line(emitter, "for (; %s < min(%s, (%s_number + 1) * %zu); %s++) {", next,
              sampler_steps(emitter, node), name, steps, next);
    emitter->indent++;
    if (window->saves_generators) {
        emit_line(emitter, "if (%s %% %zu == 0 && %s < %zu)", next, steps, next,
                  SAVED_GENERATORS * steps);
        emit_line(emitter, "    %s_saved[%s / %zu] = %s_state;", name, next, steps,
                  window->buffer.text);
    }
    struct expression drawn = sampler_draw_at(emitter, node, next);
    emit_copy(emitter, window->samples,
              text_format(emitter->work, "%s %% %zu * %zu", next, steps, node->size), node, drawn);
    emitter->indent--;
    emit_line(emitter, "}");
}

struct expression window_recall(struct emitter *emitter, const struct ir_node *node)
{
    const struct window *window = *place_of(emitter, node);
    const char *name = window->samples.text, *step = value_text(emitter, node->operands[1]);
    size_t steps = ir_window_steps(node);
    check_seed(emitter, name, node->operands[0]);
    emit_line(emitter, "if (%s_number != %s / %zu) {", name, step, steps);
    emitter->indent++;
    emit_line(emitter, "%s_number = %s / %zu;", name, step, steps);
    go_back(emitter, window, steps);
    fill(emitter, window, node);
    emitter->indent--;
    emit_line(emitter, "}");
    return emit_view(emitter, "row", window->samples,
                     text_format(emitter->work, "%s %% %zu * %zu", step, steps, node->size));
}
