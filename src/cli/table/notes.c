#include "notes.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "cells/words.h"

enum { PART_BYTES = 200, MOST_PARTS = 8 };

struct parts {
    struct sheet *sheet;
    char text[MOST_PARTS * (PART_BYTES + 2) + 1];
    size_t count, size;
};

/* "the title on lines 1 to 3 (`Curves`)" */
static void add_part(struct parts *parts, const char *what, size_t first, size_t last,
                     const char *text)
{
    char part[PART_BYTES], key[PATH_MAX + PART_BYTES], range[32] = "";
    if (last > first)
        snprintf(range, sizeof range, " to %zu", last);
    snprintf(part, sizeof part, "%s%s %zu%s%s%s%s", what, *range ? "s" : "", first, range,
             *text ? " (`" : "", shown(text).text, *text ? "`)" : "");
    snprintf(key, sizeof key, "%s: %s", parts->sheet->path, part);
    struct strings *named = &parts->sheet->options->left_out;
    for (size_t i = 0; i < named->count; i++)
        if (strcmp(strings_at(named, i), key) == 0)
            return;
    if (parts->count++ >= MOST_PARTS)
        return;
    strings_add(named, key, strlen(key));
    parts->size += (size_t)snprintf(parts->text + parts->size, sizeof parts->text - parts->size,
                                    "%s%s", parts->size ? ", " : "", part);
}

/* Passes that many rows, and names them unless `what` is NULL. */
static void add_rows(struct parts *parts, const char *what, size_t count)
{
    struct records *records = parts->sheet->records;
    if (!count || !records_next(records))
        return;
    size_t first = records->row.line;
    struct shown text = shown(record_first_text(&records->row));
    while (--count)
        records_next(records);
    if (what)
        add_part(parts, what, first, records->row.line, text.text);
}

static bool has_values_in_header(const struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->header_width; i++)
        if (is_value(cell_kind(strings_at(&sheet->header, i))))
            return true;
    return false;
}

static void add_head(struct parts *parts, bool is_whole)
{
    struct layout layout = parts->sheet->layout;
    records_restart(parts->sheet->records, layout.separator);
    add_rows(parts, "the title on line", layout.title_rows);
    if (is_whole && (layout.header_rows > 1 || has_values_in_header(parts->sheet))) {
        add_rows(parts, "the header on line", layout.header_rows);
    } else if (layout.header_rows) {
        add_rows(parts, NULL, 1);
        add_rows(parts, "the rest of the header on line", layout.header_rows - 1);
    }
}

static void add_lines(struct parts *parts, enum fate fate, const char *one, const char *several)
{
    const struct foot *foot = &parts->sheet->foot;
    struct lines lines = foot->lines[fate];
    if (lines.count)
        add_part(parts, lines.count > 1 ? several : one, lines.at[0], lines.at[lines.count - 1],
                 foot->labels[fate].text);
}

void note_left_out(struct sheet *sheet, bool is_whole)
{
    static const char *const columns[] = {[COLUMN_LABELS] = "the labels in column",
                                          [COLUMN_REMARKS] = "the text in column",
                                          [COLUMN_TOTALS] = "the totals in column"};
    struct parts parts = {.sheet = sheet};
    add_head(&parts, is_whole);
    const struct foot *foot = &sheet->foot;
    g_autofree char *totals =
        g_strdup_printf("%zu rows of totals within line", foot->lines[ROW_LEFT_OUT].count);
    add_lines(&parts, ROW_LEFT_OUT, "the total on line", totals);
    if (foot->footnotes)
        add_part(&parts, "the footnotes from line", foot->footnotes, 0, foot->footnote.text);
    sheet_go_to_body(sheet);
    sheet_next(sheet);
    for (size_t i = 0; i < sheet->width; i++) {
        enum column_role role = sheet->columns[i].role;
        const char *heading = strings_at(&sheet->header, i);
        if (role >= (is_whole ? COLUMN_LABELS : COLUMN_REMARKS))
            add_part(&parts, columns[role], i + 1, 0,
                     *heading ? heading : records_cell(sheet->records, i));
    }
    if (parts.count > MOST_PARTS)
        print_note("%s: left out %s, and %zu more columns", sheet->path, parts.text,
                   parts.count - MOST_PARTS);
    else if (parts.count)
        print_note("%s: left out %s", sheet->path, parts.text);
    parts = (struct parts){.sheet = sheet};
    add_lines(&parts, ROW_NOTED, "line", "a row within line");
    if (parts.count)
        print_note("%s: %s may be a total, but is read as data", sheet->path, parts.text);
}

void note_blank_line(const struct sheet *sheet)
{
    if (sheet->blank_line)
        print_note("%s, line %zu is blank, but the numbers below it are read too", sheet->path,
                   sheet->blank_line);
}

static void note_doubtful_row(struct sheet *sheet)
{
    if (sheet->layout.doubt == HEADER_MAY_BE_DATA) {
        sheet_go_to_names(sheet);
    } else {
        sheet_go_to_body(sheet);
        sheet_next(sheet);
    }
    const char *start = record_first_text(&sheet->records->row);
    if (sheet->layout.doubt == HEADER_MAY_BE_DATA) {
        print_note("%s: the row that starts with `%s` is taken as the header", sheet->path,
                   shown(start).text);
    } else if (sheet->layout.doubt == DATA_MAY_BE_HEADER) {
        print_note("%s: line %zu, which starts with `%s`, is read as data, but may be a header",
                   sheet->path, sheet->records->row.line, shown(start).text);
        print_hint(strcmp(start, "0") == 0
                       ? "pandas heads columns 0, 1, ...; @FILE:0 reads the numbers under that name"
                       : "if it is one, leave its corner cell empty");
    }
}

/* Of the first column that is read: `Strike`, `Id`, or `Forward` before `90%` and `K` before `Jun
 * 27`. */
static bool may_be_labels(const struct sheet *sheet, size_t index)
{
    const char *heading = strings_at(&sheet->header, index);
    if (sheet->rows < 2 || (index && sheet->columns[index - 1].role != COLUMN_LABELS))
        return false;
    if (names_at_the_money(heading))
        return false;
    const struct sheet_column *column = &sheet->columns[index];
    bool rises =
        column->cells[CELL_NUMBER] == sheet->rows && !column->falls && !column->has_fractions;
    /* With no header, it takes a column of another kind beside it to set it off. */
    rises = rises && (sheet->header_width || column[1].has_fractions);
    return (!index && (names_axis(heading) || names_labels(heading) || rises)) ||
           (cell_kind(heading) == CELL_TEXT && !strpbrk(heading, "0123456789") &&
            strpbrk(strings_at(&sheet->header, index + 1), "0123456789") &&
            !(index && is_named_tenor(heading)));
}

void note_doubts(struct sheet *sheet)
{
    note_doubtful_row(sheet);
    size_t with_numbers = 0, read = 0;
    for (size_t i = 0; i < sheet->width; i++) {
        read += sheet->columns[i].role == COLUMN_READ;
        with_numbers +=
            sheet->columns[i].role == COLUMN_READ && sheet->columns[i].cells[CELL_NUMBER];
    }
    for (size_t i = 0; read > 1 && with_numbers && i < sheet->width; i++) {
        const struct sheet_column *column = &sheet->columns[i];
        const char *heading = strings_at(&sheet->header, i);
        if (column->role != COLUMN_READ)
            continue;
        if (column->cells[CELL_DATE]) {
            print_note("%s: the dates in column %zu are read as data, and not as labels",
                       sheet->path, i + 1);
        } else if (may_be_labels(sheet, i)) {
            print_note("%s: column %zu (`%s`) is read as data, and not as labels", sheet->path,
                       i + 1, shown(*heading ? heading : "no name").text);
            print_hint(i ? "if it is no data, remove it"
                         : "if it holds labels, leave the cell above them empty");
        } else if (i + 1 == sheet->width && summary_named(heading) == SUMMARY_SUM) {
            print_note("%s: column %zu (`%s`) is read as data, and not as totals", sheet->path,
                       i + 1, shown(heading).text);
        }
    }
}
