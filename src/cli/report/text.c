/* The format that people read. A mean is shown to the digits that its standard error supports. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "report.h"

enum column { NAME, MEAN, STDDEV, STDERR, BIAS, BIAS_STDERR, LOW, HIGH, COLUMNS };

/* The bias of all the steps if that was asked for, and else of the models' own. NULL for neither.
 */
static const char *bias_name(const spl_result *result)
{
    return has_bias(result) ? "step bias" : has_own_step_bias(result) ? "own-step bias" : NULL;
}

static struct digits cell(const spl_result *result, size_t output, enum column column)
{
    bool is_own = !has_bias(result);
    double bias = (is_own ? spl_result_own_step_bias : spl_result_bias)(result, output);
    double bias_error =
        (is_own ? spl_result_own_step_bias_stderr : spl_result_bias_stderr)(result, output);
    switch (column) {
    case STDDEV:
        return rounded_stddev(result, output);
    case STDERR:
        return rounded_error(spl_result_widened_stderr(result, output));
    case BIAS:
        return bias_name(result) ? rounded_bias(bias, bias_error) : (struct digits){""};
    case BIAS_STDERR:
        return rounded_error(bias_error);
    case LOW:
        return rounded_bound(result, output, spl_result_interval_low(result, output));
    case HIGH:
        return rounded_bound(result, output, spl_result_interval_high(result, output));
    default:
        return rounded_mean(result, output);
    }
}

static bool has_error(const spl_result *result)
{
    return !isnan(spl_result_interval_low(result, 0));
}

static void write_count(FILE *stream, uint64_t count)
{
    if (count >= 1000)
        write_count(stream, count / 1000);
    fprintf(stream, count >= 1000 ? ",%03" PRIu64 : "%" PRIu64, count % 1000);
}

static void write_training(FILE *stream, const spl_result *result)
{
    size_t count = spl_result_output_count(result), bounds = 0;
    for (size_t i = 0; i < count; i++)
        bounds += spl_result_is_lower_bound(result, i);
    bool are_all = bounds == count;
    fputs(!are_all     ? "fitted on "
          : count == 1 ? "a lower bound: the exercise rule was fitted on "
                       : "lower bounds: the exercise rules were fitted on ",
          stream);
    write_count(stream, spl_result_training_paths(result));
    fputs(spl_result_training_paths(result) == 1 ? " other path" : " other paths", stream);
    fputs(are_all ? "\n" : "; the fit's error is not in the standard error\n", stream);
    if (are_all || !bounds)
        return;
    fputs(bounds == 1 ? "a lower bound:" : "lower bounds:", stream);
    for (size_t i = 0; i < count; i++)
        if (spl_result_is_lower_bound(result, i))
            fprintf(stream, " %s%c", spl_result_output_name(result, i), --bounds ? ',' : '\n');
}

static void write_extent(FILE *stream, const spl_result *result)
{
    uint64_t paths = spl_result_paths(result), steps = spl_result_steps_taken(result);
    write_count(stream, paths);
    fputs(paths == 1 ? " path" : " paths", stream);
    if (steps) {
        fputs(" of ", stream);
        write_count(stream, steps);
        fputs(steps == 1 ? " step" : " steps", stream);
    }
    if (spl_result_tolerance(result) > 0 && !spl_result_is_partial(result))
        fputs(spl_result_meets_tolerance(result) ? ", tolerance met" : ", tolerance not met",
              stream);
    fputs(has_error(result) ? "\n" : ", which is too few to estimate an error\n", stream);
    if (spl_result_training_paths(result))
        write_training(stream, result);
}

/* The library has a note of its own for an output that never moved. */
static void write_widening(FILE *stream, const spl_result *result, bool has_names)
{
    size_t count = 0;
    for (size_t i = 0; i < spl_result_output_count(result); i++) {
        double error = spl_result_stderr(result, i);
        if (!(error > 0 && spl_result_widened_stderr(result, i) > error))
            continue;
        if (!count++)
            fputs("widened, as a few paths carry the mean", stream);
        if (has_names)
            fprintf(stream, "%s %s", count > 1 ? "," : ":", spl_result_output_name(result, i));
    }
    fputs(count ? "\n" : "", stream);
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
    const char *bias = bias_name(result);
    const char *const headings[COLUMNS] = {
        "", "mean", "stddev", "standard error", bias ? bias : "", "its error", "", ""};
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
    enum column last = bias ? BIAS_STDERR : STDERR;
    if (is_random) {
        fprintf(stream, "%*s  %*s ± %-*s", widths[NAME], "", widths[MEAN], headings[MEAN],
                widths[STDDEV], headings[STDDEV]);
        for (enum column column = STDERR; column <= last; column++)
            fprintf(stream, "  %-*s", widths[column], headings[column]);
        fputs("  95% interval\n", stream);
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = spl_result_output_name(result, i);
        fprintf(stream, "%s%*s  %*s", name, widths[NAME] - width_of(name), "",
                is_random ? widths[MEAN] : 0, cell(result, i, MEAN).text);
        for (enum column column = STDDEV; is_random && column <= last; column++)
            fprintf(stream, column == STDDEV ? " ± %-*s" : "  %-*s", widths[column],
                    cell(result, i, column).text);
        if (is_random)
            fprintf(stream, "  [%s, %s]", cell(result, i, LOW).text, cell(result, i, HIGH).text);
        fputc('\n', stream);
    }
}

enum quantile_column { LEVEL, VALUE, INTERVAL, TAIL_MEAN, TAIL_INTERVAL, QUANTILE_COLUMNS };

struct quantile_row {
    char cells[QUANTILE_COLUMNS][2 * sizeof(struct digits) + sizeof "[, ]"];
};

static struct quantile_row quantile_row(const spl_result *result, size_t output, size_t quantile)
{
    struct quantile_row row;
    snprintf(row.cells[LEVEL], sizeof *row.cells, "%.12g%%",
             100 * spl_result_quantile(result, output, quantile, SPL_QUANTILE_LEVEL));
    for (int is_tail = 0; is_tail <= 1; is_tail++) {
        spl_quantile_figure figure = is_tail ? SPL_QUANTILE_TAIL_MEAN : SPL_QUANTILE_VALUE;
        snprintf(row.cells[is_tail ? TAIL_MEAN : VALUE], sizeof *row.cells, "%s",
                 rounded_quantile(result, output, quantile, figure).text);
        snprintf(row.cells[is_tail ? TAIL_INTERVAL : INTERVAL], sizeof *row.cells, "[%s, %s]",
                 rounded_quantile(result, output, quantile, figure + 1).text,
                 rounded_quantile(result, output, quantile, figure + 2).text);
    }
    return row;
}

static void write_quantiles(FILE *stream, const spl_result *result, bool has_names)
{
    static const struct quantile_row headings = {
        {"level", "quantile", "95% interval", "tail mean", "95% interval"}};
    size_t each = spl_result_quantile_count(result), count = each * spl_result_output_count(result);
    int name_width = 0, widths[QUANTILE_COLUMNS] = {0};
    /* The first pass measures, and the second writes. */
    for (int pass = 0; pass < 2; pass++) {
        for (size_t line = 0; line <= count; line++) {
            struct quantile_row row =
                line ? quantile_row(result, (line - 1) / each, (line - 1) % each) : headings;
            const char *name = line ? spl_result_output_name(result, (line - 1) / each) : "";
            name_width = width_of(name) > name_width ? width_of(name) : name_width;
            if (pass && has_names)
                fprintf(stream, "%s%*s  ", name, name_width - width_of(name), "");
            for (int column = 0; column < QUANTILE_COLUMNS; column++) {
                int width = width_of(row.cells[column]);
                widths[column] = width > widths[column] ? width : widths[column];
                if (pass && column == TAIL_INTERVAL)
                    fprintf(stream, "%s\n", row.cells[column]);
                else if (pass)
                    fprintf(stream, column == INTERVAL ? "%-*s  " : "%*s  ", widths[column],
                            row.cells[column]);
            }
        }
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
        if (has_error(result))
            fprintf(stream, "standard error %s, 95%% interval [%s, %s], ",
                    cell(result, 0, STDERR).text, cell(result, 0, LOW).text,
                    cell(result, 0, HIGH).text);
    }
    if (spl_result_is_partial(result))
        fputs(is_single ? "interrupted after " : "partial: interrupted after ", stream);
    if (spl_result_is_random(result))
        write_extent(stream, result);
    write_widening(stream, result, !is_single);
    if (is_single && bias_name(result))
        fprintf(stream, "%s %s, with a standard error of %s\n", bias_name(result),
                cell(result, 0, BIAS).text, cell(result, 0, BIAS_STDERR).text);
    if (spl_result_is_random(result) && spl_result_quantile_count(result))
        write_quantiles(stream, result, !is_single);
    report_greeks_text(stream, result, !is_single);
}
