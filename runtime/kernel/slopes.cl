/* What derivatives need. */

/* The chain rule's sum + slope * factor. Nothing flows through a zero, not even the NaN of a branch
 * that was not taken, or the infinite slope of a square root at 0. */
INLINE real chain(real slope, real factor, real sum)
{
    return slope == 0 || factor == 0 ? sum : fma(slope, factor, sum);
}

INLINE bool are_all_numbers(real x)
{
    return !any_lane(x != x);
}

/* A table keeps a generator in three pieces, as a float holds each exactly. */
#define PIECE_BITS 22

INLINE real piece_of(bits state, int piece)
{
    return real_of_pattern(to_pattern(state >> (PIECE_BITS * piece) & ((1UL << PIECE_BITS) - 1)), 0);
}

INLINE bits bits_of_piece(real piece)
{
    return to_bits(as_pattern(piece + ALL_WHOLE) & FRACTION_BITS);
}

INLINE bits assemble(real low, real middle, real high)
{
    return bits_of_piece(low) | bits_of_piece(middle) << PIECE_BITS |
           bits_of_piece(high) << (2 * PIECE_BITS);
}

/* In both of these the table is a Cholesky factor and then a matrix of its size. The two halves of
 * a symmetric matrix count equally. */

/* Replaces the slope of the matrix that was factored by the slope of its factor. */
INLINE void cholesky_slope_table(GLOBAL real *table, int size)
{
    const int order = (int)rint(sqrt((scalar)size / 2));
    GLOBAL real *slopes = table + SPACED(size / 2);
    for (int j = 0; j < order; j++) {
        const real inverse = 1 / table[SPACED(j * order + j)];
        for (int i = j; i < order; i++) {
            real rest = (slopes[SPACED(i * order + j)] + slopes[SPACED(j * order + i)]) / 2;
            for (int k = 0; k < j; k++) {
                rest = chain(slopes[SPACED(i * order + k)], -table[SPACED(j * order + k)], rest);
                rest = chain(slopes[SPACED(j * order + k)], -table[SPACED(i * order + k)], rest);
            }
            rest = i == j ? rest / 2 : chain(slopes[SPACED(j * order + j)], -table[SPACED(i * order + j)], rest);
            slopes[SPACED(j * order + i)] = 0;
            slopes[SPACED(i * order + j)] = chain(rest, inverse, (real)(0));
        }
    }
}

/* The same steps backwards: replaces the adjoint of the factor by that of the matrix. */
INLINE void cholesky_adjoint_table(GLOBAL real *table, int size)
{
    const int order = (int)rint(sqrt((scalar)size / 2));
    GLOBAL real *sums = table + SPACED(size / 2);
    for (int j = order - 1; j >= 0; j--) {
        const real inverse = 1 / table[SPACED(j * order + j)];
        for (int i = order - 1; i >= j; i--) {
            real rest = chain(sums[SPACED(i * order + j)], i == j ? inverse / 2 : inverse, (real)(0));
            if (i > j)
                sums[SPACED(j * order + j)] = chain(rest, -table[SPACED(i * order + j)], sums[SPACED(j * order + j)]);
            for (int k = 0; k < j; k++) {
                sums[SPACED(i * order + k)] = chain(rest, -table[SPACED(j * order + k)], sums[SPACED(i * order + k)]);
                sums[SPACED(j * order + k)] = chain(rest, -table[SPACED(i * order + k)], sums[SPACED(j * order + k)]);
            }
            sums[SPACED(i * order + j)] = sums[SPACED(j * order + i)] = i == j ? rest : rest / 2;
        }
    }
}
