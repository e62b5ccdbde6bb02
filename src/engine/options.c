#include "engine/options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"
#include "base/spelling.h"
#include "bytes.h"
#include "plan/constant.h"
#include "syntax/literal.h"

static const struct option table[] = {
#define X(type, field, sort, ...) \
    {offsetof(struct options, field), __VA_ARGS__, .kind = OPTION_##sort},
    OPTIONS(X)
#undef X
};

const struct option *option_at(size_t index)
{
    return index < COUNT_OF(table) ? &table[index] : NULL;
}

const struct option *option_named(struct work *work, const char *name)
{
    struct spelling spelling = {.written = name};
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (strcmp(table[i].name, name) == 0)
            return &table[i];
        spelling_consider(&spelling, table[i].name);
    }
    fail(work, ERROR_ARGUMENT, NO_SPAN, spelling_hint(work, &spelling, NULL),
         "there is no option `%s`", name);
}

/* Like strchr, it drops a const. */
static void *field_of(const struct options *options, const struct option *option)
{
    return (char *)options + option->offset;
}

static bool is_list(const struct option *option)
{
    return option->kind >= OPTION_NAMES;
}

static void reset(struct options *options, const struct option *option)
{
    if (is_list(option))
        *(option_list *)field_of(options, option) = (option_list){0};
    else if (option->kind == OPTION_REAL)
        *(double *)field_of(options, option) = (double)option->initial;
    else
        *(uint64_t *)field_of(options, option) = option->initial;
    options->are_given &= ~(UINT64_C(1) << (option - table));
}

struct options options_default(void)
{
    struct options options = {0};
    for (size_t i = 0; i < COUNT_OF(table); i++)
        reset(&options, &table[i]);
    return options;
}

static void require(struct work *work, const struct option *option, const char *text, bool holds)
{
    if (!holds)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "%s must be %s, not `%s`", option->name,
             option->rule, text);
}

/* A mark needs an exponent, as 1.000 may well mean a thousand. */
static uint64_t read_whole(struct work *work, const struct option *option, const char *text)
{
    _Static_assert(LDBL_MANT_DIG >= 64, "a long double holds any uint64_t");
    const char *rest = text + strspn(text, "0123456789_");
    bool has_mark = *rest == '.';
    rest += has_mark ? 1 + strspn(rest + 1, "0123456789") : 0;
    const char *exponent = *rest == 'e' || *rest == 'E' ? rest + 1 + (rest[1] == '+') : NULL;
    require(work, option, text,
            *text != '_' && strpbrk(text, "0123456789") < rest && rest > text &&
                (exponent ? *exponent && !exponent[strspn(exponent, "0123456789")]
                          : !*rest && !has_mark));
    long double value = strtold(literal_digits(work, text), NULL);
    require(work, option, text,
            value >= option->least && value <= option->most && value <= UINT64_MAX &&
                value == floorl(value));
    return (uint64_t)value;
}

static double read_real(struct work *work, const struct option *option, const char *text)
{
    require(work, option, text, *text && strcmp(text, "NaN") != 0);
    double value = constant_real(work, option->name, text);
    require(work, option, text, value > 0 && value <= option->most);
    return value;
}

/* NULL past the last. */
static const char *word_at(struct work *work, const struct option *option, uint64_t place)
{
    const char *word = *option->form ? option->form : "on";
    for (; word && place > 1; place--)
        word = strchr(word, '|') ? strchr(word, '|') + 1 : NULL;
    return word ? text_copy(work, word, strcspn(word, "|")) : NULL;
}

static uint64_t read_word(struct work *work, const struct option *option, const char *text)
{
    for (uint64_t place = 1;; place++) {
        const char *word = word_at(work, option, place);
        require(work, option, text, word);
        if (strcmp(word, text) == 0)
            return place;
    }
}

static const char *trimmed(struct work *work, const char *text, size_t length)
{
    while (length && strchr(" \t", text[length - 1]))
        length--;
    text = text_copy(work, text, length);
    return text + strspn(text, " \t");
}

static struct option_item read_item(struct work *work, const struct option *option,
                                    const char *text)
{
    if (option->kind == OPTION_LEVELS)
        return (struct option_item){NULL, read_real(work, option, text)};
    if (option->kind == OPTION_NAMES) {
        const char *colon = strchr(text, ':');
        if (colon)
            text = text_format(work, "%s:%s", trimmed(work, text, (size_t)(colon - text)),
                               trimmed(work, colon + 1, strlen(colon + 1)));
        require(work, option, text, !strpbrk(text, "= \t"));
        return (struct option_item){text, 0};
    }
    const char *equals = strchr(text, '=');
    const char *name = equals ? trimmed(work, text, (size_t)(equals - text)) : NULL;
    const char *value = equals ? trimmed(work, equals + 1, strlen(equals + 1)) : text;
    require(work, option, text, name ? *name && *value : option->kind == OPTION_NAMED_WORDS);
    if (strcmp(value, "off") == 0)
        return (struct option_item){name, 0};
    return (struct option_item){name, option->kind == OPTION_NAMED_WORDS
                                          ? (double)read_word(work, option, value)
                                          : read_real(work, option, value)};
}

static bool is_same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* An item takes the place of one with its name or level. */
static void add_item(struct work *work, const struct option *option, option_list *list,
                     struct option_item item)
{
    for (size_t i = 0; i < list->count; i++) {
        if (option->kind == OPTION_LEVELS ? list->items[i].number == item.number
                                          : is_same_name(list->items[i].name, item.name)) {
            list->items[i] = item;
            return;
        }
    }
    if (option->kind == OPTION_LEVELS && list->count == SPL_MOST_QUANTILES)
        fail(work, ERROR_ARGUMENT, NO_SPAN, NULL, "there may be at most %d %s", SPL_MOST_QUANTILES,
             option->name);
    PUSH(work, *list, item);
}

static option_list read_list(struct work *work, const struct option *option, option_list earlier,
                             const char *text)
{
    option_list list = {0};
    for (size_t i = 0; option->kind >= OPTION_NAMED_WORDS && i < earlier.count; i++)
        PUSH(work, list, earlier.items[i]);
    for (const char *at = text; at; at = strchr(at, ',') ? strchr(at, ',') + 1 : NULL) {
        const char *item = trimmed(work, at, strcspn(at, ","));
        require(work, option, text, *item);
        add_item(work, option, &list, read_item(work, option, item));
    }
    return list;
}

void options_set(struct work *work, struct options *options, const struct option *option,
                 const char *text)
{
    void *field = field_of(options, option);
    /* A parameter may be called `off`. */
    if (!text || (option->kind != OPTION_NAMES && strcmp(text, "off") == 0)) {
        reset(options, option);
        return;
    }
    if (is_list(option))
        *(option_list *)field = read_list(work, option, *(option_list *)field, text);
    else if (option->kind == OPTION_REAL)
        *(double *)field = read_real(work, option, text);
    else
        *(uint64_t *)field =
            (option->kind == OPTION_WORD ? read_word : read_whole)(work, option, text);
    options->are_given |= UINT64_C(1) << (option - table);
}

/* A step is easier to read as 1/52. */
static const char *real_text(struct work *work, double value)
{
    const char *digits = text_of_real(work, value, DIGITS_EXACT);
    const char *fraction =
        text_format(work, "1/%s", text_of_real(work, round(1 / value), DIGITS_EXACT));
    return value < 1 && 1 / round(1 / value) == value && strlen(fraction) + 3 < strlen(digits)
               ? fraction
               : digits;
}

const char *options_text(struct work *work, const struct options *options,
                         const struct option *option)
{
    const void *field = field_of(options, option);
    if (!(options->are_given >> (option - table) & 1))
        return NULL;
    if (option->kind == OPTION_REAL)
        return real_text(work, *(const double *)field);
    if (!is_list(option))
        return option->kind == OPTION_WORD
                   ? word_at(work, option, *(const uint64_t *)field)
                   : text_format(work, "%" PRIu64, *(const uint64_t *)field);
    const option_list *list = field;
    struct text text = {.work = work};
    for (size_t i = 0; i < list->count; i++) {
        struct option_item item = list->items[i];
        text_add(&text, "%s%s", i ? "," : "", item.name ? item.name : "");
        if (option->kind != OPTION_NAMES)
            text_add(&text, "%s%s", item.name ? "=" : "",
                     item.number == 0 ? "off"
                     : option->kind == OPTION_NAMED_WORDS
                         ? word_at(work, option, (uint64_t)item.number)
                         : real_text(work, item.number));
    }
    return text.bytes;
}

void options_keep(struct work *work, struct options *options)
{
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        option_list *list = is_list(&table[i]) ? field_of(options, &table[i]) : &(option_list){0};
        if (list->count)
            list->items = work_keep(work, list->items, list->count * sizeof *list->items);
        for (size_t j = 0; j < list->count; j++)
            if (list->items[j].name)
                list->items[j].name = work_keep_string(work, list->items[j].name);
    }
}

uint64_t options_hash(uint64_t hash, const struct options *options)
{
    for (const struct option *option = table; option < table + COUNT_OF(table); option++) {
        if (!is_list(option)) {
            if (!option->keeps_digits)
                hash = hash_bytes(hash, field_of(options, option), sizeof(uint64_t));
            continue;
        }
        const option_list *list = field_of(options, option);
        hash = hash_word(hash, list->count);
        for (size_t i = 0; i < list->count; i++)
            hash = hash_bytes(hash_text(hash, list->items[i].name), &list->items[i].number,
                              sizeof(double));
    }
    return hash;
}

double option_for(option_list list, const char *name)
{
    double for_all = 0;
    for (size_t i = 0; i < list.count; i++) {
        if (is_same_name(list.items[i].name, name))
            return list.items[i].number;
        for_all = list.items[i].name ? for_all : list.items[i].number;
    }
    return for_all;
}

static bool is_given(struct work *work, const struct options *options, const char *name)
{
    return options->are_given >> (option_named(work, name) - table) & 1;
}

void options_check_method(struct work *work, const struct options *options)
{
    static const char *const of_paths[] = {
        "paths", "seed", "rng", "antithetic", "quantiles", "bias", "training-paths", "degree"};
    if (options->method == PRICING_MONTECARLO && options->scheme != SCHEME_ADI)
        fail(work, ERROR_ARGUMENT, NO_SPAN, "set the method to pde",
             "the option `scheme` is about finite differences");
    if (options->method != PRICING_PDE)
        return;
    const char *name = options_precision(options) == PRECISION_F32 ? "precision" : NULL;
    for (size_t i = 0; i < options->greek_method.count; i++)
        name = options->greek_method.items[i].number == 1 ? "greek-method" : name;
    for (size_t i = 0; i < COUNT_OF(of_paths); i++)
        name = is_given(work, options, of_paths[i]) ? of_paths[i] : name;
    if (name)
        fail(work, ERROR_ARGUMENT, NO_SPAN, "leave it out, or set the method to both",
             "the option `%s` is about paths, and finite differences have none", name);
}
