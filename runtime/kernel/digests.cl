/* From the paths' values to their blocks' summaries. */

/* It has the digits of estimate.cl's own sums, whose order it keeps. */
INLINE void digest_values(GLOBAL const double *values, size_t count, GLOBAL struct digest *digest)
{
    const double shift = values[0];
    double sums[STRANDS], squares[STRANDS], least[STRANDS], greatest[STRANDS];
    for (size_t i = 0; i < STRANDS; i++) {
        sums[i] = squares[i] = 0;
        least[i] = INFINITE;
        greatest[i] = -INFINITE;
    }
    /* Whole rounds have a loop of their own, which is vectorised. */
    size_t first = 0;
    for (; first + STRANDS <= count; first += STRANDS) {
        for (size_t i = 0; i < STRANDS; i++) {
            const double value = values[first + i];
            sums[i] += value - shift;
            squares[i] = fma(value - shift, value - shift, squares[i]);
            least[i] = value < least[i] ? value : least[i];
            greatest[i] = value > greatest[i] ? value : greatest[i];
        }
    }
    double sum = 0, square = 0;
    for (size_t i = 0; i < STRANDS; i++) {
        const bool is_there = first + i < count;
        const double value = is_there ? values[first + i] : shift;
        sum += sums[i] + (value - shift);
        square += fma(value - shift, value - shift, squares[i]);
        digest->least[i] = is_there && value < least[i] ? value : least[i];
        digest->greatest[i] = is_there && value > greatest[i] ? value : greatest[i];
    }
    digest->moments = moments_of_sums((double)count, shift, sum, square);
}

INLINE void digest_zeros(size_t count, GLOBAL struct digest *digest)
{
    digest->moments = moments_of_sums((double)count, 0, 0, 0);
    for (size_t i = 0; i < STRANDS; i++) {
        digest->least[i] = i < count ? 0 : INFINITE;
        digest->greatest[i] = i < count ? 0 : -INFINITE;
    }
}

INLINE bool is_finite_number(double number)
{
    return fabs(number) < INFINITE;
}

/* Fills in the header of a summary that has its digests. */
INLINE void find_failures(GLOBAL const double *values, size_t columns, size_t count, GLOBAL double *summary)
{
    bool are_finite = true;
    for (size_t column = 0; column < columns; column++)
        are_finite &= is_finite_number(digests_of(summary)[column].moments.mean);
    size_t failures = 0, first = 0;
    for (size_t path = are_finite ? 0 : count; path-- > 0;) {
        bool has_failed = false;
        for (size_t column = 0; column < columns; column++)
            has_failed |= !is_finite_number(values[column * BLOCK_PATHS + path]);
        failures += has_failed;
        first = has_failed ? path : first;
    }
    summary[SUMMARY_FAILURES] = (double)failures;
    summary[SUMMARY_FIRST_FAILURE] = (double)first;
    summary[SUMMARY_PATHS] = (double)count;
}

/* It adds a group of a source's columns to a group of a weighted sum's. */
struct summand {
    uint64_t to, from;    /* the first column of each */
    uint64_t first_block; /* within a row; it does not count before that */
    uint64_t is_whole;    /* nothing else is added there, so the source's digests serve */
    uint64_t thresholds;  /* if not 0, a path counts as 1 above its threshold, and else as 0. They
                           * lie so many doubles after the first summand. */
    double weight;
};

INLINE void add_values(struct summand summand, double threshold, GLOBAL const double *restrict values,
                       GLOBAL double *restrict sums)
{
    if (summand.thresholds) {
        EACH(path, BLOCK_PATHS)
            sums[path] += values[path] > threshold ? summand.weight : 0;
    } else {
        EACH(path, BLOCK_PATHS)
            sums[path] += summand.weight * values[path];
    }
}
