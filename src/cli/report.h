/* A result as text, JSON or CSV. */
#ifndef SPL_CLI_REPORT_H
#define SPL_CLI_REPORT_H

#include "settings.h"

struct report {
    const spl_job *job;
    const spl_result *result;
    double compile_seconds; /* from before the program was read */
};

void report_write(FILE *stream, enum format format, struct report report);

void report_text(FILE *stream, struct report report);

/* In characters. */
int width_of(const char *text);

/* The shortest digits that read back as the same double. */
struct digits {
    char text[40];
};

struct digits exact_digits(double value);

#endif
