/* A gather from a row that stays the same for many steps. Its elements are `stride` apart.
 *
 * AVX-512 can pick 32 words of 16 bits from 64 in one instruction, but only 8 doubles from 16. So
 * the row is kept as four planes, each with one word of every element. */
#if LANES == 32 && PRECISION == 64 && defined __AVX512BW__
#define MOST_IN_PLANES 128

typedef short words __attribute__((ext_vector_type(32)));
typedef short words_of_real __attribute__((ext_vector_type(128)));

struct planes {
    GLOBAL const scalar *row;
    words parts[MOST_IN_PLANES / 32][4];
};

OUTLINE void split_into_planes(struct planes *planes, GLOBAL const scalar *row, int size,
                               int stride)
{
    planes->row = row;
    for (int i = 0; 32 * i < size; i++) {
        real elements;
        if (stride == 1) {
            elements = LOAD_LANES(row + 32 * i);
        } else {
            scalar each[32];
            for (int k = 0; k < 32; k++)
                each[k] = row[min(32 * i + k, size - 1) * stride];
            elements = LOAD_LANES(each);
        }
        const words_of_real all = __builtin_astype(elements, words_of_real);
        planes->parts[i][0] = all.even.even;
        planes->parts[i][1] = all.odd.even;
        planes->parts[i][2] = all.even.odd;
        planes->parts[i][3] = all.odd.odd;
    }
}

INLINE words pick_words(const struct planes *planes, int plane, int size, words points)
{
    const words(*parts)[4] = planes->parts;
    const words low =
        __builtin_ia32_vpermi2varhi512(parts[0][plane], points, parts[size > 32][plane]);
    if (size <= 64)
        return low;
    return points < (short)64 ? low
                              : __builtin_ia32_vpermi2varhi512(parts[2][plane], points,
                                                               parts[2 + (size > 96)][plane]);
}

/* These stay within each 16 bytes, which is quickest, and undo the order that packing leaves. */
#define PAIRS(i, other) i, i + other, i + 1, i + 1 + other
#define ZIP_WORDS(a, b, i) \
    as_int16(__builtin_shufflevector(a, b, PAIRS(i, 32), PAIRS(i + 2, 32), PAIRS(i + 8, 32), \
                                     PAIRS(i + 10, 32), PAIRS(i + 16, 32), PAIRS(i + 18, 32), \
                                     PAIRS(i + 24, 32), PAIRS(i + 26, 32)))
#define ZIP_INTS(a, b, i) \
    as_double8(__builtin_shufflevector(a, b, PAIRS(i, 16), PAIRS(i + 4, 16), PAIRS(i + 8, 16), \
                                       PAIRS(i + 12, 16)))
#define PACK(a, b) __builtin_ia32_packusdw512(as_int16(a), as_int16(b))

INLINE real gather_again(struct planes *planes, GLOBAL const scalar *row, int size, int stride,
                         mask points)
{
    if (__builtin_expect(planes->row != row, 0))
        split_into_planes(planes, row, size, stride);
    const words packed = PACK(PACK(points.lo.lo, points.lo.hi), PACK(points.hi.lo, points.hi.hi));
    const words a = pick_words(planes, 0, size, packed), b = pick_words(planes, 1, size, packed),
                c = pick_words(planes, 2, size, packed), d = pick_words(planes, 3, size, packed);
    const int16 low[] = {ZIP_WORDS(a, b, 0), ZIP_WORDS(a, b, 4)},
                high[] = {ZIP_WORDS(c, d, 0), ZIP_WORDS(c, d, 4)};
    return joined((double16)(ZIP_INTS(low[0], high[0], 0), ZIP_INTS(low[0], high[0], 2)),
                  (double16)(ZIP_INTS(low[1], high[1], 0), ZIP_INTS(low[1], high[1], 2)));
}
#else
struct planes {
    GLOBAL const scalar *row;
};

INLINE real gather_again(struct planes *planes, GLOBAL const scalar *row, int size, int stride,
                         mask points)
{
    return stride == 1 ? gather_row(row, size, points) : gather_input(row, points * stride);
}
#endif
