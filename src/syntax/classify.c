#include "syntax/classify.h"

#include "base/diagnostic.h"
#include "parser.h"
#include "syntax/files.h"

static spl_text_kind kind_of(const struct token *token)
{
    if (token->kind == TOKEN_END)
        return SPL_TEXT_BLANK;
    if (token->kind == TOKEN_IMPORT)
        return SPL_TEXT_IMPORT;
    if (token->kind != TOKEN_NAME)
        return SPL_TEXT_EXPRESSION;
    if (token[1].kind == TOKEN_HAS_TYPE)
        return SPL_TEXT_SIGNATURE;
    /* Numbers too, so that `f 0 = 1` is refused as a definition. */
    while (token->kind == TOKEN_NAME || token->kind == TOKEN_NUMBER || token->kind == '(' ||
           token->kind == ')' || token->kind == ',')
        token++;
    return token->kind == '=' ? SPL_TEXT_DEFINITION : SPL_TEXT_EXPRESSION;
}

/* The grammar lets a block end in a binding. At the end of the text, its result is yet to come. */
static void require_result(struct work *work, const struct ast *ast, enum diagnostic_kind kind)
{
    for (; ast->children.count && !ast->is_parenthesised; ast = LAST(ast->children)) {
        const struct ast *last = LAST(ast->children);
        if (ast->kind == AST_DO && (last->kind == AST_BINDING || last->kind == AST_SAMPLE) &&
            last->span.end == ast->span.end)
            fail(work, kind, last->span, NULL, "this `do` block has no result");
    }
}

void classify_source(struct work *work, const struct source *source, spl_text_kind *kind)
{
    *kind = SPL_TEXT_BLANK;
    file_check_size(work, source);
    *kind = kind_of(lex(work, span_of_source(source)).items);
    if (*kind == SPL_TEXT_EXPRESSION) {
        require_result(work, parse_expression(work, source), ERROR_UNFINISHED);
        return;
    }
    const struct ast *items = parse_file(work, source);
    for (size_t i = 0; i < items->children.count; i++)
        require_result(work, ast_child(items, i),
                       i + 1 == items->children.count ? ERROR_UNFINISHED : ERROR_SYNTAX);
}
