/* A result as text, JSON or CSV. The writers go by its figures, and know no statistic by name. */
#ifndef SPL_CLI_REPORT_REPORT_H
#define SPL_CLI_REPORT_REPORT_H

#include "../common/digits.h"
#include "../common/settings.h"

struct report {
    const spl_job *job;
    const spl_result *result;
    double compile_seconds; /* from before the program was read */
    double run_seconds;
};

void report_write(FILE *stream, enum format format, struct report report);

void report_text(FILE *stream, const spl_result *result);

/* A JSON object in two parts, between which a caller may write members that each end in ", ". */
void report_json_start(FILE *stream, const spl_job *job);
void report_json_rest(FILE *stream, struct report report);
void report_json_string(FILE *stream, const char *text);

/* A figure in a table: rounded for text, and otherwise exact, or empty if it is no number. It may
 * lie in `room`. */
const char *report_cell(const spl_result *result, size_t index, enum format format,
                        struct digits *room);

/* To the digits that an estimate's standard error supports. */
struct digits rounded_beside(double value, double estimate, double error);
struct digits rounded_figure(const spl_result *result, size_t index);

/* Whether they are of one output, statistic and item. The second may be NULL. */
bool figures_go_together(const spl_figure *a, const spl_figure *b);

#endif
