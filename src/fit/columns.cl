/* A column is one input of a fit, on every training path.
 *
 * A rule has columns for each date, and fresh memory costs more than the simulation that fills it.
 * It needs only the side of a boundary, so its columns are floats, measured from an origin and in a
 * unit that make them serve numbers of any size. A forecast's are exact. */

enum column_kind { COLUMN_UNWANTED, COLUMN_ROUNDED, COLUMN_EXACT };

struct column {
    uint64_t kind, place; /* in bytes, among the kept ones */
    double origin, unit;
    double gate_centre, gate_factor; /* if the factor is not 0, it shuts out scores up to 0 */
};

/* With the number nearest to 0 as the origin, no number loses more than a plain float would. */
INLINE void measure_column(GLOBAL struct column *column, GLOBAL const double *numbers, size_t count)
{
    double nearest = INFINITE, largest = 0;
    for (size_t i = 0; i < count; i++) {
        nearest = fabs(numbers[i]) < fabs(nearest) ? numbers[i] : nearest;
        largest = is_finite_number(numbers[i]) ? greater(largest, fabs(numbers[i])) : largest;
    }
    column->origin = is_finite_number(nearest) ? nearest : 0;
    column->unit = largest >= SMALLEST_NORMAL ? as_real(as_pattern(largest) & ~FRACTION_BITS) : 1;
}

/* A column has room for whole blocks. */
INLINE void store_block(struct column column, GLOBAL char *kept, size_t first, GLOBAL const double *restrict numbers)
{
    GLOBAL double *restrict exact = (GLOBAL double *)(kept + column.place);
    GLOBAL float *restrict rounded = (GLOBAL float *)(kept + column.place);
    const double scale = 1 / column.unit;
    if (column.kind == COLUMN_EXACT) {
        EACH(i, BLOCK_PATHS)
            exact[first + i] = numbers[i];
    } else if (column.kind == COLUMN_ROUNDED) {
        EACH(i, BLOCK_PATHS)
            rounded[first + i] = (float)((numbers[i] - column.origin) * scale);
    }
}

/* Lists those of a chunk's paths that a fit learns from, and returns their count. The state has to
 * have a value, and to pass its gates. The last column is a rule's payoff, which has to be in the
 * money and finite, or a forecast's target. */
INLINE uint32_t select_paths(GLOBAL const struct column *columns, size_t width, GLOBAL const char *kept, size_t first,
                             size_t count, GLOBAL uint32_t *places)
{
    int are_wanted[CHUNK];
    for (size_t i = 0; i < CHUNK; i++)
        are_wanted[i] = 1;
    for (size_t index = 0; index < width; index++) {
        const struct column column = columns[index];
        const bool is_last = index + 1 == width;
        if (column.kind == COLUMN_ROUNDED) {
            GLOBAL const float *numbers = (GLOBAL const float *)(kept + column.place) + first;
            const float zero = (float)(-column.origin / column.unit);
            for (size_t i = 0; is_last && i < CHUNK; i++)
                are_wanted[i] &= (numbers[i] > zero) & (numbers[i] < INFINITY);
            for (size_t i = 0; !is_last && i < CHUNK; i++)
                are_wanted[i] &= numbers[i] >= -INFINITY;
        } else if (!is_last) {
            GLOBAL const double *numbers = (GLOBAL const double *)(kept + column.place) + first;
            for (size_t i = 0; i < CHUNK; i++)
                are_wanted[i] &= column.gate_factor != 0 ? (numbers[i] - column.gate_centre) * column.gate_factor > 0
                                                         : numbers[i] >= -INFINITE;
        }
    }
    uint32_t found = 0;
    for (size_t i = 0; i < count; i++) {
        places[found] = (uint32_t)(first + i);
        found += are_wanted[i];
    }
    return found;
}

/* Turns each count into the sum of those before it, and puts the whole sum after the last. */
INLINE void sum_counts(GLOBAL uint32_t *counts, size_t length)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < length; i++) {
        const uint32_t own = counts[i];
        counts[i] = sum;
        sum += own;
    }
    counts[length] = sum;
}

INLINE void gather_column(struct column column, GLOBAL const char *kept, GLOBAL const uint32_t *restrict places,
                          size_t count, GLOBAL double *restrict to)
{
    if (column.kind == COLUMN_EXACT) {
        EACH(i, count)
            to[i] = ((GLOBAL const double *)(kept + column.place))[places[i]];
    } else {
        EACH(i, count)
            to[i] = column.origin + column.unit * ((GLOBAL const float *)(kept + column.place))[places[i]];
    }
}
