/* Every bound on a program's size. docs/language.md lists them for users. */
#ifndef SPL_BASE_BOUNDS_H
#define SPL_BASE_BOUNDS_H

enum {
    LIMIT_SOURCE_BYTES = 4 << 20,
    LIMIT_IMPORT_DEPTH = 100,
    /* Bounds every recursive walk of a syntax tree, a type or a value. */
    LIMIT_NESTING = 1000,
    LIMIT_TYPE_STEPS = 10000000,
    LIMIT_OPEN_CONSTRAINTS = 2000,
    LIMIT_LOWERING_STEPS = 2000000,
    LIMIT_CALL_DEPTH = 4000,
    /* A node's open loops are the bits of one 64-bit word. */
    LIMIT_LOOP_DEPTH = 32,
    LIMIT_TRACE_CHAIN = 1000,
    LIMIT_IR_NODES = 250000,
    LIMIT_OUTPUTS = 1000,
    LIMIT_GRID_STEPS = 10000000,
};

#endif
