#include "pde/capacity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/work.h"

/* The kernel counts a level's numbers in an int. */
#define MOST_BYTES 0x1p33

static double limit_of_container(void)
{
    char text[32] = "";
    FILE *file = fopen("/sys/fs/cgroup/memory.max", "re");
    if (!file)
        return INFINITY;
    double bytes = fgets(text, sizeof text, file) ? (double)strtoull(text, NULL, 10) : 0;
    fclose(file);
    return bytes > 0 ? bytes : INFINITY;
}

double bytes_available(void)
{
    static const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    for (size_t i = 0; i < COUNT_OF(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
            bytes = fmin(bytes, (double)limit.rlim_cur);
    }
    return fmin(MOST_BYTES, fmin(bytes, limit_of_container()) / 2);
}
