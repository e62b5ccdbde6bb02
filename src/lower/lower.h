/* Lowering: evaluates an entry on symbolic arguments, leaving the IR of one path. */
#ifndef SPL_LOWER_LOWER_H
#define SPL_LOWER_LOWER_H

#include "ir/ir.h"
#include "types/entry.h"

struct lowered {
    /* Nothing in it is simplified, so its fixed times are all that the program mentions. */
    const struct ir_graph *graph;
    LIST(const char *) output_names;
    LIST(enum ir_type) output_types; /* before a Bool is counted as 0 or 1 */
    ir_node_list fixed_times;
    ir_node_list scan_times; /* those of them at which a scan is read */
    bool reads_scan;
};

/* `arguments` has the type of each parameter; entry_check must have accepted them. */
struct lowered lower_entry(struct work *work, const struct entry *entry,
                           const enum element *arguments);

#endif
