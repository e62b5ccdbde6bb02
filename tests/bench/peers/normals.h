/* Normals made a block at a time, in loops that vectorise with libmvec's functions. The including
 * file first defines BLOCK, so that its state stays in the first-level cache. */
#ifndef SPL_BENCH_NORMALS_H
#define SPL_BENCH_NORMALS_H

#include <math.h>
#include <stdbool.h>

#include "peer.h"

typedef double lanes[BLOCK] __attribute__((aligned(64)));

struct stream {
    _Alignas(64) uint64_t generator[2][BLOCK];
    lanes normals[2];
    bool has_spare;
};

static inline void seed(struct stream *stream, uint64_t task)
{
    for (int i = 0; i < BLOCK; i++) {
        stream->generator[0][i] = split_mix(2 * (task * BLOCK + i) + 1);
        stream->generator[1][i] = split_mix(2 * (task * BLOCK + i) + 2);
    }
    stream->has_spare = false;
}

/* xorshift128+ (Vigna, 2017), which needs no multiplication. */
static inline double uniform(struct stream *stream, int lane)
{
    uint64_t older = stream->generator[0][lane], newer = stream->generator[1][lane],
             mixed = older ^ older << 23;
    stream->generator[0][lane] = newer;
    stream->generator[1][lane] = mixed ^ newer ^ mixed >> 18 ^ newer >> 5;
    return unit_interval(older + newer);
}

/* Both outputs of Box-Muller. The cosine has its own loop, or GCC joins it with the sine in a
 * sincos that stays scalar. */
static inline void draw_normals(struct stream *stream, double *restrict first,
                                double *restrict second)
{
    lanes radius, angle;
    for (int i = 0; i < BLOCK; i++) {
        radius[i] = uniform(stream, i);
        angle[i] = TWO_PI * (uniform(stream, i) - 0.5);
    }
    for (int i = 0; i < BLOCK; i++)
        radius[i] = log(radius[i]);
    for (int i = 0; i < BLOCK; i++)
        first[i] = cos(angle[i]);
    for (int i = 0; i < BLOCK; i++) {
        double length = sqrt(-2 * radius[i]);
        first[i] *= length;
        second[i] = length * sin(angle[i]);
    }
}

/* One normal for each path, which lasts until the next call. */
static inline const double *next_normals(struct stream *stream)
{
    if (!stream->has_spare)
        draw_normals(stream, stream->normals[0], stream->normals[1]);
    stream->has_spare = !stream->has_spare;
    return stream->normals[!stream->has_spare];
}

#endif
