/* A path's tables. They are private while those stay small, and after that lie in a scratch buffer:
 * PoCL keeps private arrays on a thread's stack, where an overflow would kill the host. */
#include "opencl/emitter.h"

/* 128 KiB at 16 lanes. */
enum { MOST_PRIVATE_REALS = 1024 };

struct expression emit_scratch(struct emitter *emitter, const char *name, size_t size)
{
    name = emit_name(emitter, name, "table");
    emit_line(emitter, "GLOBAL real *const %s = scratch + %zu;", name, emitter->scratch_reals);
    emitter->scratch_reals += size;
    return (struct expression){name, .space = SPACE_SCRATCH};
}

struct expression emit_array(struct emitter *emitter, const char *name, size_t size)
{
    if (emitter->private_reals + size > MOST_PRIVATE_REALS)
        return emit_scratch(emitter, name, size);
    name = emit_name(emitter, name, "table");
    emit_line(emitter, "real %s[%zu];", name, size);
    emitter->private_reals += size;
    return (struct expression){name, .space = SPACE_PRIVATE};
}

void emit_copy(struct emitter *emitter, const char *table, const char *place,
               const struct ir_node *value, const char *value_name)
{
    if (!value->size) {
        emit_line(emitter, "%s[%s] = %s;", table, place ? place : "0", value_name);
        return;
    }
    emit_line(emitter, "for (int i = 0; i < %zu; i++)", value->size);
    emit_line(emitter, "    %s[%s%si] = %s[i];", table, place ? place : "", place ? " + " : "",
              value_name);
}

static void pack(struct emitter *emitter, const char *table, const struct ir_node *list)
{
    for (size_t place = 0; list->op == IR_ITEM; list = list->operands[1]) {
        const struct ir_node *item = list->operands[0];
        emit_copy(emitter, table, text_format(emitter->work, "%zu", place), item,
                  value_text(emitter, item));
        place += ir_width(item);
    }
}

struct expression emit_view(struct emitter *emitter, const char *name, struct expression table,
                            const char *place)
{
    name = emit_name(emitter, name, "part");
    emit_line(emitter, "%sconst %s *%s = %s + %s;", table.space == SPACE_PRIVATE ? "" : "GLOBAL ",
              table.space == SPACE_INPUT ? "scalar" : "real", name, table.text, place);
    return (struct expression){name, .space = table.space};
}

static struct expression accumulate(struct emitter *emitter, const struct ir_node *node)
{
    struct expression sums = emitter->expressions[node->operands[0]->id];
    const struct ir_node *point = node->operands[1], *value = node->operands[2];
    const char *place = value_text(emitter, point), *added = value_text(emitter, value);
    if (value->size) {
        emit_line(emitter, "for (int i = 0; i < %zu; i++)", value->size);
        emit_line(emitter, "    %s[%s + i] += %s[i];", sums.text, place, added);
    } else if (is_varying(emitter, point)) {
        emit_line(emitter, "scatter_%s(%s, %s, (real)(%s));",
                  sums.space == SPACE_PRIVATE ? "private" : "scratch", sums.text, place, added);
    } else {
        emit_line(emitter, "%s[%s] += %s;", sums.text, place, added);
    }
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
        emit_copy(emitter, table.text, NULL, operands[0], value_text(emitter, operands[0]));
        emit_line(emitter, "%s_table(%s, %zu);", ir_op_info(node->op)->name, table.text,
                  node->size);
        return table;
    }
    struct expression table = emit_array(emitter, node->name, node->size);
    if (node->op == IR_PACK) {
        pack(emitter, table.text, operands[0]);
        return table;
    }
    emit_line(emitter, "for (int i = 0; i < %zu; i++)", node->size);
    if (node->op == IR_ZEROS)
        emit_line(emitter, "    %s[i] = 0;", table.text);
    else
        emit_line(emitter, "    %s[i] = (%s) ? (real)(%s[i]) : (real)(%s[i]);", table.text,
                  value_text(emitter, operands[0]), value_text(emitter, operands[1]),
                  value_text(emitter, operands[2]));
    return table;
}
