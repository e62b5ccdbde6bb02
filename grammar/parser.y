/* Tokens to syntax tree. The layout rule has already made every block explicit. */
%require "3.6"
%define api.pure full
%define api.prefix {grammar_}
%define api.token.prefix {TOKEN_}
%define api.value.type {struct ast *}
%define api.location.type {struct span}
%locations
%param {struct parser *parser}
%expect 0

%code requires {
#include "syntax/parse.h"
}

%code {
#include "base/bounds.h"
#include "base/diagnostic.h"

#define WORK (parser->work)
#define LIST_OF(first) ast_add(WORK, ast_new(WORK, AST_LIST, (first)->span), first)
#define EMPTY_LIST(span) ast_new(WORK, AST_LIST, span)

#define YYLLOC_DEFAULT(span, parts, count) \
    ((span) = (count) ? span_join(YYRHSLOC(parts, 1), YYRHSLOC(parts, count)) : YYRHSLOC(parts, 0))

/* The stack lives in the arena, so that an error can leave at any point. */
#define YYMALLOC(size) work_allocate(WORK, 1, size)
#define YYFREE(memory) ((void)(memory))
#define YYMAXDEPTH (8 * LIMIT_NESTING)

static int grammar_lex(struct ast **value, struct span *span, struct parser *parser);
static void grammar_error(const struct span *span, struct parser *parser, const char *message);
}

%token END 0
%token FILE EXPRESSION /* the first token says what to parse */
%token NAME NUMBER STRING FIELD
%token DO LET IN IF THEN ELSE IMPORT
%token OPEN CLOSE ARROW DRAW HAS_TYPE
%token INDEX /* a `[` that touches its operand */

%precedence REACHING_RIGHT
%right '$'
%left OR
%left AND
%nonassoc COMPARE
%left PLUS MINUS
%left PRODUCT
%precedence NEGATION
%right POWER

%%

start
    : FILE items                            { parser->tree = $2; }
    | EXPRESSION expression                 { parser->tree = $2; }
    ;

items
    : %empty                                { $$ = EMPTY_LIST(@$); }
    | item                                  { $$ = LIST_OF($1); }
    | items ';'
    | items ';' item                        { $$ = ast_add(WORK, $1, $3); }
    ;

item
    : IMPORT NAME                           { $$ = ast_recast($2, AST_IMPORT_LIBRARY, @2); }
    | IMPORT STRING                         { $$ = ast_recast($2, AST_IMPORT_FILE, @2); }
    | NAME HAS_TYPE type                    { $$ = ast_pair(WORK, AST_SIGNATURE, $1, $3); }
    | NAME '=' expression                   { $$ = ast_pair(WORK, AST_BINDING, $1, $3); }
    | NAME patterns '=' expression          { $$ = ast_define(WORK, $1, $2, $4); }
    ;

expression
    : application
    | expression '$' expression             { $$ = ast_apply(WORK, $1, $3); }
    | expression OR expression              { $$ = ast_operate(WORK, $1, $2, $3); }
    | expression AND expression             { $$ = ast_operate(WORK, $1, $2, $3); }
    | expression COMPARE expression         { $$ = ast_operate(WORK, $1, $2, $3); }
    | expression PLUS expression            { $$ = ast_operate(WORK, $1, $2, $3); }
    | expression MINUS expression           { $$ = ast_operate(WORK, $1, $2, $3); }
    | expression PRODUCT expression         { $$ = ast_operate(WORK, $1, $2, $3); }
    | expression POWER expression           { $$ = ast_operate(WORK, $1, $2, $3); }
    | MINUS expression %prec NEGATION
        { $$ = ast_operate(WORK, NULL, ast_builtin(WORK, @1, BUILTIN_NEGATE), $2); }
    | '\\' patterns ARROW expression %prec REACHING_RIGHT
        { $$ = ast_recast(ast_lambda(WORK, $2, $4), AST_LAMBDA, @$); }
    | IF expression THEN expression ELSE expression %prec REACHING_RIGHT
        { $$ = ast_recast(ast_add(WORK, ast_pair(WORK, AST_LIST, $2, $4), $6), AST_IF, @$); }
    | LET OPEN bindings CLOSE IN expression %prec REACHING_RIGHT
        { $$ = ast_recast(ast_add(WORK, $3, $6), AST_LET, @$); }
    | DO OPEN statements CLOSE              { $$ = ast_recast($3, AST_DO, @$); }
    ;

application
    : operand
    | application operand                   { $$ = ast_apply(WORK, $1, $2); }
    ;

operand
    : NAME
    | NUMBER
    | '(' operator ')'                      { $$ = $2; }
    | '(' '$' ')'                           { $$ = ast_identity(WORK, @$); }
    | '(' expressions ')'                   { $$ = ast_parenthesise($2, @$); }
    | '[' ']'                               { $$ = ast_new(WORK, AST_VECTOR, @$); }
    | '[' expressions ']'                   { $$ = ast_recast($2, AST_VECTOR, @$); }
    | '{' members '}'                       { $$ = ast_recast($2, AST_RECORD, @$); }
    | operand FIELD                         { $$ = ast_add(WORK, $2, $1); }
    | operand INDEX expression ']'
        { $$ = ast_recast(ast_pair(WORK, AST_LIST, $1, $3), AST_INDEX, @$); }
    ;

operator: OR | AND | COMPARE | PLUS | MINUS | PRODUCT | POWER;

expressions
    : expression                            { $$ = LIST_OF($1); }
    | expressions ',' expression            { $$ = ast_add(WORK, $1, $3); }
    ;

members
    : member                                { $$ = LIST_OF($1); }
    | members ',' member                    { $$ = ast_add(WORK, $1, $3); }
    ;

member: NAME '=' expression                 { $$ = ast_add(WORK, ast_recast($1, AST_MEMBER, @1), $3); };

bindings
    : binding                               { $1->starts_block = true; $$ = LIST_OF($1); }
    | bindings ';'
    | bindings ';' binding                  { $$ = ast_add(WORK, $1, $3); }
    ;

binding
    : pattern '=' expression                { $$ = ast_pair(WORK, AST_BINDING, $1, $3); }
    | NAME patterns '=' expression          { $$ = ast_define(WORK, $1, $2, $4); }
    ;

statements
    : statement
    | statements ';'
    | statements ';' statement              { $$ = ast_add_all(WORK, $1, $3); }
    ;

/* A list, since a `let` gives several. One token of lookahead cannot tell a pattern from an
 * expression, so resolving checks what stands before `<-`. */
statement
    : expression                            { $$ = LIST_OF($1); }
    | expression DRAW expression            { $$ = ast_pair(WORK, AST_SAMPLE, $1, $3); $$ = LIST_OF($$); }
    | LET OPEN bindings CLOSE               { $$ = $3; }
    ;

patterns
    : pattern                               { $$ = LIST_OF($1); }
    | patterns pattern                      { $$ = ast_add(WORK, $1, $2); }
    ;

pattern
    : NAME
    | '(' pattern_components ')'            { $$ = ast_parenthesise($2, @$); }
    ;

pattern_components
    : pattern                               { $$ = LIST_OF($1); }
    | pattern_components ',' pattern        { $$ = ast_add(WORK, $1, $3); }
    ;

type
    : applied_type
    | applied_type ARROW type               { $$ = ast_pair(WORK, AST_ARROW, $1, $3); }
    ;

applied_type
    : simple_type
    | NAME simple_type                      { $$ = ast_add(WORK, $1, $2); }
    ;

simple_type
    : NAME
    | '(' types ')'                         { $$ = ast_parenthesise($2, @$); }
    | '[' type ']'                          { $$ = ast_recast(LIST_OF($2), AST_VECTOR, @$); }
    | INDEX type ']'                        { $$ = ast_recast(LIST_OF($2), AST_VECTOR, @$); }
    | '{' member_types '}'                  { $$ = ast_recast($2, AST_RECORD, @$); }
    ;

types
    : type                                  { $$ = LIST_OF($1); }
    | types ',' type                        { $$ = ast_add(WORK, $1, $3); }
    ;

member_types
    : member_type                           { $$ = LIST_OF($1); }
    | member_types ',' member_type          { $$ = ast_add(WORK, $1, $3); }
    ;

member_type: NAME HAS_TYPE type             { $$ = ast_add(WORK, ast_recast($1, AST_MEMBER, @1), $3); };

%%

static struct ast *leaf_of(struct work *work, const struct token *token)
{
    struct span span = token->span;
    const char *text = span.source->text + span.begin;
    size_t length = span.end - span.begin;
    switch (token->kind) {
    case TOKEN_NAME:
        return ast_named(work, AST_NAME, span, text_copy(work, text, length));
    case TOKEN_FIELD:
        return ast_named(work, AST_FIELD, span, text_copy(work, text + 1, length - 1));
    case TOKEN_STRING:
        return ast_named(work, AST_NAME, span, text_copy(work, text + 1, length - 2));
    case TOKEN_NUMBER:
        return ast_number(work, span, token->number);
    default:
        return token_is_operator(token) ? ast_builtin(work, span, token->builtin) : NULL;
    }
}

static int grammar_lex(struct ast **value, struct span *span, struct parser *parser)
{
    const struct token *token = &parser->tokens.items[parser->taken++];
    *value = leaf_of(WORK, token);
    *span = token->span;
    return token->kind;
}

static void grammar_error(const struct span *span, struct parser *parser, const char *message)
{
    /* Bison has two messages; the other is "memory exhausted", for a full stack. */
    if (message[0] == 's')
        parser_fail(parser);
    fail_limit(WORK, *span, NULL, "this expression nests deeper than", LIMIT_NESTING, "levels");
}
