#include "filter/zones.h"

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

struct zones zones_find(struct work *work, struct view view, const struct census *census,
                        sleeper_list sleepers)
{
    const struct swarm swarm = view.states;
    size_t *numbers = NEW_ARRAY(work, size_t, swarm.particles), count = 0;
    for (size_t slot = 0; slot < swarm.particles; slot++)
        numbers[slot] =
            view.log_weights[slot] > -INFINITY
                ? (size_t)WAKINGS * census->of_slot[slot] + sleepers_woken(sleepers, swarm, slot)
                : SPL_NONE;
    const slot_list *parts = group(work, numbers, swarm.particles, WAKINGS * census->count);
    double *sizes = NEW_ARRAY(work, double, swarm.particles);
    uint32_t *latest = NEW_ARRAY(work, uint32_t, oddities_count(view));
    for (const slot_list *part = parts; part < parts + WAKINGS * census->count; part++) {
        const struct oddity *oddities = part->count ? oddities_find(work, view, *part) : NULL;
        for (size_t i = 0, earlier = count; i < part->count; i++) {
            uint32_t *number = &latest[oddities[i].number]; /* from 1 */
            *number = *number > earlier ? *number : (uint32_t)++count;
            numbers[part->items[i]] = *number - 1;
            sizes[*number - 1] = oddities[i].size;
        }
    }
    const slot_list *members = group(work, numbers, swarm.particles, count);
    struct zones zones = {count, NEW_ARRAY(work, struct zone, count)};
    for (size_t i = 0; i < count; i++)
        zones.each[i] = (struct zone){census->of_slot[*members[i].items], sizes[i], members[i]};
    return zones;
}
