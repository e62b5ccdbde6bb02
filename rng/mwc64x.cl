/* David B. Thomas's MWC64X generator. A state is c * 2^32 + x, and a valid one lies strictly
 * between 0 and the modulus M. A step multiplies it by A, which is 2^-32 modulo M. */
#define MWC64X_A 4294883355UL
#define MWC64X_M 18446383549859758079UL
#define MWC64X_ORIGIN 0x1837AE513895F85CUL /* the author's position 0 */
#define LOW_WORD 0xFFFFFFFFUL

INLINE bits mwc64x_word(bits state)
{
    return (state ^ (state >> 32)) & LOW_WORD;
}

INLINE bits mwc64x_step(bits state)
{
    return (state & LOW_WORD) * MWC64X_A + (state >> 32);
}

/* A new generator, made of the next two words. The parent must then step twice. */
INLINE bits mwc64x_split(bits state)
{
    bits child = mwc64x_word(state) | (mwc64x_word(mwc64x_step(state)) << 32);
    child = child >= MWC64X_M ? child - MWC64X_M : child;
    return child == 0 ? (bits)(MWC64X_ORIGIN) : child;
}

/* (a + b) mod M, for a and b below M. */
INLINE bits mwc64x_add(bits a, bits b)
{
    bits room = MWC64X_M - b;
    return a >= room ? a - room : a + b;
}

/* (state * jump * A^2) mod M, which needs no division: each factor A takes a word off the product,
 * as a step does. The jump of d steps is A^(d-2) mod M, and jumping a jump adds their lengths. */
INLINE bits mwc64x_jump(bits state, bits jump)
{
    const bits low = state & LOW_WORD, high = state >> 32, first = mwc64x_step(low * (jump & LOW_WORD));
    const bits second = high * (jump & LOW_WORD) + (first & LOW_WORD), third = low * (jump >> 32) + (second & LOW_WORD);
    return mwc64x_add(high * (jump >> 32) + (first >> 32) + (second >> 32) + (third >> 32), (third & LOW_WORD) * MWC64X_A);
}

/* A state far from this one, for a second stream from the same seed. */
INLINE bits mwc64x_aside(bits state)
{
    return mwc64x_jump(state, (bits)(0x9E3779B97F4A7C15UL));
}

/* A table of jumps has a row for each place of a count in base 32, and a column for each digit. */
#define JUMP_DIGIT_BITS 5
#define JUMP_DIGITS 32

/* Skips ahead by `count` units, which all lanes share. */
INLINE bits mwc64x_skip(bits state, GLOBAL const uint64_t *jumps, uint64_t count)
{
    for (; count; count >>= JUMP_DIGIT_BITS, jumps += JUMP_DIGITS)
        if (count % JUMP_DIGITS)
            state = mwc64x_jump(state, (bits)(jumps[count % JUMP_DIGITS]));
    return state;
}
