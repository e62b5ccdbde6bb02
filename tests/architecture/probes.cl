/* The functions that test_kernel_functions.c checks, each from 64 bits to 64 bits. A real travels as
 * a double, whatever the precision. */
enum probe {
    PROBE_EXP,
    PROBE_EXP_OF_INCREMENT,
    PROBE_EXP_FOLLOWING,
    PROBE_LOG,
    PROBE_NORMAL_CDF,
    PROBE_POWER,
    PROBE_MOD_WHOLE,
    PROBE_MOD_NEGATIVE,
    PROBE_MOD_BY,
    PROBE_POW,
    PROBE_SQRT,
    PROBE_SIN,
    PROBE_COS,
    PROBE_TAN,
    PROBE_TANH,
    PROBE_FLOOR,
    PROBE_ROUND,
    PROBE_RINT,
    PROBE_WORD,
    PROBE_STEP,
    PROBE_SPLIT,
    PROBE_SKIP,
    PROBE_QUANTILE,
    PROBE_SHORT_QUANTILE,
    PROBE_UNIFORM,
    PROBE_FIRST_NORMAL,
    PROBE_SECOND_NORMAL
};

#define PROBED_EXPONENT LITERAL(1.75)
#define PROBED_DIVISOR LITERAL(-0.1)
#define PROBED_DIVIDEND LITERAL(1000.0)

#ifdef __OPENCL_VERSION__
#define UNPACK(value) to_real(REINTERPRET(double, value))
#define PACK(value) REINTERPRET(ulong, CONVERT(double, value))
#else
#define UNPACK as_real
#define PACK as_pattern
#endif

/* Comes to x in the longest run of the longest steps. */
INLINE real follow(real x)
{
    struct exp_memory last = {0};
    for (int i = 63; i > 0; i--)
        exp_following(&last, x - (scalar)i * LITERAL(0.1875));
    return exp_following(&last, x);
}

INLINE bits probe(int which, GLOBAL const uint64_t *jumps, bits input)
{
    real pair[2];
    switch (which) {
    case PROBE_EXP:
        return PACK(real_exp(UNPACK(input)));
    case PROBE_EXP_OF_INCREMENT:
        return PACK(exp_of_increment(UNPACK(input)));
    case PROBE_EXP_FOLLOWING:
        return PACK(follow(UNPACK(input)));
    case PROBE_LOG:
        return PACK(real_log(UNPACK(input)));
    case PROBE_NORMAL_CDF:
        return PACK(real_normal_cdf(UNPACK(input)));
    case PROBE_POWER:
        return PACK(power_by_logarithm(UNPACK(input), (real)(PROBED_EXPONENT)));
    case PROBE_MOD_WHOLE:
        return PACK(real_mod(UNPACK(input), (real)(3)));
    case PROBE_MOD_NEGATIVE:
        return PACK(real_mod(UNPACK(input), (real)(PROBED_DIVISOR)));
    case PROBE_MOD_BY:
        return PACK(real_mod((real)(PROBED_DIVIDEND), UNPACK(input)));
    case PROBE_POW:
        return PACK(real_power(UNPACK(input), (real)(PROBED_EXPONENT)));
    case PROBE_SQRT:
        return PACK(sqrt(UNPACK(input)));
    case PROBE_SIN:
        return PACK(real_sin(UNPACK(input)));
    case PROBE_COS:
        return PACK(real_cos(UNPACK(input)));
    case PROBE_TAN:
        return PACK(real_tan(UNPACK(input)));
    case PROBE_TANH:
        return PACK(tanh(UNPACK(input)));
    case PROBE_FLOOR:
        return PACK(floor(UNPACK(input)));
    case PROBE_ROUND:
        return PACK(round(UNPACK(input)));
    case PROBE_RINT:
        return PACK(rint(UNPACK(input)));
    case PROBE_WORD:
        return mwc64x_word(input);
    case PROBE_STEP:
        return mwc64x_step(input);
    case PROBE_SPLIT:
        return mwc64x_split(input);
    case PROBE_SKIP:
        return mwc64x_skip((bits)(MWC64X_ORIGIN), jumps, FIRST_LANE(input));
    case PROBE_QUANTILE:
        return PACK(quantile_of(to_halves(input), quantile_argument(to_halves(input))));
    case PROBE_SHORT_QUANTILE:
        return PACK(short_quantile_of(to_halves(input), short_quantile_argument(to_halves(input))));
    case PROBE_UNIFORM:
        return PACK(uniform_of(to_pattern(input & LOW_WORD)));
    default:
        normals_of(polar_of(to_halves(input), to_halves(input >> 32)), pair);
        return PACK(pair[which == PROBE_SECOND_NORMAL]);
    }
}

#ifdef __OPENCL_VERSION__
__kernel void probe_all(int which, __global const ulong *jumps, __global ulong *values)
{
    __global ulong *own = values + LANES * get_global_id(0);
    STORE_LANES(probe(which, jumps, LOAD_LANES(own)), own);
}
#endif
