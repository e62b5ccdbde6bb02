/* Paths are summed up in blocks of a fixed size, so that the digits do not depend on launches. */
#define BLOCK_PATHS 1024
#define FEWEST_LANES_AHEAD 16 /* see rounds.cl */
/* A block's paths are dealt in turn into this many strands. */
#define STRANDS 16

/* A block's summary is this many scalars, and then one `struct digest` for each output. */
enum {
    SUMMARY_FAILURES,      /* how many paths had an output that is NaN or infinite */
    SUMMARY_FIRST_FAILURE, /* the first one's place in the block */
    SUMMARY_PATHS,         /* how many were simulated */
    SUMMARY_HEADER
};

/* What a launch gives back. */
enum keeping { KEEPS_SUMMARIES, KEEPS_BOTH, KEEPS_VALUES };

struct moments {
    scalar count, mean;
    scalar squares; /* of the deviations from the mean */
};

struct digest {
    struct moments moments;
    scalar least[STRANDS], greatest[STRANDS]; /* infinite, and crossed, for a strand with no path */
};

/* The scalars in one block's summary. */
INLINE size_t summary_size(size_t outputs)
{
    return SUMMARY_HEADER + outputs * (sizeof(struct digest) / sizeof(scalar));
}

/* Like strchr, it drops a const. */
INLINE GLOBAL struct digest *digests_of(GLOBAL const scalar *summary)
{
    return (GLOBAL struct digest *)(summary + SUMMARY_HEADER);
}

/* Blocks are numbered through the rows of arguments in turn, and each row has the same paths. */
INLINE uint64_t blocks_for(uint64_t paths)
{
    return paths / BLOCK_PATHS + (paths % BLOCK_PATHS != 0);
}

/* Each row's last block may be short. */
INLINE size_t paths_in_block(uint64_t paths, uint64_t block)
{
    uint64_t left = paths - block % blocks_for(paths) * BLOCK_PATHS;
    return left < BLOCK_PATHS ? (size_t)left : BLOCK_PATHS;
}

/* From sums of deviations from `shift`. With a sample as the shift, a large mean costs no digits. */
INLINE struct moments moments_of_sums(scalar count, scalar shift, scalar sum, scalar squares)
{
    scalar excess = count > 0 ? sum / count : 0;
    scalar spread = squares - sum * excess;
    struct moments moments = {count, shift + excess, spread < 0 ? 0 : spread};
    return moments;
}

/* Chan, Golub and LeVeque's update. */
INLINE struct moments moments_merge(struct moments a, struct moments b)
{
    if (a.count == 0 || b.count == 0)
        return a.count == 0 ? b : a;
    scalar count = a.count + b.count, gap = b.mean - a.mean, shift = gap * (b.count / count);
    struct moments both = {count, a.mean + shift, a.squares + b.squares + gap * shift * a.count};
    return both;
}
