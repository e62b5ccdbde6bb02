/* A guard on PoCL's cache of kernels. PoCL trusts the files that it finds there, so a damaged one
 * ends the process, or runs as wrong code.
 *
 * Each build gives its kernel a random name, and so has an entry of its own. A seal, in the cache's
 * folder `spl`, records that name and a checksum of the entry. The name is used again only while
 * the checksum holds. Nothing is deleted, since another process may be using it. */
#ifndef SPL_DEVICE_CACHE_H
#define SPL_DEVICE_CACHE_H

#include "device/devices.h"

enum { CACHE_NAME_BYTES = 40 };

struct cache_entry {
    char name[CACHE_NAME_BYTES]; /* the one to build the kernel under */
    uint64_t key, text_key;
    bool needs_seal;
};

/* The kernel keeps its own `name` if there is no cache to guard. */
cl_int cache_find(const struct device *device, const char *text, const char *name,
                  struct cache_entry *entry);

/* Whether a kernel with that text has been sealed for some device. It needs no driver. */
bool cache_has_seen(const char *text);

/* It does nothing before the first launch, which completes the entry. A failure only costs a later
 * run a build. */
void cache_seal(struct cache_entry *entry);

#endif
