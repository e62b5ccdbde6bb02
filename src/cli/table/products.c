#include "products.h"

#include <string.h>

#include "../ranks/rows.h"
#include "columns.h"

/* One parameter's values in the rows of a chunk: numbers, or else vectors. */
struct cells {
    double *numbers;
    size_t *lengths;
    GArray *elements; /* of the vectors, one after another */
    size_t kept;      /* how many of those belong to rows that were kept */
    bool is_bool;
    enum dating dating;
};

static void free_product(void *data)
{
    struct product *product = data;
    product_clear(product);
    for (size_t i = 0; i < spl_job_parameter_count(product->job); i++) {
        g_free(product->cells[i].numbers);
        g_free(product->cells[i].lengths);
        if (product->cells[i].elements)
            g_array_unref(product->cells[i].elements);
    }
    g_free(product->cells);
    g_free(product->columns);
    g_free(product->slots);
    g_free(product);
}

/* A parameter that suits either kind takes vectors if the column holds no number. */
static bool takes_vectors(const struct sheet_column *column, spl_type type)
{
    return column->has_lists && (type == SPL_TYPE_VECTOR || !column->cells[CELL_NUMBER]);
}

static enum exit_status add_product(struct products *products, struct book_entry entry)
{
    struct sheet *sheet = products->sheet;
    size_t parameters = spl_job_parameter_count(entry.job);
    struct product *product = g_new(struct product, 1);
    *product = (struct product){entry.job, entry.is_given, .columns = g_new0(size_t, parameters),
                                g_new(size_t, sheet->width + 1), g_new0(struct cells, parameters)};
    g_ptr_array_add(products->all, product);
    for (size_t i = 0; i <= sheet->width; i++)
        product->slots[i] = NO_COLUMN;
    enum exit_status status = match_columns(sheet, entry.job, entry.is_given, product->columns);
    for (size_t i = 0; status == EXIT_DONE && i < parameters; i++) {
        size_t column = product->columns[i];
        if (column == NO_COLUMN)
            continue;
        product->has_column = true;
        product->slots[column] = i;
        spl_type type = spl_job_parameter_type(entry.job, i);
        if (takes_vectors(&sheet->columns[column], type))
            product->cells[i] = (struct cells){.lengths = g_new0(size_t, CHUNK_ROWS),
                                               g_array_new(FALSE, FALSE, sizeof(double))};
        else
            product->cells[i] =
                (struct cells){g_new0(double, CHUNK_ROWS), .is_bool = type == SPL_TYPE_BOOL};
        product->cells[i].dating = (enum dating)spl_job_parameter_date_use(entry.job, i);
        sheet->columns[column].dating =
            MAX(sheet->columns[column].dating, product->cells[i].dating);
        sheet->columns[column].is_of_one_kind = products->entry_column == NO_COLUMN;
    }
    return status;
}

static enum exit_status find_only(struct products *products, struct book_entry entry)
{
    struct sheet *sheet = products->sheet;
    struct strings parameters = parameter_names(entry.job);
    enum exit_status status = survey_book(sheet, &parameters);
    strings_free(&parameters);
    if (status == EXIT_DONE)
        status = add_product(products, entry);
    if (status != EXIT_DONE)
        return status;
    product_at(products, 0)->book_rows = sheet->rows;
    return product_at(products, 0)->has_column
               ? EXIT_DONE
               : complain(EXIT_USAGE, sheet_column_list(sheet).text,
                          "no column of %s is named after a parameter of `%s`", sheet->path,
                          spl_job_entry(entry.job));
}

static enum exit_status find_entry_column(struct products *products, const char *name)
{
    struct sheet *sheet = products->sheet;
    struct strings names = {0};
    strings_add(&names, name, strlen(name));
    enum exit_status status = survey_book(sheet, &names);
    strings_free(&names);
    size_t matches = find_text(&sheet->header, name, is_same_name, &products->entry_column);
    if (status == EXIT_DONE && matches != 1)
        return complain(matches ? EXIT_PROGRAM : EXIT_USAGE, sheet_column_list(sheet).text,
                        "%s has %s column `%s`", sheet->path, matches ? "more than one" : "no",
                        name);
    return status;
}

/* A cell that names no entry is left for its own row to report. */
static enum exit_status count_row(struct products *products, const struct book_request *request,
                                  struct product **of_entries)
{
    const char *cell = records_cell(products->sheet->records, products->entry_column);
    struct product *product = g_hash_table_lookup(products->by_cell, cell);
    size_t index = 0;
    if (!product &&
        find_text(request->options->cells.entry_names, cell, is_same_name, &index) == 1) {
        if (!of_entries[index]) {
            struct book_entry entry;
            enum exit_status status = request->open_entry(request->data, index, &entry);
            if (status == EXIT_DONE)
                status = add_product(products, entry);
            if (status != EXIT_DONE)
                return status;
            of_entries[index] = product_at(products, products->all->len - 1);
        }
        product = of_entries[index];
        g_hash_table_insert(products->by_cell, g_strdup(cell), product);
    }
    if (product)
        product->book_rows++;
    return EXIT_DONE;
}

static enum exit_status find_named(struct products *products, const struct book_request *request)
{
    struct sheet *sheet = products->sheet;
    enum exit_status status = find_entry_column(products, request->options->cells.entry_column);
    if (status != EXIT_DONE)
        return status;
    struct product **of_entries =
        g_new0(struct product *, request->options->cells.entry_names->count + 1);
    for (sheet_go_to_body(sheet); status == EXIT_DONE && sheet_next(sheet);)
        status = count_row(products, request, of_entries);
    g_free(of_entries);
    /* A mapping may be for a product that today's book lacks. */
    for (size_t i = 0; i < sheet->header_width; i++)
        mapping_use(request->options, strings_at(&sheet->header, i));
    return status;
}

enum exit_status products_find(struct products *products, struct sheet *sheet,
                               const struct book_request *request)
{
    *products = (struct products){sheet, g_ptr_array_new_with_free_func(free_product), NO_COLUMN,
                                  g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return request->options->cells.entry_column ? find_named(products, request)
                                                : find_only(products, request->only);
}

void products_free(struct products *products)
{
    if (!products->all)
        return;
    g_ptr_array_unref(products->all);
    g_hash_table_unref(products->by_cell);
}

struct product *product_of_row(const struct products *products, struct problem *problem)
{
    if (products->entry_column == NO_COLUMN)
        return product_at(products, 0);
    struct product *product = g_hash_table_lookup(
        products->by_cell, records_cell(products->sheet->records, products->entry_column));
    if (!product)
        value_refuse(&products->sheet->reader, products->entry_column, problem,
                     "does not name one entry of the program");
    return product;
}

bool product_read(struct product *product, struct sheet *sheet, size_t column,
                  struct reading *reading, struct problem *problem, uint64_t *digest)
{
    size_t parameter = product->slots[column];
    struct cells *cells = &product->cells[parameter];
    sheet->columns[column].is_bool = cells->is_bool;
    sheet->columns[column].dating = cells->dating;
    if (cells->numbers) {
        if (!value_read(&sheet->reader, column, reading, problem))
            return false;
        cells->numbers[product->rows] = reading->value;
        *digest = digest_of(*digest + parameter, &reading->value, sizeof reading->value);
        return true;
    }
    *reading = (struct reading){0};
    size_t length = 0, room = strlen(records_cell(sheet->records, column)) + 1;
    g_array_set_size(cells->elements, (guint)(cells->kept + room));
    double *values = &g_array_index(cells->elements, double, cells->kept);
    bool is_read = value_read_list(&sheet->reader, column, values, &length, problem);
    g_array_set_size(cells->elements, (guint)(cells->kept + length));
    if (!is_read)
        return false;
    cells->lengths[product->rows] = length;
    if (length)
        *digest = digest_of(*digest + parameter, values, length * sizeof *values);
    return true;
}

void product_keep_row(struct product *product)
{
    for (size_t i = 0, count = spl_job_parameter_count(product->job); i < count; i++)
        if (product->cells[i].elements)
            product->cells[i].kept = product->cells[i].elements->len;
    product->rows++;
}

spl_status product_set_columns(const struct product *product)
{
    spl_job *job = product->job;
    spl_status status = SPL_OK;
    for (size_t i = 0; i < spl_job_parameter_count(job) && status == SPL_OK; i++) {
        const struct cells *cells = &product->cells[i];
        const char *name = spl_job_parameter_name(job, i);
        if (cells->numbers)
            status = spl_job_set_column(job, name, cells->numbers, product->rows);
        else if (cells->elements)
            status = spl_job_set_vector_column(job, name, (const void *)cells->elements->data,
                                               cells->lengths, product->rows);
    }
    return status;
}

spl_status product_run(struct product *product)
{
    if (!product->has_column)
        return spl_job_run(product->job, &product->result);
    spl_status status = product_set_columns(product);
    return status == SPL_OK ? spl_job_run_batch(product->job, &product->batch) : status;
}

void product_clear(struct product *product)
{
    g_clear_pointer(&product->batch, spl_batch_free);
    g_clear_pointer(&product->result, spl_result_free);
    product->rows = product->rows_taken = 0;
    for (size_t i = 0; i < spl_job_parameter_count(product->job); i++)
        product->cells[i].kept = 0;
}
