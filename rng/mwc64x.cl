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

/* (state * word * A) mod M, for a 32-bit word. */
INLINE bits mwc64x_scale(bits state, bits word)
{
    bits low = (state & LOW_WORD) * word;
    return mwc64x_add((state >> 32) * word + (low >> 32), (low & LOW_WORD) * MWC64X_A);
}

/* (state * jump * A^2) mod M, which needs no division. The jump of d steps is A^(d-2) mod M, and
 * jumping a jump adds their lengths. */
INLINE bits mwc64x_jump(bits state, bits jump)
{
    return mwc64x_add(mwc64x_step(mwc64x_scale(state, jump & LOW_WORD)), mwc64x_scale(state, jump >> 32));
}

/* A state far from this one, for a second stream from the same seed. */
INLINE bits mwc64x_aside(bits state)
{
    return mwc64x_jump(state, (bits)(0x9E3779B97F4A7C15UL));
}

/* Skips ahead by `count` units, where `jumps[i]` is the jump of 2^i units. */
INLINE bits mwc64x_skip(bits state, GLOBAL const uint64_t *jumps, bits count)
{
    for (int i = 0; any_lane(count != 0); i++, count >>= 1)
        if (any_lane((count & 1) != 0))
            state = (count & 1) != 0 ? mwc64x_jump(state, (bits)(jumps[i])) : state;
    return state;
}
