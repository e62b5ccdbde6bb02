/* The table of Greeks that people read, with a line for each output and Greek. */
#include <string.h>

#include "report.h"

enum column { OUTPUT, NAME, VALUE, STDERR, INTERVAL, METHOD, BUMP, COLUMNS };

static const char *const headings[COLUMNS] = {
    "", "by", "derivative", "standard error", "95% interval", "method", "bump"};

struct line {
    const char *cells[COLUMNS];
    struct digits value, error;
    char interval[2 * sizeof(struct digits) + sizeof "[, ]"], bump[2 * sizeof(struct digits)];
};

struct layout {
    int widths[COLUMNS]; /* 0 hides a column */
    int before_point, from_point;
};

static void describe_bumps(struct line *line, double first, double second)
{
    if (isnan(first) || isnan(second) || first == second)
        snprintf(line->bump, sizeof line->bump, "%.4g", fmax(first, second));
    else
        snprintf(line->bump, sizeof line->bump, "%.4g, %.4g", first, second);
    line->cells[BUMP] = isnan(first) && isnan(second) ? "" : line->bump;
}

static void fill(struct line *line, const spl_result *result, size_t index, bool has_names)
{
    size_t each = spl_result_greek_count(result), output = index / each, greek = index % each;
    line->value = rounded_greek(result, output, greek, SPL_GREEK_MEAN);
    line->error = rounded_greek(result, output, greek, SPL_GREEK_WIDENED_STDERR);
    snprintf(line->interval, sizeof line->interval, "[%s, %s]",
             rounded_greek(result, output, greek, SPL_GREEK_LOW).text,
             rounded_greek(result, output, greek, SPL_GREEK_HIGH).text);
    bool has_error = spl_result_is_random(result) &&
                     !isnan(spl_result_greek(result, output, greek, SPL_GREEK_LOW));
    line->cells[OUTPUT] = has_names ? spl_result_output_name(result, output) : "";
    line->cells[NAME] = spl_result_greek_name(result, greek);
    line->cells[VALUE] = line->value.text;
    line->cells[STDERR] = has_error ? line->error.text : "";
    line->cells[INTERVAL] = has_error ? line->interval : "";
    line->cells[METHOD] = spl_result_greek_method(result, output, greek);
    describe_bumps(line, spl_result_greek(result, output, greek, SPL_GREEK_BUMP),
                   spl_result_greek(result, output, greek, SPL_GREEK_SECOND_BUMP));
}

static int before_point(const char *number)
{
    return (int)strcspn(number, ".e");
}

static void widen(int *width, int least)
{
    *width = least > *width ? least : *width;
}

static struct layout measure(const spl_result *result, size_t count, bool has_names)
{
    struct layout layout = {0};
    for (size_t i = 0; i < count; i++) {
        struct line line;
        fill(&line, result, i, has_names);
        for (enum column column = OUTPUT; column < COLUMNS; column++) {
            widen(&layout.widths[column], width_of(line.cells[column]));
            widen(&layout.widths[column], *line.cells[column] ? width_of(headings[column]) : 0);
        }
        widen(&layout.before_point, before_point(line.value.text));
        widen(&layout.from_point, width_of(line.value.text) - before_point(line.value.text));
    }
    widen(&layout.widths[VALUE], layout.before_point + layout.from_point);
    return layout;
}

/* Spaces are held back until text follows them, so that no line ends in one. */
static void write_line(FILE *stream, const struct layout *layout, const char *const *cells)
{
    int spaces = 0;
    for (enum column column = OUTPUT; column < COLUMNS; column++) {
        if (!layout->widths[column])
            continue;
        const char *text = cells[column];
        int indent =
            column == VALUE && cells != headings ? layout->before_point - before_point(text) : 0;
        if (*text) {
            fprintf(stream, "%*s%s", spaces + indent, "", text);
            spaces = 0;
        }
        spaces += layout->widths[column] - indent - width_of(text) + 2;
    }
    fputc('\n', stream);
}

void report_greeks_text(FILE *stream, const spl_result *result, bool has_names)
{
    size_t count = spl_result_output_count(result) * spl_result_greek_count(result);
    if (!count)
        return;
    struct layout layout = measure(result, count, has_names);
    write_line(stream, &layout, headings);
    for (size_t i = 0; i < count; i++) {
        struct line line;
        fill(&line, result, i, has_names);
        write_line(stream, &layout, line.cells);
    }
}
