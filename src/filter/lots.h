/* Choices that are made by the bits of a sample, and not by its size. So they take no draws of
 * their own, and are the same whenever a walk draws that sample again. */
#ifndef SPL_FILTER_LOTS_H
#define SPL_FILTER_LOTS_H

#include "kernel/host.h"

enum { LOT_OF_TAIL, LOT_OF_PLACE, LOT_OF_CASE };

static inline uint64_t lot_of(double sample, uint64_t purpose, uint64_t choices)
{
    return scatter(scatter(as_pattern(sample)) + purpose) % choices;
}

static inline double uniform_lot(double sample)
{
    return ((double)lot_of(sample, LOT_OF_PLACE, UINT32_MAX) + 0.5) / UINT32_MAX;
}

#endif
