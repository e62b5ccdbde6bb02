#include "statistics/tail.h"

void tails_add(struct tails *tails, const struct digest *digest)
{
    /* Most blocks of a long run have nothing to offer, and this loop is vectorised. */
    double low = -tail_bar(&tails->sides[BELOW]), high = tail_bar(&tails->sides[ABOVE]), passed = 0;
    for (size_t i = 0; i < STRANDS; i++)
        passed = digest->least[i] < low || digest->greatest[i] > high ? 1 : passed;
    for (enum side side = BELOW; passed != 0 && side < SIDES; side++)
        tail_add(&tails->sides[side], digest, side);
}

void tails_merge(struct tails *tails, const struct tails *more)
{
    for (enum side side = BELOW; side < SIDES; side++)
        for (size_t i = 0; i < more->sides[side].count; i++)
            tail_offer(&tails->sides[side], more->sides[side].values[i]);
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
            tail_offer(&tails->sides[side], unpack_real(unpacker));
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
