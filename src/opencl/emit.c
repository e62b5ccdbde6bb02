#include <limits.h>
#include <string.h>

#include "kernel/host.h"
#include "opencl/stages.h"

enum {
    /* An unnamed value that is used once is written where it is used, while the line stays short.
     */
    LONGEST_INLINED = 48,
    /* A kernel that sums its paths keeps this many more reals for each output. */
    TALLY_REALS = 5,
    MOST_PRIVATE_OUTPUTS = 64,
};

static struct expression value_of(struct emitter *emitter, const struct ir_node *node)
{
    if (node->op == IR_CONSTANT)
        return emit_constant(emitter, node);
    if (ir_is_immediate(node))
        return (struct expression){0};
    if (node->op == IR_PATH)
        return (struct expression){.text = "generator_of_round(rounds)"};
    if (node->op == IR_IS_MIRRORED)
        return emit_value(emitter, node, "-as_mask(to_pattern(path->is_mirrored))");
    if (node->op == IR_COLUMN && emitter->request.kind == KERNEL_ESTIMATE)
        return emit_value(emitter, node,
                          text_format(emitter->work,
                                      "LOAD_LANES(rounds->columns + %zu * BLOCK_PATHS)",
                                      node->parameter));
    if (node->op == IR_COLUMN)
        return emit_value(
            emitter, node,
            text_format(emitter->work,
                        node->type == IR_BOOL ? "MASK(columns[%zu] == 1)" : "columns[%zu]",
                        node->parameter));
    if (node->op == IR_STEP)
        return (struct expression){.text = emitter->indices[node->loop->id]};
    if (ir_variable_of(node))
        return emitter->variables[node->loop->id][node->variable];
    if (ir_is_samples(node))
        return (node->window ? window_recall : sampler_draw)(emitter, node);
    if (ir_is_table(node))
        return emit_table(emitter, node);

    struct expression expression = emit_pure(emitter, node);
    /* An input holds scalars, which only a declaration converts. Any other table may change. */
    bool needs_name = node->op == IR_LOOKUP
                          ? node->type != IR_REAL ||
                                emitter->expressions[node->operands[0]->id].space != SPACE_INPUT
                          : node->name != NULL;
    if (needs_name || emitter->layout->escapes[node->id] || emitter->uses[node->id] > 1 ||
        strlen(expression.text) > LONGEST_INLINED)
        return emit_value(emitter, node, expression.text);
    return expression;
}

static struct expression declare_variable(struct emitter *emitter, const struct ir_loop *loop,
                                          const struct ir_variable *variable)
{
    const char *initial = value_text(emitter, variable->initial);
    if (variable->accumulates)
        return emitter->expressions[variable->initial->id];
    if (variable->size) {
        struct expression table = emit_array(emitter, variable->name, variable->size);
        if (variable->initial->op != IR_BLANK)
            emit_copy(emitter, table, NULL, variable->initial,
                      expression_of(emitter, variable->initial));
        return table;
    }
    bool has_lanes = is_varying(emitter, variable->initial) ||
                     is_varying(emitter, variable->next) || is_varying(emitter, loop->end);
    const char *name = emit_name(emitter, variable->name, "state");
    emit_line(emitter, "%s %s = %s;", emit_type(variable->type, has_lanes), name, initial);
    return (struct expression){.text = name};
}

/* All variables change at once, so one that takes another's old value needs a copy of it. */
static struct expression next_value(struct emitter *emitter, const struct ir_loop *loop,
                                    const struct ir_node *next)
{
    struct expression value = expression_of(emitter, next);
    if (next->op != IR_CARRIED || next->loop != loop)
        return value;
    if (!next->size)
        return emit_value(emitter, next, value.text);
    struct expression copy = emit_array(emitter, next->name, next->size);
    emit_copy(emitter, copy, NULL, next, value);
    return copy;
}

static const char *place_of_step(struct emitter *emitter, const struct ir_loop *loop,
                                 const struct ir_variable *variable)
{
    const char *place = emitter->indices[loop->id];
    if (loop->wraps)
        place = text_format(emitter->work, "%s %% %zu", place, loop->length);
    if (variable->next->size)
        place = text_format(emitter->work, "%s * %zu", place, variable->next->size);
    return place;
}

static void assign(struct emitter *emitter, const struct ir_loop *loop, size_t index,
                   struct expression value)
{
    const struct ir_variable *variable = &loop->variables.items[index];
    struct expression own = emitter->variables[loop->id][index];
    if (!variable->size)
        emit_line(emitter, "%s = %s;", own.text, value.text);
    else if (value.text != own.text && emitter->rows[variable->next->id] != variable)
        emit_copy(emitter, own, variable->collects ? place_of_step(emitter, loop, variable) : NULL,
                  variable->next, value);
}

static void collect_states(struct emitter *emitter, const struct ir_loop *loop, const bool *assigns)
{
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        if (assigns[i] && collects_state(loop, variable))
            assign(emitter, loop, i, emitter->variables[loop->id][variable->next->variable]);
    }
}

static void assign_variables(struct emitter *emitter, const struct ir_loop *loop,
                             const bool *assigns)
{
    struct expression *values = NEW_ARRAY(emitter->work, struct expression, loop->variables.count);
    for (size_t i = 0; i < loop->variables.count; i++)
        if (assigns[i] && !collects_state(loop, &loop->variables.items[i]))
            values[i] = next_value(emitter, loop, loop->variables.items[i].next);
    for (size_t i = 0; i < loop->variables.count; i++)
        if (values[i].text)
            assign(emitter, loop, i, values[i]);
}

/* Of a variable that collects tables, it is the row for this step. */
static struct expression reused_table(struct emitter *emitter, const struct ir_loop *loop,
                                      const struct ir_variable *variable)
{
    struct expression table = emitter->variables[loop->id][variable - loop->variables.items];
    if (!variable->collects)
        return table;
    const char *row = emit_name(emitter, variable->name, "row");
    emit_line(emitter, "%sreal *const %s = %s + %s;", table.space == SPACE_PRIVATE ? "" : "GLOBAL ",
              row, table.text, offset_text(emitter, table, place_of_step(emitter, loop, variable)));
    emitter->rows[variable->next->id] = variable;
    return (struct expression){row, .space = table.space};
}

/* `outer` is the statement of the enclosing loop, or NULL. */
static void declare_variables(struct emitter *emitter, const struct ir_loop *loop,
                              const struct ir_statement *outer)
{
    struct expression *variables = emitter->variables[loop->id] =
        NEW_ARRAY(emitter->work, struct expression, loop->variables.count);
    for (size_t i = 0; i < loop->variables.count; i++) {
        if (!ir_carries(emitter->request.path, loop, i))
            continue;
        const struct ir_variable *reused =
            outer ? reuse_find(emitter->request.path, outer->loop, outer->body, loop, i) : NULL;
        variables[i] = reused ? reused_table(emitter, outer->loop, reused)
                              : declare_variable(emitter, loop, &loop->variables.items[i]);
    }
}

static void open_loop(struct emitter *emitter, const struct ir_loop *loop)
{
    const char *k = emitter->indices[loop->id] = emit_name(emitter, NULL, loop->length ? "i" : "k");
    const char *goes_on =
        loop->kind == IR_LOOP_WHILE
            ? text_format(emitter->work, "any_lane((mask)(%s))",
                          emitter->variables[loop->id][loop->end->variable].text)
            : text_format(emitter->work, "%s < %s", k, value_text(emitter, loop->end));
    emit_line(emitter, "for (int %s = %s; %s; %s++) {", k, value_text(emitter, loop->begin),
              goes_on, k);
}

/* Where the branch is skipped, nothing looks at these. */
static void declare_escaping(struct emitter *emitter, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        declare_escaping(emitter, block.items[i].body);
        if (!node || !emitter->layout->escapes[node->id] || value_text(emitter, node))
            continue;
        emitter->expressions[node->id].text = emit_name(emitter, node->name, "x");
        emit_line(emitter, "%s %s = 0;", emit_type(node->type, is_varying(emitter, node)),
                  value_text(emitter, node));
    }
}

static void open_branch(struct emitter *emitter, const struct ir_statement *branch)
{
    const struct ir_node *condition = branch->choice->operands[0];
    declare_escaping(emitter, branch->body);
    const char *test = branch->side == 2 ? "== 0" : branch->choice->op == IR_PICK ? "!= 0" : "< 0";
    emit_line(emitter, is_varying(emitter, condition) ? "if (any_lane(%s %s)) {" : "if (%s %s) {",
              value_text(emitter, condition), test);
}

static void emit_block(struct emitter *emitter, ir_block block, const struct ir_statement *outer);

/* So that a block can be written out again, with names of its own. */
static void forget(struct emitter *emitter, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        if (block.items[i].node)
            emitter->expressions[block.items[i].node->id] = (struct expression){0};
        forget(emitter, block.items[i].body);
    }
}

/* What a stage leaves behind in each step: its variables, and each of `handed` in its table. */
struct ending {
    const struct ir_statement *statement;
    const bool *assigns;
    ir_node_list handed;
    const struct expression *tables;
};

static void end_step(struct emitter *emitter, const struct ending *ending, ir_block rest)
{
    const struct ir_loop *loop = ending->statement->loop;
    emit_block(emitter, rest, ending->statement);
    for (size_t i = 0; i < ending->handed.count; i++)
        emit_copy(emitter, ending->tables[i], emitter->indices[loop->id], ending->handed.items[i],
                  expression_of(emitter, ending->handed.items[i]));
    assign_variables(emitter, loop, ending->assigns);
}

static void close_shortcut(struct emitter *emitter)
{
    emit_line(emitter, "continue;");
    emitter->indent--;
    emit_line(emitter, "}");
}

static void emit_plain_step(struct emitter *emitter, const struct ending *ending, ir_block body)
{
    const struct unguarded step =
        guards_drop(emitter, ending->statement->loop, ending->assigns, ending->handed, body);
    emit_block(emitter, step.before, ending->statement);
    if (step.results.count) {
        emit_block(emitter, step.attempt, ending->statement);
        struct text sum = {.work = emitter->work};
        for (size_t i = 0; i < step.results.count; i++)
            text_add(&sum, i ? " + (%s)" : "(%s)", value_text(emitter, step.results.items[i]));
        emit_line(emitter, "if (are_all_numbers(%s)) {", sum.bytes);
        emitter->indent++;
        end_step(emitter, ending, step.after);
        close_shortcut(emitter);
    }
    end_step(emitter, ending, step.guarded);
}

static void emit_loop(struct emitter *emitter, const struct ir_statement *statement,
                      const struct ir_statement *outer)
{
    const struct ir_loop *loop = statement->loop;
    declare_variables(emitter, loop, outer);
    const struct stages stages = stages_of(emitter, statement);
    struct expression *tables = NEW_ARRAY(emitter->work, struct expression, stages.handed.count);
    for (size_t i = 0; i < stages.handed.count; i++)
        tables[i] = emit_array(emitter, stages.handed.items[i]->name, loop->length);

    for (size_t i = 0; i < stages.count; i++) {
        const struct stage *stage = &stages.each[i];
        const struct ending ending = {statement, stage->assigns,
                                      i ? (ir_node_list){0} : stages.handed, tables};
        open_loop(emitter, loop);
        emitter->indent++;
        collect_states(emitter, loop, stage->assigns);
        emit_block(emitter, stage->head, statement);
        for (size_t j = 0; i && j < stages.handed.count; j++)
            emitter->expressions[stages.handed.items[j]->id] =
                emit_value(emitter, stages.handed.items[j],
                           element_text(emitter, tables[j], emitter->indices[loop->id]));
        if (stage->key) {
            emit_line(emitter, "if ((%s) %s 0) {", value_text(emitter, stage->key),
                      stage->is_key_true ? "<" : "==");
            emitter->indent++;
            end_step(emitter, &ending, stage->short_body);
            close_shortcut(emitter);
            forget(emitter, stage->short_body);
        }
        (stages.is_plain ? emit_plain_step : end_step)(emitter, &ending, stage->body);
        emitter->indent--;
        emit_line(emitter, "}");
    }
}

static void emit_block(struct emitter *emitter, ir_block block, const struct ir_statement *outer)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_statement *statement = &block.items[i];
        if (statement->node) {
            emitter->expressions[statement->node->id] = value_of(emitter, statement->node);
            continue;
        }
        if (statement->loop) {
            emit_loop(emitter, statement, outer);
            continue;
        }
        open_branch(emitter, statement);
        emitter->indent++;
        emit_block(emitter, statement->body, statement);
        emitter->indent--;
        emit_line(emitter, "}");
    }
}

/* A use by a loop, from inside one, or by code that repeats it counts double, so that the value
 * gets a declaration. */
static void count_uses(struct emitter *emitter, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        if (!node) {
            if (block.items[i].choice)
                emitter->uses[block.items[i].choice->operands[0]->id]++;
            count_uses(emitter, block.items[i].body);
            continue;
        }
        struct ir_node *sources[IR_MOST_SOURCES];
        for (unsigned j = ir_sources(node, sources); j-- > 0;)
            emitter->uses[sources[j]->id] +=
                node->loop || node->op == IR_LATER || node->op == IR_HALF || node->size ||
                        sources[j]->scope.innermost != node->scope.innermost
                    ? 2
                    : 1;
    }
}

/* At the top of the function, so that they also last from one part of a walk to the next. */
static void declare_memories(struct emitter *emitter, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_node *node = block.items[i].node;
        declare_memories(emitter, block.items[i].body);
        if (node && ir_is_samples(node))
            emitter->memories[node->id] =
                (node->window ? window_declare : sampler_declare)(emitter, node);
        if (node)
            gather_declare(emitter, node);
        if (node && emitter->layout->follows[node->id]) {
            emitter->memories[node->id].text = emit_name(emitter, NULL, "last");
            emit_line(emitter, "struct exp_memory %s = {0};", emitter->memories[node->id].text);
        }
    }
}

static void emit_input(struct emitter *emitter, const struct ir_node *node, size_t index)
{
    const char *name = emit_name(emitter, node->name, ir_is_table(node) ? "table" : "input");
    if (ir_is_table(node))
        emit_line(emitter, "GLOBAL const scalar *%s = part_of(inputs, %zu);", name, index);
    else
        emit_line(emitter, "const %s %s = inputs[%zu];", emit_type(node->type, false), name, index);
    emitter->expressions[node->id] = (struct expression){name, .space = SPACE_INPUT};
}

static void emit_function(struct emitter *emitter, const char *name)
{
    const struct ir_schedule *path = emitter->request.path;
    count_uses(emitter, emitter->layout->body);
    for (size_t i = 0; i < path->results.count; i++)
        emitter->uses[path->results.items[i]->id]++;

    emit_line(emitter, "/* One path of `%s` in each lane. */", emitter->request.entry_name);
    emit_line(emitter, "INLINE void %s(GLOBAL const scalar *inputs, GLOBAL real *scratch,", name);
    emit_line(emitter, "    const %s, TALLY real *outputs)\n{",
              emitter->request.kind == KERNEL_ROWS ? "real *columns"
                                                   : "struct path *path, struct rounds *rounds");
    emitter->indent++;
    for (size_t i = 0; i < path->inputs.count; i++)
        emit_input(emitter, path->inputs.items[i], i);
    declare_memories(emitter, path->body);
    emit_block(emitter, emitter->layout->body, NULL);

    size_t place = 0;
    for (size_t i = 0; i < path->results.count; i++) {
        const struct ir_node *result = path->results.items[i];
        if (place < emitter->request.output_count)
            emit_line(emitter, "/* %s%s */", emitter->request.outputs[place].name,
                      result->size ? ", ..." : "");
        emit_copy(emitter, (struct expression){"outputs", .space = emitter->outputs},
                  text_format(emitter->work, "%zu", place), result, expression_of(emitter, result));
        place += ir_width(result);
    }
    emitter->indent--;
    emit_line(emitter, "}");
}

struct kernel_source emit_kernel(struct work *work, struct emit_request request)
{
    const struct ir_graph *graph = request.path->graph;
    struct emitter emitter = {
        .work = work,
        .request = request,
        .layout = branches_add(work, request.path, request.varying),
        .text = {.work = work},
        .uses = NEW_ARRAY(work, unsigned, graph->nodes.count),
        .marks = NEW_ARRAY(work, unsigned char, graph->nodes.count),
        .rows = NEW_ARRAY(work, const struct ir_variable *, graph->nodes.count),
        .expressions = NEW_ARRAY(work, struct expression, graph->nodes.count),
        .memories = NEW_ARRAY(work, struct expression, graph->nodes.count),
        .variables = NEW_ARRAY(work, struct expression *, graph->loops.count),
        .indices = NEW_ARRAY(work, const char *, graph->loops.count),
    };
    const char *name =
        text_format(work, "simulate_%s", emit_ascii(work, request.entry_name, "entry"));
    size_t outputs = 0;
    for (size_t i = 0; i < request.path->results.count; i++)
        outputs += ir_width(request.path->results.items[i]);
    bool are_tallies_private = outputs <= MOST_PRIVATE_OUTPUTS;
    bool sums_paths = request.lanes >= STRANDS && !request.gives_only_values;
    emitter.outputs = are_tallies_private ? SPACE_PRIVATE : SPACE_SCRATCH;
    emit_function(&emitter, name);
    if (!are_tallies_private)
        emitter.scratch_reals += (1 + sums_paths * TALLY_REALS) * outputs;

    const struct sampling sampling = graph->drawing.sampling;
    struct text text = {.work = work};
    text_add(&text,
             "/* Made by SPL. The program is the last function; the rest is its library. */\n");
    text_add(&text, "#define LANES %u\n#define PRECISION %d\n", request.lanes,
             CHAR_BIT * (int)request.precision);
    text_add(&text, "#define HIDES_OPERANDS %d\n#define CORRECTS_SINGLES %d\n",
             request.remedies.hides_operands, request.remedies.corrects_singles);
    text_add(&text, "#define ANTITHETIC %d\n#define SOBOL_REPLICATES %d\n", sampling.is_antithetic,
             SOBOL_REPLICATES);
    text_add(&text, "#define OUTPUTS %zu\n#define PRIVATE_TALLIES %d\n", outputs,
             are_tallies_private);
    text_add(&text, "#define SUMS_PATHS %d\n#define BRIDGE_REALS %zu\n", sums_paths,
             emitter.bridge_reals);
    text_add(&text, "#define SCRATCH_REALS %zu\n#define SIMULATE %s\n", emitter.scratch_reals,
             name);
    text_add(&text, "\n");
    /* Formatting so long a text would take most of the time. */
    text_add_bytes(&text, kernel_library(request.kind), strlen(kernel_library(request.kind)));
    text_add(&text, "\n%s\n%s", request.kind == KERNEL_ROWS ? "" : kernel_generator(sampling.rng),
             emitter.text.bytes);
    size_t real_bytes = (size_t)request.lanes * request.precision;
    return (struct kernel_source){text.bytes,
                                  request.precision,
                                  request.lanes,
                                  outputs,
                                  emitter.scratch_reals * real_bytes,
                                  emitter.bridge_reals * real_bytes,
                                  sums_paths,
                                  request.kind};
}
