/* What a path's numbers follow from. */

/* Places in a run's tables. The last part is there only for the generator that needs it. */
#define TABLE_JUMPS 0  /* MWC64X's, over any number of units */
#define TABLE_KEY 416  /* the seed, scattered */
#define TABLE_IS_JOINED 417 /* whether Sobol points form one sequence, without replicates */
#define TABLE_OF_RNG 418

struct path {
    bits generator; /* MWC64X's. Any generator uses it to start the streams that steps bind. */
    bits unit;
    bits is_mirrored; /* 0 or 1 */
    GLOBAL const uint64_t *tables;
};

/* The mixing function of Steele, Lea and Flood's SplitMix64. */
INLINE uint64_t scatter(uint64_t number)
{
    number += 0x9E3779B97F4A7C15UL;
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9UL;
    number = (number ^ number >> 27) * 0x94D049BB133111EBUL;
    return number ^ number >> 31;
}
