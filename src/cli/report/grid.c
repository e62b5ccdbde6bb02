#include "grid.h"

#include "../common/width.h"

static const char *heading_of(const spl_figure *figure)
{
    return spl_figure_text(figure, SPL_FIGURE_HEADING);
}

static bool is_in_grid(const spl_figure *figure, const char *statistic)
{
    if (!heading_of(figure))
        return false;
    return statistic ? strcmp(spl_figure_text(figure, SPL_FIGURE_STATISTIC), statistic) == 0
                     : spl_figure_item(figure) == SPL_NONE;
}

/* Two figures under one heading, such as the ends of an interval. */
static char *joined(const char *first, const char *second, spl_role role)
{
    if (role == SPL_ROLE_HIGH)
        return strcmp(first, "?") == 0 ? g_strdup("") : g_strdup_printf("[%s, %s]", first, second);
    if (!*first || !*second || strcmp(first, second) == 0)
        return g_strdup(*first ? first : second);
    return g_strdup_printf("%s, %s", first, second);
}

struct grid grid_of(const spl_result *result, const char *statistic)
{
    struct grid grid = {g_ptr_array_new(), g_ptr_array_new(),
                        g_ptr_array_new_with_free_func(g_free)};
    const spl_figure *figure = NULL, *last = NULL;
    for (size_t i = 0; (figure = spl_result_figure(result, i)); i++) {
        if (!is_in_grid(figure, statistic))
            continue;
        size_t output = spl_figure_output(figure);
        if (!last || output != spl_figure_output(last) ||
            spl_figure_item(figure) != spl_figure_item(last))
            g_ptr_array_add(grid.names, (char *)spl_result_output_name(result, output));
        struct digits room;
        const char *text = report_cell(result, i, FORMAT_TEXT, &room);
        if (figures_go_together(figure, last) &&
            strcmp(heading_of(figure), heading_of(last)) == 0) {
            char *first = g_ptr_array_steal_index(grid.cells, grid.cells->len - 1);
            g_ptr_array_add(grid.cells, joined(first, text, spl_figure_role(figure)));
            g_free(first);
        } else {
            g_ptr_array_add(grid.cells, g_strdup(text));
            if (grid.names->len == 1)
                g_ptr_array_add(grid.columns, (spl_figure *)figure);
        }
        last = figure;
    }
    return grid;
}

void grid_free(struct grid grid)
{
    g_ptr_array_unref(grid.columns);
    g_ptr_array_unref(grid.names);
    g_ptr_array_unref(grid.cells);
}

/* A column's cells line up at one place in them, with this much room on each side. */
struct extent {
    int before, after;
};

/* A mean lines up at its right, beside ±, and a list's estimates at their points. */
static struct extent extent_of(const char *text, const spl_figure *column, bool has_headings)
{
    spl_role role = has_headings ? spl_figure_role(column) : SPL_ROLE_NONE;
    int before = role == SPL_ROLE_LEVEL                ? width_of(text)
                 : role != SPL_ROLE_ESTIMATE           ? 0
                 : spl_figure_item(column) == SPL_NONE ? width_of(text)
                                                       : (int)strcspn(text, ".e");
    return (struct extent){before, width_of(text) - before};
}

/* Adds one column to the lines, of which the first has the headings. An empty one is left out. */
static void add_column(GString **lines, struct grid grid, size_t index, bool has_headings)
{
    const spl_figure *column = grid.columns->pdata[index];
    char **cells = (char **)grid.cells->pdata + index;
    struct extent most = {0};
    for (size_t i = 0; i < grid.names->len; i++) {
        struct extent own = extent_of(cells[i * grid.columns->len], column, has_headings);
        most = (struct extent){MAX(most.before, own.before), MAX(most.after, own.after)};
    }
    if (!most.before && !most.after)
        return;
    int width = MAX(most.before + most.after, width_of(heading_of(column)));
    bool is_right = most.before && extent_of("0.0", column, has_headings).after == 0;
    const char *gap = !lines[0]->len                               ? ""
                      : spl_figure_role(column) == SPL_ROLE_STDDEV ? " ± "
                                                                   : "  ";
    for (size_t i = 0; i <= grid.names->len; i++) {
        const char *text = i ? cells[(i - 1) * grid.columns->len] : heading_of(column);
        int indent = is_right ? width - width_of(text)
                     : i      ? most.before - extent_of(text, column, has_headings).before
                              : 0;
        g_string_append_printf(lines[i], "%s%*s%s%*s", gap, indent, "", text,
                               width - indent - width_of(text), "");
    }
}

void grid_write(FILE *stream, struct grid grid, bool has_names, bool has_headings)
{
    int width = 0;
    for (size_t i = 0; has_names && i < grid.names->len; i++)
        width = MAX(width, width_of(grid.names->pdata[i]));
    GString **lines = g_new(GString *, grid.names->len + 1);
    for (size_t i = 0; i <= grid.names->len; i++) {
        lines[i] = g_string_new(has_names && i ? grid.names->pdata[i - 1] : "");
        g_string_append_printf(lines[i], "%*s", width - width_of(lines[i]->str), "");
    }
    for (size_t i = 0; i < grid.columns->len; i++)
        add_column(lines, grid, i, has_headings);
    for (size_t i = 0; i <= grid.names->len; i++) {
        if (grid.names->len && (i || has_headings))
            fprintf(stream, "%s\n", g_strchomp(lines[i]->str));
        g_string_free(lines[i], TRUE);
    }
    g_free((void *)lines);
}
