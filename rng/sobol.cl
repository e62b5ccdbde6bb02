/* Sobol points, with Owen's scrambling done by a hash, as Laine and Karras proposed: in a word whose
 * bits are reversed, sums and products let each digit depend only on those before it. */

/* Its table holds each dimension's direction numbers, with their bits reversed. */
#define SOBOL_DIMENSIONS 4096
#define SOBOL_BITS 32

INLINE halves swap_bits(halves x, uint32_t lower, int width)
{
    return (x & lower) << width | (x >> width & lower);
}

INLINE halves reverse_bits(halves x)
{
    x = swap_bits(swap_bits(swap_bits(x, 0x55555555U, 1), 0x33333333U, 2), 0x0F0F0F0FU, 4);
    return swap_bits(swap_bits(x, 0x00FF00FFU, 8), 0x0000FFFFU, 16);
}

/* Reversed, and not scrambled. Points come in the order of the Gray code. */
INLINE uint32_t sobol_coordinate(GLOBAL const uint64_t *tables, uint64_t dimension, uint64_t point)
{
    GLOBAL const uint64_t *direction = tables + TABLE_OF_RNG + dimension * SOBOL_BITS;
    uint64_t coordinate = 0;
    for (uint32_t gray = (uint32_t)(point ^ point >> 1); gray; gray &= gray - 1)
        coordinate ^= direction[31 - clz(gray & -gray)];
    return (uint32_t)coordinate;
}

/* The points of one sequence, in another order: its first direction numbers tell the lanes apart. */
INLINE halves joined_coordinates(GLOBAL const uint64_t *tables, uint64_t dimension, uint64_t group, halves member)
{
    GLOBAL const uint64_t *direction = tables + TABLE_OF_RNG + dimension * SOBOL_BITS;
    halves x = 0;
    int bit = 0;
    for (; 1 << bit < SOBOL_REPLICATES; bit++)
        x ^= (0U - (member >> bit & 1U)) & (uint32_t)direction[bit];
    return x ^ sobol_coordinate(tables + bit, dimension, group);
}

/* The finaliser of Austin Appleby's MurmurHash3. */
INLINE halves scatter_halves(halves x)
{
    x = (x ^ x >> 16) * 0x85EBCA6BU;
    x = (x ^ x >> 13) * 0xC2B2AE35U;
    return x ^ x >> 16;
}

/* The lanes are replicates of one point. Adding a random word makes each coordinate uniform. */
INLINE halves sobol_word(const struct path *path, uint64_t dimension)
{
    const uint64_t key = scatter(path->tables[TABLE_KEY] + dimension);
    const uint64_t point = FIRST_LANE(path->unit) / SOBOL_REPLICATES;
    halves replicate = to_halves(path->unit) % SOBOL_REPLICATES, x;
    if (path->tables[TABLE_IS_JOINED]) {
        x = joined_coordinates(path->tables, dimension, point, replicate);
        replicate = 0;
    } else {
        x = sobol_coordinate(path->tables, dimension, point);
    }
    replicate *= 0x9E3779B9U;
    x ^= x * 0x7F4A7C16U;
    x += scatter_halves(replicate + (uint32_t)key);
    x *= scatter_halves(replicate + (uint32_t)(key >> 32)) | 1;
    x ^= x * 0x1CE4E5BAU;
    x ^= x * 0x133111ECU;
    return reverse_bits(x);
}
