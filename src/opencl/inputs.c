/* The inputs buffer starts with the offset of each row. A row has a double for each input, and then
 * its tables. A table's input is its offset in the row. */
#include <math.h>

#include "opencl/emit.h"

/* The masks of kernel/logic.cl. */
static double encode(enum ir_type type, double number)
{
    return type != IR_BOOL ? number : isnan(number) ? 1 : -number;
}

size_t emit_row_size(const struct ir_schedule *path, const union ir_cell *values)
{
    size_t count = path->inputs.count;
    for (size_t i = 0; i < path->inputs.count; i++)
        if (ir_is_table(path->inputs.items[i]))
            count += 1 + (size_t)values[i].table[-1];
    return count;
}

/* Returns the row's end. */
static double *write_row(double *row, ir_node_list nodes, const union ir_cell *values)
{
    double *free_space = row + nodes.count;
    for (size_t i = 0; i < nodes.count; i++) {
        const struct ir_node *node = nodes.items[i];
        if (!ir_is_table(node)) {
            row[i] = encode(node->type, values[i].number);
            continue;
        }
        const double *table = values[i].table;
        *free_space++ = table[-1];
        row[i] = (double)(free_space - row);
        for (size_t j = 0; j < (size_t)table[-1]; j++)
            *free_space++ = encode(node->type, table[j]);
    }
    return free_space;
}

struct kernel_inputs emit_inputs(struct work *work, const struct ir_schedule *path,
                                 const union ir_cell *const *rows, size_t row_count)
{
    size_t count = row_count;
    for (size_t row = 0; row < row_count; row++)
        count += emit_row_size(path, rows[row]);
    double *buffer = NEW_ARRAY(work, double, count), *free_space = buffer + row_count;
    for (size_t row = 0; row < row_count; row++) {
        buffer[row] = (double)(free_space - buffer);
        free_space = write_row(free_space, path->inputs, rows[row]);
    }
    return (struct kernel_inputs){buffer, count};
}
