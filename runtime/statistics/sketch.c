#include "statistics/sketch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 256, BUCKET_WORDS = 7 };

double bucket_mean(const struct bucket *bucket)
{
    double sum = (double)bucket->sum_high * 0x1p64 + (double)bucket->sum_low;
    double fraction = fmin(round(sum / (double)bucket->count), (double)FRACTION_BITS);
    double mean = key_value((bucket->least & ~FRACTION_BITS) | (uint64_t)fraction);
    return fmax(key_value(bucket->least), fmin(mean, key_value(bucket->greatest)));
}

static inline void absorb(struct bucket *into, const struct bucket *other)
{
    if (other->least <= into->least) {
        into->at_least = other->at_least + (other->least == into->least ? into->at_least : 0);
        into->least = other->least;
    }
    if (other->greatest >= into->greatest) {
        into->at_greatest =
            other->at_greatest + (other->greatest == into->greatest ? into->at_greatest : 0);
        into->greatest = other->greatest;
    }
    into->count += other->count;
    into->sum_low += other->sum_low;
    into->sum_high += other->sum_high + (into->sum_low < other->sum_low);
}

/* There must be room for one more. */
static inline void place(struct sketch *sketch, const struct bucket *bucket)
{
    uint64_t prefix = bucket->least >> sketch->dropped_bits;
    size_t last = 2 * sketch->capacity - 1;
    size_t slot = slot_of_prefix(prefix) & last;
    for (; sketch->slots[slot]; slot = (slot + 1) & last) {
        struct bucket *held = &sketch->buckets[sketch->slots[slot] - 1];
        if (held->least >> sketch->dropped_bits == prefix) {
            absorb(held, bucket);
            return;
        }
    }
    sketch->buckets[sketch->count++] = *bucket;
    sketch->slots[slot] = (uint32_t)sketch->count;
}

static void place_again(struct sketch *sketch)
{
    size_t count = sketch->count;
    if (!count)
        return;
    sketch->count = 0;
    memset(sketch->slots, 0, 2 * sketch->capacity * sizeof *sketch->slots);
    for (size_t i = 0; i < count; i++)
        place(sketch, &sketch->buckets[i]);
}

static bool grow(struct sketch *sketch)
{
    size_t capacity = sketch->capacity ? 2 * sketch->capacity : FIRST_CAPACITY;
    struct bucket *buckets = realloc(sketch->buckets, capacity * sizeof *buckets);
    if (!buckets)
        return false;
    sketch->buckets = buckets;
    uint32_t *slots = calloc(2 * capacity, sizeof *slots);
    if (!slots)
        return false;
    free(sketch->slots);
    sketch->slots = slots;
    sketch->capacity = capacity;
    place_again(sketch);
    return true;
}

static inline bool add_bucket(struct sketch *sketch, const struct bucket *bucket)
{
    if (sketch->count == sketch->capacity && !grow(sketch))
        return false;
    place(sketch, bucket);
    while (sketch->count >= sketch->limit && sketch->dropped_bits < FRACTION_WIDTH) {
        sketch->dropped_bits++;
        place_again(sketch);
    }
    return true;
}

void sketch_coarsen(struct sketch *sketch, unsigned dropped_bits)
{
    if (dropped_bits > sketch->dropped_bits) {
        sketch->dropped_bits = dropped_bits;
        place_again(sketch);
    }
}

bool sketch_add_bucket(struct sketch *sketch, const struct bucket *bucket)
{
    return add_bucket(sketch, bucket);
}

bool sketch_add(struct sketch *sketch, const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t key = key_of(values[i]);
        if (!add_bucket(sketch, &(struct bucket){key, key, 1, 1, 1, 0, key & FRACTION_BITS}))
            return false;
    }
    return true;
}

void sketch_clear(struct sketch *sketch)
{
    free(sketch->buckets);
    free(sketch->slots);
    *sketch = (struct sketch){.limit = sketch->limit};
}

static int compare_buckets(const void *left, const void *right)
{
    const struct bucket *a = left, *b = right;
    return (a->least > b->least) - (a->least < b->least);
}

void sketch_sort(struct sketch *sketch)
{
    if (sketch->count)
        qsort(sketch->buckets, sketch->count, sizeof *sketch->buckets, compare_buckets);
    place_again(sketch);
}

void sketch_pack(const struct sketch *sketch, struct packer *packer)
{
    pack_word(packer, sketch->dropped_bits);
    pack_word(packer, sketch->count);
    for (size_t i = 0; i < sketch->count; i++) {
        uint64_t words[BUCKET_WORDS];
        memcpy(words, &sketch->buckets[i], sizeof words);
        for (size_t word = 0; word < BUCKET_WORDS; word++)
            pack_word(packer, words[word]);
    }
}

static bool is_sound(const struct bucket *bucket, unsigned dropped_bits)
{
    bool is_atom = bucket->least == bucket->greatest;
    return isfinite(key_value(bucket->least)) && bucket->least <= bucket->greatest &&
           bucket->least >> dropped_bits == bucket->greatest >> dropped_bits && bucket->at_least &&
           bucket->at_least <= bucket->count &&
           (is_atom ? bucket->at_least == bucket->count
                    : bucket->at_greatest <= bucket->count - bucket->at_least);
}

bool sketch_unpack(struct sketch *sketch, struct unpacker *unpacker, uint64_t values)
{
    uint64_t dropped_bits = unpack_word(unpacker);
    unpacker->is_damaged |= dropped_bits > FRACTION_WIDTH;
    size_t count = unpack_count(unpacker, BUCKET_WORDS);
    if (count)
        sketch_coarsen(sketch, (unsigned)dropped_bits);
    for (size_t i = 0; i < count && !unpacker->is_damaged; i++) {
        uint64_t words[BUCKET_WORDS];
        for (size_t word = 0; word < BUCKET_WORDS; word++)
            words[word] = unpack_word(unpacker);
        struct bucket bucket;
        memcpy(&bucket, words, sizeof bucket);
        unpacker->is_damaged |= !is_sound(&bucket, sketch->dropped_bits) || bucket.count > values;
        values -= bucket.count;
        if (!unpacker->is_damaged && !add_bucket(sketch, &bucket))
            return false;
    }
    unpacker->is_damaged |= values != 0;
    return true;
}
