/* Every bound on a program's size. docs/language.md lists them for users, with the count of
 * `compound`, which is in the prelude, and the length of a CSV row, which is splc's. */
#ifndef SPL_BASE_BOUNDS_H
#define SPL_BASE_BOUNDS_H

enum {
    LIMIT_SOURCE_BYTES = 4 << 20,
    LIMIT_IMPORT_DEPTH = 100,
    /* These three are for all of a program's files together. */
    LIMIT_TOKENS = 500000,
    LIMIT_IMPORTS = 1000,
    LIMIT_IMPORTED_BYTES = 4 << 20,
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
    LIMIT_OUTPUTS = 20000,
    LIMIT_VECTOR_LENGTH = 1000000,
    LIMIT_TABLE_NUMBERS = 16000000,
    /* In all the tables of one path. */
    LIMIT_PATH_NUMBERS = 2000000,
    /* To work out all lengths, or an argument, which happens before a run can be cancelled. */
    LIMIT_CONSTANT_OPERATIONS = 100000000,
    LIMIT_GRID_STEPS = 10000000,
    /* Up to a time that looks like a date. Its warning would come only after hours of running. */
    LIMIT_STEPS_TO_DATE = 200000,
};

#endif
