/* Rows are read, priced and written a chunk at a time, so memory does not grow with the book. */
#include "book.h"

#include <stdlib.h>
#include <string.h>

#include "../common/digits.h"
#include "../common/interrupt.h"
#include "../common/output.h"
#include "../common/progress.h"
#include "../ranks/paths.h"
#include "../ranks/rows.h"
#include "columns.h"
#include "notes.h"
#include "products.h"
#include "remarks.h"
#include "writer.h"

enum {
    CHUNK_BYTES = 1 << 22,
    CHUNK_FIGURES = 1 << 22,
    /* Until a result shows how many figures a row has. */
    FIRST_CHUNK_ROWS = 1000,
    FAILURES_SHOWN = 10,
};

struct chunk {
    size_t count, readable;
    uint64_t digest; /* of the numbers read, which options such as --map also decide */
    struct strings cells, problems;
    size_t lines[CHUNK_ROWS];
    const char *hints[CHUNK_ROWS];
    struct product *products[CHUNK_ROWS]; /* NULL for a row that names none */
    size_t priced, pricing;               /* its rows that are done, and under way */
};

struct book {
    struct book_request request;
    struct sheet sheet;
    struct products products;
    struct strings header;
    struct codes_seen seen;
    struct remarks *remarks;
    struct output output;
    struct writer *writer;
    struct bar bar;
    struct chunk chunk;
    size_t chunk_rows, rows_done, failures;
};

/* A cell that was written in a local way is copied as plain CSV has it. */
static const char *plain_form(const char *text, const struct reading *reading, struct digits *room)
{
    struct date date = reading->date;
    if (date.day)
        snprintf(room->text, sizeof room->text, "%04d-%02d-%02d", date.year, date.month, date.day);
    else if (reading->has_decimal_comma)
        *room = exact_digits(reading->value);
    return date.day || reading->has_decimal_comma ? room->text : text;
}

static void read_row(struct book *book)
{
    struct sheet *sheet = &book->sheet;
    struct chunk *chunk = &book->chunk;
    struct problem problem, unnamed;
    struct product *product = product_of_row(&book->products, &unnamed);
    bool is_readable = sheet_row_fits(sheet, &problem) && row_is_data(&sheet->reader, &problem);
    if (is_readable && !product) {
        problem = unnamed;
        is_readable = false;
    }
    for (size_t i = 0; i < book->header.count; i++) {
        struct reading reading;
        struct digits room;
        const char *text = records_cell(sheet->records, i);
        if (is_readable && product->slots[i] != NO_COLUMN &&
            (is_readable = product_read(product, sheet, i, &reading, &problem, &chunk->digest)))
            text = plain_form(text, &reading, &room);
        strings_add(&chunk->cells, text, strlen(text));
    }
    strings_add(&chunk->problems, is_readable ? "" : problem.text,
                is_readable ? 0 : strlen(problem.text));
    chunk->hints[chunk->count] = is_readable ? NULL : problem.hint;
    chunk->products[chunk->count] = product;
    chunk->lines[chunk->count++] = sheet->records->row.line;
    /* Of the rows that could be read, this rank's go to the library. */
    if (is_readable && chunk->readable++ % ranks_count() == ranks_own())
        product_keep_row(product);
}

static bool read_chunk(struct book *book)
{
    struct chunk *chunk = &book->chunk;
    chunk->count = chunk->readable = 0;
    chunk->digest = 0;
    strings_clear(&chunk->cells);
    strings_clear(&chunk->problems);
    while (chunk->count < book->chunk_rows &&
           chunk->cells.size + chunk->cells.count * sizeof(size_t) < CHUNK_BYTES &&
           sheet_next(&book->sheet))
        read_row(book);
    return chunk->count;
}

static bool on_progress(void *data, uint64_t done, uint64_t paths)
{
    struct book *book = data;
    double share = done ? (double)done / (double)paths : 0;
    double in_chunk = (double)book->chunk.priced + share * (double)book->chunk.pricing;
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

/* Of the product's next row. Both are NULL for one that an interruption left unfinished. */
static struct row_outcome own_outcome(struct product *product, size_t line, struct problem *problem)
{
    size_t row = product->rows_taken++;
    const spl_diagnostic *error = spl_batch_error(product->batch, row);
    if (error) {
        describe(problem, line, error);
        return (struct row_outcome){NULL, problem->text, problem->hint};
    }
    const spl_result *result =
        product->result ? product->result : spl_batch_result(product->batch, row);
    return (struct row_outcome){.result = spl_result_is_partial(result) ? NULL : result};
}

static void send_chunk(const struct book *book)
{
    const struct chunk *chunk = &book->chunk;
    GString *outbox = outbox_new(book->request.context);
    struct problem problem;
    for (size_t i = 0, priced = 0; i < chunk->count; i++) {
        if (*strings_at(&chunk->problems, i) || priced++ % ranks_count() != ranks_own())
            continue;
        struct product *product = chunk->products[i];
        size_t row = product->rows_taken;
        outbox_add(outbox, own_outcome(product, chunk->lines[i], &problem), product->batch, row);
    }
    outbox_send(outbox);
}

/* Stops at the first row that an interruption left unfinished. */
static enum exit_status write_chunk(struct book *book, struct inbox *inbox)
{
    const struct chunk *chunk = &book->chunk;
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0, rank = 0; i < chunk->count && status == EXIT_DONE; i++) {
        struct problem problem;
        struct product *product = chunk->products[i];
        struct row_outcome outcome = {NULL, strings_at(&chunk->problems, i), chunk->hints[i]};
        if (!*outcome.error) {
            if (!rank) {
                const spl_diagnostic *remark = NULL;
                for (size_t j = 0;
                     (remark = spl_batch_remark(product->batch, product->rows_taken, j)); j++)
                    remarks_add(book->remarks, chunk->lines[i], message_of(remark));
                outcome = own_outcome(product, chunk->lines[i], &problem);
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
                                                              product ? product->job : NULL,
                                                              outcome.result, outcome.error});
        book->rows_done++;
    }
    return status;
}

/* Ctrl-C would leave half a row, so from here on it waits. */
static enum exit_status write_whole_rows(struct book *book, struct inbox *inbox)
{
    interrupt_defer();
    if (!book->request.output_path && is_terminal(stdout))
        bar_clear(&book->bar);
    enum exit_status status = write_chunk(book, inbox);
    fflush(book->output.stream);
    return status;
}

/* Frees the chunk's results, whose size says how many rows the next may have. */
static void size_next_chunk(struct book *book)
{
    size_t most = 0;
    for (size_t i = 0; i < book->products.all->len; i++) {
        struct product *product = product_at(&book->products, i);
        for (size_t row = 0; row < spl_batch_rows(product->batch); row++)
            while (spl_result_figure(spl_batch_result(product->batch, row), most))
                most++;
        product_clear(product);
    }
    if (most)
        book->chunk_rows =
            most * CHUNK_ROWS > CHUNK_FIGURES ? CHUNK_FIGURES / most + 1 : CHUNK_ROWS;
}

static enum exit_status run_products(struct book *book)
{
    spl_context *context = book->request.context;
    struct chunk *chunk = &book->chunk;
    enum exit_status status = EXIT_DONE;
    for (size_t i = 0; i < book->products.all->len && status == EXIT_DONE; i++) {
        struct product *product = product_at(&book->products, i);
        if (!product->rows && book->products.all->len > 1)
            continue;
        chunk->pricing = product->rows * ranks_count();
        spl_status outcome = product_run(product);
        chunk->priced += chunk->pricing;
        if (outcome != SPL_OK || spl_context_diagnostic_count(context))
            bar_clear(&book->bar);
        status = relay_news(context, outcome, &book->seen);
    }
    chunk->priced = chunk->pricing = 0;
    return status;
}

static enum exit_status price_chunk(struct book *book)
{
    const struct chunk *chunk = &book->chunk;
    enum exit_status status = require_same_rows(
        book->sheet.path, digest_of(chunk->digest, chunk->cells.bytes, chunk->cells.size));
    if (status != EXIT_DONE)
        return status;
    status = run_products(book);
    struct inbox *inbox = status == EXIT_DONE && !ranks_own() ? inbox_receive(&book->seen) : NULL;
    if (status == EXIT_DONE && ranks_own())
        send_chunk(book);
    bool has_rows = status == EXIT_DONE || status == EXIT_INTERRUPTED;
    enum exit_status written = has_rows && !ranks_own() ? write_whole_rows(book, inbox) : EXIT_DONE;
    inbox_free(inbox);
    size_next_chunk(book);
    if (status == EXIT_DONE)
        book->chunk_rows = (size_t)ranks_agree(book->chunk_rows);
    if (status == EXIT_DONE && !on_progress(book, 0, 0))
        return EXIT_INTERRUPTED;
    return status == EXIT_DONE ? written : status;
}

static enum exit_status prepare_product(struct book *book, const struct product *product)
{
    spl_context *context = book->request.context;
    enum exit_status status = require_same_job(product->job, true);
    if (status == EXIT_DONE)
        status = relay(context, product_set_columns(product));
    if (status == EXIT_DONE)
        status = relay(context, spl_job_set_progress(product->job, on_progress, book));
    char rows[sizeof "18446744073709551615"];
    snprintf(rows, sizeof rows, "%zu", product->book_rows / ranks_count());
    return status == EXIT_DONE ? relay(context, spl_job_set_option(product->job, "book-rows", rows))
                               : status;
}

static enum exit_status price_rows(struct book *book)
{
    enum exit_status status = EXIT_DONE;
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
    note_left_out(sheet, false);
    /* In a file of one column, it may stand for an empty cell. */
    if (sheet->width == 1)
        note_blank_line(sheet);
    values_begin(sheet);
    for (size_t i = 0; i < sheet_copied_width(sheet); i++)
        strings_add(&book->header, strings_at(&sheet->header, i),
                    strlen(strings_at(&sheet->header, i)));
}

/* A stray row that can be priced is just a trade with an unusual label. */
static bool has_second_table(struct book *book)
{
    struct sheet *sheet = &book->sheet;
    if (!sheet->foot.stray_row)
        return false;
    while (sheet_next(sheet) && sheet->records->row.line < sheet->foot.stray_row)
        continue;
    struct reading reading;
    struct problem problem;
    struct product *product = product_of_row(&book->products, &problem);
    bool is_readable = product;
    for (size_t i = 0; i < sheet->width && is_readable; i++)
        is_readable = product->slots[i] == NO_COLUMN ||
                      product_read(product, sheet, i, &reading, &problem, &(uint64_t){0});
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
        status = products_find(&book->products, &book->sheet, request);
    if (status != EXIT_DONE)
        return status;
    prepare(book);
    status = mappings_check(request->options);
    if (status == EXIT_DONE && has_second_table(book))
        status = sheet_refuse_second_table(&book->sheet);
    size_t products = book->products.all->len;
    if (status == EXIT_DONE)
        status = require_same_rows(path, products);
    for (size_t i = 0; i < products && status == EXIT_DONE; i++)
        status = prepare_product(book, product_at(&book->products, i));
    if (status == EXIT_DONE)
        status = output_open(&book->output, request->output_path);
    if (status != EXIT_DONE)
        return status;
    book->writer =
        writer_new(book->output.stream, request->format,
                   products == 1 ? product_at(&book->products, 0)->job : NULL, &book->header);
    return write_book(book);
}

enum exit_status book_price(struct book_request request)
{
    g_autofree struct book *book = g_new0(struct book, 1);
    book->request = request;
    book->chunk_rows = FIRST_CHUNK_ROWS;
    book->bar = bar_new();
    book->remarks = remarks_new();
    enum exit_status status = open_and_price(book);
    writer_free(book->writer);
    remarks_free(book->remarks);
    sheet_free(&book->sheet);
    strings_free(&book->header);
    strings_free(&book->chunk.cells);
    strings_free(&book->chunk.problems);
    products_free(&book->products);
    return status;
}
