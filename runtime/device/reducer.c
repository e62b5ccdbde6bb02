#include "device/reducer.h"

#include <stdlib.h>

static size_t sketch_count(const struct tally *tally)
{
    return tally->sketches ? tally->request->outputs : 0;
}

static size_t slot_count(const struct tally *tally)
{
    return tally->sketches ? 2 * tally->sketches->limit : 0;
}

static size_t slots_size(const struct tally *tally)
{
    return slot_count(tally) * sizeof(struct slot);
}

static size_t tails_size(const struct tally *tally)
{
    return request_columns(tally->request) * sizeof(struct tails);
}

static size_t subtree_bytes(const struct tally *tally)
{
    return tally_subtree_size(tally) * sizeof(struct moments);
}

bool reducer_fits(const struct site *site, const struct tally *tally)
{
    return !site->session || fmax((double)sketch_count(tally) * (double)slots_size(tally),
                                  (double)(tally_subtree_places(tally) * subtree_bytes(tally))) <=
                                 (double)device_room(site->session->device);
}

static void reserve_zeros(struct site *site, struct array *array, size_t size)
{
    site_reserve(site, array, size, 0);
    site_zero(site, array, 0, size);
}

void reducer_start(struct reducer *reducer, struct site *site, struct tally *tally)
{
    *reducer = (struct reducer){.site = site, .tally = tally};
    size_t sketches = sketch_count(tally);
    site_reserve(site, &reducer->subtrees, tally_subtree_places(tally) * subtree_bytes(tally), 0);
    site_reserve(site, &reducer->counter, sizeof(uint32_t), 0);
    site_reserve(site, &reducer->list, slots_size(tally) / 2, 0);
    site_reserve(site, &reducer->ends, slot_count(tally) * sizeof(double), 0);
    reserve_zeros(site, &reducer->tails, tails_size(tally));
    reserve_zeros(site, &reducer->heads, sketches * sizeof(struct slots_head));
    reserve_zeros(site, &reducer->slots, sketches * slots_size(tally));
    /* A column's tails take more than its moments. */
    reducer->fetched = malloc(tails_size(tally) + slots_size(tally) / 2);
    reducer->host_heads = calloc(sketches + 1, sizeof *reducer->host_heads);
    if (!reducer->fetched || !reducer->host_heads)
        site->status = SPL_NO_MEMORY;
}

void reducer_release(void *object)
{
    struct reducer *reducer = object;
    struct array *arrays[] = {&reducer->nodes, &reducer->reaches, &reducer->subtrees,
                              &reducer->tails, &reducer->counter, &reducer->heads,
                              &reducer->slots, &reducer->list,    &reducer->ends};
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++)
        array_release(arrays[i]);
    free(reducer->fetched);
    free(reducer->host_heads);
}

/* Runs a routine that counts in `reducer->counter`. */
static uint32_t run_counting(struct reducer *reducer, const struct reduction_task *task,
                             size_t items, struct routine_arrays arrays)
{
    uint32_t count = 0;
    site_zero(reducer->site, &reducer->counter, 0, sizeof count);
    site_run(reducer->site, task, items, arrays);
    site_read(reducer->site, &reducer->counter, 0, sizeof count, &count);
    return count;
}

static void add_moments(struct reducer *reducer, struct reduction_task task, struct results results)
{
    struct site *site = reducer->site;
    size_t size = tally_subtree_size(reducer->tally);
    site_reserve(site, &reducer->nodes, task.blocks * size * sizeof(struct moments), 0);
    site_reserve(site, &reducer->reaches, task.blocks * task.columns * SIDES * sizeof(double), 0);
    const struct array *values =
        request_needs_values(reducer->tally->request) ? &results.values : NULL;
    task.routine = REDUCE_LEAVES;
    site_run(
        site, &task, task.blocks * size,
        (struct routine_arrays){{&results.summaries, values, &reducer->nodes, &reducer->reaches}});

    task.routine = REDUCE_FOLD;
    for (task.height = FOLD_HEIGHT; task.height <= FOLDS * FOLD_HEIGHT;
         task.height += FOLD_HEIGHT) {
        uint64_t skipped = (0 - task.first) % (UINT64_C(1) << task.height);
        size_t subtrees = task.blocks > skipped ? (task.blocks - skipped) >> task.height : 0;
        site_run(site, &task, subtrees * size,
                 (struct routine_arrays){{&reducer->nodes, &reducer->reaches}});
    }
    task.routine = REDUCE_PUSH;
    site_run(site, &task, size, (struct routine_arrays){{&reducer->nodes, &reducer->subtrees}});
    task.routine = REDUCE_TAILS;
    site_run(site, &task, task.columns * SIDES,
             (struct routine_arrays){{&results.summaries, &reducer->reaches, &reducer->tails}});
}

/* Puts one output's slots in the list, and returns their count. */
static size_t list_slots(struct reducer *reducer, size_t output)
{
    const struct reduction_task task = {REDUCE_LIST_SLOTS, 1, .count = 1, .first_output = output,
                                        .limit = reducer->tally->sketches->limit};
    return run_counting(reducer, &task, slot_count(reducer->tally),
                        (struct routine_arrays){{&reducer->ends, &reducer->heads, &reducer->slots,
                                                 &reducer->list, &reducer->counter}});
}

/* Moves one output's buckets into the tally's sketch. The slots are then to be cleared. */
static void fetch_buckets(struct reducer *reducer, size_t output)
{
    struct sketch *sketch = &reducer->tally->sketches[output];
    size_t count = list_slots(reducer, output);
    const struct slot *slots = reducer->fetched;
    site_read(reducer->site, &reducer->list, 0, count * sizeof *slots, reducer->fetched);
    sketch_coarsen(sketch, reducer->host_heads[output].dropped_bits);
    for (const struct slot *slot = slots; reducer->site->status == SPL_OK && count--; slot++) {
        const struct bucket bucket = {slot->least,
                                      slot->greatest,
                                      counter_value(slot->count),
                                      counter_value(slot->at_least),
                                      counter_value(slot->at_greatest),
                                      counter_value(slot->sum + 2),
                                      counter_value(slot->sum)};
        if (!sketch_add_bucket(sketch, &bucket))
            reducer->site->status = SPL_NO_MEMORY;
    }
}

static void clear_slots(struct reducer *reducer, size_t output, unsigned dropped_bits)
{
    struct slots_head *head = &reducer->host_heads[output];
    size_t size = slots_size(reducer->tally);
    *head = (struct slots_head){.dropped_bits = dropped_bits};
    site_zero(reducer->site, &reducer->slots, output * size, size);
    site_write(reducer->site, &reducer->heads, output * sizeof *head, sizeof *head, head);
}

/* The first pass over the task's outputs, or all three. Then it looks at which have overflowed. */
static void fill_slots(struct reducer *reducer, struct reduction_task task,
                       const struct array *values, bool is_trial)
{
    struct site *site = reducer->site;
    const struct routine_arrays arrays = {{values, &reducer->heads, &reducer->slots}};
    task.routine = REDUCE_FIND_SLOTS;
    site_run_teams(site, &task, task.count * task.blocks, arrays);
    if (!is_trial) {
        task.routine = REDUCE_STRETCH_SLOTS;
        site_run(site, &task, task.count * 2 * task.limit, arrays);
        task.routine = REDUCE_COUNT_VALUES;
        site_run_teams(site, &task, task.count * task.blocks, arrays);
    }
    site_read(site, &reducer->heads, task.first_output * sizeof(struct slots_head),
              task.count * sizeof(struct slots_head), reducer->host_heads + task.first_output);
}

/* Starts the task's output afresh from the slots in the list. */
static void refill_slots(struct reducer *reducer, struct reduction_task task, size_t listed,
                         unsigned dropped_bits)
{
    const struct routine_arrays arrays = {
        {&reducer->ends, &reducer->heads, &reducer->slots, &reducer->list}};
    clear_slots(reducer, task.first_output, dropped_bits);
    task = (struct reduction_task){
        REDUCE_FIND_SLOTS,  2 * listed, .columns = 1, .count = 1, .first_output = task.first_output,
        .limit = task.limit};
    site_run_teams(reducer->site, &task, blocks_for(2 * listed), arrays);
    task.routine = REDUCE_STRETCH_SLOTS;
    site_run(reducer->site, &task, listed ? 2 * task.limit : 0, arrays);
    task.routine = REDUCE_COUNT_LIST;
    site_run(reducer->site, &task, listed, arrays);
}

/* It drops the fewest bits with which the old slots and the new values fit, as the host would. */
static void mend_overflow(struct reducer *reducer, struct reduction_task task,
                          const struct array *values)
{
    const struct slots_head *head = &reducer->host_heads[task.first_output];
    size_t listed = list_slots(reducer, task.first_output);
    unsigned low = head->dropped_bits + 1, high = FRACTION_WIDTH;
    /* After the first time, one bit is mostly enough. */
    for (unsigned tried = low > 1 ? low : high / 2; low < high; tried = (low + high) / 2) {
        refill_slots(reducer, task, listed, tried);
        fill_slots(reducer, task, values, tried > low);
        if (head->used >= task.limit)
            low = tried + 1;
        else if (tried == low)
            return;
        else
            high = tried;
    }
    refill_slots(reducer, task, listed, low);
    fill_slots(reducer, task, values, false);
}

static void add_buckets(struct reducer *reducer, struct reduction_task task,
                        const struct array *values)
{
    task.limit = reducer->tally->sketches->limit;
    task.count = sketch_count(reducer->tally);
    fill_slots(reducer, task, values, false);
    reducer->has_buckets = true;
    for (task.count = 1; task.first_output < sketch_count(reducer->tally); task.first_output++)
        if (reducer->host_heads[task.first_output].used >= task.limit)
            mend_overflow(reducer, task, values);
}

bool reducer_add(struct reducer *reducer, struct results results, size_t place, size_t blocks)
{
    const struct tally *tally = reducer->tally;
    if (reducer->begin == reducer->end)
        reducer->begin = reducer->end = tally->end;
    const struct reduction_task task = {REDUCE_ANY_FAILURE,
                                        tally->request->paths,
                                        reducer->end,
                                        blocks,
                                        place,
                                        request_columns(tally->request),
                                        .width = tally->width,
                                        .is_antithetic = tally->request->sampling.is_antithetic,
                                        .begin = reducer->begin};
    if (run_counting(reducer, &task, blocks,
                     (struct routine_arrays){{&results.summaries, &reducer->counter}}))
        return false;
    add_moments(reducer, task, results);
    if (tally->sketches && reducer->site->status == SPL_OK)
        add_buckets(reducer, task, &results.values);
    reducer->end += blocks;
    return true;
}

void reducer_fetch(struct reducer *reducer)
{
    struct tally *tally = reducer->tally;
    if (reducer->begin == reducer->end || reducer->site->status != SPL_OK)
        return;
    while (tally->end < reducer->end) {
        unsigned height = subtree_height(tally->end, reducer->end);
        site_read(reducer->site, &reducer->subtrees,
                  subtree_place(tally->end, height) * subtree_bytes(tally), subtree_bytes(tally),
                  reducer->fetched);
        tally_push(tally, reducer->fetched, height);
    }
    reducer->begin = reducer->end;

    const struct tails *tails = reducer->fetched;
    site_read(reducer->site, &reducer->tails, 0, tails_size(tally), reducer->fetched);
    site_zero(reducer->site, &reducer->tails, 0, tails_size(tally));
    for (size_t i = 0; i < request_columns(tally->request); i++)
        tails_merge(&tally->tails[i], &tails[i]);
}

void reducer_fetch_all(struct reducer *reducer)
{
    reducer_fetch(reducer);
    for (size_t i = 0; reducer->has_buckets && i < sketch_count(reducer->tally); i++) {
        fetch_buckets(reducer, i);
        clear_slots(reducer, i, 0);
    }
    reducer->has_buckets = false;
}
