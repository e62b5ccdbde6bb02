#include "types/type.h"

#include "base/text.h"

struct type *type_new(struct work *work, enum type_kind kind, size_t count)
{
    struct type *type = NEW(work, struct type);
    type->kind = kind;
    type->count = count;
    if (count)
        type->parts = NEW_ARRAY(work, struct type *, count);
    return type;
}

struct type *type_around(struct work *work, enum type_kind kind, struct type *part)
{
    struct type *type = type_new(work, kind, 1);
    type->parts[0] = part;
    return type;
}

struct type *type_function(struct work *work, struct type *parameter, struct type *result)
{
    struct type *type = type_new(work, TYPE_FUNCTION, 2);
    type->parts[0] = parameter;
    type->parts[1] = result;
    return type;
}

struct type *type_trace(struct work *work, struct type *value)
{
    return type_function(work, type_new(work, TYPE_REAL, 0), value);
}

struct type *type_plain(struct work *work, enum element element)
{
    return type_new(work, element == ELEMENT_BOOL ? TYPE_BOOL : TYPE_REAL, 0);
}

struct type *type_resolve(struct type *type)
{
    while (type->link)
        type = type->link;
    return type;
}

struct type *type_leaf(struct type *type)
{
    type = type_resolve(type);
    while (type->kind == TYPE_FUNCTION || type->kind == TYPE_VECTOR)
        type = type_resolve(type->parts[type->count - 1]);
    return type;
}

enum element type_element(struct type *type)
{
    struct type *leaf = type_leaf(type);
    if (leaf->kind == TYPE_REAL)
        return ELEMENT_REAL;
    return leaf->kind == TYPE_BOOL ? ELEMENT_BOOL : leaf->demands.element;
}

enum { LONGEST_TYPE_TEXT = 400 };

enum place { ANYWHERE, AS_PARAMETER, AS_ARGUMENT };

static void print(struct type_printer *printer, struct text *text, struct type *type,
                  enum place place);

static void print_variable(struct type_printer *printer, struct text *text, const struct type *type)
{
    size_t index = 0;
    while (index < printer->variables.count && printer->variables.items[index] != type)
        index++;
    if (index == printer->variables.count)
        PUSH(printer->work, printer->variables, type);
    text_add(text, "%c", (int)('a' + index % 26));
    if (index >= 26)
        text_add(text, "%zu", index / 26);
}

static void print_parts(struct type_printer *printer, struct text *text, const struct type *type,
                        const char *brackets)
{
    text_add(text, "%c", brackets[0]);
    for (size_t i = 0; i < type->count && text->length <= LONGEST_TYPE_TEXT; i++) {
        text_add(text, "%s", i ? ", " : "");
        if (type->field_names)
            text_add(text, "%s :: ", type->field_names[i]);
        print(printer, text, type->parts[i], ANYWHERE);
    }
    text_add(text, "%c", brackets[1]);
}

static void print_applied(struct type_printer *printer, struct text *text, const char *name,
                          struct type *argument, enum place place)
{
    text_add(text, "%s%s ", place == AS_ARGUMENT ? "(" : "", name);
    print(printer, text, argument, AS_ARGUMENT);
    text_add(text, "%s", place == AS_ARGUMENT ? ")" : "");
}

bool type_reads_as_trace(struct type *type)
{
    type = type_resolve(type);
    return type->kind == TYPE_FUNCTION && type_resolve(type->parts[0])->kind == TYPE_REAL &&
           type_resolve(type->parts[1])->kind != TYPE_FUNCTION;
}

static void print_function(struct type_printer *printer, struct text *text, struct type *type,
                           enum place place)
{
    if (place != ANYWHERE && type_reads_as_trace(type)) {
        print_applied(printer, text, "Trace", type->parts[1], place);
        return;
    }
    text_add(text, "%s", place == ANYWHERE ? "" : "(");
    print(printer, text, type->parts[0], AS_PARAMETER);
    text_add(text, " -> ");
    print(printer, text, type->parts[1], ANYWHERE);
    text_add(text, "%s", place == ANYWHERE ? "" : ")");
}

static void print(struct type_printer *printer, struct text *text, struct type *type,
                  enum place place)
{
    type = type_resolve(type);
    if (text->length > LONGEST_TYPE_TEXT) {
        text_add(text, "...");
        return;
    }
    switch (type->kind) {
    case TYPE_VARIABLE:
    case TYPE_REAL:
    case TYPE_BOOL:
        if (type_element(type) == ELEMENT_ANY)
            print_variable(printer, text, type);
        else
            text_add(text, type_element(type) == ELEMENT_REAL ? "Real" : "Bool");
        break;
    case TYPE_RIGID:
        text_add(text, "%s", type->name);
        break;
    case TYPE_TUPLE:
        print_parts(printer, text, type, "()");
        break;
    case TYPE_RECORD:
        print_parts(printer, text, type, "{}");
        break;
    case TYPE_VECTOR:
        print_parts(printer, text, type, "[]");
        break;
    case TYPE_FUNCTION:
        print_function(printer, text, type, place);
        break;
    case TYPE_DIST:
        if (type_reads_as_trace(type->parts[0]))
            print_applied(printer, text, "Process", type_resolve(type->parts[0])->parts[1], place);
        else
            print_applied(printer, text, "Dist", type->parts[0], place);
        break;
    }
}

const char *type_print(struct type_printer *printer, struct type *type)
{
    struct text text = {.work = printer->work};
    print(printer, &text, type, ANYWHERE);
    return text_string(&text);
}

const char *type_print_parameter(struct type_printer *printer, struct type *type)
{
    struct text text = {.work = printer->work};
    print(printer, &text, type, AS_PARAMETER);
    return text_string(&text);
}

const char *type_text(struct work *work, struct type *type)
{
    return type_print(&(struct type_printer){.work = work}, type);
}

struct type *type_as_result(struct work *work, struct type *type)
{
    type = type_resolve(type);
    struct type *element = type->kind == TYPE_VECTOR ? type_as_result(work, type->parts[0]) : NULL;
    return element && element->kind == TYPE_DIST
               ? type_around(work, TYPE_DIST, type_around(work, TYPE_VECTOR, element->parts[0]))
               : type;
}
