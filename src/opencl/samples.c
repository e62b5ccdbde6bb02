/* Rows of samples. With several lanes they are drawn a bufferful at a time, in a loop of their own:
 * there the slow division and square root overlap with other samples, where in a step everything
 * would wait for them. With one lane they stay in registers. */
#include "opencl/emitter.h"

enum { SAMPLES_IN_BUFFER = 32 };

/* Normals come in pairs, so an odd row needs an even number of rows. */
static size_t rows_in_buffer(const struct emitter *emitter, const struct ir_node *node)
{
    const struct ir_loop *loop = ir_loop_of_point(node->operands[1]);
    if (!loop || node->op == IR_UNIFORMS)
        return 1;
    size_t rows = 1 + node->size % 2;
    /* Nobody knows how many rows a rejection loop will use, but it is mostly few. */
    if (emitter->request.lanes > 1 && loop->kind != IR_LOOP_WHILE)
        while (2 * rows * node->size <= SAMPLES_IN_BUFFER)
            rows *= 2;
    return rows;
}

struct expression declare_sampler(struct emitter *emitter, const struct ir_node *node)
{
    size_t size = rows_in_buffer(emitter, node) * node->size;
    struct expression buffer = declare_table(emitter, ir_op_info(node->op)->name, size + size % 2);
    line(emitter, "bits %s_generator = 0;", buffer.text);
    return buffer;
}

struct expression draw_row(struct emitter *emitter, const struct ir_node *node)
{
    struct expression buffer = emitter->memories[node->id];
    const char *name = buffer.text, *seed = value_text(emitter, node->operands[0]),
               *row = value_text(emitter, node->operands[1]);
    const char *draw =
        text_format(emitter->work, "draw_%s%s(&%s_generator, %s", ir_op_info(node->op)->name,
                    buffer.space == SPACE_SCRATCH ? "_into_scratch" : "", name, name);
    size_t rows = rows_in_buffer(emitter, node), size = node->size;
    line(emitter, "if (%s == 0)", row);
    line(emitter, "    %s_generator = %s;", name, seed);
    if (rows == 1) {
        line(emitter, "%s, %zu);", draw, size);
        return buffer;
    }
    line(emitter, "if (%s %% %zu == 0)", row, rows);
    if (emitter->request.lanes == 1) {
        /* A GPU keeps an array in registers only if its indices are constants. */
        line(emitter, "    %s, %zu);", draw, 2 * size);
        line(emitter, "else for (int i = 0; i < %zu; i++)", size);
        line(emitter, "    %s[i] = %s[%zu + i];", name, name, size);
        return buffer;
    }
    line(emitter, "    %s, min(%s - %s, %zu) * %zu);", draw, value_text(emitter, node->operands[2]),
         row, rows, size);
    buffer.text = fresh_name(emitter, NULL, "row");
    line(emitter, "%sconst real *%s = %s + %s %% %zu * %zu;",
         buffer.space == SPACE_SCRATCH ? "GLOBAL " : "", buffer.text, name, row, rows, size);
    return buffer;
}
