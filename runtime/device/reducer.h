/* It adds blocks to a tally at the site where they lie, so that a device need not send them to the
 * host. The tally comes out just as if the host had added them. */
#ifndef SPL_DEVICE_REDUCER_H
#define SPL_DEVICE_REDUCER_H

#include "device/summaries.h"
#include "statistics/tally.h"

struct reducer {
    struct site *site;
    struct tally *tally;
    uint64_t begin, end; /* the blocks that it holds, and the tally does not */
    bool has_buckets;    /* that the tally's sketches lack */
    struct array nodes, reaches, subtrees, tails, counter, heads, slots, list, ends;
    void *fetched; /* room on the host for any one thing that is read */
    struct slots_head *host_heads;
};

/* Whether its arrays fit that site. */
bool reducer_fits(const struct site *site, const struct tally *tally);

/* Failures are left in the site's status. */
void reducer_start(struct reducer *reducer, struct site *site, struct tally *tally);
/* It takes a reducer that is zeroed, or that was started. */
void reducer_release(void *object);

/* Adds the next blocks, which start at `place` among a launch's results. If a path has failed in
 * any of them, it adds none and returns false. */
bool reducer_add(struct reducer *reducer, struct results results, size_t place, size_t blocks);

/* The first brings the tally's moments and tails up to date, and the second its sketches too. */
void reducer_fetch(struct reducer *reducer);
void reducer_fetch_all(struct reducer *reducer);

#endif
