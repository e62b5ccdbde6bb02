/* Source text to tokens. The actions are in syntax/scanner.c. */
%option reentrant prefix="lexer_" extra-type="struct scanner *"
%option 8bit nodefault warn never-interactive
%option noyywrap noinput nounput noyyalloc noyyrealloc noyyfree

%{
#include "base/diagnostic.h"
#include "parser.h"
#include "syntax/literal.h"
#include "syntax/lookalike.h"
#include "syntax/scanner.h"

#define YY_USER_ACTION scanner_advance(yyextra, (size_t)yyleng);

/* The default prints and exits. Naming it keeps the compiler from warning that it is unused. */
#define YY_FATAL_ERROR(message) \
    fail(((void)yy_fatal_error, yyget_extra(yyscanner)->work), ERROR_INTERNAL, NO_SPAN, NULL, \
         "%s", message)

#define ADD(kind) scanner_add(yyextra, kind)
#define OPERATOR(kind, builtin) scanner_add_operator(yyextra, TOKEN_##kind, BUILTIN_##builtin)
%}

%x COMMENT

TAIL        [\x80-\xBF]
CHARACTER   [\xC2-\xDF]{TAIL}|[\xE0-\xEF]{TAIL}{2}|[\xF0-\xF4]{TAIL}{3}

/* Beyond ASCII, everything is a letter but the blocks of punctuation, spaces and symbols. */
LATIN       \xC2[\xAA\xB5\xBA]|\xC3[\x80-\x96\x98-\xB6\xB8-\xBF]|[\xC4-\xDF]{TAIL}
LETTERLIKE  \xE2\x82[\x80-\x9F]|\xE2[\x84\x85\xB0-\xB7]{TAIL}|\xF0\x9D[\x90-\x9F]{TAIL}
SCRIPTS     [\xE0\xE1\xE4-\xED]{TAIL}{2}|\xE3[\x81-\xBF]{TAIL}|\xF0[\xA0-\xB2]{TAIL}{2}
LETTER      [A-Za-z_]|{LATIN}|{LETTERLIKE}|{SCRIPTS}
NAME        {LETTER}({LETTER}|[0-9'])*

SPACE       [ \t\n\f]|\xC2\xA0|\xE2\x80[\x87\xAF]
MINUS       -|\xE2\x88\x92
DIGITS      [0-9]+(_[0-9]+)*
NUMBER      ({DIGITS}(\.{DIGITS})?|\.{DIGITS})([eE](\+|{MINUS})?[0-9]+)?%?

%%

{SPACE}+                    ;
--[^\n]*                    scanner_skip_line_comment(yyextra);
"{-"                        {
                                yyextra->comment_opening = yyextra->match;
                                yyextra->comment_depth = 1;
                                BEGIN(COMMENT);
                            }
<COMMENT>"{-"               yyextra->comment_depth++;
<COMMENT>"-}"               if (--yyextra->comment_depth == 0) BEGIN(INITIAL);
<COMMENT>[^-{\0]+|.         ;

do                          ADD(TOKEN_DO);
let                         ADD(TOKEN_LET);
in                          ADD(TOKEN_IN);
if                          ADD(TOKEN_IF);
then                        ADD(TOKEN_THEN);
else                        ADD(TOKEN_ELSE);
import                      ADD(TOKEN_IMPORT);
where                       scanner_refuse(yyextra, "is reserved", "name values first, with `let`");
case|of|"|"                 scanner_refuse(yyextra, "is reserved", "choose with `if`; or is `||`");
".."                        scanner_refuse(yyextra, "is reserved", NULL);

[0-9]{4}-[0-9]{2}-[0-9]{2}  scanner_add_number(yyextra, literal_date(yyextra->work, yyextra->match));
{NUMBER}                    {
                                lookalike_refuse_date(yyextra->work, yyextra->match, yyextra->tokens);
                                scanner_add_number(yyextra, literal_number(yyextra->work, yyextra->match));
                            }
{NAME}                      scanner_add_name(yyextra);
\.{NAME}                    scanner_add_field(yyextra);
\"[^"\n\0]*\"               ADD(TOKEN_STRING);

"||"|".||."                 OPERATOR(OR, OR);
"&&"|".&&."                 OPERATOR(AND, AND);
"=="|".==."                 OPERATOR(COMPARE, EQUAL);
"/="|"./=."|"!="            OPERATOR(COMPARE, UNEQUAL);
"<"|".<."                   OPERATOR(COMPARE, LESS);
"<="|".<=."                 OPERATOR(COMPARE, AT_MOST);
">"|".>."                   OPERATOR(COMPARE, GREATER);
">="|".>=."                 OPERATOR(COMPARE, AT_LEAST);
"+"                         OPERATOR(PLUS, ADD);
{MINUS}                     OPERATOR(MINUS, SUBTRACT);
"*"                         OPERATOR(PRODUCT, MULTIPLY);
"/"                         OPERATOR(PRODUCT, DIVIDE);
"^"|"**"                    OPERATOR(POWER, POWER);
"//"|"/*"                   scanner_refuse(yyextra, "is not an operator", "a comment starts with `--`");

"<"{MINUS}|\xE2\x86\x90     ADD(TOKEN_DRAW);
{MINUS}">"|\xE2\x86\x92     ADD(TOKEN_ARROW);
"::"                        ADD(TOKEN_HAS_TYPE);
"["                         scanner_add_square_bracket(yyextra);
[\]$=,;(){}\\]              ADD(yytext[0]);

{CHARACTER}|.               scanner_refuse_character(yyextra);

%%

/* Flex's buffers live in the arena, so that an error can leave at any point. */
void *yyalloc(yy_size_t size, yyscan_t scanner)
{
    return work_allocate(yyget_extra(scanner)->work, 1, size);
}

/* Only needed for input that arrives in pieces, or for a stack of buffers. */
void *yyrealloc(void *memory, yy_size_t size, yyscan_t scanner)
{
    (void)memory, (void)size;
    work_stop(yyget_extra(scanner)->work, SPL_INTERNAL_ERROR);
}

void yyfree(void *memory, yyscan_t scanner)
{
    (void)memory, (void)scanner;
}

token_list lex(struct work *work, struct span lines)
{
    struct scanner scanner = {
        .work = work, .match = {lines.source, lines.begin, lines.begin}, .position = {1, 1}};
    yyscan_t flex;
    yylex_init_extra(&scanner, &flex);
    yy_scan_bytes(lines.source->text + lines.begin, (int)(lines.end - lines.begin), flex);
    yylex(flex);
    scanner_add_end(&scanner);
    return scanner.tokens;
}
