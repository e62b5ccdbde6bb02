/* The ranks of splc itself, which is always the only one. */
#include <assert.h>
#include <errno.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

#include "ranks.h"

#define MPI_PROGRAM "splc-mpi"

enum exit_status ranks_join(char **argv)
{
    char path[PATH_MAX + sizeof MPI_PROGRAM] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    /* Where the program's own folder is unknown, PATH is searched. */
    memcpy(slash ? slash + 1 : path, MPI_PROGRAM, sizeof MPI_PROGRAM);
    execvp(path, argv);
    return complain(EXIT_USAGE, "install an MPI, such as Debian's libopenmpi-dev, and build again",
                    "`--mpi` needs %s: %s", path, strerror(errno));
}

size_t ranks_count(void)
{
    return 1;
}

size_t ranks_own(void)
{
    return 0;
}

size_t ranks_local(void)
{
    return 0;
}

void ranks_send(struct parcel parcel)
{
    (void)parcel;
    assert(false);
}

struct parcel ranks_receive(size_t rank)
{
    (void)rank;
    assert(false);
    return (struct parcel){0};
}

uint64_t ranks_agree(uint64_t value)
{
    return value;
}

void ranks_finish(void)
{
}

void ranks_leave(enum exit_status status)
{
    (void)status;
}
