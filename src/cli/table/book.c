/* Rows are read, priced and written a chunk at a time, so memory does not grow with the book. */
#include "book.h"

#include <stdlib.h>
#include <string.h>

#include "../common/interrupt.h"
#include "../common/output.h"
#include "../common/progress.h"
#include "../ranks/rows.h"
#include "columns.h"
#include "notes.h"
#include "remarks.h"
#include "value.h"
#include "writer.h"

enum {
    CHUNK_ROWS = 8000,
    CHUNK_BYTES = 1 << 22,
    CHUNK_FIGURES = 1 << 22,
    /* Until a result shows how many figures a row has. */
    FIRST_CHUNK_ROWS = 1000,
    FAILURES_SHOWN = 10,
};

struct chunk {
    size_t count, readable;
    size_t own;      /* of the rows that could be read, this rank's go to the library */
    uint64_t digest; /* of the numbers read, which options such as --map also decide */
    struct strings cells, problems;
    size_t lines[CHUNK_ROWS];
    const char *hints[CHUNK_ROWS];
    double *values; /* CHUNK_ROWS for each column of the sheet that is read */
};

struct book {
    struct book_request request;
    struct sheet sheet;
    size_t *columns, *slots; /* a parameter's column, and a column's parameter */
    struct strings header;
    struct codes_seen seen;
    struct remarks *remarks;
    struct output output;
    struct writer *writer;
    struct bar bar;
    struct chunk chunk;
    size_t chunk_rows, rows_done, failures;
};

static void read_row(struct book *book)
{
    const struct sheet *sheet = &book->sheet;
    struct chunk *chunk = &book->chunk;
    struct problem problem;
    bool is_readable = sheet_row_fits(sheet, &problem) && sheet_row_is_data(sheet, &problem);
    for (size_t i = 0; i < book->header.count; i++) {
        struct reading reading;
        const char *text = records_cell(sheet->records, i);
        if (is_readable && sheet->columns[i].role == COLUMN_READ &&
            (is_readable = value_read(sheet, i, &reading, &problem))) {
            chunk->values[book->slots[i] * CHUNK_ROWS + chunk->own] = reading.value;
            chunk->digest =
                digest_of(chunk->digest + book->slots[i], &reading.value, sizeof reading.value);
            text = *reading.plain ? reading.plain : text;
        }
        strings_add(&chunk->cells, text, strlen(text));
    }
    strings_add(&chunk->problems, is_readable ? "" : problem.text,
                is_readable ? 0 : strlen(problem.text));
    chunk->hints[chunk->count] = is_readable ? NULL : problem.hint;
    chunk->lines[chunk->count++] = sheet->records->line;
    chunk->own += is_readable && chunk->readable % ranks_count() == ranks_own();
    chunk->readable += is_readable;
}

static bool read_chunk(struct book *book)
{
    struct chunk *chunk = &book->chunk;
    chunk->count = chunk->readable = chunk->own = 0;
    chunk->digest = 0;
    strings_clear(&chunk->cells);
    strings_clear(&chunk->problems);
    while (chunk->count < book->chunk_rows &&
           chunk->cells.size + chunk->cells.count * sizeof(size_t) < CHUNK_BYTES &&
           sheet_next(&book->sheet))
        read_row(book);
    return chunk->count;
}

static spl_status set_columns(const struct book *book)
{
    spl_job *job = book->request.job;
    spl_status status = SPL_OK;
    for (size_t i = 0; i < spl_job_parameter_count(job) && status == SPL_OK; i++)
        if (book->columns[i] != NO_COLUMN)
            status = spl_job_set_column(job, spl_job_parameter_name(job, i),
                                        book->chunk.values + i * CHUNK_ROWS, book->chunk.own);
    return status;
}

static bool on_progress(void *data, uint64_t done, uint64_t paths)
{
    struct book *book = data;
    double in_chunk = done ? (double)done / (double)paths * (double)book->chunk.count : 0;
    return bar_update(&book->bar, ((double)book->rows_done + in_chunk) / (double)book->sheet.rows);
}

static void describe(struct problem *problem, size_t line, const spl_diagnostic *error)
{
    int size = snprintf(problem->text, sizeof problem->text, "line %zu: ", line);
    char *rest = problem->text + size;
    size_t room = sizeof problem->text - (size_t)size;
    if (spl_diagnostic_line(error))
        size = snprintf(rest, room, "%s (at %s:%u:%u)", spl_diagnostic_message(error),
                        spl_diagnostic_file(error), spl_diagnostic_line(error),
                        spl_diagnostic_column(error));
    else
        size = snprintf(rest, room, "%s", spl_diagnostic_message(error));
    /* A message that was cut short must not end inside a character. */
    for (size_t end = room - 1; (size_t)size >= room && end && rest[end - 1] & 0x80; end--)
        rest[end - 1] = '\0';
    problem->hint = spl_diagnostic_hint(error);
}

/* Both are NULL for a row that an interruption left unfinished. */
static struct row_outcome own_outcome(const spl_batch *batch, size_t row, size_t line,
                                      struct problem *problem)
{
    const spl_diagnostic *error = spl_batch_error(batch, row);
    if (error) {
        describe(problem, line, error);
        return (struct row_outcome){NULL, problem->text, problem->hint};
    }
    const spl_result *result = spl_batch_result(batch, row);
    return (struct row_outcome){.result = spl_result_is_partial(result) ? NULL : result};
}

static void send_chunk(const struct book *book, const spl_batch *batch)
{
    const struct chunk *chunk = &book->chunk;
    GString *outbox = outbox_new(book->request.context);
    struct problem problem;
    for (size_t i = 0, priced = 0, own = 0; i < chunk->count; i++)
        if (!*strings_at(&chunk->problems, i) && priced++ % ranks_count() == ranks_own()) {
            outbox_add(outbox, own_outcome(batch, own, chunk->lines[i], &problem), batch, own);
            own++;
        }
    outbox_send(outbox);
}

/* Stops at the first row that an interruption left unfinished. */
static enum exit_status write_chunk(struct book *book, const spl_batch *batch, struct inbox *inbox)
{
    const struct chunk *chunk = &book->chunk;
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0, rank = 0, own = 0; i < chunk->count && status == EXIT_DONE; i++) {
        struct problem problem;
        struct row_outcome outcome = {NULL, strings_at(&chunk->problems, i), chunk->hints[i]};
        if (!*outcome.error) {
            if (!rank) {
                for (size_t j = 0; spl_batch_remark(batch, own, j); j++)
                    remarks_add(book->remarks, chunk->lines[i],
                                message_of(spl_batch_remark(batch, own, j)));
                outcome = own_outcome(batch, own++, chunk->lines[i], &problem);
            } else if (inbox) {
                status = inbox_next(inbox, book->request.context, rank, &outcome);
                struct message remark;
                while (status == EXIT_DONE && inbox_next_remark(inbox, rank, &remark))
                    remarks_add(book->remarks, chunk->lines[i], remark);
            }
            rank = rank + 1 < ranks_count() ? rank + 1 : 0;
        }
        if (status != EXIT_DONE || !(outcome.result || (outcome.error && *outcome.error)))
            break;
        if (!outcome.result && book->failures++ < FAILURES_SHOWN) {
            bar_clear(&book->bar);
            complain(EXIT_PROGRAM, outcome.hint, "%s, %s", book->sheet.path, outcome.error);
        }
        status = writer_add(book->writer, (struct priced_row){chunk->lines[i], &chunk->cells,
                                                              i * book->header.count,
                                                              outcome.result, outcome.error});
        book->rows_done++;
    }
    return status;
}

/* Ctrl-C would leave half a row, so from here on it waits. */
static enum exit_status write_whole_rows(struct book *book, const spl_batch *batch,
                                         struct inbox *inbox)
{
    interrupt_defer();
    if (!book->request.output_path && is_terminal(stdout))
        bar_clear(&book->bar);
    enum exit_status status = write_chunk(book, batch, inbox);
    fflush(book->output.stream);
    return status;
}

static void size_next_chunk(struct book *book, const spl_batch *batch)
{
    size_t most = 0;
    for (size_t row = 0; row < spl_batch_rows(batch); row++)
        while (spl_result_figure(spl_batch_result(batch, row), most))
            most++;
    if (most)
        book->chunk_rows =
            most * CHUNK_ROWS > CHUNK_FIGURES ? CHUNK_FIGURES / most + 1 : CHUNK_ROWS;
}

static enum exit_status price_chunk(struct book *book)
{
    const struct book_request *request = &book->request;
    const struct chunk *chunk = &book->chunk;
    enum exit_status status = require_same_rows(
        book->sheet.path, digest_of(chunk->digest, chunk->cells.bytes, chunk->cells.size));
    if (status != EXIT_DONE)
        return status;
    spl_batch *batch = NULL;
    spl_status outcome = set_columns(book);
    if (outcome == SPL_OK)
        outcome = spl_job_run_batch(request->job, &batch);
    if (outcome != SPL_OK || spl_context_diagnostic_count(request->context))
        bar_clear(&book->bar);
    status = relay_news(request->context, outcome, &book->seen);
    struct inbox *inbox = status == EXIT_DONE && !ranks_own() ? inbox_receive(&book->seen) : NULL;
    if (status == EXIT_DONE && ranks_own())
        send_chunk(book, batch);
    enum exit_status written =
        batch && !ranks_own() ? write_whole_rows(book, batch, inbox) : EXIT_DONE;
    inbox_free(inbox);
    size_next_chunk(book, batch);
    if (status == EXIT_DONE)
        book->chunk_rows = (size_t)ranks_agree(book->chunk_rows);
    spl_batch_free(batch);
    if (status == EXIT_DONE && !on_progress(book, 0, 0))
        return EXIT_INTERRUPTED;
    return status == EXIT_DONE ? written : status;
}

static enum exit_status price_rows(struct book *book)
{
    const struct book_request *request = &book->request;
    enum exit_status status =
        relay(request->context, spl_job_set_progress(request->job, on_progress, book));
    g_autofree char *rows = g_strdup_printf("%zu", book->sheet.rows / ranks_count());
    if (status == EXIT_DONE)
        status = relay(request->context, spl_job_set_option(request->job, "book-rows", rows));
    /* A book with no rows still has its program checked. */
    read_chunk(book);
    while (status == EXIT_DONE) {
        status = price_chunk(book);
        if (status == EXIT_DONE && (ferror(book->output.stream) || !read_chunk(book)))
            break;
    }
    bar_clear(&book->bar);
    if (status != EXIT_DONE || ferror(book->output.stream))
        return status;
    /* A rank that had more rows than this one would now be asking about them. */
    status = require_same_rows(book->sheet.path, 0);
    if (status == EXIT_DONE)
        status = sheet_check(&book->sheet);
    if (status == EXIT_DONE)
        ranks_finish();
    return status;
}

static enum exit_status write_book(struct book *book)
{
    const char *path = book->request.output_path;
    enum exit_status status = price_rows(book);
    if (ranks_own())
        return status;
    if (status == EXIT_DONE || (status == EXIT_INTERRUPTED && !path && book->rows_done)) {
        enum exit_status finished = writer_finish(book->writer);
        status = status == EXIT_DONE ? finished : status;
    }
    if (status == EXIT_DONE)
        status = output_close(&book->output);
    else
        output_discard(&book->output);
    remarks_print(book->remarks, book->sheet.path);
    if (status == EXIT_INTERRUPTED)
        fprintf(stderr, "interrupted after %zu of %zu rows%s%s%s\n", book->rows_done,
                book->sheet.rows, path ? ", so " : "", path ? path : "",
                path ? " was not written" : "");
    if (status == EXIT_DONE && book->failures)
        return complain(EXIT_PROGRAM, NULL, "%zu of %zu row%s failed; see `error` in the output",
                        book->failures, book->rows_done, book->rows_done == 1 ? "" : "s");
    return status;
}

static void prepare(struct book *book)
{
    struct sheet *sheet = &book->sheet;
    size_t parameters = spl_job_parameter_count(book->request.job);
    note_left_out(sheet, false);
    /* In a file of one column, it may stand for an empty cell. */
    if (sheet->width == 1)
        note_blank_line(sheet);
    values_begin(sheet);
    for (size_t i = 0; i < sheet_copied_width(sheet); i++)
        strings_add(&book->header, strings_at(&sheet->header, i),
                    strlen(strings_at(&sheet->header, i)));
    book->slots = g_new0(size_t, sheet->width);
    for (size_t i = 0; i < parameters; i++)
        if (book->columns[i] != NO_COLUMN)
            book->slots[book->columns[i]] = i;
    book->chunk.values = g_new0(double, parameters *CHUNK_ROWS);
}

/* A stray row that can be priced is just a trade with an unusual label. */
static bool has_second_table(struct sheet *sheet)
{
    if (!sheet->foot.stray_row)
        return false;
    while (sheet_next(sheet) && sheet->records->line < sheet->foot.stray_row)
        continue;
    struct reading reading;
    struct problem problem;
    bool is_readable = true;
    for (size_t i = 0; i < sheet->width && is_readable; i++)
        is_readable =
            sheet->columns[i].role != COLUMN_READ || value_read(sheet, i, &reading, &problem);
    sheet_go_to_body(sheet);
    return !is_readable;
}

static enum exit_status open_and_price(struct book *book)
{
    const struct book_request *request = &book->request;
    const char *path = request->options->batch_path;
    if (ranks_count() > 1 && strcmp(path, "-") == 0)
        return complain(EXIT_USAGE, "save the table where every rank can read it",
                        "ranks cannot share standard input");
    enum exit_status status = output_check(request->output_path, path);
    if (status == EXIT_DONE)
        status = sheet_open(&book->sheet, path, request->options);
    if (status == EXIT_DONE)
        status = match_columns(&book->sheet, request->job, request->is_given, book->columns);
    if (status != EXIT_DONE)
        return status;
    prepare(book);
    status = mappings_check(request->options);
    if (status == EXIT_DONE && has_second_table(&book->sheet))
        status = sheet_refuse_second_table(&book->sheet);
    if (status == EXIT_DONE)
        status = relay(request->context, set_columns(book));
    if (status == EXIT_DONE)
        status = output_open(&book->output, request->output_path);
    if (status != EXIT_DONE)
        return status;
    book->writer = writer_new(book->output.stream, request->format, request->job, &book->header);
    return write_book(book);
}

enum exit_status book_price(struct book_request request)
{
    g_autofree struct book *book = g_new0(struct book, 1);
    book->request = request;
    book->chunk_rows = FIRST_CHUNK_ROWS;
    book->bar = bar_new();
    book->remarks = remarks_new();
    book->columns = g_new0(size_t, spl_job_parameter_count(request.job));
    enum exit_status status = open_and_price(book);
    writer_free(book->writer);
    remarks_free(book->remarks);
    sheet_free(&book->sheet);
    strings_free(&book->header);
    strings_free(&book->chunk.cells);
    strings_free(&book->chunk.problems);
    g_free(book->chunk.values);
    g_free(book->columns);
    g_free(book->slots);
    return status;
}
