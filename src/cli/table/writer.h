/* The rows of a priced book, as CSV, as JSON lines or as an aligned table. */
#ifndef SPL_CLI_TABLE_WRITER_H
#define SPL_CLI_TABLE_WRITER_H

#include "../common/memory.h"
#include "../common/settings.h"

struct priced_row {
    size_t line;
    const struct strings *cells; /* one for each name of the header, from `first_cell` on */
    size_t first_cell;
    const spl_job *job;       /* NULL if the row names no entry */
    const spl_result *result; /* NULL if the row failed */
    const char *error;
};

/* `ending` is a comma or a newline. */
void write_csv_cell(FILE *stream, const char *text, char ending);

struct writer;

/* `header` names the copied columns. This lists the job's outputs, so its columns must be set.
 * The job is NULL if the rows have several. */
struct writer *writer_new(FILE *stream, enum format format, spl_job *job,
                          const struct strings *header);
void writer_free(struct writer *writer);

/* Rows are held in a scratch file for as long as the columns, or their widths, are unknown. */
enum exit_status writer_add(struct writer *writer, struct priced_row row);
enum exit_status writer_finish(struct writer *writer);

#endif
