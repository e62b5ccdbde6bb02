#include "opencl/emit.h"

#include <math.h>
#include <string.h>

#include "base/text.h"

/* An unnamed value that is used once is written where it is used, while the line stays short. */
enum { LONGEST_INLINED = 48, LONGEST_NAME = 24 };

struct expression {
    const char *text;
    bool needs_brackets;
};

struct emitter {
    struct work *work;
    struct emit_request request;
    struct text text;
    int indent;
    size_t names_made;
    unsigned *uses;                 /* by node id */
    struct expression *expressions; /* by node id */
    const char ***variables;        /* by loop id */
    const char **indices;           /* by loop id */
};

PRINTF_LIKE(2) static void line(struct emitter *emitter, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *content = text_format_list(emitter->work, format, arguments);
    va_end(arguments);
    text_add(&emitter->text, "%*s%s\n", 4 * emitter->indent, "", content);
}

static bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static const char *ascii_name(struct work *work, const char *name, const char *fallback)
{
    struct text text = {.work = work};
    for (; name && *name && text.length < LONGEST_NAME; name++)
        if (is_letter(*name) || (text.length && *name >= '0' && *name <= '9'))
            text_add_bytes(&text, name, 1);
    return text.length ? text.bytes : fallback;
}

/* No keyword, macro or library function has a lower-case first letter and ends like this. */
static const char *fresh_name(struct emitter *emitter, const char *name, const char *fallback)
{
    const char *stem = ascii_name(emitter->work, name, fallback);
    return text_format(emitter->work, "%s%s_%zu", *stem <= 'Z' ? "v" : "", stem,
                       ++emitter->names_made);
}

static const char *type_text(enum ir_type type, bool has_lanes)
{
    switch (type) {
    case IR_BOOL:
        return has_lanes ? "mask" : "long";
    case IR_POINT:
        return has_lanes ? "mask" : "int";
    case IR_GENERATOR:
        return "bits";
    default:
        return has_lanes ? "real" : "double";
    }
}

static bool is_varying(const struct emitter *emitter, const struct ir_node *node)
{
    return emitter->request.varying[node->id];
}

static struct expression constant(struct work *work, const struct ir_node *node)
{
    double number = node->number;
    if (node->type == IR_BOOL)
        return (struct expression){number != 0 ? "TRUE" : "FALSE", false};
    if (isinf(number))
        return (struct expression){number > 0 ? "(double)INFINITY" : "-(double)INFINITY", true};
    const char *digits = text_of_real(work, number, DIGITS_EXACT);
    bool needs_point = node->type == IR_REAL && !strpbrk(digits, ".e");
    return (struct expression){text_format(work, "%s%s", digits, needs_point ? ".0" : ""),
                               signbit(number) != 0};
}

static const char *value_text(const struct emitter *emitter, const struct ir_node *node)
{
    return emitter->expressions[node->id].text;
}

static void add_operand(struct emitter *emitter, struct text *text, const struct ir_node *operand,
                        enum ir_form form)
{
    struct expression expression = emitter->expressions[operand->id];
    if (form == IR_FORM_LANES && !is_varying(emitter, operand) && operand->type != IR_TABLE)
        text_add(text, "(%s)(%s)", type_text(operand->type, true), expression.text);
    else
        text_add(text, form == IR_FORM_INFIX && expression.needs_brackets ? "(%s)" : "%s",
                 expression.text);
}

static struct expression fill_template(struct emitter *emitter, const struct ir_node *node)
{
    const struct ir_op_info *info = ir_op_info(node->op);
    struct text text = {.work = emitter->work};
    for (const char *at = info->opencl; *at; at++) {
        if (*at != '$')
            text_add_bytes(&text, at, 1);
        else if (*++at == 't')
            text_add(&text, "%s", ir_type_name(node->type));
        else
            add_operand(emitter, &text, node->operands[*at - '0'], info->form);
    }
    if (info->form == IR_FORM_LANES && !is_varying(emitter, node))
        return (struct expression){text_format(emitter->work, "FIRST_LANE(%s)", text.bytes), false};
    return (struct expression){text.bytes, info->form == IR_FORM_INFIX};
}

static const char *declare(struct emitter *emitter, const struct ir_node *node, const char *value)
{
    const char *name =
        fresh_name(emitter, node->name, node->type == IR_GENERATOR ? "generator" : "x");
    line(emitter, "const %s %s = %s;", type_text(node->type, is_varying(emitter, node)), name,
         value);
    return name;
}

static void emit_node(struct emitter *emitter, const struct ir_node *node)
{
    struct expression *expression = &emitter->expressions[node->id];
    if (node->op == IR_CONSTANT) {
        *expression = constant(emitter->work, node);
    } else if (node->op == IR_PATH) {
        expression->text = "path";
    } else if (node->op == IR_STEP) {
        expression->text = emitter->indices[node->loop->id];
    } else if (ir_variable_of(node)) {
        expression->text = emitter->variables[node->loop->id][node->index];
    } else {
        *expression = fill_template(emitter, node);
        /* A table holds doubles, which only a declaration converts. */
        bool is_converted = node->op == IR_LOOKUP && node->type != IR_REAL;
        bool is_named = node->name && node->op != IR_LOOKUP;
        if (is_named || is_converted || emitter->uses[node->id] > 1 ||
            strlen(expression->text) > LONGEST_INLINED)
            *expression = (struct expression){declare(emitter, node, expression->text), false};
    }
}

static void declare_variables(struct emitter *emitter, const struct ir_loop *loop)
{
    const char **names = emitter->variables[loop->id] =
        NEW_ARRAY(emitter->work, const char *, loop->variables.count);
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_variable *variable = &loop->variables.items[i];
        if (!ir_carries(emitter->request.path, loop, i))
            continue;
        bool has_lanes =
            is_varying(emitter, variable->initial) || is_varying(emitter, variable->next);
        names[i] = fresh_name(emitter, variable->name, "state");
        line(emitter, "%s %s = %s;", type_text(variable->type, has_lanes), names[i],
             value_text(emitter, variable->initial));
    }
}

static void assign_variables(struct emitter *emitter, const struct ir_loop *loop)
{
    /* All change at once, so one that takes another's old value needs a copy of it. */
    const char **values = NEW_ARRAY(emitter->work, const char *, loop->variables.count);
    for (size_t i = 0; i < loop->variables.count; i++) {
        const struct ir_node *next = loop->variables.items[i].next;
        if (!ir_carries(emitter->request.path, loop, i))
            continue;
        values[i] = value_text(emitter, next);
        if (next->op == IR_CARRIED && next->loop == loop)
            values[i] = declare(emitter, next, values[i]);
    }
    for (size_t i = 0; i < loop->variables.count; i++)
        if (values[i])
            line(emitter, "%s = %s;", emitter->variables[loop->id][i], values[i]);
}

static void emit_block(struct emitter *emitter, ir_block block)
{
    for (size_t i = 0; i < block.count; i++) {
        const struct ir_loop *loop = block.items[i].loop;
        if (!loop) {
            emit_node(emitter, block.items[i].node);
            continue;
        }
        declare_variables(emitter, loop);
        const char *begin = value_text(emitter, loop->begin), *end = value_text(emitter, loop->end);
        if (loop->kind == IR_LOOP_GUARD) {
            line(emitter, "if (%s > %s) {", end, begin);
        } else {
            const char *k = emitter->indices[loop->id] = fresh_name(emitter, NULL, "k");
            line(emitter, "for (int %s = %s; %s < %s; %s++) {", k, begin, k, end, k);
        }
        emitter->indent++;
        emit_block(emitter, block.items[i].body);
        assign_variables(emitter, loop);
        emitter->indent--;
        line(emitter, "}");
    }
}

/* A use by a loop, or from inside one, counts double, so that the value gets a declaration. */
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
                node->loop || sources[j]->scope.innermost != node->scope.innermost ? 2 : 1;
    }
}

static void emit_input(struct emitter *emitter, const struct ir_node *node, size_t index)
{
    const char *name = fresh_name(emitter, node->name, node->type == IR_TABLE ? "table" : "input");
    if (node->type == IR_TABLE)
        line(emitter, "GLOBAL const double *%s = inputs + (long)inputs[%zu];", name, index);
    else
        line(emitter, "const %s %s = inputs[%zu];", type_text(node->type, false), name, index);
    emitter->expressions[node->id].text = name;
}

static void emit_function(struct emitter *emitter, const char *name)
{
    const struct ir_schedule *path = emitter->request.path;
    count_uses(emitter, path->body);
    for (size_t i = 0; i < path->results.count; i++)
        emitter->uses[path->results.items[i]->id]++;

    line(emitter, "/* One path of `%s` in each lane. */", emitter->request.entry_name);
    line(emitter, "INLINE void %s(GLOBAL const double *inputs, bits path, real *outputs)\n{", name);
    emitter->indent++;
    for (size_t i = 0; i < path->inputs.count; i++)
        emit_input(emitter, path->inputs.items[i], i);
    emit_block(emitter, path->body);
    for (size_t i = 0; i < path->results.count; i++)
        line(emitter, "outputs[%zu] = %s; /* %s */", i, value_text(emitter, path->results.items[i]),
             emitter->request.output_names[i]);
    emitter->indent--;
    line(emitter, "}");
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
        .variables = NEW_ARRAY(work, const char **, graph->loops.count),
        .indices = NEW_ARRAY(work, const char *, graph->loops.count),
    };
    size_t outputs = request.path->results.count;
    const char *name =
        text_format(work, "simulate_%s", ascii_name(work, request.entry_name, "entry"));
    line(&emitter, "/* Made by SPL. The program is the last function; the rest is its library. */");
    line(&emitter, "#define LANES %u\n#define OUTPUTS %zu\n#define SIMULATE %s\n", request.lanes,
         outputs, name);
    text_add(&emitter.text, "%s\n", kernel_library());
    emit_function(&emitter, name);

    /* At worst every named value, and four for each output, is kept on the stack. */
    size_t private_values = emitter.names_made + 4 * outputs;
    return (struct kernel_source){emitter.text.bytes, request.lanes, outputs,
                                  private_values * request.lanes * sizeof(double)};
}
