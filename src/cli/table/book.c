/* Rows are read, priced and written a chunk at a time, so memory does not grow with the book. */
#include "book.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "../interrupt.h"
#include "../output.h"
#include "../progress.h"
#include "columns.h"
#include "writer.h"

enum {
    CHUNK_ROWS = 8000,
    CHUNK_BYTES = 1 << 22,
    CHUNK_RESULTS = 1 << 19,
    /* Until a result shows how many outputs a row has. */
    FIRST_CHUNK_ROWS = 1000,
    FAILURES_SHOWN = 10,
};

struct chunk {
    size_t count, readable; /* only the rows that could be read go to the library */
    struct strings cells, problems;
    size_t lines[CHUNK_ROWS];
    const char *hints[CHUNK_ROWS];
    double *values; /* CHUNK_ROWS for each column of the sheet that is read */
};

struct book {
    struct book_request request;
    struct sheet sheet;
    size_t *columns, *slots; /* a parameter's column, and a column's parameter */
    struct strings header, codes_seen;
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
    bool is_readable = sheet_row_fits(sheet, &problem);
    for (size_t i = 0; i < book->header.count; i++) {
        struct reading reading;
        const char *text = records_cell(sheet->records, i);
        if (is_readable && sheet->columns[i].is_read &&
            (is_readable = sheet_read(sheet, i, &reading, &problem))) {
            chunk->values[book->slots[i] * CHUNK_ROWS + chunk->readable] = reading.value;
            text = *reading.plain ? reading.plain : text;
        }
        strings_add(&chunk->cells, text, strlen(text));
    }
    strings_add(&chunk->problems, is_readable ? "" : problem.text,
                is_readable ? 0 : strlen(problem.text));
    chunk->hints[chunk->count] = is_readable ? NULL : problem.hint;
    chunk->lines[chunk->count++] = sheet->records->line;
    chunk->readable += is_readable;
}

static bool read_chunk(struct book *book)
{
    struct chunk *chunk = &book->chunk;
    chunk->count = chunk->readable = 0;
    strings_clear(&chunk->cells);
    strings_clear(&chunk->problems);
    while (chunk->count < book->chunk_rows &&
           chunk->cells.size + chunk->cells.count * sizeof(size_t) < CHUNK_BYTES &&
           records_next(book->sheet.records))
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
                                        book->chunk.values + i * CHUNK_ROWS, book->chunk.readable);
    return status;
}

static bool on_progress(void *data, uint64_t done, uint64_t paths)
{
    struct book *book = data;
    double in_chunk = done ? (double)done / (double)paths * (double)book->chunk.count : 0;
    return bar_update(&book->bar, ((double)book->rows_done + in_chunk) / (double)book->sheet.rows);
}

/* A note that an earlier chunk gave is not repeated. */
static enum exit_status relay_news(struct book *book, spl_status status)
{
    const spl_context *context = book->request.context;
    bool has_news = status != SPL_OK;
    for (size_t i = 0, index = 0; i < spl_context_diagnostic_count(context); i++) {
        const char *code = spl_diagnostic_code(spl_context_diagnostic(context, i));
        if (!find_name(&book->codes_seen, code, &index)) {
            strings_add(&book->codes_seen, code, strlen(code));
            has_news = true;
        }
    }
    if (!has_news)
        return EXIT_DONE;
    bar_clear(&book->bar);
    return relay(context, status);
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

/* Stops at the first row that an interruption left unfinished. */
static enum exit_status write_chunk(struct book *book, const spl_batch *batch)
{
    const struct chunk *chunk = &book->chunk;
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0, priced = 0; i < chunk->count && status == EXIT_DONE; i++) {
        struct priced_row row = {chunk->lines[i], &chunk->cells, i * book->header.count,
                                 .error = strings_at(&chunk->problems, i)};
        struct problem problem;
        problem.hint = chunk->hints[i];
        if (!*row.error) {
            const spl_diagnostic *error = spl_batch_error(batch, priced);
            row.result = spl_batch_result(batch, priced++);
            if (!error && (!row.result || spl_result_is_partial(row.result)))
                break;
            if (error) {
                describe(&problem, row.line, error);
                row.error = problem.text;
            }
        }
        if (!row.result && book->failures++ < FAILURES_SHOWN) {
            bar_clear(&book->bar);
            complain(EXIT_PROGRAM, problem.hint, "%s, %s", book->sheet.path, row.error);
        }
        status = writer_add(book->writer, row);
        book->rows_done++;
    }
    return status;
}

/* A write that Ctrl-C breaks off would leave half a row, so the signal waits for it. */
static enum exit_status write_whole_rows(struct book *book, const spl_batch *batch)
{
    sigset_t interruption, before;
    sigemptyset(&interruption);
    sigaddset(&interruption, SIGINT);
    interrupt_defer();
    if (!book->request.output_path && is_terminal(stdout))
        bar_clear(&book->bar);
    sigprocmask(SIG_BLOCK, &interruption, &before);
    enum exit_status status = write_chunk(book, batch);
    fflush(book->output.stream);
    sigprocmask(SIG_SETMASK, &before, NULL);
    return status;
}

static void size_next_chunk(struct book *book, const spl_batch *batch)
{
    size_t most = 0;
    for (size_t row = 0; row < spl_batch_rows(batch); row++) {
        size_t count = spl_result_output_count(spl_batch_result(batch, row));
        most = count > most ? count : most;
    }
    if (most)
        book->chunk_rows =
            most * CHUNK_ROWS > CHUNK_RESULTS ? CHUNK_RESULTS / most + 1 : CHUNK_ROWS;
}

static enum exit_status price_chunk(struct book *book)
{
    spl_batch *batch = NULL;
    spl_status outcome = set_columns(book);
    if (outcome == SPL_OK)
        outcome = spl_job_run_batch(book->request.job, &batch);
    enum exit_status status = relay_news(book, outcome);
    enum exit_status written = batch ? write_whole_rows(book, batch) : EXIT_DONE;
    size_next_chunk(book, batch);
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
    /* A book with no rows still has its program checked. */
    read_chunk(book);
    while (status == EXIT_DONE) {
        status = price_chunk(book);
        if (status == EXIT_DONE && (ferror(book->output.stream) || !read_chunk(book)))
            break;
    }
    bar_clear(&book->bar);
    return status == EXIT_DONE ? sheet_check(&book->sheet) : status;
}

static enum exit_status write_book(struct book *book)
{
    const char *path = book->request.output_path;
    enum exit_status status = price_rows(book);
    if (status == EXIT_DONE || (status == EXIT_INTERRUPTED && !path && book->rows_done)) {
        enum exit_status finished = writer_finish(book->writer);
        status = status == EXIT_DONE ? finished : status;
    }
    if (status == EXIT_DONE)
        status = output_close(&book->output);
    else
        output_discard(&book->output);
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
    sheet_begin(sheet);
    for (size_t i = 0; i < sheet_copied_width(sheet); i++)
        strings_add(&book->header, strings_at(&sheet->header, i),
                    strlen(strings_at(&sheet->header, i)));
    book->slots = allocate(sheet->width, sizeof *book->slots);
    for (size_t i = 0; i < parameters; i++)
        if (book->columns[i] != NO_COLUMN)
            book->slots[book->columns[i]] = i;
    book->chunk.values = allocate(parameters * CHUNK_ROWS, sizeof *book->chunk.values);
}

static enum exit_status open_and_price(struct book *book)
{
    const struct book_request *request = &book->request;
    const char *path = request->options->batch_path;
    enum exit_status status = output_check(request->output_path, path);
    if (status == EXIT_DONE)
        status = sheet_open(&book->sheet, path, request->options);
    if (status == EXIT_DONE)
        status = match_columns(&book->sheet, request->job, request->is_given, book->columns);
    if (status != EXIT_DONE)
        return status;
    prepare(book);
    status = mappings_check(request->options);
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
    struct book *book = allocate(1, sizeof *book);
    book->request = request;
    book->chunk_rows = FIRST_CHUNK_ROWS;
    book->bar = bar_new();
    book->columns = allocate(spl_job_parameter_count(request.job), sizeof *book->columns);
    enum exit_status status = open_and_price(book);
    writer_free(book->writer);
    sheet_free(&book->sheet);
    strings_free(&book->header);
    strings_free(&book->codes_seen);
    strings_free(&book->chunk.cells);
    strings_free(&book->chunk.problems);
    free(book->chunk.values);
    free(book->columns);
    free(book->slots);
    free(book);
    return status;
}
