/* Graphs and schedules as text, for `splc emit --ir` and for tests. */
#include "base/text.h"
#include "ir/schedule.h"

struct printer {
    struct text text;
    struct ir_liveness live;
};

static const char *variable_text(struct work *work, const struct ir_loop *loop, size_t index)
{
    const char *name = loop->variables.items[index].name;
    return text_format(work, "%s@%zu.%zu", name ? name : "", loop->id, index);
}

static const char *operand_text(struct work *work, const struct ir_node *node)
{
    if (node->op == IR_CONSTANT)
        return text_of_real(work, node->number, DIGITS_EXACT);
    return text_format(work, "%s%%%zu", node->name ? node->name : "", node->id);
}

static void print_node(struct printer *printer, const struct ir_node *node, int indent)
{
    struct text *text = &printer->text;
    if (node->op == IR_CONSTANT)
        return;
    const char *size = !ir_is_table(node)            ? ""
                       : node->size == IR_GRID_SIZED ? "[]"
                                                     : text_format(text->work, "[%zu]", node->size);
    text_add(text, "%*s%s: %s%s = %s", indent, "", operand_text(text->work, node),
             ir_type_name(node->type), size, ir_op_info(node->op)->name);
    if (ir_variable_of(node))
        text_add(text, " %s", variable_text(text->work, node->loop, node->variable));
    for (unsigned i = 0; i < ir_arity(node); i++)
        text_add(text, " %s", operand_text(text->work, node->operands[i]));
    text_add(text, node->window ? ", in any order\n" : "\n");
}

static void print_variables(struct printer *printer, const struct ir_loop *loop, bool are_initial,
                            int indent)
{
    struct work *work = printer->text.work;
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        if (printer->live.variables[loop->id][i])
            text_add(&printer->text, "%*s%s%s := %s\n", indent, "", variable_text(work, loop, i),
                     variable->collects && !are_initial ? "[step]" : "",
                     operand_text(work, are_initial ? variable->initial : variable->next));
    }
}

static void print_block(struct printer *printer, ir_block block, int indent)
{
    struct text *text = &printer->text;
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_statement *statement = &block.items[i];
        const struct ir_loop *loop = statement->loop;
        if (!loop) {
            print_node(printer, statement->node, indent);
            continue;
        }
        print_variables(printer, loop, true, indent);
        const char *end = operand_text(text->work, loop->end);
        if (loop->kind == IR_LOOP_WHILE)
            text_add(text, "%*srepeat @%zu while %s\n", indent, "", loop->id, end);
        else
            text_add(text, "%*swalk @%zu from %s until %s\n", indent, "", loop->id,
                     operand_text(text->work, loop->begin), end);
        print_block(printer, statement->body, indent + 2);
        print_variables(printer, loop, false, indent + 2);
    }
}

static void print_list(struct text *text, const char *label, ir_node_list nodes)
{
    if (!nodes.count)
        return;
    text_add(text, "  %s", label);
    for (size_t i = 0; i < nodes.count; i++)
        text_add(text, " %s", operand_text(text->work, nodes.items[i]));
    text_add(text, "\n");
}

const char *ir_print(struct work *work, const struct ir_schedule *schedule, const char *heading)
{
    struct printer printer = {{.work = work}, schedule->live};
    text_add(&printer.text, "%s\n", heading);
    print_list(&printer.text, "take", schedule->inputs);
    print_block(&printer, schedule->body, 2);
    print_list(&printer.text, "give", schedule->results);
    return text_string(&printer.text);
}

const char *ir_print_graph(struct work *work, const struct ir_graph *graph, const char *heading)
{
    static const char *const kinds[] = {[IR_LOOP_PROCESS] = "process",
                                        [IR_LOOP_SEQUENCE] = "sequence",
                                        [IR_LOOP_WALK] = "walk",
                                        [IR_LOOP_WHILE] = "repeat"};
    struct printer printer = {{.work = work}, ir_find_live(work, graph, graph->outputs, NULL)};
    text_add(&printer.text, "%s\n", heading);
    for (size_t id = 0; id < graph->nodes.count; id++)
        if (printer.live.nodes[id])
            print_node(&printer, graph->nodes.items[id], 2);
    for (size_t id = 0; id < graph->loops.count; id++) {
        const struct ir_loop *loop = graph->loops.items[id];
        if (!printer.live.variables[id])
            continue;
        text_add(&printer.text, "  %s @%zu starts with\n", kinds[loop->kind], loop->id);
        print_variables(&printer, loop, true, 4);
        text_add(&printer.text, "  and steps by\n");
        print_variables(&printer, loop, false, 4);
    }
    print_list(&printer.text, "give", graph->outputs);
    return text_string(&printer.text);
}
