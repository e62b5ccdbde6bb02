/* Indices, and the operations on whole tables. A path's table holds a `real` for each element. */

/* A pivot within PIVOT_TOLERANCE of its diagonal element counts as 0, which admits a singular
 * matrix. Single precision has to allow for its own rounding. */
#if PRECISION == 64
#define INDEX_TOLERANCE(index) 1e-9
#define PIVOT_TOLERANCE 1e-10
#else
#define INDEX_TOLERANCE(index) ((index + 1) * 0x1p-22f)
#define PIVOT_TOLERANCE 1e-6f
#endif

/* The whole number that is all but `index`, if it lies in a vector of that length; else -1. */
INLINE real whole_index(real index, real length)
{
    real nearest = rint(index) + HIDDEN_ZERO;
    real inside = nearest < 0 ? (real)(-1) : nearest < length ? nearest : (real)(-1);
    return fabs(index - nearest) <= INDEX_TOLERANCE(nearest) ? inside : (real)(-1);
}

/* Batcher's merge exchange. A network makes the same moves in every lane, and spreads a NaN to all
 * elements. */
INLINE void sort_with_riders(GLOBAL real *table, int size, bool has_riders)
{
    GLOBAL real *riders = table + SPACED(size);
    for (int run = 1; run < size; run *= 2) {
        for (int gap = run; gap > 0; gap /= 2) {
            for (int low = 0; low + gap < size; low++) {
                bool leads = ((low & gap) == 0) == (gap == run);
                if (!leads || (low ^ (low + gap)) >= 2 * run)
                    continue;
                real a = table[SPACED(low)], b = table[SPACED(low + gap)];
                if (has_riders) {
                    real first = riders[SPACED(low)], second = riders[SPACED(low + gap)];
                    riders[SPACED(low)] = a > b ? second : first;
                    riders[SPACED(low + gap)] = a > b ? first : second;
                }
                table[SPACED(low)] = real_min(a, b);
                table[SPACED(low + gap)] = real_max(a, b);
            }
        }
    }
}

INLINE void sort_table(GLOBAL real *table, int size)
{
    sort_with_riders(table, size, false);
}

/* Sorts the first half, and moves the second half with it. */
INLINE void sort_by_table(GLOBAL real *table, int size)
{
    sort_with_riders(table, size / 2, true);
}

/* 0 if `value` is within `bound` of 0, and NaN if not. */
INLINE real nan_beyond(real value, real bound)
{
    return fabs(value) <= bound ? (real)(0) : NO_VALUE;
}

/* Replaces a square matrix by its lower Cholesky factor, or by NaNs unless it is symmetric and
 * positive semi-definite. */
INLINE void cholesky_table(GLOBAL real *table, int size)
{
    const int order = (int)rint(sqrt((scalar)size));
    real flaw = 0;
    for (int j = 0; j < order; j++) {
        const real diagonal = table[SPACED(j * order + j)];
        real root = 0;
        for (int i = j; i < order; i++) {
            real rest = table[SPACED(i * order + j)], scale = sqrt(diagonal) * sqrt(table[SPACED(i * order + i)]);
            flaw += nan_beyond(rest - table[SPACED(j * order + i)], PIVOT_TOLERANCE * scale);
            for (int k = 0; k < j; k++)
                rest -= table[SPACED(i * order + k)] * table[SPACED(j * order + k)];
            if (i == j)
                root = rest > PIVOT_TOLERANCE * diagonal ? sqrt(rest) : (real)(0);
            scalar slack = i == j ? PIVOT_TOLERANCE : sqrt(2 * PIVOT_TOLERANCE);
            flaw += root > 0 ? (real)(0) : nan_beyond(rest, slack * scale);
            table[SPACED(j * order + i)] = 0;
            table[SPACED(i * order + j)] = i == j ? root : root > 0 ? rest / root : (real)(0);
        }
    }
    for (int i = 0; i < size; i++)
        table[SPACED(i)] += flaw;
}
