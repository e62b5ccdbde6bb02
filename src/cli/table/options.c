#include "options.h"

#include <stdlib.h>
#include <string.h>

#include "cells/text.h"
#include "encoding.h"

const char *const table_option_names[] = {"batch",    "map",          "decimal", "dates",
                                          "encoding", "entry-column", NULL};

static const char map_example[] = "write it as in `--map type=Call:1,Put:-1`";

static enum exit_status add_pair(struct mapping *mapping, spl_context *context, const char *pair)
{
    const char *colon = strrchr(pair, ':');
    if (!colon)
        return complain(EXIT_USAGE, map_example, "`--map` gives no number for `%s`", pair);
    size_t index = mapping->texts.count, first = 0;
    strings_add(&mapping->texts, pair, (size_t)(colon - pair));
    if (find_text(&mapping->texts, strings_at(&mapping->texts, index), is_same_but_for_case,
                  &first) > 1)
        return complain(EXIT_USAGE, NULL, "`--map` gives `%s` twice",
                        strings_at(&mapping->texts, index));
    const char *number = colon + 1 + strspn(colon + 1, " ");
    mapping->values[index] = strcmp(number, "True") == 0;
    if (strcmp(number, "True") == 0 || strcmp(number, "False") == 0)
        return EXIT_DONE;
    return relay(context, spl_evaluate_real(context, "--map", number + (*number == '+'),
                                            &mapping->values[index]));
}

static enum exit_status add_mapping(struct table_options *options, spl_context *context,
                                    const char *text)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text)
        return complain(EXIT_USAGE, map_example, "`--map %s` names no column", text);
    struct mapping *mapping = g_new(struct mapping, 1);
    *mapping =
        (struct mapping){trimmed_copy(text, (size_t)(equals - text)),
                         .values = g_new0(double, strlen(text)), .next = options->cells.mappings};
    options->cells.mappings = mapping;
    for (const struct mapping *other = mapping->next; other; other = other->next)
        if (strcmp(other->column, mapping->column) == 0)
            return complain(EXIT_USAGE, NULL, "`--map` is given twice for `%s`", other->column);

    enum exit_status status = EXIT_DONE;
    for (const char *at = equals; *at && status == EXIT_DONE;) {
        size_t length = strcspn(++at, ",");
        g_autofree char *pair = trimmed_copy(at, length);
        status = add_pair(mapping, context, pair);
        at += length;
    }
    return status;
}

enum exit_status table_options_set(struct table_options *options, spl_context *context,
                                   const char *name, const char *value)
{
    if (strcmp(name, "map") == 0)
        return add_mapping(options, context, value);
    if (strcmp(name, "batch") == 0) {
        if (options->batch_path)
            return complain(EXIT_USAGE, NULL, "`--batch` is given twice");
        options->batch_path = value;
    } else if (strcmp(name, "entry-column") == 0) {
        options->cells.entry_column = value;
    } else if (strcmp(name, "encoding") == 0) {
        if (!is_encoding(value))
            return complain(EXIT_USAGE, "`iconv --list` names them", "there is no encoding `%s`",
                            value);
        options->encoding = value;
    } else if (strcmp(name, "decimal") == 0) {
        if (strcmp(value, "point") != 0 && strcmp(value, "comma") != 0)
            return complain(EXIT_USAGE, NULL, "decimal must be point or comma, not `%s`", value);
        options->cells.decimal_mark = *value == 'p' ? '.' : ',';
    } else {
        if (strcmp(value, "dmy") != 0 && strcmp(value, "mdy") != 0)
            return complain(EXIT_USAGE, NULL, "dates must be dmy or mdy, not `%s`", value);
        options->cells.date_order = *value == 'd' ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
    }
    return EXIT_DONE;
}

void table_options_free(struct table_options *options)
{
    strings_free(&options->left_out);
    while (options->cells.mappings) {
        struct mapping *mapping = options->cells.mappings;
        options->cells.mappings = mapping->next;
        g_free(mapping->column);
        strings_free(&mapping->texts);
        g_free(mapping->values);
        g_free(mapping);
    }
}

const struct mapping *mapping_use(struct table_options *options, const char *column)
{
    struct mapping *found = mapping_for(&options->cells, column);
    if (found)
        found->is_used = true;
    return found;
}

enum exit_status mappings_check(const struct table_options *options)
{
    for (const struct mapping *mapping = options->cells.mappings; mapping; mapping = mapping->next)
        if (!mapping->is_used)
            return complain(EXIT_USAGE, "it takes the name of a column that fills a parameter",
                            "`--map` is for `%s`, but no such column is read", mapping->column);
    return EXIT_DONE;
}
