/* The series of calls into which failures are injected. */
#ifndef SPL_TESTS_SCENARIOS_H
#define SPL_TESTS_SCENARIOS_H

#include "host.h"

enum { MOST_STEPS = 16 };

/* Makes one call that returns a status. After a failure it is taken again. */
typedef spl_status step(struct host *host, const char *source);

struct scenario {
    const char *name, *source;
    step *steps[MOST_STEPS];
    double mean; /* the true value of the first output, if there is a result or a first row */
    spl_status last_status;
    bool is_for_devices; /* it is played on an OpenCL device too */
};

extern const struct scenario scenarios[];
extern const size_t scenario_count;

#endif
