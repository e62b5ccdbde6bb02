/* Python's columns, read by the code that reads splc's tables. */
#include "native.h"

#include "cells/serial.h"
#include "cells/value.h"
#include "cells/words.h"

enum { ROWS_BETWEEN_SIGNALS = 4096 };

/* A cell is its text if it has one, and otherwise its number. */
struct source {
    PyObject *texts;
    Py_buffer numbers, are_dates;
};

struct table {
    struct source *sources;
    size_t rows;
    struct record row;
    struct strings header, entry_names;
    struct conventions conventions;
    struct foot foot;
    struct surveyed *cells;
    struct sheet_column *roles; /* the columns, before any survey */
    struct reader reader;
    PyObject *vectors, *faults, *verdicts;
};

/* Text that C cannot hold must not pass for a number. */
static bool add_text(struct strings *strings, PyObject *text)
{
    static const char unreadable[] = "\ufffd";
    Py_ssize_t size = 0;
    const char *bytes = text == Py_None ? "" : PyUnicode_AsUTF8AndSize(text, &size);
    if (!bytes && !PyErr_ExceptionMatches(PyExc_UnicodeError))
        return false;
    if (!bytes || strlen(bytes) != (size_t)size) {
        PyErr_Clear();
        bytes = unreadable;
    }
    return strings_try_add(strings, bytes, strlen(bytes)) || PyErr_NoMemory();
}

static double *number_at(const struct table *table, size_t column)
{
    return (double *)table->sources[column].numbers.buf + table->row.line - 1;
}

static bool *is_date_at(const struct table *table, size_t column)
{
    return (bool *)table->sources[column].are_dates.buf + table->row.line - 1;
}

/* Blank rows are skipped. It returns false at the end, and on an exception. */
static bool next_row(struct table *table)
{
    struct record *row = &table->row;
    size_t expected = row->line + 1;
    for (row->width = 0; !row->width && row->line < table->rows;) {
        if (row->line++ % ROWS_BETWEEN_SIGNALS == 0 && PyErr_CheckSignals() < 0)
            return false;
        strings_clear(&row->cells);
        for (size_t i = 0; i < table->reader.width; i++) {
            PyObject *texts = table->sources[i].texts;
            PyObject *text =
                texts == Py_None ? texts : PyList_GetItem(texts, (Py_ssize_t)row->line - 1);
            if (!text || !add_text(&row->cells, text))
                return false;
            if (*record_cell(row, i) || !isnan(*number_at(table, i)))
                row->width = i + 1;
        }
    }
    row->follows_blank = row->line > expected;
    return row->width;
}

/* With a scan, it takes in every row; without, those that are data. */
static bool survey(struct table *table, struct scan *scan)
{
    struct reader *reader = &table->reader;
    memcpy(reader->columns, table->roles, reader->width * sizeof *table->roles);
    for (reader->rows = table->row.line = 0; next_row(table);) {
        if (!scan && foot_leaves_out(&table->foot, table->row.line))
            continue;
        for (size_t i = 0; i < table->row.width; i++) {
            const char *text = record_cell(&table->row, i);
            if (*text)
                column_survey_cell(&reader->columns[i], text, &table->cells[i]);
            else
                column_survey_value(&reader->columns[i], *number_at(table, i),
                                    *is_date_at(table, i), &table->cells[i]);
        }
        column_survey_label(reader->columns, &table->row, table->cells[0].kind);
        if (scan)
            foot_add(scan, table->cells);
        reader->rows++;
    }
    return !PyErr_Occurred();
}

static bool survey_book(struct table *table)
{
    struct foot *foot = &table->foot;
    struct scan *scan = foot_begin(foot, &table->row, &table->header, &table->conventions);
    if (!scan)
        return PyErr_NoMemory();
    bool is_surveyed = survey(table, scan);
    if (!foot_end(scan))
        return PyErr_NoMemory();
    return is_surveyed &&
           (!(foot->lines[ROW_LEFT_OUT].count || foot->footnotes) || survey(table, NULL));
}

static void add_finding(PyObject **list, const struct table *table, size_t column, PyObject *what)
{
    append(list, Py_BuildValue("nnN", (Py_ssize_t)column, (Py_ssize_t)table->row.line - 1, what));
}

static bool read_vector(struct table *table, size_t column, struct problem *problem)
{
    size_t count = 0;
    double *values = PyMem_Calloc(strlen(record_cell(&table->row, column)), sizeof *values);
    bool is_read = !values || value_read_list(&table->reader, column, values, &count, problem);
    if (is_read)
        add_finding(&table->vectors, table, column,
                    values ? PyByteArray_FromStringAndSize((const char *)values,
                                                           (Py_ssize_t)(count * sizeof *values))
                           : PyErr_NoMemory());
    PyMem_Free(values);
    return is_read;
}

static bool read_number(struct table *table, size_t column, struct problem *problem)
{
    struct reading reading;
    if (!value_read(&table->reader, column, &reading, problem))
        return false;
    *number_at(table, column) = reading.value;
    *is_date_at(table, column) = reading.date.day;
    return true;
}

static bool read_cell(struct table *table, size_t column, struct problem *problem)
{
    const char *text = record_cell(&table->row, column);
    if (*text)
        return (*text == '[' ? read_vector : read_number)(table, column, problem);
    double value = *number_at(table, column);
    return isnan(value) || *is_date_at(table, column) ||
           value_check(&table->reader, column, value, problem);
}

static void read_row(struct table *table, bool is_book)
{
    struct problem problem;
    size_t line = table->row.line;
    const char *verdict = NULL;
    if (foot_has(&table->foot, ROW_LEFT_OUT, line))
        verdict = "is a total, and no trade";
    else if (foot_leaves_out(&table->foot, line))
        verdict = "is a footnote, and no trade";
    else if (is_book && !row_is_data(&table->reader, &problem))
        verdict = problem.text + problem.place;
    if (verdict)
        append(&table->verdicts, Py_BuildValue("ns", (Py_ssize_t)line - 1, verdict));
    for (size_t i = 0; !verdict && i < table->row.width && !PyErr_Occurred(); i++)
        if (table->reader.columns[i].role == COLUMN_READ && !read_cell(table, i, &problem))
            add_finding(&table->faults, table, i,
                        Py_BuildValue("Nz", text_of(problem.text + problem.place), problem.hint));
}

static PyObject *findings(struct table *table, bool is_book)
{
    table->vectors = PyList_New(0);
    table->faults = PyList_New(0);
    table->verdicts = PyList_New(0);
    reader_begin(&table->reader);
    for (table->row.line = 0; !PyErr_Occurred() && next_row(table);)
        read_row(table, is_book);
    const struct foot *foot = &table->foot;
    PyObject *noted = PyErr_Occurred() ? NULL : PyList_New(0);
    for (size_t i = 0; noted && i < foot->lines[ROW_NOTED].count; i++)
        append(&noted, PyLong_FromSize_t(foot->lines[ROW_NOTED].at[i] - 1));
    PyObject *doubts = PyErr_Occurred() ? NULL : PyList_New(0);
    for (size_t i = 0; doubts && i < table->reader.width; i++)
        append(&doubts, Py_BuildValue("z", serial_doubt(&table->reader.columns[i],
                                                        strings_at(&table->header, i))));
    return Py_BuildValue("NNNNNnn", table->vectors, table->faults, doubts, table->verdicts, noted,
                         (Py_ssize_t)foot->hidden_total - 1, (Py_ssize_t)foot->stray_row - 1);
}

static bool take_column(struct table *table, size_t index, PyObject *column)
{
    struct source *source = &table->sources[index];
    PyObject *heading = NULL;
    const char *role = NULL;
    int dating = 0;
    if (!PyArg_ParseTuple(column, "UsiOy*y*", &heading, &role, &dating, &source->texts,
                          &source->numbers, &source->are_dates))
        return false;
    table->roles[index] = (struct sheet_column){
        *role ? COLUMN_READ : COLUMN_UNUSED, (enum dating)dating,
        .is_bool = strcmp(role, "bool") == 0, .is_axis = strcmp(role, "axis") == 0,
        .is_of_one_kind = !table->conventions.entry_column && strcmp(role, "matrix") != 0};
    if ((size_t)source->numbers.len == table->rows * sizeof(double) &&
        (size_t)source->are_dates.len == table->rows * sizeof(bool))
        return add_text(&table->header, heading);
    PyErr_SetString(PyExc_ValueError, "the columns differ in length");
    return false;
}

static void free_table(struct table *table)
{
    for (size_t i = 0; table->sources && i < table->reader.width; i++) {
        PyBuffer_Release(&table->sources[i].numbers);
        PyBuffer_Release(&table->sources[i].are_dates);
    }
    PyMem_Free(table->sources);
    PyMem_Free(table->cells);
    PyMem_Free(table->roles);
    PyMem_Free(table->reader.columns);
    strings_free(&table->row.cells);
    strings_free(&table->header);
    strings_free(&table->entry_names);
    foot_free(&table->foot);
}

static PyObject *read_table(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    struct table table = {0};
    PyObject *columns = NULL, *entries = NULL, *found = NULL;
    Py_ssize_t rows = 0;
    int is_book = 0;
    if (!PyArg_ParseTuple(arguments, "O!npzO!", &PyList_Type, &columns, &rows, &is_book,
                          &table.conventions.entry_column, &PyList_Type, &entries))
        return NULL;
    size_t width = (size_t)PyList_Size(columns);
    table.rows = (size_t)rows;
    table.conventions.entry_names = table.conventions.entry_column ? &table.entry_names : NULL;
    table.sources = PyMem_Calloc(width + 1, sizeof *table.sources);
    table.cells = PyMem_Calloc(width + 1, sizeof *table.cells);
    table.roles = PyMem_Calloc(width + 1, sizeof *table.roles);
    table.reader = (struct reader){.row = &table.row,
                                   .header = &table.header,
                                   .conventions = &table.conventions,
                                   .foot = &table.foot,
                                   .columns = PyMem_Calloc(width + 1, sizeof *table.roles),
                                   .width = width,
                                   .header_width = width,
                                   .separator = NO_SEPARATOR};
    bool is_ready = table.sources && table.cells && table.roles && table.reader.columns;
    if (!is_ready)
        PyErr_NoMemory();
    for (size_t i = 0; is_ready && i < width; i++)
        is_ready = take_column(&table, i, PyList_GetItem(columns, (Py_ssize_t)i));
    for (Py_ssize_t i = 0; is_ready && i < PyList_Size(entries); i++)
        is_ready = add_text(&table.entry_names, PyList_GetItem(entries, i));
    if (is_ready && (is_book ? survey_book(&table) : survey(&table, NULL)))
        found = findings(&table, is_book);
    free_table(&table);
    return found;
}

static PyObject *may_hide_dates(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *heading = NULL;
    Py_ssize_t size = 0;
    int shows_dates = 0;
    double greatest = 0;
    if (!PyArg_ParseTuple(arguments, "y#pd", &heading, &size, &shows_dates, &greatest))
        return NULL;
    return PyBool_FromLong(greatest >= LEAST_SERIAL && (shows_dates || names_dates(heading)));
}

PyMethodDef table_functions[] = {
    {"may_hide_dates", may_hide_dates, METH_VARARGS, NULL},
    {"read_table", read_table, METH_VARARGS, NULL},
    {0},
};
