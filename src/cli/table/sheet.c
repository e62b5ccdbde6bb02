#include "sheet.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "../common/digits.h"
#include "encoding.h"
#include "number.h"

enum { SHOWN_BYTES = 48 };

enum exit_status sheet_open(struct sheet *sheet, const char *path,
                            const struct table_options *options)
{
    *sheet = (struct sheet){.path = strcmp(path, "-") == 0 ? "<stdin>" : path, .options = options};
    FILE *file = NULL;
    enum exit_status status = open_as_utf8(path, &file);
    if (status == EXIT_DONE)
        sheet->records = records_new(file);
    return status;
}

void sheet_free(struct sheet *sheet)
{
    records_free(sheet->records);
    strings_free(&sheet->header);
    free(sheet->columns);
}

enum exit_status sheet_check(const struct sheet *sheet)
{
    const struct records *records = sheet->records;
    return records->fault ? complain(EXIT_PROGRAM, NULL, "%s, line %zu: %s", sheet->path,
                                     records->line, records->fault)
                          : EXIT_DONE;
}

static void skip_head(struct sheet *sheet)
{
    records_restart(sheet->records, sheet->layout.separator);
    for (size_t row = 0; row < sheet->layout.rows_above; row++)
        records_next(sheet->records);
    /* Programs write a missing number as "" where it would otherwise leave a blank line. */
    sheet->records->keeps_empty_cell =
        !sheet->layout.has_header || sheet->records->cells.count == 1;
}

/* A spreadsheet saves a date that has lost its format as its own count of days, from 1900, and some
 * systems leave out the hyphens. */
static bool is_like_date(const char *digits)
{
    if (*digits == '4' || *digits == '5')
        return strlen(digits) == strlen("46477");
    return digits[0] == '2' && digits[1] == '0' && strlen(digits) == strlen("20270331");
}

static void survey_cell(struct sheet_column *column, const char *text)
{
    enum number_marks marks = number_marks(text);
    struct date date;
    if (marks != NOT_A_NUMBER) {
        column->numbers++;
        column->serials += marks == NUMBER_UNMARKED && is_like_date(text);
        column->marks.point |= marks == NUMBER_WITH_POINT;
        column->marks.comma |= marks == NUMBER_WITH_COMMA;
    } else if (date_read(text, &date)) {
        column->dates++;
        column->shows_day_first |= date_order_shown(date) == ORDER_DAY_FIRST;
        column->shows_month_first |= date_order_shown(date) == ORDER_MONTH_FIRST;
    } else if (!column->texts && is_placeholder(text)) {
        column->placeholders++;
    } else {
        column->texts += *text != '\0';
    }
}

static void widen(struct sheet *sheet, size_t width)
{
    sheet->width = width > sheet->width ? width : sheet->width;
    sheet->columns =
        with_room(sheet->columns, &sheet->capacity, sheet->width, sizeof *sheet->columns);
}

enum exit_status sheet_survey(struct sheet *sheet, struct layout layout)
{
    struct records *records = sheet->records;
    sheet->layout = layout;
    skip_head(sheet);
    for (size_t i = 0; layout.has_header && i < records->cells.count; i++)
        strings_add(&sheet->header, records_cell(records, i), strlen(records_cell(records, i)));
    sheet->header_width = layout.has_header ? records->width : 0;
    widen(sheet, sheet->header_width);
    for (sheet->fewest_cells = SIZE_MAX; records_next(records); sheet->rows++) {
        widen(sheet, records->width);
        for (size_t i = 0; i < records->width; i++)
            survey_cell(&sheet->columns[i], records_cell(records, i));
        if (records->cells.count < sheet->fewest_cells)
            sheet->fewest_cells = records->cells.count;
    }
    return sheet_check(sheet);
}

/* On one line, and cut short between two characters. */
static struct shown {
    char text[SHOWN_BYTES + 8];
} shown(const char *text)
{
    struct shown result = {""};
    size_t length = strnlen(text, SHOWN_BYTES);
    while (length && ((unsigned char)text[length] & 0xC0) == 0x80)
        length--;
    for (size_t i = 0; i < length; i++)
        result.text[i] = (unsigned char)text[i] < ' ' ? ' ' : text[i];
    if (text[length])
        memcpy(result.text + length, "...", sizeof "...");
    return result;
}

struct problem sheet_column_list(const struct sheet *sheet)
{
    struct problem list = {.text = "it has no header"};
    size_t size = 0;
    for (size_t i = 0; i < sheet->header_width && size + 2 * SHOWN_BYTES < sizeof list.text; i++)
        size += (size_t)snprintf(list.text + size, sizeof list.text - size, "%s`%s`",
                                 i ? ", " : "its columns are ",
                                 shown(strings_at(&sheet->header, i)).text);
    return list;
}

static bool is_named_like_date(const char *name)
{
    static const char *const words[] = {"date", "day", "expir", "matur"};
    for (const char *at = name; *at; at++)
        for (size_t i = 0; i < sizeof words / sizeof *words; i++)
            if (strncasecmp(at, words[i], strlen(words[i])) == 0)
                return true;
    return false;
}

static void note_odd_dates(const struct sheet *sheet, size_t index)
{
    const struct sheet_column *column = &sheet->columns[index];
    if (column->dates && column->numbers)
        print_note("%s, column %zu, holds both dates and numbers", sheet->path, index + 1);
    else if (column->serials && column->serials == column->numbers &&
             is_named_like_date(strings_at(&sheet->header, index)))
        print_note("%s, column %zu, may hold dates that are written as numbers", sheet->path,
                   index + 1);
    else
        return;
    print_hint("a date counts as its days since 1970-01-01; write each as in 2027-03-31");
}

void sheet_begin(struct sheet *sheet)
{
    for (size_t i = 0; i < sheet->width; i++) {
        struct sheet_column *column = &sheet->columns[i];
        struct marks_seen *seen =
            column->is_read ? &sheet->in_read_columns : &sheet->in_other_columns;
        seen->point |= column->marks.point;
        seen->comma |= column->marks.comma;
        if (!column->is_read)
            continue;
        column->mapping = mapping_for(sheet->options, strings_at(&sheet->header, i));
        note_odd_dates(sheet, i);
    }
    skip_head(sheet);
}

/* Among commas, a cell with no name above it may well be the end of a number. */
size_t sheet_copied_width(const struct sheet *sheet)
{
    if (sheet->layout.separator == ',')
        return sheet->header_width;
    return sheet->width < sheet->header.count ? sheet->width : sheet->header.count;
}

bool sheet_row_fits(const struct sheet *sheet, struct problem *problem)
{
    const struct records *records = sheet->records;
    size_t names = sheet->header.count;
    bool is_by_commas = sheet->layout.separator == ',';
    /* A comma inside a number may push the row along into a last column that is often empty. */
    bool may_be_shifted = is_by_commas && records->cells.count > names &&
                          records->cells.count > sheet->fewest_cells &&
                          !sheet->columns[sheet->header_width - 1].is_read &&
                          is_value(records_cell(records, sheet->header_width - 1));
    if (records->width <= sheet_copied_width(sheet) && !may_be_shifted)
        return true;
    snprintf(problem->text, sizeof problem->text, "line %zu has %zu cells, but the header has %zu",
             records->line, records->cells.count, sheet->header_width);
    problem->hint = "a cell that holds the separator needs quotes";
    return false;
}

static bool refuse(const struct sheet *sheet, size_t column, struct problem *problem,
                   const char *cause, const char *hint)
{
    const char *name = strings_at(&sheet->header, column);
    const char *text = records_cell(sheet->records, column);
    snprintf(problem->text, sizeof problem->text, "line %zu, column %zu%s%s%s: %s%s%s %s",
             sheet->records->line, column + 1, *name ? " (" : "", shown(name).text,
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

static bool read_number(const struct sheet *sheet, size_t index, enum number_marks marks,
                        struct reading *reading, struct problem *problem)
{
    const char *text = records_cell(sheet->records, index);
    char mark = sheet->options->decimal_mark;
    if (!mark && marks == NUMBER_DOUBTFUL) {
        const struct sheet_column *column = &sheet->columns[index];
        char written = *strpbrk(text, ".,");
        mark = settle_mark(sheet, column, written);
        /* 4.125% is likelier to be a rate pasted from elsewhere than four thousand per cent. */
        if (mark != written && strchr(text, '%') && !only_mark(column->marks))
            mark = '\0';
    } else if (!mark) {
        mark = marks == NUMBER_WITH_COMMA ? ',' : '.';
    }
    if (!mark)
        return refuse(sheet, index, problem,
                      "is ambiguous: its mark could be a decimal mark or group thousands",
                      "say which with `--decimal point` or `--decimal comma`");
    if (!number_read(text, mark, &reading->value))
        return refuse(sheet, index, problem, "does not have the mark that `--decimal` gives", NULL);
    if (isnan(reading->value))
        return refuse(sheet, index, problem, "is too large", "infinity is written `inf`");
    if (mark == ',' && marks != NUMBER_UNMARKED)
        snprintf(reading->plain, sizeof reading->plain, "%s", exact_digits(reading->value).text);
    return true;
}

static bool read_date(const struct sheet *sheet, size_t index, struct date date,
                      struct reading *reading, struct problem *problem)
{
    const struct sheet_column *column = &sheet->columns[index];
    if (date.has_short_year)
        return refuse(sheet, index, problem, "is ambiguous: its year has two digits",
                      "write dates as 2027-03-31");
    if (date.has_time)
        return refuse(sheet, index, problem, "has a time of day", "write dates as 2027-03-31");
    enum date_order order = sheet->options->date_order;
    if (!order && column->shows_day_first != column->shows_month_first)
        order = column->shows_day_first ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
    if (!order && date_needs_order(date))
        return refuse(sheet, index, problem, "is ambiguous: the day or the month could be first",
                      "say which with `--dates dmy` or `--dates mdy`");
    date = date_in_order(date, order ? order : date_order_shown(date));
    if (!date_exists(date))
        return refuse(sheet, index, problem, "is a date that does not exist", NULL);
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

bool sheet_read(const struct sheet *sheet, size_t column, struct reading *reading,
                struct problem *problem)
{
    const struct sheet_column *about = &sheet->columns[column];
    const char *text = records_cell(sheet->records, column);
    *reading->plain = '\0';
    if (mapping_read(about->mapping, text, &reading->value) ||
        (about->is_bool && read_bool(text, &reading->value)))
        return true;
    if (could_end_number(sheet, column, text))
        return refuse(
            sheet, column, problem, "is ambiguous: it could be the end of the number before",
            "put a number with a comma in quotes, and write others without leading zeros");
    if (about->is_bool && *text && !about->mapping)
        return refuse(sheet, column, problem, "is not True or False",
                      "`--map COLUMN=TEXT:True,...` reads other words");
    /* Most cells are of this kind, and need not be tried both ways. */
    if (!sheet->in_read_columns.comma && about->marks.point && !sheet->options->decimal_mark &&
        number_read(text, '.', &reading->value) && !isnan(reading->value))
        return true;
    enum number_marks marks = number_marks(text);
    if (marks != NOT_A_NUMBER)
        return read_number(sheet, column, marks, reading, problem);
    struct date date;
    if (date_read(text, &date))
        return read_date(sheet, column, date, reading, problem);
    if (!*text)
        return refuse(sheet, column, problem, "is empty", NULL);
    if (about->mapping)
        return refuse(sheet, column, problem, "is text that `--map` does not list", NULL);
    return refuse(sheet, column, problem, "is text, not a number",
                  about->numbers || about->dates
                      ? NULL
                      : "`--map COLUMN=TEXT:X,...` reads a column of text as numbers");
}
