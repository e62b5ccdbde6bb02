/* Pierre L'Ecuyer's MRG32k3a: two recurrences of order three, modulo primes just below 2^32. */
#define MRG_M1 4294967087UL
#define MRG_M2 4294944443UL

/* Its table holds the seed's state, and then the two matrices of 1, 2, 4, ... steps, row by row. */
#define MRG_STATE_WORDS 6
#define MRG_JUMP_WORDS 18
#define MRG_SUBSTREAM_POWER 76
#define MRG_JUMPS (MRG_SUBSTREAM_POWER + 32)

/* Each triple has its oldest word first. */
struct mrg32k3a {
    bits words[MRG_STATE_WORDS];
};

INLINE bits mrg_reduce(bits number, uint64_t modulus)
{
    const uint64_t excess = LOW_WORD + 1 - modulus;
    number = (number >> 32) * excess + (number & LOW_WORD);
    number = (number >> 32) * excess + (number & LOW_WORD);
    return number >= modulus ? number - modulus : number;
}

/* From 1 to MRG_M1. */
INLINE bits mrg_next(struct mrg32k3a *state)
{
    bits *p = state->words, *q = p + 3;
    bits new_p = mrg_reduce((p[1] & LOW_WORD) * 1403580 + ((MRG_M1 - p[0]) & LOW_WORD) * 810728, MRG_M1);
    bits new_q = mrg_reduce((q[2] & LOW_WORD) * 527612 + ((MRG_M2 - q[0]) & LOW_WORD) * 1370589, MRG_M2);
    p[0] = p[1], p[1] = p[2], p[2] = new_p;
    q[0] = q[1], q[1] = q[2], q[2] = new_q;
    return new_p > new_q ? new_p - new_q : new_p + MRG_M1 - new_q;
}

/* Multiplies the state by a pair of matrices, in the lanes where `is_wanted` is not 0. */
OUTLINE void mrg_jump(struct mrg32k3a *state, GLOBAL const uint64_t *matrices, const bits *is_wanted)
{
    const struct mrg32k3a old = *state;
    for (int row = 0; row < MRG_STATE_WORDS; row++) {
        const uint64_t modulus = row < 3 ? MRG_M1 : MRG_M2;
        bits sum = 0;
        for (int i = 0; i < 3; i++)
            sum += mrg_reduce((old.words[row / 3 * 3 + i] & LOW_WORD) * (matrices[3 * row + i] & LOW_WORD), modulus);
        state->words[row] = *is_wanted != 0 ? mrg_reduce(sum, modulus) : old.words[row];
    }
}

/* Skips `count` times the length of the first of `jumps`. */
INLINE void mrg_skip(struct mrg32k3a *state, GLOBAL const uint64_t *jumps, bits count)
{
    for (; any_lane(count != 0); jumps += MRG_JUMP_WORDS, count >>= 1) {
        const bits is_odd = count & 1;
        if (any_lane(is_odd != 0))
            mrg_jump(state, jumps, &is_odd);
    }
}

/* Each unit takes `length` numbers of a substream, just after those of the unit before. */
INLINE void mrg_start(struct mrg32k3a *state, const struct path *path, uint64_t substream, uint64_t length)
{
    GLOBAL const uint64_t *origin = path->tables + TABLE_OF_RNG, *jumps = origin + MRG_STATE_WORDS;
    for (int i = 0; i < MRG_STATE_WORDS; i++)
        state->words[i] = origin[i];
    mrg_skip(state, jumps + (size_t)MRG_SUBSTREAM_POWER * MRG_JUMP_WORDS, (bits)(substream));
    mrg_skip(state, jumps, path->unit * length);
}

/* For a stream that has no place in the sequence: a valid state from the words of MWC64X. */
INLINE void mrg_start_anywhere(struct mrg32k3a *state, bits generator)
{
    for (int i = 0; i < MRG_STATE_WORDS; i++, generator = mwc64x_step(generator))
        state->words[i] = mrg_reduce(mwc64x_word(generator), (i < 3 ? MRG_M1 : MRG_M2) - 1) + 1;
}
