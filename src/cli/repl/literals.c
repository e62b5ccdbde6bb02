#include "literals.h"

#include <math.h>
#include <string.h>

#include "../common/digits.h"
#include "../table/argument.h"
#include "lines.h"

static void append_number(GString *text, double value)
{
    g_string_append_printf(text, signbit(value) ? "(%s)" : "%s", exact_digits(value).text);
}

struct rebuilder {
    const spl_result *result;
    GHashTable *outputs; /* from each output's name, and each start of one, to 1 + its index */
    GString *name, *text;
};

static size_t output_named(const struct rebuilder *rebuilder)
{
    return GPOINTER_TO_SIZE(g_hash_table_lookup(rebuilder->outputs, rebuilder->name->str));
}

/* The comma or the closing bracket after the type that starts there. */
static const char *end_of_type(const char *type)
{
    for (size_t depth = 0; *type && (depth || !strchr(",)]}", *type)); type++)
        depth += strchr("([{", *type) ? 1 : strchr(")]}", *type) ? SIZE_MAX : 0;
    return type;
}

static void rebuild(struct rebuilder *rebuilder, const char *type);

/* Returns false if there is no such part. */
static bool rebuild_element(struct rebuilder *rebuilder, const char *type, size_t index,
                            bool is_certain)
{
    size_t length = rebuilder->name->len;
    g_string_append_printf(rebuilder->name, "%s[%zu]", length ? "" : "value", index);
    bool is_there = is_certain || output_named(rebuilder);
    if (is_there) {
        g_string_append(rebuilder->text, index ? ", " : "");
        rebuild(rebuilder, type);
    }
    g_string_truncate(rebuilder->name, length);
    return is_there;
}

static void rebuild_fields(struct rebuilder *rebuilder, const char *type)
{
    size_t length = rebuilder->name->len;
    for (const char *at = type; *at == '{' || *at == ','; at = end_of_type(at + 1)) {
        const char *field = skip_spaces(at + 1), *colons = strstr(field, " :: ");
        int size = (int)(colons - field);
        g_string_append_printf(rebuilder->name, "%s%.*s", length ? "." : "", size, field);
        g_string_append_printf(rebuilder->text, "%s%.*s = ", *at == ',' ? ", " : "{", size, field);
        rebuild(rebuilder, colons + strlen(" :: "));
        g_string_truncate(rebuilder->name, length);
    }
    g_string_append_c(rebuilder->text, '}');
}

static void rebuild(struct rebuilder *rebuilder, const char *type)
{
    GString *text = rebuilder->text;
    type = skip_spaces(type);
    if (g_str_has_prefix(type, "Dist ")) {
        rebuild(rebuilder, type + strlen("Dist "));
    } else if (*type == '{') {
        rebuild_fields(rebuilder, type);
    } else if (*type == '[') {
        g_string_append_c(text, '[');
        for (size_t i = 0; rebuild_element(rebuilder, type + 1, i, false);)
            i++;
        g_string_append_c(text, ']');
    } else if (*type == '(') {
        g_string_append_c(text, '(');
        for (size_t i = 0; *type == '(' || *type == ','; type = end_of_type(type + 1))
            rebuild_element(rebuilder, type + 1, i++, true);
        g_string_append_c(text, ')');
    } else {
        const spl_result *result = rebuilder->result;
        size_t output = rebuilder->name->len ? output_named(rebuilder) - 1 : 0;
        double mean = spl_result_mean(result, output);
        if (spl_result_output_type(result, output) == SPL_TYPE_BOOL &&
            !spl_result_is_random(result))
            g_string_append(text, mean != 0 ? "True" : "False");
        else
            append_number(text, mean);
    }
}

char *literal_of_result(const spl_result *result, const char *type)
{
    struct rebuilder rebuilder = {result,
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                                  g_string_new(NULL), g_string_new(NULL)};
    for (size_t i = 0; i < spl_result_output_count(result); i++) {
        const char *name = spl_result_output_name(result, i);
        for (size_t end = 1; name[end - 1]; end++)
            if (!name[end] || name[end - 1] == ']')
                g_hash_table_insert(rebuilder.outputs, g_strndup(name, end),
                                    GSIZE_TO_POINTER(i + 1));
    }
    rebuild(&rebuilder, type);
    g_hash_table_unref(rebuilder.outputs);
    g_string_free(rebuilder.name, TRUE);
    return g_string_free(rebuilder.text, FALSE);
}

static const char *end_of_block_comment(const char *text)
{
    size_t depth = 0;
    do {
        int change = g_str_has_prefix(text, "{-") - g_str_has_prefix(text, "-}");
        depth += (size_t)change;
        text += change ? 2 : 1;
    } while (*text && depth);
    return text;
}

/* Past a name, a comment, a quoted path, or else one byte. */
static const char *end_of_token(const char *text)
{
    if (g_str_has_prefix(text, "--"))
        return text + strcspn(text, "\n");
    if (g_str_has_prefix(text, "{-"))
        return end_of_block_comment(text);
    if (*text == '"' && strchr(text + 1, '"'))
        return strchr(text + 1, '"') + 1;
    const char *end = text + (*text == '.');
    while (is_name_byte(*end))
        end++;
    return end > text ? end : text + 1;
}

static bool is_use_of(const char *name, const char *start, const char *end)
{
    const char *next = skip_spaces(end);
    return (size_t)(end - start) == strlen(name) && g_str_has_prefix(start, name) &&
           (*next != '=' || next[1] == '=');
}

bool mentions_name(const char *text, const char *name)
{
    for (const char *end; *text; text = end)
        if (is_use_of(name, text, end = end_of_token(text)))
            return true;
    return false;
}

char *replace_name(const char *text, const char *name, const char *literal)
{
    GString *replaced = g_string_new(NULL);
    for (const char *end; *text; text = end) {
        end = end_of_token(text);
        if (is_use_of(name, text, end))
            g_string_append_printf(replaced, "(%s)", literal);
        else
            g_string_append_len(replaced, text, end - text);
    }
    return g_string_free(replaced, FALSE);
}

static void append_table(GString *text, struct numbers table)
{
    size_t width = table.is_matrix ? table.width : table.rows * table.width;
    g_string_append(text, table.is_matrix ? "[[" : "[");
    for (size_t i = 0; i < table.rows * table.width; i++) {
        g_string_append(text, !i ? "" : i % width ? ", " : "], [");
        g_string_append(text, exact_digits(table.values[i]).text);
    }
    g_string_append(text, table.is_matrix ? "]]" : "]");
}

/* The source ends at a space, a comma or a closing bracket, unless that is within quotes. */
static const char *read_source(const char *text, GString *source)
{
    for (bool is_quoted = false; *text && (is_quoted || !strchr(SPACES ",;)]}", *text)); text++) {
        if (*text == '"')
            is_quoted = !is_quoted;
        else
            g_string_append_c(source, *text);
    }
    return text;
}

enum exit_status expand_tables(const char *line, struct table_options *options, GString *expanded)
{
    enum exit_status status = EXIT_DONE;
    for (const char *end; *line; line = end) {
        end = end_of_token(line);
        if (*line != '@' || !*end || strchr(SPACES, *end)) {
            g_string_append_len(expanded, line, end - line);
            continue;
        }
        GString *source = g_string_new(NULL);
        end = read_source(end, source);
        struct numbers table = {0};
        const struct table_request request = {source->str, .options = options};
        if (options && status == EXIT_DONE)
            status = numbers_from_table(request, &table);
        append_table(expanded, table);
        g_free(table.values);
        g_string_free(source, TRUE);
    }
    return status;
}
