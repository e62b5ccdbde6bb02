/* The kernel for a batch of a plain entry, with a row in each lane. COLUMNS(X) is X(parameter, the
 * test of its values) for each column. A row without a value gets NaN for its first output. */

#define TALLY __private

INLINE void SIMULATE(GLOBAL const scalar *inputs, GLOBAL real *scratch, const real *columns,
                     TALLY real *outputs);

#define IS_REAL(x) ((x) == (x))
#define IS_BOOL(x) (((x) == 1) | (as_mask(x) == 0))

/* A row takes so long that a processor does not reach the next loads early. PoCL's `prefetch` does
 * nothing. */
INLINE void fetch_ahead(GLOBAL const scalar *lanes)
{
#if defined __x86_64__ && defined __clang__
    for (int lane = 0; lane < LANES; lane += 8)
        __builtin_prefetch((const void *)((size_t)lanes + (4 * LANES + lane) * sizeof *lanes));
#endif
}

#define DECLARE_COLUMN(index, is_valid) , __global const scalar *column_##index
#define LOAD_COLUMN(index, is_valid) \
    fetch_ahead(column_##index + row); \
    columns[index] = LOAD_LANES(column_##index + row); \
    failed |= MASK(!is_valid(columns[index]));

/* Each work-group takes BLOCK_ROWS rows. `values` gets their outputs, row by row. */
__kernel void rows(__global const scalar *inputs, __global int *has_gaps,
                   __global scalar *values COLUMNS(DECLARE_COLUMN))
{
    inputs = part_of(inputs, 0);
    mask any_failed = 0;
    for (uint place = get_local_id(0) * LANES; place < BLOCK_ROWS;
         place += get_local_size(0) * LANES) {
        const size_t row = get_group_id(0) * BLOCK_ROWS + place;
        real columns[PARAMETERS], outputs[OUTPUTS];
        mask failed = 0;
        fetch_ahead(values + row * OUTPUTS);
        COLUMNS(LOAD_COLUMN)
        SIMULATE(inputs, 0, columns, outputs);
        for (int i = 0; i < OUTPUTS; i++) {
            outputs[i] += 0; /* as a lone run's sum would, this turns -0 into 0 */
            failed |= MASK(outputs[i] - outputs[i] != 0);
        }
        outputs[0] = failed ? NO_VALUE : outputs[0];
        any_failed |= failed;

#if OUTPUTS == 1
        STORE_LANES(outputs[0], values + row);
#else
        for (int i = 0; i < OUTPUTS; i++) {
            scalar each[LANES];
            STORE_LANES(outputs[i], each);
            for (int lane = 0; lane < LANES; lane++)
                values[(row + lane) * OUTPUTS + i] = each[lane];
        }
#endif
    }
    if (any_lane(any_failed))
        atomic_or(has_gaps, 1);
}
