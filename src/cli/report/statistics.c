/* A result's numbers one by one: rounded for people, and laid out as the columns of a table. */
#include <string.h>

#include "report.h"

enum { FEWEST_DIGITS = 4, ERROR_DIGITS = 2, DIFFERENCE_DIGITS = 6, MOST_DIGITS = 15 };

static int magnitude(double value)
{
    return value == 0 ? 0 : (int)floor(log10(fabs(value)));
}

/* Rounded at the digit for 10^place. */
static struct digits rounded(double value, int place)
{
    struct digits digits;
    int significant = magnitude(value) - place + 1;
    if (significant > MOST_DIGITS)
        place += significant - MOST_DIGITS;
    if (value == 0)
        snprintf(digits.text, sizeof digits.text, "0");
    else if (magnitude(value) < -6 || magnitude(value) >= MOST_DIGITS)
        snprintf(digits.text, sizeof digits.text, "%.*e",
                 magnitude(value) > place ? magnitude(value) - place : 0, value);
    else
        snprintf(digits.text, sizeof digits.text, "%.*f", place < 0 ? -place : 0, value);
    return digits;
}

static struct digits significant(double value, int count)
{
    return rounded(value, magnitude(value) - count + 1);
}

static struct digits unrounded(double value)
{
    struct digits digits;
    snprintf(digits.text, sizeof digits.text, "%.*g", MOST_DIGITS, value + 0.0);
    return digits;
}

struct digits rounded_beside(double value, double estimate, double error)
{
    if (!isfinite(value) || error == 0)
        return isnan(value) ? (struct digits){"?"} : unrounded(value);
    int place = magnitude(estimate) - FEWEST_DIGITS + 1;
    if (isfinite(error) && (fabs(estimate) <= error || magnitude(error) - ERROR_DIGITS + 1 < place))
        place = magnitude(error) - ERROR_DIGITS + 1;
    return rounded(value, place);
}

/* An error with no bound would leave the digits to chance, so the sample's decides them. */
static double error_for_digits(double error, double widened)
{
    return isfinite(widened) ? widened : error;
}

struct digits rounded_bound(const spl_result *result, size_t output, double bound)
{
    return rounded_beside(bound, spl_result_mean(result, output),
                          error_for_digits(spl_result_stderr(result, output),
                                           spl_result_widened_stderr(result, output)));
}

struct digits rounded_mean(const spl_result *result, size_t output)
{
    double mean = spl_result_mean(result, output);
    if (!spl_result_is_random(result) && spl_result_output_type(result, output) == SPL_TYPE_BOOL)
        return mean != 0 ? (struct digits){"True"} : (struct digits){"False"};
    return rounded_bound(result, output, mean);
}

struct digits rounded_stddev(const spl_result *result, size_t output)
{
    double stddev = spl_result_stddev(result, output);
    bool is_unknown = stddev == 0 && spl_result_widened_stderr(result, output) != 0;
    return is_unknown ? (struct digits){"?"} : significant(stddev, FEWEST_DIGITS);
}

struct digits rounded_error(double error)
{
    return isfinite(error) ? significant(error, ERROR_DIGITS) : (struct digits){"?"};
}

struct digits rounded_bias(double bias, double error)
{
    return error > 0 ? rounded(bias, magnitude(error) - ERROR_DIGITS + 1)
                     : significant(bias, FEWEST_DIGITS);
}

struct digits rounded_quantile(const spl_result *result, size_t output, size_t quantile,
                               spl_quantile_figure figure)
{
    bool is_tail = figure >= SPL_QUANTILE_TAIL_MEAN;
    double estimate = spl_result_quantile(result, output, quantile,
                                          is_tail ? SPL_QUANTILE_TAIL_MEAN : SPL_QUANTILE_VALUE);
    double width = spl_result_quantile(result, output, quantile,
                                       is_tail ? SPL_QUANTILE_TAIL_HIGH : SPL_QUANTILE_HIGH) -
                   spl_result_quantile(result, output, quantile,
                                       is_tail ? SPL_QUANTILE_TAIL_LOW : SPL_QUANTILE_LOW);
    /* A 95% interval is about four standard errors wide. */
    return rounded_beside(spl_result_quantile(result, output, quantile, figure), estimate,
                          width / 4);
}

struct digits rounded_greek(const spl_result *result, size_t output, size_t greek,
                            spl_greek_figure figure)
{
    double value = spl_result_greek(result, output, greek, figure);
    if (figure == SPL_GREEK_WIDENED_STDERR)
        return rounded_error(value);
    double error =
        error_for_digits(spl_result_greek(result, output, greek, SPL_GREEK_STDERR),
                         spl_result_greek(result, output, greek, SPL_GREEK_WIDENED_STDERR));
    /* Even without noise, a difference is not exact. */
    if (error == 0 && isfinite(value) &&
        strcmp(spl_result_greek_method(result, output, greek), "adjoint") != 0)
        return significant(value, DIFFERENCE_DIGITS);
    return rounded_beside(value, spl_result_greek(result, output, greek, SPL_GREEK_MEAN), error);
}

/* A table has no column for the interval, so its standard errors are the widened ones. */
enum statistic { MEAN, STDDEV, STDERR, BIAS, BIAS_STDERR, QUANTILES };

enum { FIGURES = SPL_QUANTILE_TAIL_HIGH - SPL_QUANTILE_VALUE + 1 };

static size_t before_quantiles(const spl_result *result)
{
    return has_bias(result) ? QUANTILES : BIAS;
}

size_t statistic_count(const spl_result *result)
{
    return spl_result_is_random(result)
               ? before_quantiles(result) + FIGURES * spl_result_quantile_count(result)
               : 1;
}

struct digits statistic_suffix(const spl_result *result, size_t statistic)
{
    static const struct digits suffixes[QUANTILES] = {
        {""}, {"_stddev"}, {"_stderr"}, {"_bias"}, {"_bias_stderr"}};
    static const char *const endings[FIGURES] = {"",      "_low",      "_high",
                                                 "_tail", "_tail_low", "_tail_high"};
    if (statistic < before_quantiles(result))
        return suffixes[statistic];
    statistic -= before_quantiles(result);
    struct digits suffix;
    snprintf(suffix.text, sizeof suffix.text, "_q%.15g%s",
             spl_result_quantile(result, 0, statistic / FIGURES, SPL_QUANTILE_LEVEL),
             endings[statistic % FIGURES]);
    return suffix;
}

static struct digits exact_or_empty(double value)
{
    return isfinite(value) ? exact_digits(value) : (struct digits){""};
}

struct digits statistic_digits(const spl_result *result, size_t output, size_t statistic,
                               enum format format)
{
    static double (*const getters[QUANTILES])(const spl_result *, size_t) = {
        spl_result_mean, spl_result_stddev, spl_result_widened_stderr, spl_result_bias,
        spl_result_bias_stderr};
    if (statistic > STDERR && statistic >= before_quantiles(result)) {
        statistic -= before_quantiles(result);
        spl_quantile_figure figure = SPL_QUANTILE_VALUE + statistic % FIGURES;
        return format == FORMAT_TEXT ? rounded_quantile(result, output, statistic / FIGURES, figure)
                                     : exact_or_empty(spl_result_quantile(
                                           result, output, statistic / FIGURES, figure));
    }
    double value = getters[statistic](result, output);
    if (format != FORMAT_TEXT)
        return exact_or_empty(value);
    return statistic == MEAN     ? rounded_mean(result, output)
           : statistic == STDDEV ? rounded_stddev(result, output)
           : statistic == BIAS   ? rounded_bias(spl_result_bias(result, output),
                                                spl_result_bias_stderr(result, output))
                                 : rounded_error(value);
}

/* The method comes last, after the standard error if there is one. */
size_t greek_statistic_count(const spl_result *result)
{
    return spl_result_is_random(result) ? 3 : 2;
}

static bool is_method(const spl_result *result, size_t statistic)
{
    return statistic + 1 == greek_statistic_count(result);
}

const char *greek_statistic_suffix(const spl_result *result, size_t statistic)
{
    return is_method(result, statistic) ? "_method" : statistic ? "_stderr" : "";
}

struct digits greek_statistic_digits(const spl_result *result, size_t output, size_t greek,
                                     size_t statistic, enum format format)
{
    if (is_method(result, statistic)) {
        struct digits word;
        snprintf(word.text, sizeof word.text, "%s", spl_result_greek_method(result, output, greek));
        return word;
    }
    spl_greek_figure figure = statistic ? SPL_GREEK_WIDENED_STDERR : SPL_GREEK_MEAN;
    return format == FORMAT_TEXT ? rounded_greek(result, output, greek, figure)
                                 : exact_or_empty(spl_result_greek(result, output, greek, figure));
}
