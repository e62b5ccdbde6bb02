/* The routines that take a launch's values to summaries, and those to a tally. Each names its
 * arrays, and says what an item is. */

enum reduction_routine {
    REDUCE_WIDEN,
    REDUCE_ADD_SOURCE,
    REDUCE_DIGEST,
    REDUCE_COUNT_FAILURES,
    REDUCE_ANY_FAILURE,
    REDUCE_LEAVES,
    REDUCE_FOLD,
    REDUCE_PUSH,
    REDUCE_TAILS,
    REDUCE_FIND_SLOTS,
    REDUCE_STRETCH_SLOTS,
    REDUCE_COUNT_VALUES,
    REDUCE_LIST_SLOTS,
    REDUCE_COUNT_LIST,
};

/* Subtrees are made in parallel up to FOLDS times this height. */
#define FOLD_HEIGHT 5
#define FOLDS 2

struct reduction_task {
    uint64_t routine;
    uint64_t paths;                /* of a row */
    uint64_t first, blocks, place; /* some blocks of a row, and where in its launch they start */
    uint64_t columns, count;
    uint64_t source_columns, source_place, first_summand, summands;
    uint64_t width, is_antithetic, height, begin; /* of a tally, which starts at the block `begin` */
    uint64_t first_output, limit;                 /* of sketches */
};

INLINE GLOBAL double *summary_in(const struct reduction_task *task, GLOBAL void *summaries, size_t block)
{
    return (GLOBAL double *)summaries + (task->place + block) * summary_size(task->columns);
}

INLINE size_t first_value(const struct reduction_task *task, size_t block, size_t column)
{
    return ((task->place + block) * task->columns + column) * BLOCK_PATHS;
}

INLINE GLOBAL double *values_in(const struct reduction_task *task, GLOBAL void *values, size_t block, size_t column)
{
    return values ? (GLOBAL double *)values + first_value(task, block, column) : 0;
}

/* By teams, for each BLOCK_PATHS of `count` numbers. */
INLINE void widen(const struct reduction_task *task, GLOBAL const float *from, GLOBAL double *to, size_t item)
{
    const size_t first = item * BLOCK_PATHS, count = task->count - first < BLOCK_PATHS ? task->count - first : BLOCK_PATHS;
    EACH(i, count)
        to[first + i] = from[first + i];
}

/* By teams, for each block and each of a group's `count` columns. Values or the source's summaries
 * may be missing. */
INLINE void add_source(const struct reduction_task *task, GLOBAL void *summaries, GLOBAL void *values,
                       GLOBAL const double *source_summaries, GLOBAL const double *source_values,
                       GLOBAL const struct summand *summands, size_t item)
{
    const size_t block = item / task->count, column = item % task->count, its = task->source_place + block;
    GLOBAL double *summary = summary_in(task, summaries, block);
    GLOBAL const double *source = source_summaries ? source_summaries + its * summary_size(task->source_columns) : 0;
    if (!values && column == 0 && LEADS_TEAM && summary[SUMMARY_FAILURES] == 0)
        for (size_t i = 0; source && i < SUMMARY_HEADER; i++)
            summary[i] = source[i];
    for (size_t i = 0; i < task->summands; i++) {
        const struct summand summand = summands[task->first_summand + i];
        if (task->first + block < summand.first_block)
            continue;
        if (summand.is_whole && source && LEADS_TEAM)
            digests_of(summary)[summand.to + column] = digests_of(source)[summand.from + column];
        if (values)
            add_values(summand, summand.thresholds ? ((GLOBAL const double *)summands)[summand.thresholds + column] : 0,
                       source_values + (its * task->source_columns + summand.from + column) * BLOCK_PATHS,
                       values_in(task, values, block, summand.to + column));
    }
}

/* For each block and column whose digest is still all zeros. Without values, they count as 0. */
INLINE void digest_column(const struct reduction_task *task, GLOBAL void *summaries, GLOBAL void *values, size_t item)
{
    const size_t block = item / task->columns, column = item % task->columns;
    const size_t count = paths_in_block(task->paths, task->first + block);
    GLOBAL struct digest *digest = digests_of(summary_in(task, summaries, block)) + column;
    if (digest->moments.count == 0 && values)
        digest_values(values_in(task, values, block, column), count, digest);
    else if (digest->moments.count == 0)
        digest_zeros(count, digest);
}

/* For each block, column and one of `width` moments. */
INLINE void make_leaf(const struct reduction_task *task, GLOBAL void *summaries, GLOBAL void *values,
                      GLOBAL struct moments *nodes, GLOBAL double *reaches, size_t item)
{
    const size_t place = item % task->width, leaf = item / task->width;
    const size_t block = leaf / task->columns, column = leaf % task->columns;
    GLOBAL const struct digest *digest = digests_of(summary_in(task, summaries, block)) + column;
    nodes[item] = leaf_moments(digest, values_in(task, values, block, column), task->is_antithetic, place, task->width);
    for (size_t side = 0; place == 0 && side < SIDES; side++)
        reaches[leaf * SIDES + side] = digest_reach(digest, side);
}

/* Of the subtree that folding has left in a block's node. */
INLINE unsigned folded_height(const struct reduction_task *task, size_t block)
{
    const unsigned folds = subtree_height(task->first + block, task->first + task->blocks) / FOLD_HEIGHT;
    return (folds < FOLDS ? folds : FOLDS) * FOLD_HEIGHT;
}

/* For each whole subtree of `height`, column and moments. It goes into its first block's node. */
INLINE void fold_nodes(const struct reduction_task *task, GLOBAL struct moments *nodes, GLOBAL double *reaches, size_t item)
{
    const size_t size = task->columns * task->width, span = (size_t)1 << task->height, gap = span >> FOLD_HEIGHT;
    const size_t block = (0 - task->first) % span + item / size * span, place = item % size;
    GLOBAL struct moments *own = nodes + block * size + place;
    for (size_t step = gap; step < span; step *= 2)
        for (size_t i = 0; i < span; i += 2 * step)
            own[i * size] = moments_merge(own[i * size], own[(i + step) * size]);
    GLOBAL double *reach = reaches + (block * task->columns + place / task->width) * SIDES;
    for (size_t i = gap; place % task->width == 0 && i < span; i += gap)
        for (size_t side = 0; side < SIDES; side++)
            reach[side] = fmax(reach[side], reach[i * task->columns * SIDES + side]);
}

/* For each column and moments. */
INLINE void push_nodes(const struct reduction_task *task, GLOBAL const struct moments *nodes, GLOBAL struct moments *kept,
                       size_t item)
{
    const size_t size = task->columns * task->width;
    for (size_t block = 0; block < task->blocks; block += (size_t)1 << folded_height(task, block))
        push_subtree(kept + item, size, task->begin, task->first + block, folded_height(task, block),
                     nodes[block * size + item]);
}

/* For each column and side. A subtree that does not reach the tail is passed over whole. */
INLINE void extend_tail(const struct reduction_task *task, GLOBAL void *summaries, GLOBAL const double *reaches,
                        GLOBAL struct tail *tails, size_t item)
{
    for (size_t block = 0; block < task->blocks;) {
        if (reaches[block * task->columns * SIDES + item] > tail_bar(tails + item))
            tail_add(tails + item, digests_of(summary_in(task, summaries, block++)) + item / SIDES, item % SIDES);
        else
            block += (size_t)1 << folded_height(task, block);
    }
}

/* Copies a slot that is in use to the list, and its two ends as values. */
INLINE void list_slot(GLOBAL const struct slot *slot, GLOBAL struct slot *list, GLOBAL double *ends, GLOBAL uint32_t *count)
{
    if (!slot->least)
        return;
    const size_t place = atomic_add(count, 1);
    list[place] = *slot;
    ends[2 * place] = key_value(slot->least);
    ends[2 * place + 1] = key_value(slot->greatest);
}

/* Of `count` outputs, from `first_output` on. Those on values are by teams, for each block, and the
 * others for each slot. The arrays are the values, the heads, the slots, and a list with its count. */
INLINE void run_on_slots(const struct reduction_task *task, GLOBAL void *const *arrays, size_t item)
{
    const size_t output = task->first_output + item % task->count, index = item / task->count;
    const struct slots slots = {(GLOBAL struct slots_head *)arrays[1] + output,
                                (GLOBAL struct slot *)arrays[2] + output * 2 * task->limit, task->limit,
                                (GLOBAL const double *)arrays[0]};
    /* A list's ends are one column, whichever output's they are. */
    const size_t first = first_value(task, index, task->columns > 1 ? output : 0);
    const size_t count = paths_in_block(task->paths, task->first + index);
    if (task->routine == REDUCE_LIST_SLOTS) {
        list_slot(slots.items + index, arrays[3], arrays[0], arrays[4]);
    } else if (task->routine == REDUCE_FIND_SLOTS) {
        const unsigned dropped_bits = slots.head->dropped_bits;
        EACH(i, count)
            find_slot(slots, (uint32_t)(first + i), dropped_bits);
    } else if (slots_overflow(slots)) {
        return;
    } else if (task->routine == REDUCE_STRETCH_SLOTS) {
        stretch_slot(slots, slots.items + index);
    } else if (task->routine == REDUCE_COUNT_LIST) {
        count_slot(slots, (GLOBAL const struct slot *)arrays[3] + index);
    } else {
        count_values(slots, first, count);
    }
}

INLINE void run_reduction(const struct reduction_task *task, GLOBAL void *const *arrays, size_t item)
{
    switch (task->routine) {
    case REDUCE_WIDEN:
        widen(task, arrays[0], arrays[1], item);
        break;
    case REDUCE_ADD_SOURCE:
        add_source(task, arrays[0], arrays[1], arrays[2], arrays[3], arrays[4], item);
        break;
    case REDUCE_DIGEST:
        digest_column(task, arrays[0], arrays[1], item);
        break;
    case REDUCE_COUNT_FAILURES: /* for each block */
        find_failures(values_in(task, arrays[1], item, 0), task->columns, paths_in_block(task->paths, task->first + item),
                      summary_in(task, arrays[0], item));
        break;
    case REDUCE_ANY_FAILURE: /* for each block */
        if (summary_in(task, arrays[0], item)[SUMMARY_FAILURES] != 0)
            atomic_add((GLOBAL uint32_t *)arrays[1], 1);
        break;
    case REDUCE_LEAVES:
        make_leaf(task, arrays[0], arrays[1], arrays[2], arrays[3], item);
        break;
    case REDUCE_FOLD:
        fold_nodes(task, arrays[0], arrays[1], item);
        break;
    case REDUCE_PUSH:
        push_nodes(task, arrays[0], arrays[1], item);
        break;
    case REDUCE_TAILS:
        extend_tail(task, arrays[0], arrays[1], arrays[2], item);
        break;
    default:
        run_on_slots(task, arrays, item);
    }
}

#ifdef __OPENCL_VERSION__
ROUTINE_KERNEL(struct reduction_task, run_reduction)
#endif
