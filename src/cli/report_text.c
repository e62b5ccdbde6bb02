/* The format that people read. A mean is shown to the digits that its standard error supports. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "report.h"

#define NORMAL_QUANTILE_97_5 1.959963984540054

enum { FEWEST_DIGITS = 4, ERROR_DIGITS = 2, MOST_DIGITS = 15 };

enum column { NAME, MEAN, STDDEV, STDERR, LOW, HIGH, COLUMNS };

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

static struct digits plain_value(const spl_result *result, size_t output)
{
    struct digits digits;
    double value = spl_result_mean(result, output);
    if (!spl_result_is_random(result) && spl_result_output_type(result, output) == SPL_TYPE_BOOL)
        snprintf(digits.text, sizeof digits.text, value != 0 ? "True" : "False");
    else
        snprintf(digits.text, sizeof digits.text, "%.*g", MOST_DIGITS, value + 0.0);
    return digits;
}

static struct digits cell(const spl_result *result, size_t output, enum column column)
{
    double mean = spl_result_mean(result, output), error = spl_result_stderr(result, output);
    if (column == STDDEV)
        return significant(spl_result_stddev(result, output), FEWEST_DIGITS);
    if (column == STDERR)
        return significant(error, ERROR_DIGITS);
    if (error == 0)
        return plain_value(result, output);
    int place = magnitude(error) - ERROR_DIGITS + 1;
    if (fabs(mean) > error && magnitude(mean) - FEWEST_DIGITS + 1 < place)
        place = magnitude(mean) - FEWEST_DIGITS + 1;
    return rounded(mean + ((column == HIGH) - (column == LOW)) * NORMAL_QUANTILE_97_5 * error,
                   place);
}

struct digits report_rounded(const spl_result *result, size_t output, enum statistic statistic)
{
    return cell(result, output,
                statistic == STATISTIC_MEAN     ? MEAN
                : statistic == STATISTIC_STDDEV ? STDDEV
                                                : STDERR);
}

static void write_count(FILE *stream, uint64_t count)
{
    if (count >= 1000)
        write_count(stream, count / 1000);
    fprintf(stream, count >= 1000 ? ",%03" PRIu64 : "%" PRIu64, count % 1000);
}

static void write_extent(FILE *stream, const spl_result *result)
{
    uint64_t paths = spl_result_paths(result), steps = spl_result_steps(result);
    write_count(stream, paths);
    fputs(paths == 1 ? " path" : " paths", stream);
    if (steps) {
        fputs(" of ", stream);
        write_count(stream, steps);
        fputs(steps == 1 ? " step" : " steps", stream);
    }
    fputs(paths == 1 ? ", which is too few to estimate an error\n" : "\n", stream);
}

int width_of(const char *text)
{
    int width = 0;
    for (; *text; text++)
        width += ((unsigned char)*text & 0xC0) != 0x80;
    return width;
}

static void write_table(FILE *stream, const spl_result *result)
{
    static const char *const headings[COLUMNS] = {"", "mean", "stddev", "standard error", "", ""};
    size_t count = spl_result_output_count(result);
    int widths[COLUMNS];
    for (enum column column = NAME; column < COLUMNS; column++) {
        widths[column] = width_of(headings[column]);
        for (size_t i = 0; i < count; i++) {
            int width = width_of(column == NAME ? spl_result_output_name(result, i)
                                                : cell(result, i, column).text);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    }

    bool is_random = spl_result_is_random(result);
    if (is_random)
        fprintf(stream, "%*s  %*s ± %-*s  %s  95%% interval\n", widths[NAME], "", widths[MEAN],
                headings[MEAN], widths[STDDEV], headings[STDDEV], headings[STDERR]);
    for (size_t i = 0; i < count; i++) {
        const char *name = spl_result_output_name(result, i);
        fprintf(stream, "%s%*s  %*s", name, widths[NAME] - width_of(name), "",
                is_random ? widths[MEAN] : 0, cell(result, i, MEAN).text);
        if (is_random)
            fprintf(stream, " ± %-*s  %-*s  [%s, %s]", widths[STDDEV], cell(result, i, STDDEV).text,
                    widths[STDERR], cell(result, i, STDERR).text, cell(result, i, LOW).text,
                    cell(result, i, HIGH).text);
        fputc('\n', stream);
    }
}

void report_text(FILE *stream, struct report report)
{
    const spl_result *result = report.result;
    bool is_single = spl_result_output_count(result) == 1 &&
                     strcmp(spl_result_output_name(result, 0), "value") == 0;
    if (!is_single) {
        write_table(stream, result);
    } else if (!spl_result_is_random(result)) {
        fprintf(stream, "%s\n", cell(result, 0, MEAN).text);
    } else {
        fprintf(stream, "%s ± %s%s\n", cell(result, 0, MEAN).text, cell(result, 0, STDDEV).text,
                spl_result_is_partial(result) ? " (partial)" : "");
        if (spl_result_paths(result) > 1)
            fprintf(stream, "standard error %s, 95%% interval [%s, %s], ",
                    cell(result, 0, STDERR).text, cell(result, 0, LOW).text,
                    cell(result, 0, HIGH).text);
    }
    if (spl_result_is_partial(result))
        fputs(is_single ? "interrupted after " : "partial: interrupted after ", stream);
    if (spl_result_is_random(result))
        write_extent(stream, result);
}
