#include "value.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "../common/digits.h"
#include "number.h"
#include "tenor.h"
#include "words.h"

/* A cell of the row in hand, with the survey of its column or, in the header, of its row. */
struct cell {
    const struct sheet *sheet;
    const struct sheet_column *peers;
    size_t index;
    const char *text, *heading;
    bool is_element; /* of a list in the cell */
};

static void note_odd_dates(const struct sheet *sheet, size_t index)
{
    const struct sheet_column *column = &sheet->columns[index];
    size_t numbers = column->cells[CELL_NUMBER];
    if (column->cells[CELL_DATE] && (numbers || column->cells[CELL_TENOR]))
        print_note("%s, column %zu, holds both dates and %s", sheet->path, index + 1,
                   numbers ? "numbers" : "tenors");
    else if (column->serials && column->serials == numbers &&
             names_dates(strings_at(&sheet->header, index)))
        print_note("%s, column %zu, may hold dates that are written as numbers", sheet->path,
                   index + 1);
    else
        return;
    print_hint("a date counts as its days since 1970-01-01; write each as in 2027-03-31");
}

static void add_marks(struct marks_seen *seen, struct marks_seen more)
{
    seen->point |= more.point;
    seen->comma |= more.comma;
}

void values_begin(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->width; i++) {
        struct sheet_column *column = &sheet->columns[i];
        bool is_read = column->role == COLUMN_READ;
        add_marks(is_read ? &sheet->in_read_columns : &sheet->in_other_columns, column->marks);
        if (!is_read)
            continue;
        column->mapping = mapping_use(sheet->options, strings_at(&sheet->header, i));
        column->is_named_as_amount = names_amounts(strings_at(&sheet->header, i));
        column->is_named_as_time = names_times(strings_at(&sheet->header, i));
        note_odd_dates(sheet, i);
    }
    sheet_go_to_body(sheet);
}

static bool refuse(const struct cell *cell, struct problem *problem, const char *cause,
                   const char *hint)
{
    const char *name = cell->heading, *text = cell->text;
    snprintf(problem->text, sizeof problem->text, "line %zu, column %zu%s%s%s: %s%s%s %s",
             cell->sheet->records->line, cell->index + 1, *name ? " (" : "", shown(name).text,
             *name ? ")" : "", *text ? "`" : "the cell", shown(text).text, *text ? "`" : "", cause);
    problem->hint = hint;
    return false;
}

static char only_mark(struct marks_seen seen)
{
    return seen.point == seen.comma ? '\0' : seen.point ? '.' : ',';
}

/* The decimal mark for a number such as 1,234, in which `written` is the only mark; or 0. A mistake
 * costs a factor of 1000, so the mark groups thousands only if no column that is read says
 * otherwise, and only the number's own column can overrule the mark that goes with the separator.
 */
static char settle_mark(const struct sheet *sheet, const struct sheet_column *column, char written)
{
    char separator = sheet->layout.separator, own = only_mark(column->marks);
    bool is_plain = separator == ',' || separator == NO_SEPARATOR;
    char usual = is_plain ? '.' : separator == ';' ? ',' : '\0';
    if (own == written)
        return written;
    if (sheet->in_read_columns.point || sheet->in_read_columns.comma) {
        char shown_mark = only_mark(sheet->in_read_columns);
        return own || shown_mark == written || written != usual ? shown_mark : '\0';
    }
    char elsewhere = only_mark(sheet->in_other_columns);
    if (is_plain && written == '.')
        return written;
    return elsewhere == usual || (!is_plain && elsewhere == written) ? elsewhere : '\0';
}

static bool read_number(const struct cell *cell, enum number_marks marks, struct reading *reading,
                        struct problem *problem)
{
    const struct sheet *sheet = cell->sheet;
    const char *text = cell->text;
    char mark = sheet->options->decimal_mark;
    if (!mark && marks == NUMBER_DOUBTFUL) {
        const struct sheet_column *column = cell->peers;
        char written = *strpbrk(text, ".,");
        mark = settle_mark(sheet, column, written);
        /* 4.125% is likelier to be a rate pasted from elsewhere than four thousand per cent. */
        if (mark != written && strchr(text, '%') && !only_mark(column->marks))
            mark = '\0';
    } else if (!mark) {
        mark = marks == NUMBER_WITH_COMMA ? ',' : '.';
    }
    if (!mark)
        return refuse(cell, problem,
                      "is ambiguous: its mark could be a decimal mark or group thousands",
                      "say which with `--decimal point` or `--decimal comma`");
    if (!number_read(text, mark, &reading->value))
        return refuse(cell, problem, "does not have the mark that `--decimal` gives", NULL);
    if (isnan(reading->value))
        return refuse(cell, problem, "is too large", "infinity is written `inf`");
    if (mark == ',' && marks != NUMBER_UNMARKED)
        snprintf(reading->plain, sizeof reading->plain, "%s", exact_digits(reading->value).text);
    return true;
}

static bool read_date(const struct cell *cell, struct date date, struct reading *reading,
                      struct problem *problem)
{
    const struct sheet_column *column = cell->peers;
    if (date.has_short_year)
        return refuse(cell, problem, "is ambiguous: its year has two digits",
                      "write dates as 2027-03-31");
    if (date.has_time)
        return refuse(cell, problem, "has a time of day", "write dates as 2027-03-31");
    enum date_order order = cell->sheet->options->date_order;
    if (!order && column->shows_day_first != column->shows_month_first)
        order = column->shows_day_first ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
    if (!order && date_needs_order(date))
        return refuse(cell, problem, "is ambiguous: the day or the month could be first",
                      "say which with `--dates dmy` or `--dates mdy`");
    date = date_in_order(date, order ? order : date_order_shown(date));
    if (!date_exists(date))
        return refuse(cell, problem, "is a date that does not exist", NULL);
    reading->value = date_day_number(date);
    snprintf(reading->plain, sizeof reading->plain, "%04d-%02d-%02d", date.year, date.month,
             date.day);
    return true;
}

static bool read_bool(const char *text, double *value)
{
    static const char *const words[] = {"false", "true", "no", "yes", "n", "y"};
    for (size_t i = 0; i < sizeof words / sizeof *words; i++) {
        *value = (double)(i % 2);
        if (strcasecmp(text, words[i]) == 0)
            return true;
    }
    return (number_read(text, '.', value) || number_read(text, ',', value)) &&
           (*value == 0 || *value == 1);
}

/* Among commas, 1,000 passes as two cells if the row has room for them, and so does 0,05 if there
 * is no header to count them by. */
static bool could_end_number(const struct sheet *sheet, size_t column, const char *text)
{
    if (*text != '0' || !column || sheet->layout.separator != ',')
        return false;
    size_t digits = strspn(text, "0123456789");
    const char *before = records_cell(sheet->records, column - 1);
    return (sheet->header_width > 1 ? digits == 3 : digits > 1) &&
           !text[strspn(text, "0123456789.%")] && number_marks(before) != NOT_A_NUMBER;
}

/* Whether anything but the cell itself shows that it holds a time. */
static bool is_among_times(const struct cell *cell)
{
    const struct sheet *sheet = cell->sheet;
    const struct sheet_column *peers = cell->peers;
    if (peers->is_named_as_time != peers->is_named_as_amount)
        return peers->is_named_as_time;
    /* In a list of parameters, or in a single row, the label is the name. */
    const char *label =
        sheet->columns[0].role == COLUMN_LABELS ? records_cell(sheet->records, 0) : "";
    if (!peers->is_axis && names_amounts(label))
        return false;
    bool has_times = peers->holds_times || names_times(label);
    for (size_t i = 0; sheet->rows == 1 && !*cell->heading && i < sheet->width; i++)
        has_times |= !peers->is_axis && sheet->columns[i].holds_times;
    /* An axis often has no name, and is seldom one of amounts. */
    return has_times || (peers->is_axis && !peers->holds_amounts &&
                         (peers->holds_quarters || !peers->holds_fives));
}

/* Alone, ON may be a switch. */
static bool read_overnight(const struct cell *cell, double *years)
{
    *years = 1.0 / 365;
    return is_overnight(cell->text) &&
           (cell->text[2] || cell->peers->is_named_as_time || cell->peers->cells[CELL_TENOR] ||
            (!*cell->heading && cell->sheet->columns[cell->index + 1].cells[CELL_TENOR]));
}

/* 5M is five months, but also five million; and across a surface, 25D is a delta. */
static bool is_surely_tenor(const struct cell *cell, struct problem *problem)
{
    const struct sheet *sheet = cell->sheet;
    const char *unit = cell->text + strspn(cell->text, "0123456789., ");
    bool is_heading = !cell->is_element && cell->peers != &sheet->columns[cell->index];
    if (strcasecmp(unit, "m") == 0 && !is_among_times(cell))
        return refuse(
            cell, problem, "is ambiguous: it could be months or millions",
            "write an amount in digits; for months, write `5 Mo` or name the column `Tenor`");
    if (strcasecmp(unit, "d") == 0 && unit == cell->text + 2 &&
        (is_heading ? sheet->columns[0].cells[CELL_TENOR] : names_deltas(cell->heading)))
        return refuse(cell, problem, "is ambiguous: it could be days or a delta",
                      "write a delta as a number, or a tenor as in `25 Days`");
    return true;
}

static bool refuse_text(const struct cell *cell, struct problem *problem)
{
    const size_t *cells = cell->peers->cells;
    if (!*cell->text)
        return refuse(cell, problem, cell->is_element ? "lacks an element" : "is empty", NULL);
    if (!is_utf8(cell->text))
        return refuse(cell, problem, "is not UTF-8, and needs `--encoding`", encoding_hint);
    if (cell->peers->mapping)
        return refuse(cell, problem, "is text that `--map` does not list", NULL);
    if (cell->peers->is_bool)
        return refuse(cell, problem, "is not True or False",
                      "`--map COLUMN=TEXT:True,...` reads other words");
    return refuse(cell, problem, "is text, not a number",
                  cells[CELL_NUMBER] || cells[CELL_DATE] || !*cell->heading
                      ? NULL
                      : "`--map COLUMN=TEXT:X,...` reads a column of text as numbers");
}

static bool read_cell(const struct cell *cell, struct reading *reading, struct problem *problem)
{
    const struct sheet *sheet = cell->sheet;
    const struct sheet_column *peers = cell->peers;
    const char *text = cell->text;
    *reading->plain = '\0';
    if (mapping_read(peers->mapping, text, &reading->value) ||
        (peers->is_bool && read_bool(text, &reading->value)))
        return true;
    if (!cell->is_element && could_end_number(sheet, cell->index, text))
        return refuse(
            cell, problem, "is ambiguous: it could be the end of the number before",
            "put a number with a comma in quotes, and write others without leading zeros");
    if (peers->is_bool && !peers->mapping)
        return refuse_text(cell, problem);
    /* Most cells are of this kind, and need not be tried both ways. */
    if (!sheet->in_read_columns.comma && peers->marks.point && !sheet->options->decimal_mark &&
        number_read(text, '.', &reading->value) && !isnan(reading->value))
        return true;
    enum number_marks marks = number_marks(text);
    if (marks != NOT_A_NUMBER)
        return read_number(cell, marks, reading, problem);
    struct date date;
    if (date_read(text, &date))
        return read_date(cell, date, reading, problem);
    if (tenor_read(text, &reading->value))
        return is_surely_tenor(cell, problem);
    return read_overnight(cell, &reading->value) || refuse_text(cell, problem);
}

static struct cell cell_at(const struct sheet *sheet, size_t column)
{
    return (struct cell){sheet, &sheet->columns[column], column,
                         records_cell(sheet->records, column),
                         .heading = strings_at(&sheet->header, column)};
}

bool value_read(const struct sheet *sheet, size_t column, struct reading *reading,
                struct problem *problem)
{
    struct cell cell = cell_at(sheet, column);
    return read_cell(&cell, reading, problem);
}

void value_refuse(const struct sheet *sheet, size_t column, struct problem *problem,
                  const char *cause)
{
    struct cell cell = cell_at(sheet, column);
    refuse(&cell, problem, *cell.text ? cause : "is empty", NULL);
}

static bool is_between_digits(const char *at)
{
    return g_ascii_isdigit(at[-1]) && g_ascii_isdigit(at[1]);
}

/* In [0,5, 1,5] and [1,000, 2,000] some commas lie within numbers, and [100 200] may be one. */
static bool is_doubtful_list(const struct sheet *sheet, const char *list)
{
    bool has_tight = false, has_spaced = false;
    for (const char *at = list + 1; *at; at++) {
        if (*at == ' ' && is_between_digits(at))
            return true;
        has_tight |= *at == ',' && is_between_digits(at);
        has_spaced |= *at == ',' && at[1] == ' ';
        if (*at == ',' && is_between_digits(at) && at[1] == '0' && g_ascii_isdigit(at[2]) &&
            !strchr(list, ';'))
            return true;
    }
    char mark = sheet->options->decimal_mark;
    bool may_be_decimal =
        mark ? mark == ',' : sheet->layout.separator == ';' || sheet->in_read_columns.comma;
    return has_tight && !strchr(list, ';') &&
           (has_spaced || (may_be_decimal && !strchr(list, '.')));
}

/* Without their quotes, which Python puts around dates. */
static struct strings split_list(const char *list)
{
    struct strings elements = {0};
    const char *stops = strchr(list, ';') ? ";" : ",", *end = list + strlen(list) - 1;
    for (const char *at = list + 1; at + strspn(at, " ") < end || (elements.count && at <= end);
         at++) {
        at += strspn(at, " '\"");
        size_t length = MIN(strcspn(at, stops), (size_t)(end - at)), kept = length;
        while (kept && strchr(" '\"", at[kept - 1]))
            kept--;
        strings_add(&elements, at, kept);
        at += length;
    }
    return elements;
}

bool value_read_list(const struct sheet *sheet, size_t column, GArray *values,
                     struct problem *problem)
{
    static const char example[] =
        "write a vector as in [0.5, 1], or as [0,5; 1] with decimal commas";
    struct cell cell = cell_at(sheet, column);
    if (*cell.text != '[' || !g_str_has_suffix(cell.text, "]"))
        return refuse(&cell, problem, *cell.text ? "is not a vector" : "is empty", example);
    if (is_doubtful_list(sheet, cell.text))
        return refuse(&cell, problem, "is ambiguous: it is not clear where its numbers end",
                      example);

    bool has_commas = !strchr(cell.text, ';') && strchr(cell.text, ',');
    struct strings elements = split_list(cell.text);
    struct sheet_column peers = {.is_axis = true,
                                 .mapping = cell.peers->mapping,
                                 .is_named_as_time = cell.peers->is_named_as_time,
                                 .is_named_as_amount = cell.peers->is_named_as_amount};
    for (size_t i = 0; i < elements.count; i++)
        sheet_survey_cell(&peers, strings_at(&elements, i), &(struct surveyed){0});
    cell.peers = &peers;
    cell.is_element = true;
    bool is_readable = true;
    for (size_t i = 0; i < elements.count && is_readable; i++) {
        struct reading reading;
        cell.text = strings_at(&elements, i);
        /* Where commas part the numbers, a point is a decimal point. */
        is_readable = (has_commas && number_read(cell.text, '.', &reading.value)) ||
                      read_cell(&cell, &reading, problem);
        if (is_readable)
            g_array_append_val(values, reading.value);
    }
    strings_free(&elements);
    return is_readable;
}

bool values_of_header(struct sheet *sheet, double *values, struct problem *problem)
{
    struct sheet_column peers = {.is_axis = true};
    for (size_t i = 0; i < sheet->width; i++) {
        add_marks(&sheet->in_other_columns, sheet->columns[i].marks);
        if (sheet->columns[i].role == COLUMN_READ)
            sheet_survey_cell(&peers, strings_at(&sheet->header, i), &(struct surveyed){0});
    }
    add_marks(&sheet->in_read_columns, peers.marks);
    sheet_go_to_names(sheet);
    for (size_t i = sheet->header_shift; i < sheet->width; i++) {
        struct cell cell = {sheet, &peers, i - sheet->header_shift, strings_at(&sheet->header, i),
                            .heading = ""};
        struct reading reading;
        if (sheet->columns[i].role != COLUMN_READ)
            continue;
        if (!read_cell(&cell, &reading, problem))
            return false;
        if (peers.cells[CELL_DATE] && cell_kind(cell.text) != CELL_DATE)
            return refuse(&cell, problem, "is no date, but other headings are", NULL);
        *values++ = reading.value;
    }
    return true;
}
