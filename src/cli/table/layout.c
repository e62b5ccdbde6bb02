#include "layout.h"

#include <ctype.h>
#include <stdint.h>
#include <string.h>
#include <strings.h>

#include "date.h"
#include "number.h"
#include "options.h"

/* The header must lie within this many rows that are not blank. */
enum { HEAD_ROWS = 100 };

/* In a tie the first wins, as a comma may well be part of a number. */
static const char separators[] = "\t;|,";

struct profile {
    size_t line, filled, values;
    bool starts_with_text, is_indented, has_placeholder, last_starts_like_number, ends_like_number;
};

bool is_placeholder(const char *text)
{
    static const char *const words[] = {"n/a",  "na", "n.a.", "nan", "null",
                                        "none", "-",  "?",    "tbd"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        if (strcasecmp(text, words[i]) == 0)
            return true;
    return *text == '#' && isupper((unsigned char)text[1]) &&
           (strcmp(text, "#N/A") == 0 || strchr("!?", text[strlen(text) - 1]));
}

bool is_value(const char *text)
{
    struct date date;
    return number_marks(text) != NOT_A_NUMBER || date_read(text, &date);
}

static struct profile profile_of(const struct records *records)
{
    struct profile profile = {.line = records->line, .is_indented = !*records_cell(records, 0)};
    for (size_t i = 0; i < records->width; i++) {
        const char *text = records_cell(records, i);
        if (!*text)
            continue;
        bool is_text = !is_value(text);
        profile.starts_with_text |= is_text && !profile.filled;
        profile.has_placeholder = is_placeholder(text);
        const char *last_word = strrchr(text, ' ');
        profile.last_starts_like_number = isdigit((unsigned char)text[strspn(text, "+-.'~<>=")]);
        profile.ends_like_number =
            profile.last_starts_like_number || (last_word && is_value(last_word + 1));
        profile.values += !is_text;
        profile.filled++;
    }
    return profile;
}

/* Of a cell under a row of that many names. A date under one word is more of a title. */
static bool is_data(const char *text, size_t names)
{
    return names > 1 ? is_value(text) : names && number_marks(text) != NOT_A_NUMBER;
}

bool layout_by_names(struct records *records, const struct strings *names, struct layout *layout)
{
    size_t most_matches = 0, best_rank = 0, index = 0;
    for (const char *separator = separators; *separator; separator++) {
        size_t chosen_row = 0, chosen_column = 0;
        records_restart(records, *separator);
        for (size_t row = 1; row <= HEAD_ROWS && records_next(records); row++) {
            /* A header with data under it is final, so a second table cannot hide the first. */
            if (chosen_row && row == chosen_row + 1 &&
                is_data(records_cell(records, chosen_column), best_rank))
                best_rank = SIZE_MAX;
            size_t matches = 0;
            for (size_t i = 0; i < names->count; i++)
                matches += find_name(&records->cells, strings_at(names, i), &index) > 0;
            struct profile profile = profile_of(records);
            size_t rank = profile.values ? 0 : profile.filled;
            if (matches < most_matches ||
                (matches == most_matches && (!matches || rank <= best_rank)))
                continue;
            most_matches = matches;
            best_rank = rank;
            chosen_row = row;
            chosen_column = index;
            *layout = (struct layout){records->cells.count > 1 ? *separator : NO_SEPARATOR, row,
                                      .has_header = true};
        }
    }
    return most_matches;
}

/* How well the separator splits the head into rows of numbers, which may have labels. */
static size_t merit_of(struct records *records, char separator)
{
    size_t merit = 0;
    bool splits_last = false;
    records_restart(records, separator);
    for (size_t row = 0; row < HEAD_ROWS && records_next(records); row++) {
        struct profile profile = profile_of(records);
        splits_last = records->cells.count > 1;
        if ((splits_last || separator == ',') && profile.values &&
            profile.values + profile.starts_with_text == profile.filled)
            merit += profile.starts_with_text ? 2 : 4;
    }
    return merit + splits_last;
}

static char best_separator(struct records *records)
{
    char best = ',';
    size_t best_merit = 0;
    for (const char *separator = separators; *separator; separator++) {
        size_t merit = merit_of(records, *separator);
        best = merit > best_merit ? *separator : best;
        best_merit = merit > best_merit ? merit : best_merit;
    }
    return best;
}

/* Whether a row is a label whose numbers are missing, under a header that names all columns. */
static bool is_bare_label(struct profile row, struct profile header, size_t width)
{
    return width > 1 && row.filled == 1 && !row.is_indented && header.filled > 1 &&
           header.filled + header.is_indented >= width;
}

/* A title may hold a number, as in `As of;2027-03-31`, if it starts with text and is narrower than
 * the table. A row that only fails to hold a number is data, so that its cells get their errors. */
static struct layout find_header(struct records *records, char separator)
{
    struct profile rows[HEAD_ROWS];
    size_t count = 0, width = 0;
    records_restart(records, separator);
    for (; count < HEAD_ROWS && records_next(records); count++) {
        rows[count] = profile_of(records);
        width = rows[count].values && rows[count].filled > width ? rows[count].filled : width;
    }
    struct layout layout = {.separator = separator};
    for (size_t i = 0; i < count; i++) {
        bool follows_header = i && layout.rows_above == i && rows[i - 1].filled >= width &&
                              rows[i - 1].line + 1 == rows[i].line;
        bool is_above_data = i + 1 < count && rows[i + 1].values;
        if (i && layout.rows_above == i && is_above_data &&
            is_bare_label(rows[i], rows[i - 1], width))
            break;
        if (rows[i].values
                ? !rows[i].starts_with_text || rows[i].filled >= width
                : rows[i].has_placeholder || (follows_header && rows[i].ends_like_number))
            break;
        if (rows[i].values || (layout.rows_above < i && rows[i].filled + 1 < width))
            continue;
        layout.rows_above = i + 1;
        layout.has_header = true;
        bool could_be_typo = rows[i].last_starts_like_number && is_above_data &&
                             rows[i + 1].values == 1 && rows[i + 1].line == rows[i].line + 1;
        layout.could_be_data = (follows_header && width) || could_be_typo;
    }
    return layout;
}

/* Under a header of one cell, the commas of a vector's rows lie inside its numbers. */
static struct layout as_one_column(struct records *records, struct layout layout)
{
    records_restart(records, layout.separator);
    for (size_t row = 0; row < layout.rows_above; row++)
        records_next(records);
    if (records->cells.count > 1)
        return layout;
    size_t rows = 0, with_commas = 0, values = 0;
    records_restart(records, NO_SEPARATOR);
    for (size_t row = 0; row < HEAD_ROWS && records_next(records); row++) {
        if (row < layout.rows_above)
            continue;
        rows++;
        with_commas += strchr(records_cell(records, 0), ',') != NULL;
        values += is_value(records_cell(records, 0));
    }
    if (2 * values > rows) {
        layout.separator = NO_SEPARATOR;
        layout.is_doubtful = rows == 1 && with_commas;
    }
    return layout;
}

struct layout layout_by_shape(struct records *records, bool is_vector)
{
    struct layout layout = find_header(records, best_separator(records));
    return is_vector && layout.has_header && layout.separator == ','
               ? as_one_column(records, layout)
               : layout;
}
