/* Parts: ranges of a run's paths, which merge into the very digits of the whole. */
#ifndef SPL_MONTECARLO_PARTS_H
#define SPL_MONTECARLO_PARTS_H

#include "bytes.h"
#include "engine/batch.h"

struct part_label {
    uint64_t fingerprint; /* of the job */
    uint64_t first, end, goal;
    struct effort effort;
};

/* It is its bytes: a label, a packed tally, and if it has any paths their tuning. */
struct spl_part {
    struct part_label label;
    struct unpacker tally;
    size_t size;
    unsigned char bytes[];
};

/* These three give a part from malloc. */
spl_part *part_run(struct job *job, uint64_t first, uint64_t end);
spl_part *part_merge(struct job *job, const spl_part *const *parts, size_t count);
spl_part *part_from_bytes(struct work *work, const void *bytes, size_t size);

/* A table of one row. */
struct figures *part_finish(struct job *job, const spl_part *part);

#endif
