#include "filter/classes.h"

#include <string.h>

#include "kernel/host.h"

enum {
    MOST_CLASSES = 4096,
    PARTICLES_FOR_A_CLASS = 16,
    LEAST_SHARERS = 4, /* in a block, of a value that they do not share by chance */
    PLACES = 8 * MOST_CLASSES,
};

/* Numbers keys in the order that they are met. */
struct numbering {
    size_t count;
    uint64_t keys[MOST_CLASSES + 1];
    uint16_t places[MOST_CLASSES + 1];
    uint16_t numbers[PLACES]; /* from 1, at a place that the key's hash picks */
};

static struct numbering *restart(struct numbering *numbering)
{
    while (numbering->count)
        numbering->numbers[numbering->places[--numbering->count]] = 0;
    return numbering;
}

static inline size_t number_of(struct numbering *numbering, uint64_t key)
{
    size_t place = key % PLACES;
    for (; numbering->numbers[place]; place = (place + 1) % PLACES)
        if (numbering->keys[numbering->numbers[place] - 1] == key)
            return numbering->numbers[place] - 1U;
    numbering->keys[numbering->count] = key;
    numbering->places[numbering->count] = (uint16_t)place;
    numbering->numbers[place] = (uint16_t)++numbering->count;
    return numbering->count - 1;
}

/* Adding 0 makes one value of the two zeros. */
static uint64_t key_with(uint64_t key, double value)
{
    return scatter(key ^ as_pattern(value + 0.0));
}

struct swarm swarm_new(struct work *work, size_t particles, size_t columns)
{
    size_t numbers = blocks_for(particles) * BLOCK_PATHS * columns;
    return (struct swarm){NEW_ARRAY(work, double, numbers), particles, columns};
}

struct census census_new(struct work *work, size_t particles)
{
    size_t most = particles / PARTICLES_FOR_A_CLASS;
    return (struct census){.most = most < MOST_CLASSES ? most : MOST_CLASSES,
                           NEW_ARRAY(work, struct class_of_state, MOST_CLASSES + 1),
                           NEW_ARRAY(work, uint16_t, particles),
                           NEW(work, struct numbering)};
}

enum telling { TELLS_NOTHING, TELLS_BY_ATOM, TELLS_BY_VALUE };

/* One number of the state. */
struct trait {
    struct state_number number;
    enum telling telling;
    double atom;      /* its commonest value at the start */
    size_t values;    /* among the classes of the last census */
    bool is_given_up; /* it has few values, but there was no room for their classes */
};

struct traits {
    size_t count;
    struct trait *each;
    size_t kinds; /* how many there were when a fixed number was first given up, or 0 */
};

static struct trait trait_at_start(struct state_number number, const double *values,
                                   struct numbering *numbering)
{
    struct trait trait = {.number = number};
    size_t sharers[BLOCK_PATHS] = {0}, most = 0;
    for (size_t i = 0; i < BLOCK_PATHS; i++) {
        size_t found = ++sharers[number_of(numbering, key_with(0, values[i]))];
        trait.atom = found > most ? values[i] : trait.atom;
        most = found > most ? found : most;
    }
    trait.telling = numbering->count <= MOST_VALUES ? TELLS_BY_VALUE
                    : most >= LEAST_SHARERS         ? TELLS_BY_ATOM
                                                    : TELLS_NOTHING;
    return trait;
}

struct traits *traits_new(struct work *work, const struct particles *particles)
{
    struct traits *traits = NEW(work, struct traits);
    *traits =
        (struct traits){particles->state, .each = NEW_ARRAY(work, struct trait, particles->state)};
    for (size_t i = 0; i < traits->count; i++)
        traits->each[i].number = particles->numbers[i];
    return traits;
}

void traits_start(struct traits *traits, struct swarm start, struct census *census)
{
    for (size_t i = 0; i < traits->count; i++)
        if (traits->each[i].number.is_random)
            traits->each[i] = trait_at_start(traits->each[i].number, swarm_at(start, i, 0),
                                             restart(census->numbering));
}

bool traits_are_left(const struct traits *traits)
{
    for (size_t i = 0; i < traits->count; i++)
        if (traits->each[i].telling || traits->each[i].is_given_up)
            return true;
    return false;
}

static double told(const struct trait *trait, double value)
{
    return trait->telling == TELLS_BY_VALUE ? value : value == trait->atom;
}

/* It stops at one class too many. */
static void sort(struct census *census, const struct traits *traits, struct swarm swarm)
{
    struct numbering *numbering = restart(census->numbering);
    census->count = 0;
    for (size_t first = 0; first < swarm.particles; first += BLOCK_PATHS) {
        uint64_t keys[BLOCK_PATHS] = {0};
        for (size_t column = 0; column < traits->count; column++) {
            const struct trait trait = traits->each[column];
            const double *values = swarm_at(swarm, column, first);
            for (size_t i = 0; trait.telling && i < BLOCK_PATHS; i++)
                keys[i] = key_with(keys[i], told(&trait, values[i]));
        }
        for (size_t i = 0; i < BLOCK_PATHS; i++) {
            size_t which = number_of(numbering, keys[i]);
            census->of_slot[first + i] = (uint16_t)which;
            if (which < census->count)
                continue;
            census->classes[census->count++] =
                (struct class_of_state){keys[i], .member = first + i};
            if (census->count > census->most)
                return;
        }
    }
}

/* Returns whether some number has turned out to have many values. */
static bool count_values(const struct census *census, struct traits *traits, struct swarm swarm)
{
    bool has_many = false;
    for (size_t column = 0; column < traits->count; column++) {
        struct trait *trait = &traits->each[column];
        struct numbering *numbering = restart(census->numbering);
        for (size_t i = 0; trait->telling && i < census->count; i++)
            number_of(numbering, key_with(0, told(trait, *swarm_at(swarm, column,
                                                                   census->classes[i].member))));
        trait->values = numbering->count;
        if (trait->values > MOST_VALUES) {
            trait->telling = TELLS_BY_ATOM;
            has_many = true;
        }
    }
    return has_many;
}

/* The combinations of the fixed numbers that have few values, up to the most classes. */
static size_t count_kinds(const struct traits *traits, struct swarm swarm,
                          struct numbering *numbering)
{
    restart(numbering);
    for (size_t slot = 0; slot < swarm.particles && numbering->count < MOST_CLASSES; slot++) {
        uint64_t key = 0;
        for (size_t column = 0; column < traits->count; column++) {
            const struct trait *trait = &traits->each[column];
            if (trait->number.is_fixed && (trait->telling == TELLS_BY_VALUE || trait->is_given_up))
                key = key_with(key, *swarm_at(swarm, column, slot));
        }
        number_of(numbering, key);
    }
    return numbering->count;
}

/* What cannot change is kept longest, as it cannot come back by itself. */
static size_t rank_to_give_up(const struct trait *trait)
{
    return trait->values < 2 ? 0 : trait->values + (trait->number.is_fixed ? 0 : MOST_VALUES);
}

/* A wide state gives up several at a time, so that it is sorted only a few times. */
static void make_room(struct traits *traits, struct swarm swarm, struct numbering *numbering)
{
    size_t varied = 0;
    for (size_t i = 0; i < traits->count; i++)
        varied += traits->each[i].values > 1;
    for (size_t left = 1 + varied / 16; left; left--) {
        struct trait *worst = traits->each;
        for (size_t i = 1; i < traits->count; i++)
            worst = rank_to_give_up(&traits->each[i]) >= rank_to_give_up(worst) ? &traits->each[i]
                                                                                : worst;
        if (worst->telling == TELLS_BY_VALUE && worst->number.is_fixed && !traits->kinds)
            traits->kinds = count_kinds(traits, swarm, numbering);
        worst->is_given_up |= worst->telling == TELLS_BY_VALUE;
        worst->telling =
            worst->values > 2 && !worst->number.is_fixed ? TELLS_BY_ATOM : TELLS_NOTHING;
        worst->values = 0;
    }
}

static void find_families(struct census *census, const struct traits *traits, struct swarm swarm)
{
    struct numbering *numbering = restart(census->numbering);
    for (size_t i = 0; i < census->count; i++) {
        uint64_t key = 0;
        for (size_t column = 0; column < traits->count; column++) {
            const struct trait *trait = &traits->each[column];
            if (trait->telling && trait->number.is_fixed)
                key =
                    key_with(key, told(trait, *swarm_at(swarm, column, census->classes[i].member)));
        }
        census->classes[i].family = number_of(numbering, key);
    }
}

void census_take(struct census *census, struct traits *traits, struct swarm swarm)
{
    for (;;) {
        sort(census, traits, swarm);
        if (count_values(census, traits, swarm))
            continue;
        if (census->count <= census->most)
            break;
        make_room(traits, swarm, census->numbering);
    }
    find_families(census, traits, swarm);
    for (size_t i = 0; i < traits->count; i++) {
        struct trait *trait = &traits->each[i];
        if (trait->values == 1 && (trait->telling == TELLS_BY_ATOM || trait->number.is_fixed))
            trait->telling = TELLS_NOTHING;
    }
}

static bool varies(struct swarm swarm, size_t column)
{
    for (size_t slot = 1; slot < swarm.particles; slot++)
        if (*swarm_at(swarm, column, slot) != *swarm_at(swarm, column, 0))
            return true;
    return false;
}

bool traits_lost_a_value(const struct traits *traits, struct swarm last, struct census *census)
{
    /* A count may well have fewer values than it once had, but it should not come to a stop. */
    for (size_t column = 0; column < traits->count; column++)
        if (traits->each[column].is_given_up && !varies(last, column))
            return true;
    return traits->kinds && count_kinds(traits, last, census->numbering) < traits->kinds;
}
