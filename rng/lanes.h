/* What lanes.cl defines for a device, for the host at one lane. With it, the .cl files that both
 * share compile as C, so the two draw the same words and round alike. */
#ifndef SPL_RNG_LANES_H
#define SPL_RNG_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef double scalar;
typedef double real;
typedef uint64_t pattern;
typedef uint64_t bits;

#define LANES 1
#define PRECISION 64
#define LITERAL(number) number
#define GLOBAL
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

INLINE bool any_lane(bool condition)
{
    return condition;
}

INLINE real abreast(real value)
{
    return value;
}

#endif
