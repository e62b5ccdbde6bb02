/* What a simulator makes of the values of a launch, at any site with the routines `reduction`. */
#ifndef SPL_DEVICE_SUMMARIES_H
#define SPL_DEVICE_SUMMARIES_H

#include "device/site.h"
#include "kernel/reduction.h"

extern const struct routines reduction;

/* Makes room for the summaries of that many blocks, and clears them. */
void summaries_clear(struct site *site, struct array *summaries, size_t outputs, size_t blocks);

/* Fills in those digests that are still clear, and with values, the headers too. */
void summaries_finish(struct site *site, const struct simulator *simulator, uint64_t first_block,
                      size_t blocks, struct results results);

#endif
