/* Weighing and resampling, for some islands at one date.
 *
 * Weights are whole numbers up to 2^40, so their sums are exact. A particle's share of the slots then
 * follows from its sum alone, and each slot's ancestor from those shares, whichever way it is found.
 * The arrays are a launch's values, the room, the next columns, the kept values and the records. */

enum filter_routine {
    FILTER_START,    /* by teams, for each block: the values become the columns */
    FILTER_GREATEST, /* for each block */
    FILTER_WEIGH,    /* by teams, for each block. A team of one goes on to sum it. */
    FILTER_SUM,      /* for each block */
    FILTER_SHARE,    /* for each island */
    FILTER_RESAMPLE, /* by teams, for each block */
    FILTER_ISLAND,   /* by teams of one, for each island: all from FILTER_GREATEST to here */
    FILTER_COPY,     /* by teams, for each block: the states of ancestors that the host has chosen */
    FILTER_KEEP,     /* by teams, for each island and BLOCK_PATHS of those that it keeps */
};

#define WEIGHT_BITS 40
/* A weight of 2 to this power, against the greatest, is rounded to 0. */
#define LEAST_TWOS (-42.0F)

enum { HAS_NAN_DENSITY = 1, HAS_INFINITE_DENSITY = 2, HAS_NAN_VALUE = 4 };

struct filter_task {
    uint64_t routine, is_alone, is_single;
    uint64_t islands, blocks; /* the second of one island */
    uint64_t state, width;    /* the values are so many numbers of each, and then the log density */
    uint64_t first_island, date, dates, seed;
    /* So many are kept of an island, whose table starts at `place` and every `size` after it. */
    uint64_t kept, place, size, stride;
};

/* What an island's weights were at a date. */
struct weighing {
    double greatest; /* log density */
    double sum, squares; /* of the weights, over the greatest */
    uint64_t flaws;
};

struct block_weights {
    double greatest;
    uint64_t flaws, sum, squares; /* of the weights' upper halves */
    double before, scale;         /* the sum of the island's earlier blocks, and its slots for each unit */
    uint32_t first_slot, end_slot;
};

/* The room has each of these in turn. A sum is over the block so far, and has the bits of ALL_WHOLE
 * added, which make it a double. */
struct filter_room {
    GLOBAL uint64_t *sums;
    GLOBAL struct block_weights *blocks;
    GLOBAL uint32_t *ancestors; /* within the island */
};

INLINE size_t filter_room_size(size_t blocks)
{
    return blocks * (BLOCK_PATHS * (sizeof(uint64_t) + sizeof(uint32_t)) + sizeof(struct block_weights));
}

INLINE struct filter_room room_of(const struct filter_task *task, GLOBAL void *bytes)
{
    const size_t blocks = task->islands * task->blocks;
    struct filter_room room;
    room.sums = (GLOBAL uint64_t *)bytes;
    room.blocks = (GLOBAL struct block_weights *)(room.sums + blocks * BLOCK_PATHS);
    room.ancestors = (GLOBAL uint32_t *)(room.blocks + blocks);
    return room;
}

INLINE GLOBAL const double *column_in(const struct filter_task *task, GLOBAL const double *values, size_t block,
                                      size_t column)
{
    return values + (block * (task->state + task->width + 1) + column) * BLOCK_PATHS;
}

/* It belongs to the seed, the island and the date. */
INLINE double uniform_for(const struct filter_task *task, size_t island, uint64_t purpose)
{
    const uint64_t word = scatter(scatter(scatter(task->seed + purpose) + task->first_island + island) + task->date);
    return ((double)(uint32_t)(word >> 33) + 0.5) * 0x1p-31;
}

INLINE void find_greatest(const struct filter_task *task, GLOBAL const double *values, size_t block,
                          GLOBAL struct block_weights *weights)
{
    GLOBAL const double *densities = column_in(task, values, block, task->state + task->width);
    GLOBAL const double *numbers = column_in(task, values, block, task->state);
    double greatest[STRANDS];
    uint64_t without_density = 0, without_value = 0;
    for (size_t i = 0; i < STRANDS; i++)
        greatest[i] = -INFINITE;
    for (size_t first = 0; first < BLOCK_PATHS; first += STRANDS)
        UNROLLED for (size_t i = 0; i < STRANDS; i++)
            greatest[i] = densities[first + i] > greatest[i] ? densities[first + i] : greatest[i];
    for (size_t i = 1; i < STRANDS; i++)
        greatest[0] = greatest[i] > greatest[0] ? greatest[i] : greatest[0];
    /* Only a NaN's bits pass those of infinity, and so carry into the sign. */
    INTERLEAVED for (size_t i = 0; i < BLOCK_PATHS; i++)
        without_density |= as_pattern(fabs(densities[i])) + FRACTION_BITS;
    INTERLEAVED for (size_t i = 0; i < task->width * BLOCK_PATHS; i++)
        without_value |= as_pattern(fabs(numbers[i])) + FRACTION_BITS;
    weights->greatest = greatest[0];
    weights->flaws = (without_density >> 63) * HAS_NAN_DENSITY + (without_value >> 63) * HAS_NAN_VALUE +
                     (greatest[0] == INFINITE) * HAS_INFINITE_DENSITY;
}

INLINE double greatest_of_island(const struct filter_task *task, GLOBAL const struct block_weights *blocks)
{
    double greatest = -INFINITE;
    for (size_t i = 0; i < task->blocks; i++)
        greatest = blocks[i].greatest > greatest ? blocks[i].greatest : greatest;
    return greatest;
}

/* 2^x, to seven digits, for x up to 1/2 in size. Taylor's series is exact at 0. */
INLINE float power_of_two(float x)
{
    const float square = x * x, low = single_fma(x, 0.693147181F, 1.0F);
    const float middle = single_fma(x, 0.0555041087F, 0.240226507F);
    const float high = single_fma(square, 0.000154035304F, single_fma(x, 0.00133335581F, 0.00961812911F));
    return single_fma(square * square, high, single_fma(square, middle, low));
}

/* Single precision is twice as quick, and its error is far below the noise of any filter. */
INLINE void weigh(GLOBAL const double *restrict densities, double greatest, GLOBAL uint64_t *restrict weights)
{
    const float rounder = 0x1.8p23F + WEIGHT_BITS;
    INTERLEAVED EACH(i, BLOCK_PATHS) {
        const float gap = (float)(densities[i] - greatest) * 1.44269504F;
        const float twos = gap > LEAST_TWOS ? gap : LEAST_TWOS, shifted = twos + rounder;
        const float weight = as_single(as_halves(power_of_two(twos - (shifted - rounder))) + (as_halves(shifted) << 23));
        weights[i] = as_pattern((double)weight + ALL_WHOLE) & FRACTION_BITS;
    }
}

INLINE void sum_weights(GLOBAL uint64_t *restrict sums, GLOBAL struct block_weights *block)
{
    uint64_t sum = as_pattern(ALL_WHOLE), squares = 0;
    for (size_t i = 0; i < BLOCK_PATHS; i++) {
        const uint32_t upper = (uint32_t)((sums[i] + (1 << (WEIGHT_BITS / 2 - 1))) >> WEIGHT_BITS / 2);
        squares += (uint64_t)upper * upper;
    }
    for (size_t first = 0; first < BLOCK_PATHS; first += STRANDS)
        UNROLLED for (size_t i = 0; i < STRANDS; i++)
            sums[first + i] = sum += sums[first + i];
    block->sum = sum & FRACTION_BITS;
    block->squares = squares;
}

/* Slot j takes the particle that (j + 1 - u) / N of the whole falls on. So the whole part of this is
 * the count of slots that a sum of weights takes. */
INLINE double slots_below(double sum, double scale, double u)
{
    return sum * scale + u;
}

/* Deals the slots to the blocks. If no particle has any weight, the run fails, but they are dealt. */
INLINE void share_slots(const struct filter_task *task, GLOBAL struct block_weights *blocks, double u,
                        GLOBAL struct weighing *record)
{
    const double slots = (double)(task->blocks * BLOCK_PATHS);
    uint64_t total = 0, squares = 0, flaws = 0, before = 0;
    for (size_t i = 0; i < task->blocks; i++) {
        total += blocks[i].sum;
        squares += blocks[i].squares;
        flaws |= blocks[i].flaws;
    }
    const double scale = total ? slots / (double)total : 0;
    for (size_t i = 0; i < task->blocks; i++) {
        blocks[i].before = (double)before;
        blocks[i].scale = scale;
        blocks[i].first_slot = i ? blocks[i - 1].end_slot : 0;
        before += blocks[i].sum;
        blocks[i].end_slot = (uint32_t)(before == total ? slots : fmin(slots_below((double)before, scale, u), slots));
    }
    record->greatest = greatest_of_island(task, blocks);
    record->sum = (double)total / (double)((uint64_t)1 << WEIGHT_BITS);
    record->squares = (double)squares / (double)((uint64_t)1 << WEIGHT_BITS);
    record->flaws = flaws;
}

/* Where the slots of the particle with that sum end. Rounding gives none to one of no weight. */
INLINE int end_of_slots(struct block_weights block, double whole_sum, uint64_t sum, double u)
{
    const double own = as_real(sum) - ALL_WHOLE, last = (double)(int)block.end_slot;
    const double end = slots_below(block.before + own, block.scale, u);
    return (int)(own == whole_sum ? last : end < last ? end : last);
}

INLINE void copy_state(const struct filter_task *task, GLOBAL const double *restrict values, GLOBAL void *restrict columns,
                       size_t island, size_t slot_block, size_t first, size_t end, GLOBAL const uint32_t *restrict ancestors)
{
    const size_t gap = task->state + task->width;
    for (size_t column = 0; column < task->state; column++) {
        GLOBAL const double *from = column_in(task, values, island * task->blocks, column);
        const size_t place = ((island * task->blocks + slot_block) * task->state + column) * BLOCK_PATHS + first;
        GLOBAL const uint32_t *own = ancestors + slot_block * BLOCK_PATHS + first;
        const size_t count = end - first;
        if (task->is_single) {
            EACH(i, count)
                ((GLOBAL float *)columns)[place + i] = (float)from[own[i] + (own[i] & -BLOCK_PATHS) * gap];
        } else {
            EACH(i, count)
                ((GLOBAL double *)columns)[place + i] = from[own[i] + (own[i] & -BLOCK_PATHS) * gap];
        }
    }
}

/* One work-item fills the slots of a block's particles, with no branch that could go either way: each
 * marks its first slot, unless the next one does too, and the marks are then carried forward. */
INLINE void merge_block(struct block_weights block, GLOBAL const uint64_t *restrict sums, uint32_t first_particle, double u,
                        GLOBAL uint32_t *restrict ancestors)
{
    const double whole_sum = (double)block.sum;
    int ends[BLOCK_PATHS];
    INTERLEAVED for (size_t i = 0; i < BLOCK_PATHS; i++)
        ends[i] = end_of_slots(block, whole_sum, sums[i], u);
    GLOBAL uint32_t *own = ancestors + block.first_slot;
    const size_t count = block.end_slot - block.first_slot;
    size_t takers = BLOCK_PATHS;
    while (takers > 1 && (uint32_t)ends[takers - 2] == block.end_slot)
        takers--;
    for (size_t i = 0; i < count; i++)
        own[i] = first_particle;
    UNROLLED_BY_FOUR for (uint32_t i = 1; i < takers; i++)
        ancestors[(uint32_t)ends[i - 1]] = first_particle + i;
    uint32_t latest = first_particle;
    UNROLLED_BY_FOUR for (size_t i = 0; i < count; i++)
        own[i] = latest = own[i] > latest ? own[i] : latest;
}

INLINE uint32_t bisect(const struct filter_task *task, GLOBAL const struct block_weights *blocks,
                       GLOBAL const uint64_t *sums, uint32_t slot, double u)
{
    size_t block = 0, particle = 0;
    for (size_t left = task->blocks; left > 1; left -= left / 2)
        block += blocks[block + left / 2].first_slot <= slot ? left / 2 : 0;
    const struct block_weights own = blocks[block];
    for (size_t half_span = BLOCK_PATHS / 2; half_span; half_span /= 2)
        particle += (uint32_t)end_of_slots(own, (double)own.sum, sums[block * BLOCK_PATHS + particle + half_span - 1], u) <= slot
                        ? half_span
                        : 0;
    return (uint32_t)(block * BLOCK_PATHS + particle);
}

INLINE void resample(const struct filter_task *task, GLOBAL const double *values, struct filter_room room,
                     GLOBAL void *columns, size_t item)
{
    const size_t island = item / task->blocks, block = item % task->blocks, start = island * task->blocks;
    const double u = uniform_for(task, island, 0);
    GLOBAL uint32_t *ancestors = room.ancestors + start * BLOCK_PATHS;
    if (!task->is_alone) {
        EACH(i, BLOCK_PATHS)
            ancestors[block * BLOCK_PATHS + i] =
                bisect(task, room.blocks + start, room.sums + start * BLOCK_PATHS, (uint32_t)(block * BLOCK_PATHS + i), u);
        copy_state(task, values, columns, island, block, 0, BLOCK_PATHS, ancestors);
        return;
    }
    const struct block_weights own = room.blocks[item];
    merge_block(own, room.sums + item * BLOCK_PATHS, (uint32_t)(block * BLOCK_PATHS), u, ancestors);
    for (size_t first = own.first_slot; first < own.end_slot; first += BLOCK_PATHS - first % BLOCK_PATHS) {
        const size_t left = own.end_slot - (first - first % BLOCK_PATHS);
        copy_state(task, values, columns, island, first / BLOCK_PATHS, first % BLOCK_PATHS,
                   left < BLOCK_PATHS ? left : BLOCK_PATHS, ancestors);
    }
}

/* They are evenly spaced among the slots, from a random start. */
INLINE void keep_values(const struct filter_task *task, GLOBAL const double *values, struct filter_room room,
                        GLOBAL double *kept, size_t item)
{
    const size_t parts = blocks_for(task->kept), island = item / parts, first = item % parts * BLOCK_PATHS;
    const size_t slots = task->blocks * BLOCK_PATHS, count = paths_in_block(task->kept, item % parts);
    const size_t start = (size_t)(uniform_for(task, island, 1) * (double)slots);
    EACH(i, count) {
        const size_t slot = task->kept == slots ? first + i : ((first + i) * slots + start) / task->kept;
        const size_t ancestor = room.ancestors[island * slots + slot];
        for (size_t number = 0; number < task->width; number++)
            kept[task->place + island * task->size + (first + i) * task->stride + number] = column_in(
                task, values, island * task->blocks + ancestor / BLOCK_PATHS, task->state + number)[ancestor % BLOCK_PATHS];
    }
}

INLINE void start_columns(const struct filter_task *task, GLOBAL const double *values, GLOBAL void *columns, size_t block)
{
    const size_t count = task->state * BLOCK_PATHS;
    EACH(i, count) {
        if (task->is_single)
            ((GLOBAL float *)columns)[block * count + i] = (float)values[block * count + i];
        else
            ((GLOBAL double *)columns)[block * count + i] = values[block * count + i];
    }
}

INLINE void run_routine(const struct filter_task *task, uint64_t routine, GLOBAL void *const *arrays, size_t item)
{
    GLOBAL const double *values = (GLOBAL const double *)arrays[0];
    const struct filter_room room = room_of(task, arrays[1]);
    if (routine == FILTER_WEIGH)
        weigh(column_in(task, values, item, task->state + task->width),
              greatest_of_island(task, room.blocks + (item - item % task->blocks)), room.sums + item * BLOCK_PATHS);
    if (routine == FILTER_SUM || (routine == FILTER_WEIGH && task->is_alone))
        sum_weights(room.sums + item * BLOCK_PATHS, room.blocks + item);
    else if (routine == FILTER_START)
        start_columns(task, values, arrays[2], item);
    else if (routine == FILTER_GREATEST)
        find_greatest(task, values, item, room.blocks + item);
    else if (routine == FILTER_SHARE)
        share_slots(task, room.blocks + item * task->blocks, uniform_for(task, item, 0),
                    (GLOBAL struct weighing *)arrays[4] + task->date * task->islands + item);
    else if (routine == FILTER_RESAMPLE)
        resample(task, values, room, arrays[2], item);
    else if (routine == FILTER_COPY)
        copy_state(task, values, arrays[2], item / task->blocks, item % task->blocks, 0, BLOCK_PATHS,
                   room.ancestors + (item - item % task->blocks) * BLOCK_PATHS);
    else if (routine == FILTER_KEEP)
        keep_values(task, values, room, (GLOBAL double *)arrays[3], item);
}

INLINE void run_filter(const struct filter_task *task, GLOBAL void *const *arrays, size_t item)
{
    const bool is_whole = task->routine == FILTER_ISLAND;
    const uint64_t last = is_whole ? FILTER_RESAMPLE : task->routine;
    for (uint64_t routine = is_whole ? FILTER_GREATEST : last; routine <= last; routine++) {
        const size_t count = !is_whole || routine == FILTER_SHARE ? 1 : routine == FILTER_SUM ? 0 : task->blocks;
        for (size_t i = 0; i < count; i++)
            run_routine(task, routine, arrays, item * count + i);
    }
}

#ifdef __OPENCL_VERSION__
ROUTINE_KERNEL(struct filter_task, run_filter)
#endif
