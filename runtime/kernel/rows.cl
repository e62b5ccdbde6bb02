/* The kernel for a batch of a formula, with a row in each lane. COLUMNS(X) is X(parameter, type)
 * for each column. A row without a value gets NaN for its first output. */

#define TALLY __private

INLINE void SIMULATE(GLOBAL const scalar *inputs, GLOBAL real *scratch, const real *columns,
                     TALLY real *outputs);

/* A flaw is never negative, so a sum of flaws is NaN only if one is. That is cheaper than masks. */
INLINE real flaw_of_real(real x)
{
    return fabs(x);
}

INLINE real flaw_of_bool(real x)
{
    return (x == 1) | (as_mask(x) == 0) ? (real)(0) : NO_VALUE;
}

/* A row takes so long that a processor does not reach the next loads early. PoCL's `prefetch` does
 * nothing. */
INLINE void fetch_ahead(GLOBAL const scalar *lanes)
{
#if defined __x86_64__ && defined __clang__
    for (int lane = 0; lane < LANES; lane += 8)
        __builtin_prefetch((const void *)((size_t)lanes + (4 * LANES + lane) * sizeof *lanes));
#endif
}

/* The number itself. LLVM would otherwise step a pointer for each column, and spill them all. */
INLINE size_t unpredicted(size_t row)
{
#if defined __x86_64__ && defined __clang__
    __asm__("" : "+r"(row));
#endif
    return row;
}

INLINE void store_rows(const real *outputs, GLOBAL scalar *values)
{
#if OUTPUTS == 1
    STORE_LANES(outputs[0], values);
#else
    for (int i = 0; i < OUTPUTS; i++) {
        scalar each[LANES];
        STORE_LANES(outputs[i], each);
        for (int lane = 0; lane < LANES; lane++)
            values[lane * OUTPUTS + i] = each[lane];
    }
#endif
}

#define DECLARE_COLUMN(index, type) , __global const scalar *column_##index
#define LOAD_COLUMN(index, type) \
    fetch_ahead(column_##index + row); \
    columns[index] = LOAD_LANES(column_##index + row); \
    flaw += flaw_of_##type(columns[index]);

/* Each work-group takes BLOCK_ROWS rows. `values` gets their outputs, row by row. */
__kernel void rows(__global const scalar *inputs, __global int *has_gaps,
                   __global scalar *values COLUMNS(DECLARE_COLUMN))
{
    inputs = part_of(inputs, 0);
    real all_flaws = 0;
    for (uint place = get_local_id(0) * LANES; place < BLOCK_ROWS;
         place += get_local_size(0) * LANES) {
        const size_t row = unpredicted(get_group_id(0) * BLOCK_ROWS + place);
        real columns[PARAMETERS], outputs[OUTPUTS], flaw = 0;
        COLUMNS(LOAD_COLUMN)
        fetch_ahead(values + row * OUTPUTS);
        SIMULATE(inputs, 0, columns, outputs);
        for (int i = 0; i < OUTPUTS; i++) {
            outputs[i] += HIDDEN_ZERO; /* as a lone run's sum would, this turns -0 into 0 */
            flaw = fma(outputs[i], HIDDEN_ZERO, flaw);
        }
        outputs[0] = flaw == flaw ? outputs[0] : NO_VALUE;
        all_flaws += flaw;
        store_rows(outputs, values + row * OUTPUTS);
    }
    if (any_lane(all_flaws != all_flaws))
        atomic_or(has_gaps, 1);
}
