/* Three parts with one kind of separator and no spaces are a date if they can be read as one. What
 * could be either, such as 1/12/24, is refused too: spaces are a cheap cure, and a wrong guess is a
 * wrong price. */
#include "syntax/lookalike.h"

#include <string.h>

#include "base/diagnostic.h"
#include "parser.h"

enum { PARTS = 3, YEAR_DIGITS = 4, MONTH_LETTERS = 3 };

enum separator { SEPARATOR_NONE, SEPARATOR_SLASH, SEPARATOR_DASH, SEPARATOR_DOT };

struct part {
    long value;
    size_t digits; /* 0 for the name of a month */
};

struct triple {
    struct part parts[PARTS];
    enum separator separator;
    const char *end;
};

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

/* Also in the forms that word processors paste. */
static enum separator take_separator(const char **text)
{
    static const char *const spellings[][14] = {
        [SEPARATOR_SLASH] = {"/", "\u2044", "\u2215", "\uFF0F"},
        [SEPARATOR_DASH] = {"-", "\u00AD", "\u2010", "\u2011", "\u2012", "\u2013", "\u2014",
                            "\u2015", "\u2043", "\u2212", "\uFE58", "\uFE63", "\uFF0D"},
        [SEPARATOR_DOT] = {"."},
    };
    for (enum separator kind = SEPARATOR_SLASH; kind <= SEPARATOR_DOT; kind++)
        for (const char *const *spelling = spellings[kind]; *spelling; spelling++)
            if (strncmp(*text, *spelling, strlen(*spelling)) == 0) {
                *text += strlen(*spelling);
                return kind;
            }
    return SEPARATOR_NONE;
}

static bool take_digits(const char **text, struct part *part)
{
    *part = (struct part){0};
    for (; is_digit(**text) && part->digits < YEAR_DIGITS; part->digits++)
        part->value = 10 * part->value + (*(*text)++ - '0');
    return part->digits && !is_digit(**text);
}

/* In lower case it is more likely a name of the program's. */
static bool take_month_name(const char **text, struct part *part)
{
    static const char names[] = "JanFebMarAprMayJunJulAugSepOctNovDec"
                                "JANFEBMARAPRMAYJUNJULAUGSEPOCTNOVDEC";
    for (long i = 0; names[i * MONTH_LETTERS]; i++)
        if (strncmp(*text, &names[i * MONTH_LETTERS], MONTH_LETTERS) == 0) {
            *part = (struct part){i % 12 + 1, 0};
            *text += MONTH_LETTERS;
            return true;
        }
    return false;
}

static bool continues_number(const char *text)
{
    return *text == '%' || *text == '_' || *text == 'e' || *text == 'E' ||
           (*text == '.' && is_digit(text[1]));
}

static bool read_triple(const char *text, struct triple *triple)
{
    struct part *parts = triple->parts;
    if (!take_digits(&text, &parts[0]))
        return false;
    triple->separator = take_separator(&text);
    if (!triple->separator ||
        !(take_month_name(&text, &parts[1]) || take_digits(&text, &parts[1])) ||
        take_separator(&text) != triple->separator || !take_digits(&text, &parts[2]))
        return false;
    triple->end = text;
    return !continues_number(text);
}

static bool is_up_to(struct part part, long most)
{
    return part.digits <= 2 && part.value >= 1 && part.value <= most;
}

/* Databases write 9999 for "never". */
static bool is_long_year(struct part part)
{
    return (part.value >= 1800 && part.value < 2300) || part.value == 9999;
}

/* Such a year is evidence enough, so a slip in the day or the month is allowed for. */
static bool has_long_year(const struct part *parts)
{
    return is_up_to(parts[1], 39) && ((is_long_year(parts[0]) && is_up_to(parts[2], 39)) ||
                                      (is_up_to(parts[0], 39) && is_long_year(parts[2])));
}

/* Day first, month first, or year first with two digits in each part. */
static bool has_short_year(const struct part *parts)
{
    bool is_padded = parts[0].digits == 2 && parts[1].digits == 2;
    return parts[2].digits == 2 &&
           ((is_up_to(parts[0], 31) && is_up_to(parts[1], 12)) ||
            (is_up_to(parts[0], 12) && is_up_to(parts[1], 31)) ||
            (is_padded && is_up_to(parts[1], 12) && is_up_to(parts[2], 31)));
}

/* As in 100/2/5/10 and 100-10-10-10. Nothing is divided by a date, but one may be taken from a
 * name, or have days taken from it. */
static bool is_in_longer_chain(const struct triple *triple, uint32_t begin, token_list before)
{
    const struct token *last = before.count >= 2 ? &LAST(before) : NULL;
    bool touches = last && last->span.end == begin && !last->follows_space;
    if (triple->separator == SEPARATOR_SLASH)
        return *triple->end == '/' ||
               (touches && last->kind == TOKEN_PRODUCT && last->builtin == BUILTIN_DIVIDE);
    return triple->separator == SEPARATOR_DASH && touches && last->kind == TOKEN_MINUS &&
           last[-1].kind == TOKEN_NUMBER;
}

static const char *hint_for(struct work *work, const struct triple *triple)
{
    static const char cure[] =
        "write a date as 2027-12-31: year, month and day, with plain hyphens";
    const struct part *parts = triple->parts;
    if (triple->separator == SEPARATOR_DOT || !parts[1].digits)
        return cure;
    char sign = triple->separator == SEPARATOR_SLASH ? '/' : '-';
    return text_format(work, "%s; for arithmetic, put in spaces: `%ld %c %ld %c %ld`", cure,
                       parts[0].value, sign, parts[1].value, sign, parts[2].value);
}

void lookalike_refuse_date(struct work *work, struct span number, token_list before)
{
    const char *text = number.source->text;
    struct triple triple;
    if (!read_triple(text + number.begin, &triple))
        return;
    if (!has_long_year(triple.parts) &&
        (!has_short_year(triple.parts) || is_in_longer_chain(&triple, number.begin, before)))
        return;
    struct span date = {number.source, number.begin, (uint32_t)(triple.end - text)};
    fail(work, ERROR_SYNTAX, date, hint_for(work, &triple),
         "`%s` looks like a date, but is not written as one", span_text(work, date));
}
