/* The functions that test_kernel_functions.c checks, each from 64 bits to 64 bits. */
enum probe {
    PROBE_EXP,
    PROBE_LOG,
    PROBE_WORD,
    PROBE_STEP,
    PROBE_SPLIT,
    PROBE_SKIP,
    PROBE_UNIFORM,
    PROBE_RADIUS,
    PROBE_COSINE,
    PROBE_SINE
};

INLINE bits probe(int which, GLOBAL const uint64_t *jumps, bits input)
{
    switch (which) {
    case PROBE_EXP:
        return as_bits(real_exp(as_real(input)));
    case PROBE_LOG:
        return as_bits(real_log(as_real(input)));
    case PROBE_WORD:
        return mwc64x_word(input);
    case PROBE_STEP:
        return mwc64x_step(input);
    case PROBE_SPLIT:
        return mwc64x_split(input);
    case PROBE_SKIP:
        return mwc64x_skip((bits)(MWC64X_ORIGIN), jumps, input);
    case PROBE_UNIFORM:
        return as_bits(uniform_of(input));
    case PROBE_RADIUS:
        return as_bits(normal_radius(input));
    case PROBE_COSINE:
        return as_bits(normal_cosine(input));
    default:
        return as_bits(normal_sine(input));
    }
}

#ifdef __OPENCL_VERSION__
__kernel void probe_all(int which, __global const ulong *jumps, __global ulong *values)
{
    __global ulong *own = values + LANES * get_global_id(0);
    STORE_LANES(probe(which, jumps, LOAD_LANES(own)), own);
}
#endif
