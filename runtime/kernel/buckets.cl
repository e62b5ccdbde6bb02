/* The buckets of statistics/sketch.h, filled by many work-items at once. OpenCL promises atomics on
 * 32 bits only. So a value stands for its key by its number, and counters are carried by hand.
 *
 * Values go in by three passes: they find their slots, the slots stretch to hold them, and they are
 * counted. A stale read does no harm in the first, as each change is a compare-and-swap. */

#define KEY_SIGN ((uint64_t)1 << 63)

/* Keys are integers in the order of their values. No finite value's is 0. */
INLINE uint64_t key_of(double value)
{
    const uint64_t word = value == 0 ? 0 : as_pattern(value);
    return word ^ (KEY_SIGN | (0 - (word >> 63)));
}

INLINE double key_value(uint64_t key)
{
    return as_real(key & KEY_SIGN ? key ^ KEY_SIGN : ~key);
}

INLINE size_t slot_of_prefix(uint64_t prefix)
{
    return (size_t)((prefix ^ prefix >> 32) * 0x9E3779B97F4A7C15UL >> 40);
}

/* Counters have their lowest word first. An empty slot is all zeros. */
struct slot {
    uint64_t least, greatest;
    uint32_t count[2], at_least[2], at_greatest[2], sum[4];
    uint32_t lower, higher; /* 1 + the number of a new value that lies beyond that end; or 0 */
};

struct slots_head {
    uint32_t dropped_bits, used;
};

/* One output's hash table. It has twice `limit` slots, and overflows when `limit` are used. */
struct slots {
    volatile GLOBAL struct slots_head *head;
    GLOBAL struct slot *items;
    size_t limit;
    GLOBAL const double *values; /* which numbers refer to */
};

INLINE bool slots_overflow(struct slots slots)
{
    return slots.head->used >= slots.limit;
}

INLINE void reach_out(struct slots slots, volatile GLOBAL uint32_t *end, uint32_t number, bool is_lower)
{
    const double value = slots.values[number];
    for (uint32_t seen = *end; !seen || (is_lower ? value < slots.values[seen - 1] : value > slots.values[seen - 1]);) {
        const uint32_t old = atomic_cmpxchg(end, seen, number + 1);
        if (old == seen)
            return;
        seen = old;
    }
}

INLINE void find_slot(struct slots slots, uint32_t number, unsigned dropped_bits)
{
    const uint64_t key = key_of(slots.values[number]);
    const size_t last = 2 * slots.limit - 1;
    for (size_t place = slot_of_prefix(key >> dropped_bits); !slots_overflow(slots); place++) {
        GLOBAL struct slot *slot = slots.items + (place & last);
        uint64_t held = slot->least;
        if (!held) {
            uint32_t owner = *(volatile GLOBAL uint32_t *)&slot->lower;
            owner = owner ? owner : atomic_cmpxchg(&slot->lower, 0, number + 1);
            if (!owner)
                atomic_add(&slots.head->used, 1);
            held = owner ? key_of(slots.values[owner - 1]) : key;
        }
        if (held >> dropped_bits != key >> dropped_bits)
            continue;
        if (!slot->least || key < slot->least)
            reach_out(slots, &slot->lower, number, true);
        if (key > slot->greatest)
            reach_out(slots, &slot->higher, number, false);
        return;
    }
}

INLINE void stretch_slot(struct slots slots, GLOBAL struct slot *slot)
{
    if (slot->lower) {
        slot->least = key_of(slots.values[slot->lower - 1]);
        slot->at_least[0] = slot->at_least[1] = slot->lower = 0;
    }
    if (slot->higher) {
        slot->greatest = key_of(slots.values[slot->higher - 1]);
        slot->at_greatest[0] = slot->at_greatest[1] = slot->higher = 0;
    }
}

INLINE void add_to_counter(volatile GLOBAL uint32_t *words, uint64_t amount)
{
    for (; amount; words++) {
        const uint32_t part = (uint32_t)amount, old = atomic_add(words, part);
        amount = (amount >> 32) + (old + part < old);
    }
}

INLINE uint64_t counter_value(GLOBAL const uint32_t *words)
{
    return (uint64_t)words[1] << 32 | words[0];
}

/* It must have one. */
INLINE GLOBAL struct slot *slot_of_key(struct slots slots, uint64_t key, unsigned dropped_bits)
{
    const size_t last = 2 * slots.limit - 1;
    size_t place = slot_of_prefix(key >> dropped_bits);
    while (slots.items[place & last].least >> dropped_bits != key >> dropped_bits)
        place++;
    return slots.items + (place & last);
}

/* Takes in a slot that dropped fewer bits, and whose ends have been through the first two passes. */
INLINE void count_slot(struct slots slots, GLOBAL const struct slot *old)
{
    GLOBAL struct slot *slot = slot_of_key(slots, old->least, slots.head->dropped_bits);
    add_to_counter(slot->count, counter_value(old->count));
    add_to_counter(slot->sum, counter_value(old->sum));
    add_to_counter(slot->sum + 2, counter_value(old->sum + 2));
    add_to_counter(slot->at_least, old->least == slot->least ? counter_value(old->at_least) : 0);
    add_to_counter(slot->at_greatest, old->greatest == slot->greatest ? counter_value(old->at_greatest) : 0);
}

INLINE void count_key(struct slots slots, uint64_t key, uint64_t times, unsigned dropped_bits)
{
    GLOBAL struct slot *slot = slot_of_key(slots, key, dropped_bits);
    add_to_counter(slot->count, times);
    add_to_counter(slot->sum, times * (key & FRACTION_BITS));
    add_to_counter(slot->at_least, key == slot->least ? times : 0);
    add_to_counter(slot->at_greatest, key == slot->greatest ? times : 0);
}

/* A value that repeats is held back and counted in bulk, or all would queue for its slot. */
INLINE void count_values(struct slots slots, size_t first, size_t count)
{
    const unsigned dropped_bits = slots.head->dropped_bits;
    uint64_t previous = 0, common = 0, times = 0;
    EACH(i, count) {
        const uint64_t key = key_of(slots.values[first + i]);
        if (key == common) {
            times++;
        } else if (key != previous) {
            count_key(slots, key, 1, dropped_bits);
        } else {
            if (times)
                count_key(slots, common, times, dropped_bits);
            common = key;
            times = 1;
        }
        previous = key;
    }
    if (times)
        count_key(slots, common, times, dropped_bits);
}
