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

/* A JSON object in two parts, between which a caller may write members that each end in ", ". */
void report_json_start(FILE *stream, const spl_job *job);
void report_json_rest(FILE *stream, struct report report);
void report_json_string(FILE *stream, const char *text);

/* In characters. */
int width_of(const char *text);

/* The shortest digits that read back as the same double. */
struct digits {
    char text[40];
};

struct digits exact_digits(double value);

enum statistic { STATISTIC_MEAN, STATISTIC_STDDEV, STATISTIC_STDERR };

/* To the digits that the standard error supports. */
struct digits report_rounded(const spl_result *result, size_t output, enum statistic statistic);
/* Rounded for text, and otherwise exact. */
struct digits report_statistic(const spl_result *result, size_t output, enum statistic statistic,
                               enum format format);

#endif
