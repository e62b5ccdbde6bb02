#include "filter/zones.h"

#include "kernel/host.h"

enum {
    SAMPLE = 16, /* of a class, which gives its middle and its spread */
    /* The zones in a doubling of the distance. No step can refill those of a fixed number, so they
     * are finer. */
    ZONES_IN_OCTAVE = 2,
    FIXED_ZONES_IN_OCTAVE = 8,
    LEVELS = 512,
    ZONES_OF_NUMBER = 4 * LEVELS, /* on either side, far out or near the end */
};

/* The bulk lies within the first, in standard deviations, and leaves out the second as a share of
 * the way from an end to the middle. */
#define BULK 2.0
#define NEAR_END (1.0 / 16)

/* Stands in for the spread of a number that most particles agree in. */
#define LEAST_SPREAD 1e-30

/* A normal distribution's quartiles are so many standard deviations apart. */
#define QUARTILES_APART 1.35

/* The most unusual of a particle's numbers so far. */
struct oddity {
    double size; /* in standard deviations, or as unlikely as so many */
    size_t zone; /* from 1; 0 is the bulk */
};

struct outline {
    double middle, spread, least, greatest;
};

static void draw_sample(struct work *work, slot_list members, const double *log_weights,
                        size_t sample[SAMPLE])
{
    double greatest = -INFINITY, sum = 0, *sums = NEW_ARRAY(work, double, members.count);
    for (size_t i = 0; i < members.count; i++)
        greatest = real_max(greatest, log_weights[members.items[i]]);
    for (size_t i = 0; i < members.count; i++)
        sums[i] = sum += expf((float)(log_weights[members.items[i]] - greatest));
    for (size_t i = 0, taken = 0; taken < SAMPLE; taken++) {
        while (sums[i] < ((double)taken + 0.5) / SAMPLE * sum)
            i++;
        sample[taken] = members.items[i];
    }
}

static struct outline outline_of(struct swarm swarm, size_t column, slot_list members,
                                 const size_t sample[SAMPLE])
{
    double values[SAMPLE];
    for (size_t i = 0; i < SAMPLE; i++)
        values[i] = *swarm_at(swarm, column, sample[i]);
    sort_table(values, SAMPLE);
    double spread = (values[SAMPLE - 1 - SAMPLE / 4] - values[SAMPLE / 4 - 1]) / QUARTILES_APART;
    struct outline outline = {values[SAMPLE / 2], fmax(spread, LEAST_SPREAD), INFINITY, -INFINITY};
    for (size_t i = 0; i < members.count; i++) {
        double value = *swarm_at(swarm, column, members.items[i]);
        outline.least = value < outline.least ? value : outline.least;
        outline.greatest = value > outline.greatest ? value : outline.greatest;
    }
    return outline;
}

static size_t level_of(double ratio, double in_octave)
{
    return (size_t)fmin(in_octave * log2(ratio), LEVELS - 1);
}

static struct oddity oddity_of(double value, struct outline outline, bool is_fixed)
{
    double in_octave = is_fixed ? FIXED_ZONES_IN_OCTAVE : ZONES_IN_OCTAVE;
    bool is_above = value > outline.middle;
    size_t side = is_above ? LEVELS : 0;
    double distance = fabs(value - outline.middle) / outline.spread;
    if (distance > BULK)
        return (struct oddity){
            distance, side + level_of(distance / BULK,
                                      outline.spread > LEAST_SPREAD ? in_octave : ZONES_IN_OCTAVE)};
    double end = is_above ? outline.greatest : outline.least;
    double share = (value - end) / (outline.middle - end);
    if (!(share < NEAR_END))
        return (struct oddity){0, 0};
    return (struct oddity){sqrt(-2 * log(fmax(share, LEAST_SPREAD))),
                           (size_t)2 * LEVELS + side +
                               level_of(log(fabs(share)) / log(NEAR_END), in_octave)};
}

static void find_oddities(struct work *work, const struct particles *particles, struct swarm swarm,
                          slot_list members, const double *log_weights, struct oddity *oddities)
{
    size_t sample[SAMPLE];
    draw_sample(work, members, log_weights, sample);
    for (size_t column = 0; column < particles->state; column++) {
        if (!particles->numbers[column].is_random)
            continue;
        const struct outline outline = outline_of(swarm, column, members, sample);
        for (size_t i = 0; i < members.count; i++) {
            size_t slot = members.items[i];
            struct oddity own = oddity_of(*swarm_at(swarm, column, slot), outline,
                                          particles->numbers[column].is_fixed);
            if (own.size > oddities[slot].size)
                oddities[slot] = (struct oddity){own.size, 1 + column * ZONES_OF_NUMBER + own.zone};
        }
    }
}

/* Lists the slots by their numbers, which are under `count`, or SPL_NONE to be left out. */
static slot_list *group(struct work *work, const size_t *numbers, size_t slots, size_t count)
{
    slot_list *lists = NEW_ARRAY(work, slot_list, count);
    size_t *room = NEW_ARRAY(work, size_t, slots);
    for (size_t slot = 0; slot < slots; slot++)
        if (numbers[slot] != SPL_NONE)
            lists[numbers[slot]].count++;
    for (size_t i = 0; i < count; i++) {
        size_t size = lists[i].count;
        lists[i] = (slot_list){room, 0};
        room += size;
    }
    for (size_t slot = 0; slot < slots; slot++)
        if (numbers[slot] != SPL_NONE)
            lists[numbers[slot]].items[lists[numbers[slot]].count++] = slot;
    return lists;
}

struct zones zones_find(struct work *work, const struct particles *particles,
                        const struct census *census, sleeper_list sleepers, struct swarm swarm,
                        const double *log_weights)
{
    size_t *numbers = NEW_ARRAY(work, size_t, swarm.particles), count = 0;
    for (size_t slot = 0; slot < swarm.particles; slot++)
        numbers[slot] =
            log_weights[slot] > -INFINITY
                ? (size_t)2 * census->of_slot[slot] + sleepers_have_woken(sleepers, swarm, slot)
                : SPL_NONE;
    const slot_list *parts = group(work, numbers, swarm.particles, 2 * census->count);
    struct oddity *oddities = NEW_ARRAY(work, struct oddity, swarm.particles);
    uint32_t *latest = NEW_ARRAY(work, uint32_t, 1 + particles->state * ZONES_OF_NUMBER);
    for (const slot_list *part = parts; part < parts + 2 * census->count; part++) {
        if (part->count)
            find_oddities(work, particles, swarm, *part, log_weights, oddities);
        for (size_t i = 0, earlier = count; i < part->count; i++) {
            uint32_t *number = &latest[oddities[part->items[i]].zone]; /* from 1 */
            *number = *number > earlier ? *number : (uint32_t)++count;
            numbers[part->items[i]] = *number - 1;
        }
    }
    const slot_list *members = group(work, numbers, swarm.particles, count);
    struct zones zones = {count, NEW_ARRAY(work, struct zone, count)};
    for (size_t i = 0; i < count; i++)
        zones.each[i] = (struct zone){census->of_slot[*members[i].items], members[i]};
    return zones;
}
