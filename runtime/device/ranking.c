/* Which device a wish stands for. */
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "device/devices.h"

static bool contains_ignoring_case(const char *text, const char *part)
{
    for (; *text; text++)
        if (strncasecmp(text, part, strlen(part)) == 0)
            return true;
    return false;
}

static bool matches(const struct device_list *list, size_t index, const char *wish)
{
    const struct device *device = &list->items[index];
    if (!wish || strcasecmp(wish, "best") == 0)
        return true;
    if (strspn(wish, "0123456789") == strlen(wish) && strlen(wish) <= 2)
        return *wish && strtoul(wish, NULL, 10) == index;
    if (strcasecmp(wish, "gpu") == 0 || strcasecmp(wish, "cpu") == 0)
        return strcasecmp(wish, device_kind_name(device->kind)) == 0;
    return contains_ignoring_case(device->name, wish);
}

enum { MERITS = 7 };

/* The weightiest comes first. Precision outweighs speed, so that it never drops unasked. */
struct merits {
    double items[MERITS];
};

static struct merits merits_of(const struct device *device)
{
    return (struct merits){{
        !device->flaw,
        device->kind != DEVICE_REFERENCE,
        device->has_f64,
        -(double)device->kind,
        !device->is_integrated,
        !device->remedies.hides_operands, /* one card may be listed under two drivers */
        (double)device->compute_units * device->megahertz,
    }};
}

static bool is_better(const struct device *device, const struct device *other)
{
    const struct merits own = merits_of(device), others = merits_of(other);
    for (size_t i = 0; i < MERITS; i++)
        if (own.items[i] != others.items[i])
            return own.items[i] > others.items[i];
    return false;
}

spl_status devices_choose(const struct device_list *list, const char *wish,
                          const struct device **device, struct fault *fault)
{
    const struct device *best = NULL;
    for (size_t i = 0; i < list->count; i++)
        if (matches(list, i, wish) && (!best || is_better(&list->items[i], best)))
            best = &list->items[i];
    if (!best)
        return fault_set(fault, "no device matches `%.100s`", wish ? wish : "");
    if (best->flaw)
        return fault_set(fault, "%s cannot be used: %s", best->name, best->flaw);
    *device = best;
    return SPL_OK;
}
