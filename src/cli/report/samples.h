/* Single paths as CSV, with a row for each path and a column for each output. */
#ifndef SPL_CLI_REPORT_SAMPLES_H
#define SPL_CLI_REPORT_SAMPLES_H

#include "../common/messages.h"

struct sample_request {
    spl_context *context;
    spl_job *job;
    const double *times;
    size_t time_count;
    uint64_t paths;
    const char *output_path; /* NULL for standard output */
};

/* Rows are written as they are simulated. It reports its own errors. */
enum exit_status samples_write(struct sample_request request);

#endif
