/* What a validation found, as text, JSON or CSV. */
#ifndef SPL_CLI_VALIDATE_FINDINGS_H
#define SPL_CLI_VALIDATE_FINDINGS_H

#include "../common/settings.h"
#include "suite.h"

struct finding {
    const char *group;
    const struct check *check;
    const char *rng;
    uint64_t paths;
    double estimate;       /* NaN if the run gave no result */
    double error, allowed; /* the standard error, and the most that the estimate may be off by */
    bool is_passed;
};

struct findings {
    const char *device, *driver, *precision;
    const struct settings *settings;
    struct finding *items;
    size_t count, misses;
};

void findings_write(FILE *stream, const struct findings *findings);

#endif
