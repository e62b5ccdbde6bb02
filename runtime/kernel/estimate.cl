/* The kernel that simulates blocks of paths. A run has one row of inputs or several.
 *
 * With a lane for each strand, a work-item has a block to itself, and sums it as it goes. With fewer,
 * as on a GPU, work-items share a block and write its values, which digests.cl then sums in the same
 * order. No work-item waits for another. */

#if PRIVATE_TALLIES
#define TALLY __private
#define OUTPUT(index) outputs[index]
#else
#define TALLY GLOBAL
#define OUTPUT(index) outputs[SPACED(index)]
#endif

INLINE void SIMULATE(GLOBAL const scalar *inputs, GLOBAL real *scratch, const struct path *path,
                     struct rounds *rounds, TALLY real *outputs);

#if SUMS_PATHS
/* Of one output. It takes the room of five reals. */
struct tally {
    real sum, squares; /* of the deviations from `shift` */
    real least, greatest;
    scalar shift;
};

INLINE scalar sum_of_lanes(real value)
{
    scalar each[LANES], sum = 0;
    STORE_LANES(value, each);
    for (int lane = 0; lane < LANES; lane++)
        sum += each[lane];
    return sum;
}

INLINE void count_failures(mask failed, uint first_place, GLOBAL scalar *summary)
{
    whole each[LANES];
    STORE_LANES(failed, each);
    for (uint lane = 0; lane < LANES; lane++) {
        if (each[lane] && summary[SUMMARY_FAILURES] == 0)
            summary[SUMMARY_FIRST_FAILURE] = first_place + lane;
        summary[SUMMARY_FAILURES] += each[lane] != 0;
    }
}

/* Each strand has its own sums, whatever the lanes. */
INLINE void add_deviation(TALLY struct tally *tally, real deviation)
{
#if LANES > STRANDS
    tally->sum.lo = tally->sum.lo + deviation.lo + deviation.hi;
    tally->squares.lo =
        fma(deviation.hi, deviation.hi, fma(deviation.lo, deviation.lo, tally->squares.lo));
#else
    tally->sum += deviation;
    tally->squares = fma(deviation, deviation, tally->squares);
#endif
}

/* Takes in the paths from `place` on, one in each lane. The extremes pass over a NaN. */
INLINE void add_round(TALLY const real *outputs, mask is_wanted, uint place,
                      TALLY struct tally *tallies, GLOBAL scalar *summary)
{
    mask may_have_failed = 0, failed = 0;
    for (int i = 0; i < OUTPUTS; i++) {
        TALLY struct tally *tally = tallies + i;
        add_deviation(tally, is_wanted ? outputs[i] - tally->shift : (real)(0));
        may_have_failed |= MASK(!(tally->squares < INFINITE));
        real value = is_wanted ? outputs[i] : NO_VALUE;
        tally->least = value < tally->least ? value : tally->least;
        tally->greatest = value > tally->greatest ? value : tally->greatest;
    }
    if (!any_lane(may_have_failed))
        return;
    for (int i = 0; i < OUTPUTS; i++)
        failed |= is_wanted & MASK(!(fabs(outputs[i]) < INFINITE));
    count_failures(failed, place, summary);
}

INLINE void write_digest(TALLY const struct tally *tally, uint count, GLOBAL struct digest *digest)
{
    const real least = tally->least, greatest = tally->greatest;
    digest->moments =
        moments_of_sums(count, tally->shift, sum_of_lanes(tally->sum), sum_of_lanes(tally->squares));
#if LANES > STRANDS
    vstore16(least.lo < least.hi ? least.lo : least.hi, 0, digest->least);
    vstore16(greatest.lo > greatest.hi ? greatest.lo : greatest.hi, 0, digest->greatest);
#else
    STORE_LANES(least, digest->least);
    STORE_LANES(greatest, digest->greatest);
#endif
}
#endif

__constant ulong lane_numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                     16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

/* Each block is shared by 2^sharing work-items. path.cl lays out the tables. If `keeping` has
 * values, it writes BLOCK_PATHS for each output. Without SUMS_PATHS, a summary is only its header.
 * A filter's particles take `column_count` columns, laid out as values are, and each row of them has
 * paths of its own. */
__kernel void estimate(__global const scalar *inputs, __global const ulong *tables, ulong origin,
                       ulong first_block, ulong paths, ulong sharing, ulong depth,
                       __global real *scratch, __global scalar *summaries, ulong keeping,
                       __global scalar *values, __global const scalar *columns, ulong column_count)
{
    const size_t id = get_global_id(0);
    const uint shift = WARP > 1 ? sharing : 0, stride = LANES << shift;
    const size_t block = id >> shift;
    const uint first_place = (id - (block << shift)) * LANES;
    const ulong row_blocks = paths ? blocks_for(paths) : 1;
    const ulong block_start = (first_block + block) % row_blocks * BLOCK_PATHS;
    const uint block_size = min(paths - block_start, (ulong)BLOCK_PATHS);
    const ulong first_path = column_count ? (first_block + block) * BLOCK_PATHS : block_start;
    inputs = part_of(inputs, (first_block + block) / row_blocks);
    scratch += (id - id % WARP) * (SCRATCH_REALS + BRIDGE_REALS * depth) + id % WARP;

    const bits lanes = LOAD_LANES(lane_numbers);
    struct path path = {.tables = tables};
    struct rounds rounds;
    start_rounds(&rounds, tables + TABLE_JUMPS, origin, first_path + first_place);
    rounds.bridge_depth = depth;

    __global scalar *summary = summaries + block * summary_size(SUMS_PATHS * OUTPUTS);
#if PRIVATE_TALLIES
    real outputs[OUTPUTS];
#else
    GLOBAL real *outputs = scratch + SPACED(SCRATCH_REALS - OUTPUTS);
#endif
#if SUMS_PATHS
#if PRIVATE_TALLIES
    struct tally tallies[OUTPUTS];
#else
    GLOBAL struct tally *tallies = (GLOBAL struct tally *)outputs - OUTPUTS;
#endif
    summary[SUMMARY_FAILURES] = summary[SUMMARY_FIRST_FAILURE] = 0;
    for (int i = 0; i < OUTPUTS; i++) {
        tallies[i].shift = 0;
        tallies[i].sum = tallies[i].squares = 0;
        tallies[i].least = INFINITE;
        tallies[i].greatest = -INFINITE;
    }
#endif

    uint place = first_place;
    for (; place < block_size; place += stride) {
        path.unit = (first_path + place + lanes) >> ANTITHETIC;
        path.is_mirrored = (place + lanes) & ANTITHETIC;
        rounds.unit = (place - first_place) >> ANTITHETIC;
        rounds.columns = columns + block * column_count * BLOCK_PATHS + place;
        SIMULATE(inputs, scratch, &path, &rounds, outputs);
        for (int i = 0; ((keeping != KEEPS_SUMMARIES) | !SUMS_PATHS) && i < OUTPUTS; i++)
            STORE_LANES(OUTPUT(i), values + (block * OUTPUTS + i) * BLOCK_PATHS + place);
#if SUMS_PATHS
        if (keeping == KEEPS_VALUES)
            continue;
        for (int i = 0; place == 0 && i < OUTPUTS; i++)
            tallies[i].shift = FIRST_LANE(outputs[i]);
        /* Only a run's last round has lanes to mask, and the loop is faster without that. */
        if (block_size - place < LANES)
            break;
        add_round(outputs, (mask)(-1), place, tallies, summary);
#endif
    }
#if SUMS_PATHS
    if (place < block_size)
        add_round(outputs, MASK(CONVERT(WHOLE, lanes) < (whole)(block_size - place)), place, tallies,
                  summary);
    for (int i = 0; keeping != KEEPS_VALUES && i < OUTPUTS; i++)
        write_digest(tallies + i, block_size, digests_of(summary) + i);
#endif
    if (first_place == 0)
        summary[SUMMARY_PATHS] = block_size;
}
