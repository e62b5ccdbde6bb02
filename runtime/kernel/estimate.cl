/* The kernel: each work-group simulates one block of paths, and writes its summary. A run has one
 * row of inputs or several, and each row has the same paths. */

#if PRIVATE_TALLIES
#define TALLY __private
#else
#define TALLY GLOBAL
#endif

INLINE void SIMULATE(GLOBAL const scalar *inputs, GLOBAL real *scratch, const struct path *path,
                     struct rounds *rounds, TALLY real *outputs);

INLINE scalar sum_of_lanes(real value)
{
    scalar each[LANES], sum = 0;
    STORE_LANES(value, each);
    for (int lane = 0; lane < LANES; lane++)
        sum += each[lane];
    return sum;
}

INLINE void count_failures(mask failed, uint first_place, volatile __local uint *failures)
{
    whole each[LANES];
    STORE_LANES(failed, each);
    for (uint lane = 0; lane < LANES; lane++) {
        if (each[lane]) {
            atomic_inc(&failures[SUMMARY_FAILURES]);
            atomic_min(&failures[SUMMARY_FIRST_FAILURE], first_place + lane);
        }
    }
}

/* The result is for the group's first work-item only. */
INLINE struct moments merge_group(__local struct moments *shared, struct moments own)
{
    uint item = get_local_id(0);
    for (uint width = get_local_size(0) / 2; width > 0; width /= 2) {
        shared[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < width)
            own = moments_merge(own, shared[item + width]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return own;
}

/* These two pass over a value that is NaN. */
INLINE real lesser(real value, real least)
{
    return value < least ? value : least;
}

INLINE real greater(real value, real greatest)
{
    return value > greatest ? value : greatest;
}

INLINE void store_strands(__global struct digest *digest, uint first, real least, real greatest)
{
#if LANES > STRANDS
    vstore16(least.lo < least.hi ? least.lo : least.hi, 0, digest->least);
    vstore16(greatest.lo > greatest.hi ? greatest.lo : greatest.hi, 0, digest->greatest);
#else
    STORE_LANES(least, digest->least + first);
    STORE_LANES(greatest, digest->greatest + first);
#endif
}

/* In a smaller group a lane passes through several strands, which are then kept in the digest. */
INLINE bool lanes_keep_to_strands(void)
{
    return get_local_size(0) * LANES >= STRANDS;
}

/* Of one output in one work-item. It takes the room of five reals. */
struct tally {
    real sum, squares; /* of the deviations from `shift` */
    real least, greatest;
    scalar shift;
};

INLINE void start_tally(TALLY struct tally *tally, __global struct digest *digest)
{
    tally->shift = 0;
    tally->sum = tally->squares = 0;
    tally->least = INFINITE;
    tally->greatest = -INFINITE;
    for (uint first = get_local_id(0) * LANES; !lanes_keep_to_strands() && first < STRANDS;
         first += get_local_size(0) * LANES)
        store_strands(digest, first, tally->least, tally->greatest);
}

/* On a CPU each strand has its own sums, whatever the lanes. statistics/strands.h does the same. */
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

/* Takes in the paths from `place` on, one in each lane. */
INLINE void add_round(TALLY const real *outputs, mask is_wanted, uint place,
                      TALLY struct tally *tallies, __global struct digest *digests,
                      volatile __local uint *failures)
{
    mask may_have_failed = 0, failed = 0;
    for (int i = 0; i < TALLIED_OUTPUTS; i++) {
        TALLY struct tally *tally = tallies + i;
        real deviation = is_wanted ? outputs[i] - tally->shift : (real)(0);
        add_deviation(tally, deviation);
        may_have_failed |= MASK(!(tally->squares < INFINITE));

        real value = is_wanted ? outputs[i] : NO_VALUE;
        if (lanes_keep_to_strands()) {
            tally->least = lesser(value, tally->least);
            tally->greatest = greater(value, tally->greatest);
        } else {
            uint first = place % STRANDS;
            store_strands(digests + i, first, lesser(value, LOAD_LANES(digests[i].least + first)),
                          greater(value, LOAD_LANES(digests[i].greatest + first)));
        }
    }
    if (!any_lane(may_have_failed))
        return;
    for (int i = 0; i < TALLIED_OUTPUTS; i++)
        failed |= is_wanted & MASK(outputs[i] - outputs[i] != 0);
    count_failures(failed, place, failures);
}

INLINE void merge_strands(__local real *shared, real least, real greatest,
                          __global struct digest *digest)
{
    uint item = get_local_id(0);
    for (uint width = get_local_size(0) / 2; width * LANES >= STRANDS; width /= 2) {
        shared[2 * item] = least;
        shared[2 * item + 1] = greatest;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < width) {
            least = lesser(shared[2 * (item + width)], least);
            greatest = greater(shared[2 * (item + width) + 1], greatest);
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lanes_keep_to_strands() && item * LANES < STRANDS)
        store_strands(digest, item * LANES, least, greatest);
}

__constant ulong lane_numbers[32] = {0,  1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15,
                                     16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31};

/* The local size is a power of two, up to LARGEST_GROUP. path.cl lays out the tables. With
 * `keeps_values`, each block also writes BLOCK_PATHS values for each output. */
__kernel void estimate(__global const scalar *inputs, __global const ulong *tables, ulong origin,
                       ulong first_block, ulong paths, __global real *scratch,
                       __global scalar *summaries, ulong keeps_values, __global scalar *values)
{
    __local struct moments shared[LARGEST_GROUP];
    __local real shared_extremes[2 * LARGEST_GROUP / LANES];
    __local uint failures[SUMMARY_HEADER];
    const uint item = get_local_id(0), stride = get_local_size(0) * LANES;
    if (item == 0) {
        failures[SUMMARY_FAILURES] = 0;
        failures[SUMMARY_FIRST_FAILURE] = BLOCK_PATHS;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    const ulong row_blocks = paths ? (paths - 1) / BLOCK_PATHS + 1 : 1;
    const ulong block_number = first_block + get_group_id(0);
    const ulong block_start = block_number % row_blocks * BLOCK_PATHS;
    const uint block_size = min(paths - block_start, (ulong)BLOCK_PATHS);
    inputs = part_of(inputs, block_number / row_blocks);
    scratch += get_global_id(0) * SCRATCH_REALS;

    const bits lanes = LOAD_LANES(lane_numbers);
    const mask lane_places = CONVERT(WHOLE, lanes);
    struct path path = {.tables = tables};
    struct rounds rounds;
    start_rounds(&rounds, tables + TABLE_JUMPS, origin, block_start + item * LANES);

    __global scalar *summary =
        summaries +
        get_group_id(0) * (SUMMARY_HEADER + OUTPUTS * (sizeof(struct digest) / sizeof(scalar)));
    __global struct digest *digests = (__global struct digest *)(summary + SUMMARY_HEADER);
#if PRIVATE_TALLIES
    real outputs[OUTPUTS];
    struct tally tallies[OUTPUTS];
#else
    GLOBAL real *outputs = scratch + SCRATCH_REALS - OUTPUTS;
    GLOBAL struct tally *tallies = (GLOBAL struct tally *)outputs - OUTPUTS;
#endif
    for (int i = 0; i < TALLIED_OUTPUTS; i++)
        start_tally(tallies + i, digests + i);

    uint place = item * LANES, count = 0;
    for (; place < block_size; place += stride) {
        path.unit = (block_start + place + lanes) >> ANTITHETIC;
        path.is_mirrored = (place + lanes) & ANTITHETIC;
        rounds.unit = (place - item * LANES) >> ANTITHETIC;
        SIMULATE(inputs, scratch, &path, &rounds, outputs);
        for (int i = 0; keeps_values && i < OUTPUTS; i++)
            STORE_LANES(outputs[i], values + (get_group_id(0) * OUTPUTS + i) * BLOCK_PATHS + place);
        for (int i = 0; count == 0 && i < TALLIED_OUTPUTS; i++)
            tallies[i].shift = FIRST_LANE(outputs[i]);
        /* Only a run's last round has lanes to mask, and the loop is faster without that. */
        if (block_size - place < LANES)
            break;
        add_round(outputs, (mask)(-1), place, tallies, digests, failures);
        count += LANES;
    }
    if (LANES > 1 && place < block_size) {
        add_round(outputs, MASK(lane_places < (whole)(block_size - place)), place, tallies, digests,
                  failures);
        count += block_size - place;
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int i = 0; i < TALLIED_OUTPUTS; i++) {
        struct moments own = moments_of_sums(count, tallies[i].shift, sum_of_lanes(tallies[i].sum),
                                             sum_of_lanes(tallies[i].squares));
        struct moments block = merge_group(shared, own);
        if (item == 0)
            digests[i].moments = block;
        merge_strands(shared_extremes, tallies[i].least, tallies[i].greatest, digests + i);
    }
    for (int i = 0; item == 0 && i < SUMMARY_HEADER; i++)
        summary[i] = failures[i];
}
