/* The kernel: each work-group simulates one block of paths, and writes its summary. A run has one
 * row of inputs or several, and each row has the same paths. */

#if PRIVATE_TALLIES
#define TALLY __private
#else
#define TALLY GLOBAL
#endif

INLINE void SIMULATE(GLOBAL const scalar *inputs, GLOBAL real *scratch, const struct path *path,
                     TALLY real *outputs);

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

__constant ulong lane_numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

/* The local size is a power of two, up to LARGEST_GROUP. path.cl lays out the tables. With
 * `keeps_values`, each block also writes BLOCK_PATHS values for each output. */
__kernel void estimate(__global const scalar *inputs, __global const ulong *tables, ulong origin,
                       ulong first_block, ulong paths, __global real *scratch,
                       __global scalar *summaries, ulong keeps_values, __global scalar *values)
{
    __local struct moments shared[LARGEST_GROUP];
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
    const mask lane_places = WIDE(EXPAND_AND_PASTE(convert_, WHOLE))(lanes);
    GLOBAL const ulong *jumps = tables + TABLE_JUMPS;
    const bits stride_jump = (bits)(jumps[31 - clz(max(stride >> ANTITHETIC, 1U))]);
    struct path path = {.tables = tables};
    path.generator =
        mwc64x_skip((bits)(origin), jumps, (block_start + item * LANES + lanes) >> ANTITHETIC);

#if PRIVATE_TALLIES
    real outputs[OUTPUTS], shifts[OUTPUTS], sums[OUTPUTS], squares[OUTPUTS];
#else
    GLOBAL real *outputs = scratch + SCRATCH_REALS - OUTPUTS, *shifts = outputs - OUTPUTS;
    GLOBAL real *sums = shifts - OUTPUTS, *squares = sums - OUTPUTS;
#endif
    scalar count = 0;
    for (int i = 0; i < TALLIED_OUTPUTS; i++)
        shifts[i] = sums[i] = squares[i] = 0;
    for (uint place = item * LANES; place < block_size; place += stride) {
        path.unit = (block_start + place + lanes) >> ANTITHETIC;
        path.is_mirrored = (place + lanes) & ANTITHETIC;
        SIMULATE(inputs, scratch, &path, outputs);
        if (!ANTITHETIC || stride > 1 || place % 2)
            path.generator = mwc64x_jump(path.generator, stride_jump);

        mask is_wanted = MASK(lane_places < (whole)(block_size - place)), failed = 0;
        for (int i = 0; i < TALLIED_OUTPUTS; i++) {
            shifts[i] = count == 0 ? (real)(FIRST_LANE(outputs[i])) : shifts[i];
            real deviation = is_wanted ? outputs[i] - shifts[i] : (real)(0);
            sums[i] += deviation;
            squares[i] = fma(deviation, deviation, squares[i]);
            failed |= is_wanted & MASK(outputs[i] - outputs[i] != 0);
        }
        for (int i = 0; keeps_values && i < OUTPUTS; i++)
            STORE_LANES(outputs[i], values + (get_group_id(0) * OUTPUTS + i) * BLOCK_PATHS + place);
        count += min(block_size - place, (uint)LANES);
        if (any_lane(failed))
            count_failures(failed, place, failures);
    }
    barrier(CLK_LOCAL_MEM_FENCE);

    __global scalar *summary = summaries + get_group_id(0) * (SUMMARY_HEADER + 3 * OUTPUTS);
    for (int i = 0; i < TALLIED_OUTPUTS; i++) {
        struct moments own = moments_of_sums(count, FIRST_LANE(shifts[i]), sum_of_lanes(sums[i]),
                                             sum_of_lanes(squares[i]));
        struct moments block = merge_group(shared, own);
        if (item == 0)
            ((__global struct moments *)(summary + SUMMARY_HEADER))[i] = block;
    }
    for (int i = 0; item == 0 && i < SUMMARY_HEADER; i++)
        summary[i] = failures[i];
}
