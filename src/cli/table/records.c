#include "records.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_ROW = 1 << 22 };

struct records *records_new(FILE *file)
{
    struct records *records = g_new0(struct records, 1);
    records->file = file;
    csv_init(&records->parser, 0);
    return records;
}

void records_free(struct records *records)
{
    if (!records)
        return;
    fclose(records->file);
    csv_free(&records->parser);
    strings_free(&records->row.cells);
    g_free(records);
}

static bool fill_block(struct records *records)
{
    records->at = 0;
    records->end = fread(records->block, 1, RECORDS_BLOCK, records->file);
    records->block[records->end] = '\0';
    if (ferror(records->file))
        records->fault = strerror(errno);
    return records->end;
}

void records_restart(struct records *records, char separator)
{
    static const char mark[] = "\ufeff";
    csv_free(&records->parser);
    csv_init(&records->parser, CSV_STRICT | CSV_STRICT_FINI);
    csv_set_delim(&records->parser, (unsigned char)separator);
    csv_set_blk_size(&records->parser, RECORDS_BLOCK);
    records->fault = records->hint = NULL;
    records->is_after_return = records->keeps_empty_cell = false;
    records->next_line = 1;
    rewind(records->file);
    fill_block(records);
    if (strncmp(records->block, mark, strlen(mark)) == 0)
        records->at = strlen(mark);
}

static void on_cell(void *text, size_t length, void *data)
{
    struct records *records = data;
    strings_add(&records->row.cells, text ? text : "", length);
    if (*records_cell(records, records->row.cells.count - 1))
        records->row.width = records->row.cells.count;
}

static void on_row(int ending, void *data)
{
    (void)ending;
    ((struct records *)data)->is_complete = true;
}

/* A quote inside a plain cell is text, as in `5" pipe`. The parser is strict otherwise, or it would
 * run rows together after a misplaced quote. */
static void feed(struct records *records, const char *text, size_t size)
{
    struct csv_parser *parser = &records->parser;
    for (size_t done = 0;
         (done += csv_parse(parser, text + done, size - done, on_cell, on_row, records)) < size;) {
        if (csv_error(parser) != CSV_EPARSE || parser->quoted) {
            records->fault = csv_error(parser) == CSV_EPARSE
                                 ? "a cell goes on after its closing quote"
                                 : csv_strerror(csv_error(parser));
            if (csv_error(parser) == CSV_EPARSE)
                records->hint = "double any quote inside a cell; and spaces do not separate cells, "
                                "so from R use write.csv";
            return;
        }
        csv_set_opts(parser, 0);
        done += csv_parse(parser, text + done, 1, on_cell, on_row, records);
        csv_set_opts(parser, CSV_STRICT | CSV_STRICT_FINI);
    }
}

/* Up to the end of the line or of the block. Returns how many bytes that was. */
static size_t feed_line(struct records *records)
{
    const char *text = records->block + records->at;
    size_t size = strcspn(text, "\r\n");
    char ending = text[size];
    if (!ending && records->at + size < records->end) {
        records->fault = "this is not UTF-8 text, as it holds a NUL byte";
        records->hint = "if it is text, name its encoding, as in `--encoding UTF-16LE`";
        return size;
    }
    if (ending == '\r' || (ending == '\n' && (size || !records->is_after_return)))
        records->next_line++;
    records->is_after_return = ending == '\r';
    size += records->at + size < records->end;
    records->at += size;
    feed(records, text, size);
    return size;
}

static bool has_content(const struct records *records)
{
    return records->row.width || (records->keeps_empty_cell && records->row.cells.count == 1);
}

bool records_next(struct records *records)
{
    size_t size = 0, expected_line = records->next_line;
    strings_clear(&records->row.cells);
    records->is_complete = true;
    records->row.width = 0;
    while (!records->fault && !(records->is_complete && has_content(records))) {
        if (records->is_complete ||
            (!records->row.cells.count && !records->parser.entry_pos && !records->parser.quoted)) {
            strings_clear(&records->row.cells);
            records->is_complete = false;
            records->row.line = records->next_line;
            records->row.follows_blank = records->row.line > expected_line;
            size = 0;
        }
        if (records->at == records->end && !fill_block(records)) {
            if (csv_fini(&records->parser, on_cell, on_row, records) != 0)
                records->fault = "a quote is never closed";
            return !records->fault && has_content(records);
        }
        size += feed_line(records);
        if (size > LONGEST_ROW)
            records->fault = records->parser.quoted ? "a quote is not closed within 4 MiB"
                                                    : "this row is longer than 4 MiB";
    }
    return !records->fault;
}
