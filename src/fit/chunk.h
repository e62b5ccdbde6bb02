/* Observations are taken a chunk at a time, which stays in the cache and makes vector code. */
#ifndef SPL_FIT_CHUNK_H
#define SPL_FIT_CHUNK_H

#include <stdlib.h>

/* A second copy of a function for wider registers. It gives the same digits. */
#if defined __x86_64__ && defined __GLIBC__ && !defined __clang__ && !defined __SANITIZE_THREAD__
#define WIDE_WHERE_POSSIBLE __attribute__((target_clones("avx2", "default")))
#else
#define WIDE_WHERE_POSSIBLE
#endif

enum { CHUNK = 128 };

typedef double chunk[CHUNK];

static inline size_t chunk_length(size_t count, size_t first)
{
    return count - first < CHUNK ? count - first : CHUNK;
}

/* A whole chunk of the numbers. A short one is padded in `spare` with its first. */
static inline const double *chunk_at(const double *numbers, size_t count, size_t first,
                                     double *spare)
{
    size_t length = chunk_length(count, first);
    if (length == CHUNK)
        return numbers + first;
    for (size_t i = 0; i < CHUNK; i++)
        spare[i] = numbers[first + (i < length ? i : 0)];
    return spare;
}

/* Unlike fmin and fmax, these are single instructions. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

#endif
