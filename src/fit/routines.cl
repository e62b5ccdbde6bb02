/* Every pass that training makes over its paths. The arrays are the workspace, the kept columns and
 * a launch's values. Each routine says what an item is, and which fields of its task it takes. */

enum fit_routine {
    FIT_MEASURE,    /* a column: `table` of `width` */
    FIT_STORE,      /* by teams, a block and column: the same, from the path `first` on */
    FIT_DIGEST,     /* a block: of the column `table`, `to` */
    FIT_SELECT,     /* a chunk: `table` of `width`, to its own part of `from`, with its count in `other` */
    FIT_SUM_COUNTS, /* the whole: `other` */
    FIT_GATHER,     /* by teams, a chunk: after those, to `places`, and `to` in vectors of `size` */
    FIT_RANGE,      /* a run: `from`, `to` */
    FIT_SURVEY,     /* a run: the same, within `bounds`, with `factor` as the scale */
    FIT_EXTREMES,   /* a run: of `factor` times `from`, `to`, where the target `other` is not `value` */
    FIT_LOAD,       /* by teams, a chunk: the design `table`, from the observation `first`, on the sheets `other` */
    FIT_DOTS,       /* a chunk and moment: the same, `to` its own sums */
    FIT_HATS,       /* by teams, a chunk: the same */
    FIT_ADD_SUMS,   /* by teams, a few sums: of `width` chunks' `size` each, `from`, `to` */
    FIT_PREDICT,    /* by teams, a chunk: as for loading, `to` */
    /* The rest are by teams, for a chunk, and work on each observation alone. */
    FIT_CLAMP,    /* `to`, within `bounds` */
    FIT_SIDES,    /* `from`, in units of `factor` below and above `value`: `to` and `other` */
    FIT_ROOTS,    /* `to`, from a logarithm within `bounds`, to the power `factor` */
    FIT_WEIGH,    /* `to`, times `other` */
    FIT_GAINS,    /* the `cashflows` at `places`, less the payoffs `from`: `to` */
    FIT_HAND_ON,  /* the same, with the roots `other`, up to a spread of `factor` */
    FIT_EXERCISE, /* the same, where the gain `to` is none, or everywhere without one */
};

#define SUMS_OF_AN_ITEM 32

struct fit_task {
    uint64_t routine, count; /* of the paths or observations */
    uint64_t from, to, other, table, places, cashflows;
    uint64_t first, width, size;
    struct range bounds;
    double factor, value;
};

INLINE size_t length_within(size_t count, size_t first, size_t most)
{
    return count - first < most ? count - first : most;
}

INLINE void run_on_columns(const struct fit_task *task, GLOBAL double *room, GLOBAL char *kept,
                           GLOBAL const double *values, size_t item)
{
    GLOBAL struct column *columns = (GLOBAL struct column *)(room + task->table);
    GLOBAL uint32_t *counts = (GLOBAL uint32_t *)(room + task->other);
    GLOBAL uint32_t *listed = (GLOBAL uint32_t *)(room + task->from);
    switch (task->routine) {
    case FIT_MEASURE:
        measure_column(columns + item, values + item * BLOCK_PATHS, length_within(task->count, 0, BLOCK_PATHS));
        break;
    case FIT_STORE:
        store_block(columns[item % task->width], kept, task->first + item / task->width * BLOCK_PATHS,
                    values + item * BLOCK_PATHS);
        break;
    case FIT_DIGEST:
        digest_values((GLOBAL const double *)(kept + columns->place) + item * BLOCK_PATHS, paths_in_block(task->count, item),
                      (GLOBAL struct digest *)(room + task->to) + item);
        break;
    case FIT_SELECT:
        counts[item] = select_paths(columns, task->width, kept, item * CHUNK, length_within(task->count, item * CHUNK, CHUNK),
                                    listed + item * CHUNK);
        break;
    case FIT_SUM_COUNTS:
        sum_counts(counts, (task->count + CHUNK - 1) / CHUNK);
        break;
    default: {
        const size_t first = counts[item], count = counts[item + 1] - first;
        GLOBAL uint32_t *restrict places = (GLOBAL uint32_t *)(room + task->places) + first;
        EACH(i, count)
            places[i] = listed[item * CHUNK + i];
        for (size_t index = 0; index < task->width; index++)
            gather_column(columns[index], kept, listed + item * CHUNK, count, room + task->to + index * task->size + first);
    }
    }
}

INLINE void run_on_run(const struct fit_task *task, GLOBAL double *room, size_t item)
{
    const size_t first = item * SURVEY_RUN, count = length_within(task->count, first, SURVEY_RUN);
    GLOBAL const double *numbers = room + task->from + first, *targets = room + task->other + first;
    if (task->routine != FIT_EXTREMES) {
        ((GLOBAL struct survey *)(room + task->to))[item] =
            task->routine == FIT_RANGE ? survey_range(numbers, count) : survey_numbers(numbers, count, task->bounds, task->factor);
        return;
    }
    GLOBAL struct extremes *extremes = (GLOBAL struct extremes *)(room + task->to) + item;
    extremes_start(extremes);
    for (size_t i = 0; i < count; i++)
        if (targets[i] != task->value)
            extremes_offer(extremes, task->factor * numbers[i], targets[i]);
}

/* The chunks are added in order, however many come at a time. */
INLINE void add_sums(const struct fit_task *task, GLOBAL double *room, size_t item)
{
    const size_t first = item * SUMS_OF_AN_ITEM, count = length_within(task->size, first, SUMS_OF_AN_ITEM);
    GLOBAL double *restrict sums = room + task->to + first;
    GLOBAL const double *restrict parts = room + task->from + first;
    if (task->width == 1) {
        EACH(i, count)
            sums[i] += parts[i];
        return;
    }
    EACH(i, count) {
        double sum = sums[i];
        for (size_t chunk = 0; chunk < task->width; chunk++)
            sum += parts[chunk * task->size + i];
        sums[i] = sum;
    }
}

INLINE void run_on_sheet(const struct fit_task *task, GLOBAL double *room, size_t item)
{
    GLOBAL const struct design_table *design = (GLOBAL const struct design_table *)(room + task->table);
    const size_t chunk = task->routine == FIT_DOTS ? (uint32_t)item / (uint32_t)design->moment_count : item;
    const size_t first = task->first + chunk * CHUNK, length = length_within(task->count, first, CHUNK);
    GLOBAL double *sheet = room + task->other + chunk * design->sheet_size;
    GLOBAL double *sums = room + task->to + chunk * task->size;
    if (task->routine == FIT_DOTS) {
        const size_t index = item - chunk * design->moment_count;
        const struct row_pair pair = ((GLOBAL const struct row_pair *)(room + design->moments))[index];
        sums[index] = dot_rows(sheet + pair.left * CHUNK, sheet + pair.right * CHUNK);
    } else if (task->routine == FIT_LOAD) {
        load_sheet(design, room, first, length, sheet);
    } else if (task->routine == FIT_HATS) {
        add_hats(design, room, length, sheet, sums + design->moment_count);
    } else {
        predict_chunk(design, room, first, sheet, room + task->to + first);
    }
}

INLINE void run_on_cashflows(const struct fit_task *task, GLOBAL double *room, size_t first, size_t count)
{
    GLOBAL const uint32_t *places = (GLOBAL const uint32_t *)(room + task->places) + first;
    GLOBAL const double *payoffs = room + task->from + first, *roots = room + task->other + first;
    GLOBAL double *restrict cashflows = room + task->cashflows, *gains = room + (task->to ? task->to : task->from) + first;
    if (task->routine == FIT_GAINS) {
        EACH(i, count)
            gains[i] = cashflows[places[i]] - payoffs[i];
    } else if (task->routine == FIT_HAND_ON) {
        EACH(i, count) {
            const double fitted = payoffs[i] + gains[i] / roots[i];
            cashflows[places[i]] = fitted + lesser(1, task->factor * roots[i]) * (cashflows[places[i]] - fitted);
        }
    } else {
        /* A branch would go either way at random. */
        EACH(i, count) {
            const uint64_t stops = 0 - (uint64_t)((task->to == 0) | (gains[i] <= 0));
            cashflows[places[i]] = as_real((as_pattern(payoffs[i]) & stops) | (as_pattern(cashflows[places[i]]) & ~stops));
        }
    }
}

INLINE void run_on_each(const struct fit_task *task, GLOBAL double *room, size_t item)
{
    const size_t first = item * CHUNK, count = length_within(task->count, first, CHUNK);
    GLOBAL double *to = room + task->to + first, *other = room + task->other + first;
    GLOBAL const double *from = room + task->from + first;
    if (task->routine >= FIT_GAINS) {
        run_on_cashflows(task, room, first, count);
    } else if (task->routine == FIT_SIDES) {
        EACH(i, count) {
            const double distance = real_log(1 + fabs(from[i] - task->value) / task->factor);
            other[i] = from[i] > task->value ? distance : 0;
            to[i] = from[i] > task->value ? 0 : distance;
        }
    } else if (task->routine == FIT_WEIGH) {
        EACH(i, count)
            to[i] *= other[i];
    } else {
        EACH(i, count)
            to[i] = greater(task->bounds.lowest, lesser(task->bounds.highest, to[i]));
        const size_t roots = task->routine == FIT_ROOTS ? count : 0;
        EACH(i, roots)
            to[i] = real_exp(task->factor * to[i]);
    }
}

INLINE void run_fit(const struct fit_task *task, GLOBAL void *const *arrays, size_t item)
{
    if (task->routine <= FIT_GATHER)
        run_on_columns(task, arrays[0], arrays[1], arrays[2], item);
    else if (task->routine <= FIT_EXTREMES)
        run_on_run(task, arrays[0], item);
    else if (task->routine == FIT_ADD_SUMS)
        add_sums(task, arrays[0], item);
    else if (task->routine <= FIT_PREDICT)
        run_on_sheet(task, arrays[0], item);
    else
        run_on_each(task, arrays[0], item);
}

#ifdef __OPENCL_VERSION__
ROUTINE_KERNEL(struct fit_task, run_fit)
#endif
