/* The farthest values on each side of a distribution, out of the extremes of the blocks' strands.
 * Which are kept depends only on the strands that have been seen, and on no order of merging. */

enum side { BELOW, ABOVE, SIDES };

/* It is odd, so that in a full heap a parent has both its children. */
#define TAIL_VALUES 65

/* A heap with the nearest first. Values below are negated, so that farther is always greater. An
 * empty one is all zeros. */
struct tail {
    uint64_t count;
    double values[TAIL_VALUES];
};

/* What a value must pass to be kept. */
INLINE double tail_bar(GLOBAL const struct tail *tail)
{
    return tail->count < TAIL_VALUES ? -INFINITE : tail->values[0];
}

INLINE void tail_offer(GLOBAL struct tail *tail, double value)
{
    if (!(value > tail_bar(tail)))
        return;
    GLOBAL double *heap = tail->values;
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
    heap[place] = value == 0 ? 0 : value; /* -0 is 0 */
}

INLINE double strand_reach(GLOBAL const struct digest *digest, size_t side, size_t strand)
{
    return side == ABOVE ? digest->greatest[strand] : -digest->least[strand];
}

INLINE double digest_reach(GLOBAL const struct digest *digest, size_t side)
{
    double reach = -INFINITE;
    for (size_t i = 0; i < STRANDS; i++)
        reach = strand_reach(digest, side, i) > reach ? strand_reach(digest, side, i) : reach;
    return reach;
}

INLINE void tail_add(GLOBAL struct tail *tail, GLOBAL const struct digest *digest, size_t side)
{
    for (size_t i = 0; i < STRANDS; i++)
        tail_offer(tail, strand_reach(digest, side, i));
}
