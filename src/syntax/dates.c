#include "syntax/dates.h"

#include <math.h>
#include <string.h>

/* A use that lies deeper is missed. */
enum { DEEPEST = 400 };
enum { SPREADSHEET_1970 = 25569 };

/* Of a name or a definition. */
struct known {
    const struct ast *value;
    enum date_use use;
    bool is_visited;
    bool is_converted; /* somewhere, as in `expiry - 25569` */
};

struct search {
    struct work *work;
    struct map known;
    bool has_written_date;
};

static const struct {
    const char *name;
    enum date_use uses[3];
} date_functions[] = {
    {"yearFraction", {DATE_RELATIVE, DATE_RELATIVE}},
    {"actual360", {DATE_RELATIVE, DATE_RELATIVE}},
    {"thirty360", {DATE_ABSOLUTE, DATE_ABSOLUTE}},
    {"actualActual", {DATE_ABSOLUTE, DATE_ABSOLUTE}},
    {"weekdays", {DATE_ABSOLUTE}},
    {"target", {DATE_ABSOLUTE}},
    {"nyse", {DATE_ABSOLUTE}},
    {"london", {DATE_ABSOLUTE}},
    {"holidays", {DATE_ABSOLUTE, DATE_ABSOLUTE}},
    {"following", {[1] = DATE_ABSOLUTE}},
    {"preceding", {[1] = DATE_ABSOLUTE}},
    {"modifiedFollowing", {[1] = DATE_ABSOLUTE}},
    {"addBusinessDays", {[2] = DATE_ABSOLUTE}},
    {"addMonths", {[1] = DATE_ABSOLUTE}},
    {"everyMonths", {[1] = DATE_ABSOLUTE, DATE_ABSOLUTE}},
};

static struct known *known_of(struct search *search, const void *key)
{
    void **place = map_place_of_pair(search->work, &search->known, key, NULL);
    if (!*place)
        *place = NEW_ARRAY(search->work, struct known, 1);
    return *place;
}

/* NULL unless the expression is a name of the program's own. */
static struct known *meaning_of(struct search *search, const struct ast *ast)
{
    if (ast->kind != AST_NAME || (!ast->binder && !ast->definition))
        return NULL;
    if (ast->binder)
        return known_of(search, ast->binder);
    if (ast->definition->module->is_bundled)
        return NULL;
    struct known *known = known_of(search, ast->definition);
    known->value = ast->definition->body;
    return known;
}

static bool is_called(const struct ast *ast, const char *name)
{
    return ast->kind == AST_NAME && ast->definition && ast->definition->module->is_bundled &&
           strcmp(ast->definition->name, name) == 0;
}

/* How a function that has been visited uses its argument at that index. */
static enum date_use use_by(struct search *search, const struct ast *function, size_t index,
                            unsigned depth)
{
    if (!function || depth > DEEPEST)
        return DATE_UNUSED;
    size_t last = function->children.count - 1;
    if (function->kind == AST_LAMBDA && index >= last)
        return use_by(search, ast_child(function, last), index - last, depth + 1);
    if (function->kind == AST_LAMBDA) {
        const struct known *parameter = known_of(search, ast_child(function, index));
        return parameter->is_converted ? DATE_UNUSED : parameter->use;
    }
    if (function->kind == AST_LET)
        return use_by(search, ast_child(function, last), index, depth + 1);
    if (function->kind == AST_APPLY) {
        const struct ast *head = ast_child(function, 0);
        bool maps = ast_is_builtin(head, BUILTIN_MAP) || ast_is_builtin(head, BUILTIN_ZIP_WITH);
        return use_by(search, ast_child(function, maps), index + last - maps, depth + 1);
    }
    for (size_t i = 0; i < sizeof date_functions / sizeof *date_functions; i++)
        if (index < 3 && is_called(function, date_functions[i].name))
            return date_functions[i].uses[index];
    const struct known *known = meaning_of(search, function);
    return known ? use_by(search, known->value, index, depth + 1) : DATE_UNUSED;
}

/* Whether its arguments are dates if its result is: it picks among them, or adds a few days. */
static bool keeps_dates(const struct ast *call)
{
    const struct ast *head = ast_child(call, 0), *last = LAST(call->children);
    if (ast_is_builtin(head, BUILTIN_ADD) || ast_is_builtin(head, BUILTIN_SUBTRACT))
        return last->kind == AST_NUMBER && fabs(last->number) <= 366;
    return ast_is_builtin(head, BUILTIN_MIN) || ast_is_builtin(head, BUILTIN_MAX) ||
           ast_is_builtin(head, BUILTIN_APPEND) || ast_is_builtin(head, BUILTIN_SORT) ||
           is_called(head, "minimum") || is_called(head, "maximum");
}

/* It does not enter an `if`, which may convert just the numbers that need it. */
static void demand(struct search *search, const struct ast *ast, enum date_use use, unsigned depth)
{
    if (!ast || !use || depth > DEEPEST)
        return;
    struct known *known = meaning_of(search, ast);
    if (known && known->use < use) {
        known->use = use;
        demand(search, known->value, use, depth + 1);
    }
    search->has_written_date |= ast->kind == AST_NUMBER && dates_is_day_number(ast->number);
    /* A fixed element may be the one date of a record, such as a payment's. */
    if (ast->kind == AST_INDEX && ast_child(ast, 1)->kind != AST_NUMBER)
        demand(search, ast_child(ast, 0), use, depth + 1);
    if (ast->kind == AST_VECTOR || (ast->kind == AST_APPLY && keeps_dates(ast)))
        for (size_t i = ast->kind == AST_APPLY; i < ast->children.count; i++)
            demand(search, ast_child(ast, i), use, depth + 1);
}

static void note_conversion(struct search *search, const struct ast *ast)
{
    if (ast->kind != AST_APPLY || ast->children.count != 3 ||
        !ast_is_builtin(ast_child(ast, 0), BUILTIN_SUBTRACT))
        return;
    const struct ast *shift = ast_child(ast, 2);
    struct known *known = meaning_of(search, ast_child(ast, 1));
    if (known && shift->kind == AST_NUMBER && shift->number == SPREADSHEET_1970)
        known->is_converted = true;
}

static void visit(struct search *search, const struct ast *ast, unsigned depth)
{
    if (!ast || depth > DEEPEST)
        return;
    struct known *known = meaning_of(search, ast);
    if (known && !known->is_visited) {
        known->is_visited = true;
        visit(search, known->value, depth + 1);
    }
    for (size_t i = 0; i < ast->children.count; i++)
        if (ast_child(ast, i)->kind == AST_BINDING)
            known_of(search, ast_child(ast_child(ast, i), 0))->value =
                ast_child(ast_child(ast, i), 1);
    note_conversion(search, ast);
    /* A value that has a name is visited where it is first used. */
    bool is_named = ast->kind == AST_BINDING && ast_child(ast, 0)->kind == AST_NAME;
    for (size_t i = 0; !is_named && i < ast->children.count; i++)
        visit(search, ast_child(ast, i), depth + 1);
    /* The call with only the arguments before the one in hand. */
    struct ast before = *ast;
    for (size_t i = 1; ast->kind == AST_APPLY && i < ast->children.count; i++) {
        before.children.count = i;
        demand(search, ast_child(ast, i), use_by(search, i > 1 ? &before : ast_child(ast, 0), 0, 0),
               0);
    }
}

void dates_find_uses(struct work *work, const struct definition *definition, enum date_use *uses,
                     size_t count)
{
    struct search search = {.work = work};
    visit(&search, definition->body, 0);
    for (size_t i = 0; i < count; i++) {
        enum date_use use = use_by(&search, definition->body, i, 0);
        uses[i] = use && search.has_written_date ? DATE_ABSOLUTE : use;
    }
}
