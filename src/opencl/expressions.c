/* Names, types and expressions in OpenCL C. */
#include <math.h>
#include <string.h>

#include "opencl/emitter.h"

enum { LONGEST_NAME = 24 };

void emit_line(struct emitter *emitter, const char *format, ...)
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

const char *emit_ascii(struct work *work, const char *name, const char *fallback)
{
    struct text text = {.work = work};
    for (; name && *name && text.length < LONGEST_NAME; name++)
        if (is_letter(*name) || (text.length && *name >= '0' && *name <= '9'))
            text_add_bytes(&text, name, 1);
    return text.length ? text.bytes : fallback;
}

/* No keyword, macro or library function has a lower-case first letter and ends like this. */
const char *emit_name(struct emitter *emitter, const char *name, const char *fallback)
{
    const char *stem = emit_ascii(emitter->work, name, fallback);
    return text_format(emitter->work, "%s%s_%zu", *stem <= 'Z' ? "v" : "", stem,
                       ++emitter->names_made);
}

const char *emit_type(enum ir_type type, bool has_lanes)
{
    switch (type) {
    case IR_BOOL:
        return has_lanes ? "mask" : "whole";
    case IR_POINT:
        return has_lanes ? "mask" : "int";
    case IR_GENERATOR:
        return "bits";
    default:
        return has_lanes ? "real" : "scalar";
    }
}

struct expression emit_constant(const struct emitter *emitter, const struct ir_node *node)
{
    struct work *work = emitter->work;
    bool is_single = node->type == IR_REAL && emitter->request.precision == PRECISION_F32;
    double number = node->number;
    /* A compiler may refuse a literal that is beyond the range of its type. */
    if (is_single && !isnormal((float)number))
        number = (float)number;
    if (node->type == IR_BOOL)
        return (struct expression){.text = number != 0 ? "TRUE" : "FALSE"};
    if (isinf(number))
        return (struct expression){number > 0 ? "INFINITE" : "-INFINITE",
                                   .needs_brackets = number < 0};
    const char *digits = text_of_real(work, number, DIGITS_EXACT);
    bool needs_point = node->type == IR_REAL && !strpbrk(digits, ".e");
    return (struct expression){
        text_format(work, "%s%s%s", digits, needs_point ? ".0" : "", is_single ? "f" : ""),
        .needs_brackets = signbit(number) != 0};
}

static struct expression operand_of(struct emitter *emitter, const struct ir_node *node,
                                    unsigned place)
{
    const struct ir_node *operand = node->operands[place];
    struct expression expression = emitter->expressions[operand->id];
    if (!emitter->request.remedies.hides_operands || operand->type != IR_REAL ||
        ir_is_table(operand))
        return expression;
    return (struct expression){.text = text_format(emitter->work, "%shidden(%s, %d)",
                                                   is_varying(emitter, operand) ? "" : "shared_",
                                                   expression.text, place ? 2 : 1)};
}

static void add_operand(struct emitter *emitter, struct text *text, const struct ir_node *node,
                        unsigned place, enum ir_form form)
{
    const struct ir_node *operand = node->operands[place];
    struct expression expression = operand_of(emitter, node, place);
    if (form == IR_FORM_LANES && !is_varying(emitter, operand) && !ir_is_table(operand))
        text_add(text, "(%s)(%s)", emit_type(operand->type, true), expression.text);
    else
        text_add(text, form == IR_FORM_INFIX && expression.needs_brackets ? "(%s)" : "%s",
                 expression.text);
}

/* Drivers leave much of a vector's work in place when only its first lane is used. */
static const char *shared_template(const struct emitter *emitter, const struct ir_node *node)
{
    switch (node->op) {
    case IR_EQUAL:
    case IR_UNEQUAL:
    case IR_LESS:
    case IR_AT_MOST:
    case IR_GREATER:
    case IR_AT_LEAST:
        return text_format(emitter->work, "shared_%s", ir_op_info(node->op)->opencl);
    case IR_CHOOSE:
        return node->type == IR_REAL ? "shared_choose_real($0, $1, $2)" : NULL;
    case IR_INDICATOR:
        return "shared_choose_real($0, 1, 0)";
    case IR_HOLDS:
        return "(($0) < 0 ? TRUE : FALSE)";
    default:
        return NULL;
    }
}

/* For a value that differs from lane to lane, when its first operand does not. */
static const char *half_shared_template(const struct emitter *emitter, const struct ir_node *node)
{
    if (node->type != IR_REAL || is_varying(emitter, node->operands[0]))
        return NULL;
    switch (node->op) {
    case IR_CHOOSE:
        return "choose_by_shared($0, $1, $2)";
    case IR_MIN:
        return "min_with_shared($0, $1)";
    case IR_MAX:
        return "max_with_shared($0, $1)";
    case IR_IF_FOUND:
        return "(($0) < 0 ? NO_VALUE : $1)";
    default:
        return NULL;
    }
}

/* The operators whose template depends on where a table is, or on what the lanes share. */
static const char *special_template(const struct emitter *emitter, const struct ir_node *node)
{
    enum space space = emitter->expressions[node->operands[0]->id].space;
    bool has_lanes = is_varying(emitter, node);
    if (node->op == IR_LOOKUP && is_varying(emitter, node->operands[1]))
        return gather_template(emitter, node);
    if (node->op == IR_LOOKUP && space != SPACE_INPUT)
        return text_format(emitter->work, has_lanes ? "$0[%s]" : "FIRST_LANE($0[%s])",
                           offset_text(emitter, expression_of(emitter, node->operands[0]), "$1"));
    if (node->op == IR_LOOKUP)
        return NULL;
    if (node->op == IR_SEARCH)
        return search_template(emitter, node);
    if (node->op == IR_CHOOSE && node->type == IR_REAL && node->operands[0]->op == IR_HOLDS &&
        is_varying(emitter, node->operands[0]))
        return "choose_by_truth($0, $1, $2)";
    if (node->op == IR_POSITION && has_lanes)
        return "position_of($0)";
    return has_lanes ? half_shared_template(emitter, node) : shared_template(emitter, node);
}

static struct ir_op_info info_of(const struct emitter *emitter, const struct ir_node *node)
{
    if (node->op == IR_EXP_FOLLOWING && !emitter->layout->follows[node->id])
        return *ir_op_info(IR_EXP);
    if (emitter->request.remedies.corrects_singles && emitter->request.precision == PRECISION_F32 &&
        (node->op == IR_DIVIDE || node->op == IR_SQRT))
        return (struct ir_op_info){.form = IR_FORM_LANES,
                                   .opencl = node->op == IR_SQRT ? "single_root($0)"
                                                                 : "single_quotient($0, $1)"};
    const char *special = special_template(emitter, node);
    return special ? (struct ir_op_info){.form = IR_FORM_SCALAR, .opencl = special}
                   : *ir_op_info(node->op);
}

struct expression emit_pure(struct emitter *emitter, const struct ir_node *node)
{
    const struct ir_op_info info = info_of(emitter, node);
    struct text text = {.work = emitter->work};
    for (const char *at = info.opencl; *at; at++) {
        if (*at != '$')
            text_add_bytes(&text, at, 1);
        else if (*++at == 't')
            text_add(&text, "%s", ir_type_name(node->type));
        else if (*at == 'm')
            text_add(&text, "%s", emitter->memories[node->id].text);
        else
            add_operand(emitter, &text, node, (unsigned)(*at - '0'), info.form);
    }
    if (info.form == IR_FORM_LANES && !is_varying(emitter, node))
        return (struct expression){.text =
                                       text_format(emitter->work, "FIRST_LANE(%s)", text.bytes)};
    return (struct expression){text.bytes, .needs_brackets = info.form == IR_FORM_INFIX};
}

struct expression emit_value(struct emitter *emitter, const struct ir_node *node, const char *value)
{
    struct expression declared = emitter->expressions[node->id];
    if (emitter->layout->escapes[node->id]) {
        emit_line(emitter, "%s = %s;", declared.text, value);
        return declared;
    }
    const char *name =
        emit_name(emitter, node->name, node->type == IR_GENERATOR ? "generator" : "x");
    emit_line(emitter, "const %s %s = %s;", emit_type(node->type, is_varying(emitter, node)), name,
              value);
    return (struct expression){.text = name};
}
