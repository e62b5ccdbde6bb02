/* The entries that a book's rows run, each with its share of the chunk in hand. A plain book has
 * one, and with --entry-column each row names its own. */
#ifndef SPL_CLI_TABLE_PRODUCTS_H
#define SPL_CLI_TABLE_PRODUCTS_H

#include "book.h"
#include "sheet.h"

enum { CHUNK_ROWS = 8000 };

struct product {
    spl_job *job;
    const bool *is_given;
    size_t book_rows;
    size_t *columns, *slots; /* a parameter's column, and a column's parameter; or NO_COLUMN */
    struct cells *cells;     /* by parameter */
    bool has_column;

    size_t rows, rows_taken; /* this rank's, in the chunk */
    spl_batch *batch;
    spl_result *result; /* which all rows share if it has no column */
};

struct products {
    struct sheet *sheet;
    GPtrArray *all;
    size_t entry_column; /* or NO_COLUMN */
    GHashTable *by_cell;
};

/* Surveys the sheet, and gives its columns their roles. Free them whether or not it succeeds. */
enum exit_status products_find(struct products *products, struct sheet *sheet,
                               const struct book_request *request);
void products_free(struct products *products);

static inline struct product *product_at(const struct products *products, size_t index)
{
    return products->all->pdata[index];
}

/* That of the row in hand; or NULL, with the problem set. */
struct product *product_of_row(const struct products *products, struct problem *problem);

/* Reads a cell of the row in hand into the product's next row, and adds it to `*digest`. */
bool product_read(struct product *product, struct sheet *sheet, size_t column,
                  struct reading *reading, struct problem *problem, uint64_t *digest);
/* Makes that row one of those to be priced. */
void product_keep_row(struct product *product);

spl_status product_set_columns(const struct product *product);
/* Prices the rows that were kept. */
spl_status product_run(struct product *product);
/* Drops them, and their results. */
void product_clear(struct product *product);

#endif
