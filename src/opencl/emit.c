#include <string.h>

#include "opencl/emitter.h"

enum {
    /* An unnamed value that is used once is written where it is used, while the line stays short.
     */
    LONGEST_INLINED = 48,
    /* The kernel keeps this many reals for each output. */
    TALLIES = 4,
    MOST_PRIVATE_OUTPUTS = 64,
};

static struct expression value_of(struct emitter *emitter, const struct ir_node *node)
{
    if (node->op == IR_CONSTANT)
        return constant_expression(emitter->work, node);
    if (ir_is_immediate(node))
        return (struct expression){0};
    if (node->op == IR_PATH)
        return (struct expression){.text = "path"};
    if (node->op == IR_STEP)
        return (struct expression){.text = emitter->indices[node->loop->id]};
    if (ir_variable_of(node))
        return emitter->variables[node->loop->id][node->index];
    if (ir_is_table(node))
        return make_table(emitter, node);

    struct expression expression = pure_expression(emitter, node);
    /* A table holds doubles, which only a declaration converts. */
    bool is_converted = node->op == IR_LOOKUP && node->type != IR_REAL;
    bool is_named = node->name && node->op != IR_LOOKUP;
    if (is_named || is_converted || emitter->uses[node->id] > 1 ||
        strlen(expression.text) > LONGEST_INLINED)
        return declare(emitter, node, expression.text);
    return expression;
}

static struct expression declare_variable(struct emitter *emitter, const struct ir_loop *loop,
                                          const struct ir_variable *variable)
{
    const char *initial = value_text(emitter, variable->initial);
    if (variable->size) {
        struct expression table = declare_table(emitter, variable->name, variable->size);
        if (variable->initial->op != IR_BLANK)
            copy_into(emitter, table.text, NULL, variable->initial, initial);
        return table;
    }
    bool has_lanes = is_varying(emitter, variable->initial) ||
                     is_varying(emitter, variable->next) || is_varying(emitter, loop->end);
    const char *name = fresh_name(emitter, variable->name, "state");
    line(emitter, "%s %s = %s;", opencl_type(variable->type, has_lanes), name, initial);
    return (struct expression){.text = name};
}

/* All variables change at once, so one that takes another's old value needs a copy of it. */
static const char *next_text(struct emitter *emitter, const struct ir_loop *loop,
                             const struct ir_node *next)
{
    const char *text = value_text(emitter, next);
    if (next->op != IR_CARRIED || next->loop != loop)
        return text;
    if (!next->size)
        return declare(emitter, next, text).text;
    const char *copy = declare_table(emitter, next->name, next->size).text;
    copy_into(emitter, copy, NULL, next, text);
    return copy;
}

static void assign_variables(struct emitter *emitter, const struct ir_loop *loop)
{
    const char **values = NEW_ARRAY(emitter->work, const char *, loop->variables.count);
    for (size_t i = 0; i < loop->variables.count; i++)
        if (ir_carries(emitter->request.path, loop, i))
            values[i] = next_text(emitter, loop, loop->variables.items[i].next);
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        const char *name = emitter->variables[loop->id][i].text,
                   *place = emitter->indices[loop->id];
        if (!values[i])
            continue;
        if (variable->collects && variable->next->size)
            place = text_format(emitter->work, "%s * %zu", place, variable->next->size);
        if (variable->size)
            copy_into(emitter, name, variable->collects ? place : NULL, variable->next, values[i]);
        else
            line(emitter, "%s = %s;", name, values[i]);
    }
}

static void open_loop(struct emitter *emitter, const struct ir_loop *loop)
{
    struct expression *variables = emitter->variables[loop->id] =
        NEW_ARRAY(emitter->work, struct expression, loop->variables.count);
    for (size_t i = 0; i < loop->variables.count; i++)
        if (ir_carries(emitter->request.path, loop, i))
            variables[i] = declare_variable(emitter, loop, &loop->variables.items[i]);

    const char *begin = value_text(emitter, loop->begin), *end = value_text(emitter, loop->end);
    if (loop->kind == IR_LOOP_WHILE) {
        line(emitter, "while (any_lane((mask)(%s))) {", variables[loop->end->index].text);
    } else if (loop->kind == IR_LOOP_GUARD) {
        line(emitter, "if (%s > %s) {", end, begin);
    } else {
        const char *k = emitter->indices[loop->id] =
            fresh_name(emitter, NULL, loop->length ? "i" : "k");
        line(emitter, "for (int %s = %s; %s < %s; %s++) {", k, begin, k, end, k);
    }
}

static void emit_block(struct emitter *emitter, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_statement *statement = &block.items[i];
        if (statement->node) {
            emitter->expressions[statement->node->id] = value_of(emitter, statement->node);
            continue;
        }
        open_loop(emitter, statement->loop);
        emitter->indent++;
        emit_block(emitter, statement->body);
        assign_variables(emitter, statement->loop);
        emitter->indent--;
        line(emitter, "}");
    }
}

/* A use by a loop, from inside one, or by a template that repeats it counts double, so that the
 * value gets a declaration. */
static void count_uses(struct emitter *emitter, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        if (!node) {
            count_uses(emitter, block.items[i].body);
            continue;
        }
        struct ir_node *sources[IR_MOST_SOURCES];
        for (unsigned j = ir_sources(node, sources); j-- > 0;)
            emitter->uses[sources[j]->id] +=
                node->loop || node->op == IR_LATER ||
                        sources[j]->scope.innermost != node->scope.innermost
                    ? 2
                    : 1;
    }
}

static void emit_input(struct emitter *emitter, const struct ir_node *node, size_t index)
{
    const char *name = fresh_name(emitter, node->name, ir_is_table(node) ? "table" : "input");
    if (ir_is_table(node))
        line(emitter, "GLOBAL const double *%s = inputs + (long)inputs[%zu];", name, index);
    else
        line(emitter, "const %s %s = inputs[%zu];", opencl_type(node->type, false), name, index);
    emitter->expressions[node->id] = (struct expression){name, .space = SPACE_INPUT};
}

/* Returns the number of outputs. */
static size_t emit_function(struct emitter *emitter, const char *name)
{
    const struct ir_schedule *path = emitter->request.path;
    count_uses(emitter, path->body);
    for (size_t i = 0; i < path->results.count; i++)
        emitter->uses[path->results.items[i]->id]++;

    line(emitter, "/* One path of `%s` in each lane. */", emitter->request.entry_name);
    line(emitter, "INLINE void %s(GLOBAL const double *inputs, GLOBAL real *scratch, bits path,",
         name);
    line(emitter, "    TALLY real *outputs)\n{");
    emitter->indent++;
    for (size_t i = 0; i < path->inputs.count; i++)
        emit_input(emitter, path->inputs.items[i], i);
    emit_block(emitter, path->body);

    size_t place = 0;
    for (size_t i = 0; i < path->results.count; i++) {
        const struct ir_node *result = path->results.items[i];
        line(emitter, "/* %s%s */", emitter->request.outputs[place].name,
             result->size ? ", ..." : "");
        copy_into(emitter, "outputs", text_format(emitter->work, "%zu", place), result,
                  value_text(emitter, result));
        place += ir_width(result);
    }
    emitter->indent--;
    line(emitter, "}");
    return place;
}

struct kernel_source emit_kernel(struct work *work, struct emit_request request)
{
    const struct ir_graph *graph = request.path->graph;
    struct emitter emitter = {
        .work = work,
        .request = request,
        .text = {.work = work},
        .uses = NEW_ARRAY(work, unsigned, graph->nodes.count),
        .expressions = NEW_ARRAY(work, struct expression, graph->nodes.count),
        .variables = NEW_ARRAY(work, struct expression *, graph->loops.count),
        .indices = NEW_ARRAY(work, const char *, graph->loops.count),
    };
    const char *name =
        text_format(work, "simulate_%s", ascii_name(work, request.entry_name, "entry"));
    size_t outputs = emit_function(&emitter, name);
    bool are_tallies_private = outputs <= MOST_PRIVATE_OUTPUTS;
    *(are_tallies_private ? &emitter.private_reals : &emitter.scratch_reals) += TALLIES * outputs;

    const char *text = text_format(
        work,
        "/* Made by SPL. The program is the last function; the rest is its library. */\n"
        "#define LANES %u\n#define OUTPUTS %zu\n#define PRIVATE_TALLIES %d\n#define SCRATCH_REALS "
        "%zu\n#define SIMULATE %s\n\n%s\n%s",
        request.lanes, outputs, are_tallies_private, emitter.scratch_reals, name, kernel_library(),
        emitter.text.bytes);
    /* At worst every named value is kept on the stack. */
    size_t real_bytes = request.lanes * sizeof(double);
    return (struct kernel_source){text, request.lanes, outputs,
                                  (emitter.names_made + emitter.private_reals) * real_bytes,
                                  emitter.scratch_reals * real_bytes};
}
