/* A path's tables. They are private while those stay small, and after that lie in a scratch buffer:
 * PoCL keeps private arrays on a thread's stack, where an overflow would kill the host. On a GPU
 * the work-items' scratch is interleaved, so its indices are SPACED. */
#include "opencl/emitter.h"

/* 128 KiB at 16 lanes. */
enum { MOST_PRIVATE_REALS = 1024, LEAST_OPEN_ROOM = 32 };

/* A kernel that serves several lengths has room for all up to a power of two. */
static size_t room_for(const struct emitter *emitter, size_t size)
{
    size_t room = LEAST_OPEN_ROOM;
    while (room < size)
        room *= 2;
    return emitter->request.path->graph->has_open_lengths && size > 4 ? room : size;
}

struct expression emit_scratch(struct emitter *emitter, const char *name, size_t size)
{
    size = room_for(emitter, size);
    name = emit_name(emitter, name, "table");
    emit_line(emitter, "GLOBAL real *const %s = scratch + SPACED(%zu);", name,
              emitter->scratch_reals);
    emitter->scratch_reals += size;
    return (struct expression){name, .space = SPACE_SCRATCH};
}

/* These follow the other tables, so that a kernel serves grids of any length. */
struct expression emit_levels(struct emitter *emitter, const char *name, size_t size)
{
    name = emit_name(emitter, name, "table");
    emit_line(
        emitter,
        "GLOBAL real *const %s = scratch + SPACED(SCRATCH_REALS + %zu * rounds->bridge_depth);",
        name, emitter->bridge_reals);
    emitter->bridge_reals += size;
    return (struct expression){name, .space = SPACE_SCRATCH};
}

struct expression emit_array(struct emitter *emitter, const char *name, size_t size)
{
    size = room_for(emitter, size);
    if (emitter->private_reals + size > MOST_PRIVATE_REALS)
        return emit_scratch(emitter, name, size);
    name = emit_name(emitter, name, "table");
    emit_line(emitter, "real %s[%zu];", name, size);
    emitter->private_reals += size;
    return (struct expression){name, .space = SPACE_PRIVATE};
}

const char *offset_text(const struct emitter *emitter, struct expression table, const char *index)
{
    return table.space == SPACE_SCRATCH ? text_format(emitter->work, "SPACED(%s)", index) : index;
}

const char *element_text(struct emitter *emitter, struct expression table, const char *index)
{
    return text_format(emitter->work, "%s[%s]", table.text, offset_text(emitter, table, index));
}

/* Combines a real or a table with the elements from `place` on. */
static void emit_update(struct emitter *emitter, struct expression table, const char *place,
                        const char *operator, const struct ir_node * value,
                        struct expression source)
{
    if (!value->size) {
        emit_line(emitter, "%s %s %s;", element_text(emitter, table, place ? place : "0"), operator,
                  source.text);
        return;
    }
    const char *index = place ? text_format(emitter->work, "%s + i", place) : "i";
    emit_line(emitter, "for (int i = 0; i < %zu; i++)", value->size);
    emit_line(emitter, "    %s %s %s;", element_text(emitter, table, index), operator,
              element_text(emitter, source, "i"));
}

void emit_copy(struct emitter *emitter, struct expression table, const char *place,
               const struct ir_node *value, struct expression source)
{
    emit_update(emitter, table, place, "=", value, source);
}

static void pack(struct emitter *emitter, struct expression table, const struct ir_node *list)
{
    for (size_t place = 0; list->op == IR_ITEM; list = list->operands[1]) {
        const struct ir_node *item = list->operands[0];
        emit_copy(emitter, table, text_format(emitter->work, "%zu", place), item,
                  expression_of(emitter, item));
        place += ir_width(item);
    }
}

struct expression emit_view(struct emitter *emitter, const char *name, struct expression table,
                            const char *place)
{
    name = emit_name(emitter, name, "part");
    emit_line(emitter, "%sconst %s *%s = %s + %s;", table.space == SPACE_PRIVATE ? "" : "GLOBAL ",
              table.space == SPACE_INPUT ? "scalar" : "real", name, table.text,
              offset_text(emitter, table, place));
    return (struct expression){name, .space = table.space};
}

static struct expression accumulate(struct emitter *emitter, const struct ir_node *node)
{
    struct expression sums = emitter->expressions[node->operands[0]->id];
    const struct ir_node *point = node->operands[1], *value = node->operands[2];
    const char *place = value_text(emitter, point);
    if (!value->size && is_varying(emitter, point))
        emit_line(emitter, "scatter_%s(%s, %s, (real)(%s));",
                  sums.space == SPACE_PRIVATE ? "private" : "scratch", sums.text, place,
                  value_text(emitter, value));
    else
        emit_update(emitter, sums, place, "+=", value, expression_of(emitter, value));
    return sums;
}

struct expression emit_table(struct emitter *emitter, const struct ir_node *node)
{
    struct ir_node *const *operands = node->operands;
    if (node->op == IR_ACCUMULATE)
        return accumulate(emitter, node);
    if (node->op == IR_SLICE)
        return emit_view(emitter, node->name, emitter->expressions[operands[0]->id],
                         value_text(emitter, operands[1]));
    /* OpenCL 1.2 has no generic pointers, so the library's functions take scratch. */
    if (ir_transforms_table(node)) {
        struct expression table = emit_scratch(emitter, node->name, node->size);
        emit_copy(emitter, table, NULL, operands[0], expression_of(emitter, operands[0]));
        emit_line(emitter, "%s_table(%s, %zu);", ir_op_info(node->op)->name, table.text,
                  node->size);
        return table;
    }
    struct expression table = emit_array(emitter, node->name, node->size);
    if (node->op == IR_PACK) {
        pack(emitter, table, operands[0]);
        return table;
    }
    emit_line(emitter, "for (int i = 0; i < %zu; i++)", node->size);
    if (node->op == IR_ZEROS)
        emit_line(emitter, "    %s = 0;", element_text(emitter, table, "i"));
    else
        emit_line(emitter, "    %s = (%s) ? (real)(%s) : (real)(%s);",
                  element_text(emitter, table, "i"), value_text(emitter, operands[0]),
                  element_text(emitter, expression_of(emitter, operands[1]), "i"),
                  element_text(emitter, expression_of(emitter, operands[2]), "i"));
    return table;
}
