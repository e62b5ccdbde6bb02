/* The inputs buffer: a double for each input, and then the tables. A table's input is its offset.
 */
#include <math.h>

#include "opencl/emit.h"

/* The masks of kernel/logic.cl. */
static double encode(enum ir_type type, double number)
{
    return type != IR_BOOL ? number : isnan(number) ? 1 : -number;
}

struct kernel_inputs emit_inputs(struct work *work, const struct ir_schedule *path,
                                 const union ir_cell *values)
{
    ir_node_list nodes = path->inputs;
    size_t count = nodes.count + 1; /* a buffer cannot be empty */
    for (size_t i = 0; i < nodes.count; i++)
        if (nodes.items[i]->type == IR_TABLE)
            count += 1 + (size_t)values[i].table[-1];

    double *buffer = NEW_ARRAY(work, double, count), *free_space = buffer + nodes.count;
    for (size_t i = 0; i < nodes.count; i++) {
        const struct ir_node *node = nodes.items[i];
        if (node->type != IR_TABLE) {
            buffer[i] = encode(node->type, values[i].number);
            continue;
        }
        const double *table = values[i].table;
        enum ir_type type = node->op == IR_COLLECT ? node->operands[0]->type : IR_REAL;
        *free_space++ = table[-1];
        buffer[i] = (double)(free_space - buffer);
        for (size_t j = 0; j < (size_t)table[-1]; j++)
            *free_space++ = encode(type, table[j]);
    }
    return (struct kernel_inputs){buffer, count};
}
