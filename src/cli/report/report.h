/* A result as text, JSON or CSV. */
#ifndef SPL_CLI_REPORT_REPORT_H
#define SPL_CLI_REPORT_REPORT_H

#include <math.h>

#include "../common/digits.h"
#include "../common/settings.h"

struct report {
    const spl_job *job;
    const spl_result *result;
    double compile_seconds; /* from before the program was read */
    double run_seconds;
};

void report_write(FILE *stream, enum format format, struct report report);

void report_text(FILE *stream, struct report report);
void report_greeks_text(FILE *stream, const spl_result *result, bool has_names);

/* A JSON object in two parts, between which a caller may write members that each end in ", ". */
void report_json_start(FILE *stream, const spl_job *job);
void report_json_rest(FILE *stream, struct report report);
void report_json_string(FILE *stream, const char *text);

/* In characters. */
int width_of(const char *text);

/* What a table has a column for, for each output: the mean, and then whatever else the result has.
 */
size_t statistic_count(const spl_result *result);
/* What follows the output's name, such as "_stderr". */
struct digits statistic_suffix(const spl_result *result, size_t statistic);
/* Rounded for text, and otherwise exact. It is empty if there is no such number. */
struct digits statistic_digits(const spl_result *result, size_t output, size_t statistic,
                               enum format format);

/* The same three for each Greek of an output. Their columns start with OUTPUT/GREEK. */
size_t greek_statistic_count(const spl_result *result);
const char *greek_statistic_suffix(const spl_result *result, size_t statistic);
struct digits greek_statistic_digits(const spl_result *result, size_t output, size_t greek,
                                     size_t statistic, enum format format);

/* To the digits that an estimate's standard error supports. */
struct digits rounded_beside(double value, double estimate, double error);
struct digits rounded_bias(double bias, double error);
struct digits rounded_mean(const spl_result *result, size_t output);
struct digits rounded_bound(const spl_result *result, size_t output, double bound);
struct digits rounded_stddev(const spl_result *result, size_t output);
struct digits rounded_error(double error);
struct digits rounded_quantile(const spl_result *result, size_t output, size_t quantile,
                               spl_quantile_figure figure);
struct digits rounded_greek(const spl_result *result, size_t output, size_t greek,
                            spl_greek_figure figure);

static inline bool has_own_step_bias(const spl_result *result)
{
    return !isnan(spl_result_own_step_bias(result, 0));
}

/* The bias is NaN if there is none, and only then. */
static inline bool has_bias(const spl_result *result)
{
    return !isnan(spl_result_bias(result, 0));
}

#endif
