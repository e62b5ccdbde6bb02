#include "value.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "number.h"
#include "serial.h"
#include "tenor.h"
#include "words.h"

enum { LONGEST_ELEMENT = 255 };

/* A cell of the row in hand, with the survey of its column or, in the header, of its row. */
struct cell {
    const struct reader *reader;
    const struct sheet_column *peers;
    size_t index;
    const char *text, *heading;
    bool is_element; /* of a list in the cell */
};

static void add_marks(struct marks_seen *seen, struct marks_seen more)
{
    seen->point |= more.point;
    seen->comma |= more.comma;
}

void reader_begin(struct reader *reader)
{
    for (size_t i = 0; i < reader->width; i++) {
        struct sheet_column *column = &reader->columns[i];
        bool is_read = column->role == COLUMN_READ;
        add_marks(is_read ? &reader->in_read_columns : &reader->in_other_columns, column->marks);
        column->is_named_as_amount = is_read && names_amounts(strings_at(reader->header, i));
        column->is_named_as_time = is_read && names_times(strings_at(reader->header, i));
        column->is_named_as_birth = is_read && names_births(strings_at(reader->header, i));
        reader->is_anchored |= is_read && serial_is_anchor(column);
    }
}

static bool refuse(const struct cell *cell, struct problem *problem, const char *cause,
                   const char *hint)
{
    const char *name = cell->heading, *text = cell->text;
    problem->place =
        (size_t)snprintf(problem->text, sizeof problem->text,
                         "line %zu, column %zu%s%s%s: ", cell->reader->row->line, cell->index + 1,
                         *name ? " (" : "", shown(name).text, *name ? ")" : "");
    snprintf(problem->text + problem->place, sizeof problem->text - problem->place, "%s%s%s %s",
             *text ? "`" : "the cell", shown(text).text, *text ? "`" : "", cause);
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
static char settle_mark(const struct reader *reader, const struct sheet_column *column,
                        char written)
{
    char separator = reader->separator, own = only_mark(column->marks);
    bool is_plain = separator == ',' || separator == NO_SEPARATOR;
    char usual = is_plain ? '.' : separator == ';' ? ',' : '\0';
    if (own == written)
        return written;
    if (reader->in_read_columns.point || reader->in_read_columns.comma) {
        char shown_mark = only_mark(reader->in_read_columns);
        return own || shown_mark == written || written != usual ? shown_mark : '\0';
    }
    char elsewhere = only_mark(reader->in_other_columns);
    if (is_plain && written == '.')
        return written;
    return elsewhere == usual || (!is_plain && elsewhere == written) ? elsewhere : '\0';
}

static bool read_number(const struct cell *cell, enum number_marks marks, struct reading *reading,
                        struct problem *problem)
{
    const struct reader *reader = cell->reader;
    const char *text = cell->text;
    char mark = reader->conventions->decimal_mark;
    if (!mark && marks == NUMBER_DOUBTFUL) {
        const struct sheet_column *column = cell->peers;
        char written = *strpbrk(text, ".,");
        mark = settle_mark(reader, column, written);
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
    reading->has_decimal_comma = mark == ',' && marks != NUMBER_UNMARKED;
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
    enum date_order order = cell->reader->conventions->date_order;
    if (!order && column->shows_day_first != column->shows_month_first)
        order = column->shows_day_first ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
    if (!order && date_needs_order(date))
        return refuse(cell, problem, "is ambiguous: the day or the month could be first",
                      "say which with `--dates dmy` or `--dates mdy`");
    date = date_in_order(date, order ? order : date_order_shown(date));
    if (!date_exists(date))
        return refuse(cell, problem, "is a date that does not exist", NULL);
    reading->value = date_day_number(date);
    reading->date = date;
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
static bool could_end_number(const struct reader *reader, size_t column, const char *text)
{
    if (*text != '0' || !column || reader->separator != ',')
        return false;
    size_t digits = strspn(text, "0123456789");
    const char *before = record_cell(reader->row, column - 1);
    return (reader->header_width > 1 ? digits == 3 : digits > 1) &&
           !text[strspn(text, "0123456789.%")] && number_marks(before) != NOT_A_NUMBER;
}

/* Whether anything but the cell itself shows that it holds a time. */
static bool is_among_times(const struct cell *cell)
{
    const struct reader *reader = cell->reader;
    const struct sheet_column *peers = cell->peers;
    if (peers->is_named_as_time != peers->is_named_as_amount)
        return peers->is_named_as_time;
    /* In a list of parameters, or in a single row, the label is the name. */
    const char *label = reader->columns[0].role == COLUMN_LABELS ? record_cell(reader->row, 0) : "";
    if (!peers->is_axis && names_amounts(label))
        return false;
    bool has_times = peers->holds_times || names_times(label);
    for (size_t i = 0; reader->rows == 1 && !*cell->heading && i < reader->width; i++)
        has_times |= !peers->is_axis && reader->columns[i].holds_times;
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
            (!*cell->heading && cell->reader->columns[cell->index + 1].cells[CELL_TENOR]));
}

/* 5M is five months, but also five million; and across a surface, 25D is a delta. */
static bool is_surely_tenor(const struct cell *cell, struct problem *problem)
{
    const struct reader *reader = cell->reader;
    const char *unit = cell->text + strspn(cell->text, "0123456789., ");
    bool is_heading = !cell->is_element && cell->peers != &reader->columns[cell->index];
    if (strcasecmp(unit, "m") == 0 && !is_among_times(cell))
        return refuse(
            cell, problem, "is ambiguous: it could be months or millions",
            "write an amount in digits; for months, write `5 Mo` or name the column `Tenor`");
    if (strcasecmp(unit, "d") == 0 && unit == cell->text + 2 &&
        (is_heading ? reader->columns[0].cells[CELL_TENOR] : names_deltas(cell->heading)))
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

static bool is_no_serial(const struct cell *cell, double value, struct problem *problem)
{
    return !serial_is_stray(cell->peers, value, cell->reader->is_anchored) ||
           refuse(cell, problem,
                  "is a number where a date belongs, and may be one that lost its format",
                  "write dates as 2027-03-31");
}

static bool read_cell(const struct cell *cell, struct reading *reading, struct problem *problem)
{
    const struct reader *reader = cell->reader;
    const struct sheet_column *peers = cell->peers;
    const char *text = cell->text;
    *reading = (struct reading){0};
    if (mapping_read(peers->mapping, text, &reading->value) ||
        (peers->is_bool && read_bool(text, &reading->value)))
        return true;
    if (!cell->is_element && could_end_number(reader, cell->index, text))
        return refuse(
            cell, problem, "is ambiguous: it could be the end of the number before",
            "put a number with a comma in quotes, and write others without leading zeros");
    if (peers->is_bool && !peers->mapping)
        return refuse_text(cell, problem);
    /* Most cells are of this kind, and need not be tried both ways. */
    if (!reader->in_read_columns.comma && peers->marks.point &&
        !reader->conventions->decimal_mark && number_read(text, '.', &reading->value) &&
        !isnan(reading->value))
        return is_no_serial(cell, reading->value, problem);
    enum number_marks marks = number_marks(text);
    if (marks != NOT_A_NUMBER)
        return read_number(cell, marks, reading, problem) &&
               is_no_serial(cell, reading->value, problem);
    struct date date;
    if (date_read(text, &date))
        return read_date(cell, date, reading, problem);
    if (tenor_read(text, &reading->value))
        return is_surely_tenor(cell, problem);
    return read_overnight(cell, &reading->value) || refuse_text(cell, problem);
}

static struct cell cell_at(const struct reader *reader, size_t column)
{
    return (struct cell){reader, &reader->columns[column], column, record_cell(reader->row, column),
                         .heading = strings_at(reader->header, column)};
}

bool value_read(const struct reader *reader, size_t column, struct reading *reading,
                struct problem *problem)
{
    struct cell cell = cell_at(reader, column);
    return read_cell(&cell, reading, problem);
}

bool value_check(const struct reader *reader, size_t column, double value, struct problem *problem)
{
    if (!serial_is_stray(&reader->columns[column], value, reader->is_anchored))
        return true;
    char text[32];
    snprintf(text, sizeof text, "%.15g", value);
    struct cell cell = cell_at(reader, column);
    cell.text = text;
    return is_no_serial(&cell, value, problem);
}

void value_refuse(const struct reader *reader, size_t column, struct problem *problem,
                  const char *cause)
{
    struct cell cell = cell_at(reader, column);
    refuse(&cell, problem, *cell.text ? cause : "is empty", NULL);
}

static bool is_between_digits(const char *at)
{
    return isdigit((unsigned char)at[-1]) && isdigit((unsigned char)at[1]);
}

/* In [0,5, 1,5] and [1,000, 2,000] some commas lie within numbers, and [100 200] may be one. */
static bool is_doubtful_list(const struct reader *reader, const char *list)
{
    bool has_tight = false, has_spaced = false;
    for (const char *at = list + 1; *at; at++) {
        if (*at == ' ' && is_between_digits(at))
            return true;
        has_tight |= *at == ',' && is_between_digits(at);
        has_spaced |= *at == ',' && at[1] == ' ';
        if (*at == ',' && is_between_digits(at) && at[1] == '0' && isdigit((unsigned char)at[2]) &&
            !strchr(list, ';'))
            return true;
    }
    char mark = reader->conventions->decimal_mark;
    bool may_be_decimal =
        mark ? mark == ',' : reader->separator == ';' || reader->in_read_columns.comma;
    return has_tight && !strchr(list, ';') &&
           (has_spaced || (may_be_decimal && !strchr(list, '.')));
}

struct element {
    const char *next, *end, *stops;
    bool is_first, is_cut;
    char text[LONGEST_ELEMENT + 1];
};

static struct element before_elements(const char *list)
{
    return (struct element){list + 1, list + strlen(list) - 1, strchr(list, ';') ? ";" : ",",
                            .is_first = true};
}

/* Without its quotes, which Python puts around dates. */
static bool next_element(struct element *element)
{
    const char *at = element->next, *end = element->end;
    if (element->is_first ? at + strspn(at, " ") >= end : at > end)
        return false;
    at += strspn(at, " '\"");
    size_t length = strcspn(at, element->stops);
    length -= at + length > end;
    element->next = at + length + 1;
    element->is_first = false;
    while (length && strchr(" '\"", at[length - 1]))
        length--;
    at = trim(at, &length);
    element->is_cut = length > LONGEST_ELEMENT;
    length = element->is_cut ? LONGEST_ELEMENT : length;
    memcpy(element->text, at, length);
    element->text[length] = '\0';
    return true;
}

bool value_read_list(const struct reader *reader, size_t column, double *values, size_t *count,
                     struct problem *problem)
{
    static const char example[] =
        "write a vector as in [0.5, 1], or as [0,5; 1] with decimal commas";
    struct cell cell = cell_at(reader, column);
    *count = 0;
    if (*cell.text != '[' || !ends_with(cell.text, ']'))
        return refuse(&cell, problem, *cell.text ? "is not a vector" : "is empty", example);
    if (is_doubtful_list(reader, cell.text))
        return refuse(&cell, problem, "is ambiguous: it is not clear where its numbers end",
                      example);

    bool has_commas = !strchr(cell.text, ';') && strchr(cell.text, ',');
    struct sheet_column peers = {.dating = cell.peers->dating,
                                 .is_axis = true,
                                 .is_of_one_kind = true,
                                 .mapping = cell.peers->mapping,
                                 .is_named_as_birth = cell.peers->is_named_as_birth,
                                 .is_named_as_time = cell.peers->is_named_as_time,
                                 .is_named_as_amount = cell.peers->is_named_as_amount};
    struct element first = before_elements(cell.text), element = first;
    while (next_element(&element))
        column_survey_cell(&peers, element.text, &(struct surveyed){0});
    cell.peers = &peers;
    cell.is_element = true;
    cell.text = element.text;
    for (element = first; next_element(&element);) {
        struct reading reading;
        if (element.is_cut)
            return refuse(&cell, problem, "is too long for a number", NULL);
        /* Where commas part the numbers, a point is a decimal point. */
        if (!(has_commas && number_read(cell.text, '.', &reading.value)
                  ? is_no_serial(&cell, reading.value, problem)
                  : read_cell(&cell, &reading, problem)))
            return false;
        values[(*count)++] = reading.value;
    }
    return true;
}

bool values_of_headings(struct reader *reader, size_t shift, double *values,
                        struct problem *problem)
{
    struct sheet_column peers = {.is_axis = true};
    for (size_t i = 0; i < reader->width; i++) {
        add_marks(&reader->in_other_columns, reader->columns[i].marks);
        if (reader->columns[i].role == COLUMN_READ)
            column_survey_cell(&peers, strings_at(reader->header, i), &(struct surveyed){0});
    }
    add_marks(&reader->in_read_columns, peers.marks);
    for (size_t i = shift; i < reader->width; i++) {
        struct cell cell = {reader, &peers, i - shift, strings_at(reader->header, i),
                            .heading = ""};
        struct reading reading;
        if (reader->columns[i].role != COLUMN_READ)
            continue;
        if (!read_cell(&cell, &reading, problem))
            return false;
        if (peers.cells[CELL_DATE] && cell_kind(cell.text) != CELL_DATE)
            return refuse(&cell, problem, "is no date, but other headings are", NULL);
        *values++ = reading.value;
    }
    return true;
}

/* `January mean` among the dates of a series, `Strike` above tenors or rising numbers, or `NPV`
 * under years. */
static bool is_off_axis(const struct reader *reader)
{
    const struct foot *foot = reader->foot;
    if (foot->off_axis && reader->row->line >= foot->off_axis)
        return reader->columns[foot->label_column].role != COLUMN_READ;
    const struct sheet_column *first = &reader->columns[0];
    const size_t *cells = first->cells;
    bool is_above = reader->row->line < first->axis_line && !first->falls &&
                    cells[CELL_NUMBER] + cells[CELL_DATE] + cells[CELL_TENOR] > 1;
    const char *label = record_cell(reader->row, 0);
    return first->role != COLUMN_READ && cells[CELL_TEXT] &&
           (cells[CELL_DATE] > cells[CELL_TEXT] || (is_above && is_wordy(label))) &&
           cell_kind(label) == CELL_TEXT && !continues_axis(label);
}

bool row_is_data(const struct reader *reader, struct problem *problem)
{
    const struct record *row = reader->row;
    bool is_off = is_off_axis(reader);
    if (!is_off && !foot_has(reader->foot, ROW_REFUSED, row->line))
        return true;
    problem->place = (size_t)snprintf(problem->text, sizeof problem->text, "line %zu ", row->line);
    snprintf(problem->text + problem->place, sizeof problem->text - problem->place,
             "is ambiguous: %s",
             is_off ? "it has no date, tenor or number for a label, unlike the other rows"
                    : "it could be data, or a total of the other rows");
    problem->hint = !is_utf8(record_first_text(row)) ? encoding_hint
                    : is_off ? "remove that row, or label it as the others are"
                             : "remove that row or, if it is data, move it among the others";
    return false;
}
