/* What lanes.cl defines for a device, for the host at one lane. With it, the .cl files that both
 * share compile as C, so the two draw the same words and round alike. */
#ifndef SPL_RNG_LANES_H
#define SPL_RNG_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "sampling.h"

typedef double scalar;
typedef double real;
typedef uint64_t pattern;
typedef uint64_t bits;
typedef uint32_t halves;
typedef float single;

#define LANES 1
#define PRECISION 64
#define LITERAL(number) number
#define FIRST_LANE(value) (value)
#define to_pattern(value) ((pattern)(value))
#define to_halves(value) ((halves)(value))
#define to_bits(value) ((bits)(value))
#define single_of_signed(value) ((single)(int32_t)(value))
#define to_real(value) ((real)(value))
#define single_fma fmaf
#define single_sqrt sqrtf
#define single_divide(a, b) ((a) / (b))
#define GLOBAL
#define SPACED(index) (index)
#define INLINE static inline __attribute__((always_inline))
#define OUTLINE INLINE

INLINE real as_real(pattern value)
{
    real result;
    memcpy(&result, &value, sizeof result);
    return result;
}

INLINE pattern as_pattern(real value)
{
    pattern result;
    memcpy(&result, &value, sizeof result);
    return result;
}

INLINE single as_single(halves value)
{
    single result;
    memcpy(&result, &value, sizeof result);
    return result;
}

INLINE halves as_halves(single value)
{
    halves result;
    memcpy(&result, &value, sizeof result);
    return result;
}

INLINE bool any_lane(bool condition)
{
    return condition;
}

INLINE int clz(uint32_t number)
{
    return number ? __builtin_clz(number) : 32;
}

#endif
