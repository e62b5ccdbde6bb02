/* The inputs buffer starts with the offset of each row. A row has a number for each input, and then
 * its tables. A table's input is its offset in the row. Offsets are integers as wide as a number.
 */
#include <math.h>
#include <string.h>

#include "kernel/host.h"
#include "opencl/emit.h"

/* A gather loads whole registers, and so may read this many bytes beyond a table. */
enum { SPARE_BYTES = 256 };

struct buffer {
    char *bytes;
    enum precision precision;
};

static void put_number(struct buffer buffer, size_t place, double number)
{
    float narrow = (float)number;
    memcpy(buffer.bytes + place * buffer.precision,
           buffer.precision == PRECISION_F32 ? (void *)&narrow : (void *)&number, buffer.precision);
}

static void put_offset(struct buffer buffer, size_t place, uint64_t offset)
{
    uint32_t narrow = (uint32_t)offset;
    memcpy(buffer.bytes + place * buffer.precision,
           buffer.precision == PRECISION_F32 ? (void *)&narrow : (void *)&offset, buffer.precision);
}

/* The masks of kernel/logic.cl. */
static double encode(enum ir_type type, double number)
{
    return type != IR_BOOL ? number : isnan(number) ? 1 : -number;
}

static size_t length_of(const struct ir_node *node, const double *table)
{
    return node->size == IR_GRID_SIZED ? (size_t)table[-1] : node->size;
}

size_t emit_row_size(const struct ir_schedule *path, const union ir_cell *values)
{
    size_t count = path->inputs.count;
    for (size_t i = 0; i < path->inputs.count; i++)
        if (ir_is_table(path->inputs.items[i]))
            count += 1 + length_of(path->inputs.items[i], values[i].table);
    return count;
}

int emit_bridge_depth(const struct ir_schedule *path, const union ir_cell *const *rows,
                      size_t row_count)
{
    size_t points = 0;
    for (size_t i = 0; i < path->inputs.count; i++)
        for (size_t row = 0; path->inputs.items[i]->size == IR_GRID_SIZED && row < row_count;
             row++) {
            size_t own = length_of(path->inputs.items[i], rows[row][i].table);
            points = own > points ? own : points;
        }
    return bridge_depth((int)points - 1);
}

/* Returns the row's end. */
static size_t write_row(struct buffer buffer, size_t row, ir_node_list nodes,
                        const union ir_cell *values)
{
    size_t end = row + nodes.count;
    for (size_t i = 0; i < nodes.count; i++) {
        const struct ir_node *node = nodes.items[i];
        if (!ir_is_table(node)) {
            put_number(buffer, row + i, encode(node->type, values[i].number));
            continue;
        }
        const double *table = values[i].table;
        size_t length = length_of(node, table);
        put_number(buffer, end++, (double)length);
        put_offset(buffer, row + i, end - row);
        for (size_t j = 0; j < length; j++)
            put_number(buffer, end++, encode(node->type, table[j]));
    }
    return end;
}

struct kernel_inputs emit_inputs(struct work *work, const struct ir_schedule *path,
                                 const union ir_cell *const *rows, size_t row_count,
                                 enum precision precision)
{
    size_t count = row_count + SPARE_BYTES / precision;
    for (size_t row = 0; row < row_count; row++)
        count += emit_row_size(path, rows[row]);
    struct buffer buffer = {NEW_ARRAY(work, char, count *precision), precision};
    for (size_t row = 0, end = row_count; row < row_count; row++) {
        put_offset(buffer, row, end);
        end = write_row(buffer, end, path->inputs, rows[row]);
    }
    return (struct kernel_inputs){buffer.bytes, count * precision};
}
