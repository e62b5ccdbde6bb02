#include "statistics/tail.h"

_Static_assert(TAIL_VALUES % 2, "in a full heap, a parent has both its children");

static void keep(struct tail *tail, double value)
{
    double *heap = tail->values;
    size_t place = 0;
    if (tail->count < TAIL_VALUES) {
        for (place = tail->count++; place && heap[(place - 1) / 2] > value; place = (place - 1) / 2)
            heap[place] = heap[(place - 1) / 2];
    } else {
        for (size_t child = 1; child < TAIL_VALUES; place = child, child = 2 * child + 1) {
            child += heap[child + 1] < heap[child];
            if (heap[child] >= value)
                break;
            heap[place] = heap[child];
        }
    }
    heap[place] = value;
}

/* What a value must pass to be kept. */
static double bar_of(const struct tail *tail)
{
    return tail->count < TAIL_VALUES ? -INFINITY : tail->values[0];
}

static void offer(struct tail *tail, double value)
{
    if (value > bar_of(tail))
        keep(tail, value + 0.0); /* -0 is 0 */
}

void tails_add(struct tails *tails, const struct digest *digest)
{
    /* Most blocks of a long run have nothing to offer, and this loop is vectorised. */
    double low = -bar_of(&tails->sides[BELOW]), high = bar_of(&tails->sides[ABOVE]), passed = 0;
    for (size_t i = 0; i < STRANDS; i++)
        passed = digest->least[i] < low || digest->greatest[i] > high ? 1 : passed;
    for (size_t i = 0; passed != 0 && i < STRANDS; i++) {
        offer(&tails->sides[BELOW], -digest->least[i]);
        offer(&tails->sides[ABOVE], digest->greatest[i]);
    }
}

/* By insertion, which for so few values is several times as fast as qsort. */
void tail_sort(struct tail *tail)
{
    for (size_t i = 1; i < tail->count; i++) {
        double value = tail->values[i];
        size_t place = i;
        for (; place && tail->values[place - 1] > value; place--)
            tail->values[place] = tail->values[place - 1];
        tail->values[place] = value;
    }
}

void tails_pack(const struct tails *tails, struct packer *packer)
{
    for (enum side side = BELOW; side < SIDES; side++) {
        struct tail tail = tails->sides[side];
        tail_sort(&tail);
        pack_word(packer, tail.count);
        for (size_t i = 0; i < tail.count; i++)
            pack_real(packer, tail.values[i]);
    }
}

void tails_unpack(struct tails *tails, struct unpacker *unpacker)
{
    for (enum side side = BELOW; side < SIDES; side++)
        for (size_t left = unpack_count(unpacker, 1); left > 0; left--)
            offer(&tails->sides[side], unpack_real(unpacker));
}

double tail_farthest(const struct tail *tail)
{
    double most = -INFINITY;
    for (size_t i = tail->count / 2; i < tail->count; i++)
        most = tail->values[i] > most ? tail->values[i] : most;
    return most;
}

double tails_span(const struct tails *tails)
{
    return tail_farthest(&tails->sides[ABOVE]) + tail_farthest(&tails->sides[BELOW]);
}
