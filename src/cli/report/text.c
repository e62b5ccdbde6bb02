/* The format that people read. A mean is shown to the digits that its standard error supports. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "grid.h"

static bool has_error(const spl_result *result)
{
    return !isnan(spl_result_interval_low(result, 0));
}

/* The run's figure of that name, or NULL. */
static const spl_figure *figure_named(const spl_result *result, const char *name)
{
    const spl_figure *figure = NULL;
    for (size_t i = 0; (figure = spl_result_figure(result, i)); i++)
        if (strcmp(spl_figure_text(figure, SPL_FIGURE_NAME), name) == 0)
            break;
    return figure;
}

static bool has_method(const spl_result *result, const char *method)
{
    const char *own = spl_result_word(result, figure_named(result, "RUN_METHOD"));
    return own && strcmp(own, method) == 0;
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
    fputs(are_all ? "\n" : "; errors include the fit's\n", stream);
    if (are_all || !bounds)
        return;
    fputs(bounds == 1 ? "a lower bound:" : "lower bounds:", stream);
    for (size_t i = 0; i < count; i++)
        if (spl_result_is_lower_bound(result, i))
            fprintf(stream, " %s%c", spl_result_output_name(result, i), --bounds ? ',' : '\n');
}

static void write_mesh(FILE *stream, const spl_result *result)
{
    const char *mesh = spl_result_word(result, figure_named(result, "RUN_MESH"));
    fprintf(stream, "finite differences on %s node%s", mesh, strcmp(mesh, "1") ? "s" : "");
    if (has_method(result, "pde")) {
        fputs(" in ", stream);
        write_count(stream, spl_result_steps(result));
        fputs(spl_result_meets_tolerance(result) ? " steps" : " steps, tolerance not met", stream);
    }
    fputc('\n', stream);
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

/* With one output, the grid's only line is written as sentences. This writes the mean's own
 * columns, or else the other statistics'. */
static void write_sentences(FILE *stream, const spl_result *result, struct grid grid, bool of_mean)
{
    const spl_figure *const *columns = (const spl_figure *const *)grid.columns->pdata;
    for (size_t i = 0; i < grid.columns->len; i++) {
        if (figures_go_together(columns[0], columns[i]) != of_mean)
            continue;
        const char *cell = grid.cells->pdata[i];
        const char *heading = spl_figure_text(columns[i], SPL_FIGURE_HEADING);
        const spl_figure *next = i + 1 < grid.columns->len ? columns[i + 1] : NULL;
        spl_role role = spl_figure_role(columns[i]);
        if (!of_mean)
            fprintf(stream, "%s %s%s",
                    role == SPL_ROLE_ERROR ? "with a standard error of" : heading, cell,
                    figures_go_together(columns[i], next) ? ", " : "\n");
        else if (i == 0)
            fprintf(stream, "%s%s", cell, spl_figure_role(next) == SPL_ROLE_STDDEV ? "" : "\n");
        else if (role == SPL_ROLE_STDDEV)
            fprintf(stream, " ± %s%s\n", cell, spl_result_is_partial(result) ? " (partial)" : "");
        else if (has_error(result) || has_method(result, "pde"))
            fprintf(stream, "%s %s, ", heading, cell);
    }
}

static void write_lists(FILE *stream, const spl_result *result, bool has_names)
{
    const spl_figure *figure = NULL, *last = NULL;
    for (size_t i = 0; spl_figure_output(figure = spl_result_figure(result, i)) == 0; i++) {
        if (spl_figure_item(figure) == 0 && !figures_go_together(figure, last)) {
            struct grid grid = grid_of(result, spl_figure_text(figure, SPL_FIGURE_STATISTIC));
            grid_write(stream, grid, has_names, true);
            grid_free(grid);
        }
        last = figure;
    }
}

void report_text(FILE *stream, const spl_result *result)
{
    bool is_single = spl_result_output_count(result) == 1 &&
                     strcmp(spl_result_output_name(result, 0), "value") == 0 &&
                     !has_method(result, "both");
    struct grid grid = grid_of(result, NULL);
    if (is_single)
        write_sentences(stream, result, grid, true);
    else
        grid_write(stream, grid, true, grid.columns->len > 1);
    if (spl_result_is_partial(result))
        fputs(is_single ? "interrupted after " : "partial: interrupted after ", stream);
    if (spl_result_is_random(result) && !has_method(result, "pde"))
        write_extent(stream, result);
    if (figure_named(result, "RUN_MESH"))
        write_mesh(stream, result);
    write_widening(stream, result, !is_single);
    if (is_single)
        write_sentences(stream, result, grid, false);
    grid_free(grid);
    write_lists(stream, result, !is_single);
}
