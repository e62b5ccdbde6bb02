/* Stands in for libFuzzer: gives the target each file that is named, or is in a folder that is. */
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

#include "harness.h"

static size_t replayed;

static int replay(const char *path, const struct stat *about, int kind, struct FTW *place)
{
    (void)place;
    if (kind != FTW_F)
        return 0;
    size_t size = (size_t)about->st_size;
    uint8_t *bytes = malloc(size + 1);
    FILE *file = fopen(path, "rb");
    require(bytes && file && fread(bytes, 1, size, file) == size, "an input can be read", path);
    fclose(file);
    fprintf(stderr, "%s\n", path);
    LLVMFuzzerTestOneInput(bytes, size);
    free(bytes);
    replayed++;
    return 0;
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        require(nftw(argv[i], replay, 4, 0) == 0, "the inputs can be listed", argv[i]);
    require(replayed, "there is an input", "");
    return 0;
}
