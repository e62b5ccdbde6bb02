/* Writes MWC64X's words in the order in which a run meets them, for dieharder to read:
 *
 *   paths      16 neighbouring paths take turns, for 366 words each
 *   firsts     the first two words of each path, which are all that a European option uses
 *   children   like `paths`, but each path splits off four streams, which take turns too
 *   seeds      the first paths of 16 consecutive seeds take turns */
#include <stdio.h>

#include "kernel/host.h"
#include "streams.h"

enum { NEIGHBOURS = 16, CHILDREN = 4, LENGTH = 366 };

static bool write_in_turns(uint64_t *generators, size_t count, size_t length)
{
    uint32_t words[NEIGHBOURS * CHILDREN * LENGTH];
    for (size_t i = 0; i < count * length; i++)
        words[i] = (uint32_t)next_word(&generators[i % count]);
    return fwrite(words, sizeof *words, count * length, stdout) == count * length;
}

static bool write_group(const char *order, struct streams *streams, uint64_t first)
{
    struct path paths[NEIGHBOURS];
    uint64_t generators[NEIGHBOURS * CHILDREN];
    if (strcmp(order, "seeds") == 0) {
        for (size_t i = 0; i < NEIGHBOURS; i++) {
            streams_seed(streams, first + i);
            generators[i] = streams->origin;
        }
        return write_in_turns(generators, NEIGHBOURS, LENGTH);
    }
    streams_paths(streams, first, NEIGHBOURS, paths);
    if (strcmp(order, "children") != 0) {
        for (size_t i = 0; i < NEIGHBOURS; i++)
            generators[i] = paths[i].generator;
        return write_in_turns(generators, NEIGHBOURS, strcmp(order, "firsts") == 0 ? 2 : LENGTH);
    }
    for (size_t i = 0; i < (size_t)NEIGHBOURS * CHILDREN; i++) {
        uint64_t *parent = &paths[i / CHILDREN].generator;
        generators[i] = mwc64x_split(*parent);
        *parent = mwc64x_step(mwc64x_step(*parent));
    }
    return write_in_turns(generators, (size_t)NEIGHBOURS * CHILDREN, LENGTH);
}

int main(int argc, char **argv)
{
    static const char *const orders[] = {"paths", "firsts", "children", "seeds"};
    uint64_t tables[TABLE_OF_RNG];
    struct streams streams = {.tables = tables};
    streams_seed(&streams, 1);
    for (size_t i = 0; argc == 2 && i < sizeof orders / sizeof *orders; i++) {
        if (strcmp(argv[1], orders[i]) != 0)
            continue;
        for (uint64_t first = 0; write_group(orders[i], &streams, first);)
            first += NEIGHBOURS;
        return 0;
    }
    fputs("usage: words paths|firsts|children|seeds\n", stderr);
    return 2;
}
