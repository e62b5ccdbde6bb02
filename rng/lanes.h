/* What lanes.cl defines for a device, for the host at one lane. With it, the .cl files that both
 * share compile as C, so the two draw the same words and round alike. */
#ifndef SPL_RNG_LANES_H
#define SPL_RNG_LANES_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef double real;
typedef uint64_t bits;

#define GLOBAL
#define INLINE static inline __attribute__((always_inline))

INLINE real as_real(bits value)
{
    real result;
    memcpy(&result, &value, sizeof result);
    return result;
}

INLINE bits as_bits(real value)
{
    bits result;
    memcpy(&result, &value, sizeof result);
    return result;
}

INLINE bool any_lane(bool condition)
{
    return condition;
}

#endif
