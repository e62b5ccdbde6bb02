#include "terminal.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>

#include "../common/messages.h"
#include "../common/width.h"

enum {
    FEWEST_COLUMNS = 32,
    MOST_COLUMNS = 240,
    FEWEST_ROWS = 8,
    MOST_ROWS = 17,
    ROWS_OF_TEXT = 7, /* around a chart, with the next prompt */
    USUAL_MARGIN = 7,
    DOTS_ACROSS = 2,
    DOTS_DOWN = 4,
    EIGHTHS = 8,
};

/* Parameters of the escape sequence that selects a colour. */
static const char *const line_colours[LINE_COLOURS] = {"34", "33", "32", "35", "36", "31"};
static const char *const colours[] = {[LAYER_BAND] = "2;34",
                                      [LAYER_BARS] = "34",
                                      [LAYER_PATH] = "36",
                                      [LAYER_MEAN] = "1;31",
                                      [LAYER_MARK] = "1;31"};
static const char *const symbols[] = {[LAYER_BAND] = "░", [LAYER_BARS] = "█", [LAYER_PATH] = "⠒",
                                      [LAYER_LINE] = "⠒", [LAYER_MEAN] = "•", [LAYER_MARK] = "▲"};
static const char *const blocks[EIGHTHS + 1] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

struct cell {
    const struct layer *layer; /* the last to draw here */
    unsigned char dots, eighths;
};

/* Row 0 is the lowest. */
struct canvas {
    FILE *stream;
    struct screen screen;
    const struct chart *chart;
    const struct layer *mark; /* or NULL */
    int margin, columns, rows, marked_column;
    struct cell cells[MOST_ROWS][MOST_COLUMNS];
};

static int clamp(long value, int least, int most)
{
    return value < least ? least : value > most ? most : (int)value;
}

struct screen screen_of(FILE *stream)
{
    struct winsize size = {0};
    if (stream)
        ioctl(fileno(stream), TIOCGWINSZ, &size);
    const char *variable = getenv("COLUMNS");
    long columns = size.ws_col ? size.ws_col : variable ? strtol(variable, NULL, 10) : 0;
    return (struct screen){
        clamp(columns > 0 ? columns : 80, FEWEST_COLUMNS, MOST_COLUMNS),
        clamp((size.ws_row ? size.ws_row : 24) - ROWS_OF_TEXT, FEWEST_ROWS, MOST_ROWS),
        stream && wants_colour(stream)};
}

struct medium screen_medium(struct screen screen)
{
    int columns = screen.columns - USUAL_MARGIN - 2;
    return (struct medium){.sample_paths = 3,
                           .bins = (size_t)(columns > 100 ? columns / 2 : columns),
                           .x_ticks = (size_t)clamp(columns / 7, 6, 11),
                           .y_ticks = 7,
                           .has_colour = screen.has_colour};
}

static int index_at(double place, int count)
{
    return clamp((long)(place * count), 0, count - 1);
}

static void put_dot(struct canvas *canvas, const struct layer *layer, double x, double y)
{
    /* Unicode's bit for each dot of a Braille cell, from the bottom up. */
    static const unsigned char bits[DOTS_DOWN][DOTS_ACROSS] = {
        {0x40, 0x80}, {0x04, 0x20}, {0x02, 0x10}, {0x01, 0x08}};
    int across = index_at(x, canvas->columns * DOTS_ACROSS);
    int up = index_at(y, canvas->rows * DOTS_DOWN);
    struct cell *cell = &canvas->cells[up / DOTS_DOWN][across / DOTS_ACROSS];
    cell->layer = layer;
    cell->dots |= bits[up % DOTS_DOWN][across % DOTS_ACROSS];
}

static void draw_line(struct canvas *canvas, const struct layer *layer)
{
    const struct chart *chart = canvas->chart;
    for (size_t i = 0; i < layer->count; i++) {
        if (!isfinite(layer->y[i]))
            continue;
        size_t from = i && isfinite(layer->y[i - 1]) ? i - 1 : i;
        double x = axis_place(&chart->x, layer->x[from]), y = axis_place(&chart->y, layer->y[from]);
        double across = axis_place(&chart->x, layer->x[i]) - x;
        double up = axis_place(&chart->y, layer->y[i]) - y;
        int steps = 1 + (int)fmax(across * canvas->columns * DOTS_ACROSS,
                                  fabs(up) * canvas->rows * DOTS_DOWN);
        for (int step = 0; step <= steps; step++)
            put_dot(canvas, layer, x + across * step / steps, y + up * step / steps);
    }
}

static double place_between(const struct axis *axis, const double *pair, double share)
{
    return axis_place(axis, pair[0]) * (1 - share) + axis_place(axis, pair[1]) * share;
}

static void draw_band(struct canvas *canvas, const struct layer *layer)
{
    const struct chart *chart = canvas->chart;
    size_t i = 0;
    for (int column = 0; column < canvas->columns; column++) {
        double x = (column + 0.5) / canvas->columns;
        while (i + 2 < layer->count && axis_place(&chart->x, layer->x[i + 1]) < x)
            i++;
        double left = axis_place(&chart->x, layer->x[i]);
        double right = axis_place(&chart->x, layer->x[i + 1]);
        double share = right > left ? (x - left) / (right - left) : 0;
        double low = place_between(&chart->y, layer->y + i, share);
        double high = place_between(&chart->y, layer->top + i, share);
        for (int row = index_at(low, canvas->rows);
             low < high && row <= index_at(high, canvas->rows); row++)
            canvas->cells[row][column].layer = layer;
    }
}

static void raise_column(struct canvas *canvas, const struct layer *layer, int column, int eighths)
{
    for (int row = 0; row * EIGHTHS < eighths; row++) {
        struct cell *cell = &canvas->cells[row][column];
        cell->layer = layer;
        cell->eighths = (unsigned char)clamp(eighths - row * EIGHTHS, cell->eighths, EIGHTHS);
    }
}

/* However thin or low a bar is, it shows. */
static void draw_bars(struct canvas *canvas, const struct layer *layer)
{
    const struct chart *chart = canvas->chart;
    int full = canvas->rows * EIGHTHS;
    for (size_t i = 0; i < layer->count; i++) {
        double x = layer->x[i], half = layer->bar_width / 2;
        long first = lround(axis_place(&chart->x, x - half) * canvas->columns);
        long end = lround(axis_place(&chart->x, x + half) * canvas->columns);
        if (first == end) {
            first = index_at(axis_place(&chart->x, x), canvas->columns);
            end = first + 1;
        }
        int eighths =
            clamp(lround(axis_place(&chart->y, layer->y[i]) * full), layer->y[i] > 0, full);
        for (long column = first; column < end; column++)
            raise_column(canvas, layer, (int)column, eighths);
    }
}

/* It stands on the axis and above the bars, as a column may be all that there is of a bar. */
static void draw_mark(struct canvas *canvas, const struct layer *layer)
{
    canvas->mark = layer;
    canvas->marked_column = index_at(axis_place(&canvas->chart->x, layer->x[0]), canvas->columns);
    for (int row = 0; row < canvas->rows; row++)
        if (!canvas->cells[row][canvas->marked_column].layer)
            canvas->cells[row][canvas->marked_column].layer = layer;
}

static void draw_layer(struct canvas *canvas, const struct layer *layer)
{
    switch (layer->kind) {
    case LAYER_BAND:
        draw_band(canvas, layer);
        break;
    case LAYER_BARS:
        draw_bars(canvas, layer);
        break;
    case LAYER_PATH:
    case LAYER_LINE:
    case LAYER_MEAN:
        draw_line(canvas, layer);
        break;
    case LAYER_MARK:
        draw_mark(canvas, layer);
        break;
    }
}

/* NULL restores the terminal's own colour. */
static void use_colour_of(const struct canvas *canvas, const struct layer *layer)
{
    if (!canvas->screen.has_colour)
        return;
    if (!layer)
        fputs("\033[0m", canvas->stream);
    else
        fprintf(canvas->stream, "\033[0;%sm",
                layer->kind == LAYER_LINE ? line_colours[layer->colour] : colours[layer->kind]);
}

static void write_symbol(const struct canvas *canvas, const struct layer *layer)
{
    use_colour_of(canvas, layer);
    fputs(symbols[layer->kind], canvas->stream);
    use_colour_of(canvas, NULL);
}

static void write_cell(FILE *stream, struct cell cell)
{
    if (!cell.layer)
        fputc(' ', stream);
    else if (cell.layer->kind == LAYER_PATH || cell.layer->kind == LAYER_LINE)
        fprintf(stream, "\xE2%c%c", 0xA0 | cell.dots >> 6, 0x80 | (cell.dots & 0x3F));
    else if (cell.layer->kind == LAYER_MARK)
        fputs("╎", stream);
    else
        fputs(cell.layer->kind == LAYER_BARS ? blocks[cell.eighths] : symbols[cell.layer->kind],
              stream);
}

static void write_row(const struct canvas *canvas, int row)
{
    const struct axis *axis = &canvas->chart->y;
    const char *label = "";
    for (size_t i = 0; i < axis->tick_count; i++)
        if (index_at(axis_place(axis, axis->ticks[i].value), canvas->rows) == row)
            label = axis->ticks[i].label.text;
    fprintf(canvas->stream, "%*s %s", canvas->margin - 1, label, *label ? "┤" : "│");

    const struct cell *cells = canvas->cells[row];
    const struct layer *current = NULL;
    int end = canvas->columns;
    while (end && !cells[end - 1].layer)
        end--;
    for (int column = 0; column < end; column++) {
        if (cells[column].layer && cells[column].layer != current)
            use_colour_of(canvas, current = cells[column].layer);
        write_cell(canvas->stream, cells[column]);
    }
    use_colour_of(canvas, NULL);
    fputc('\n', canvas->stream);
}

/* A tick whose label would touch the one before it is left out. */
static void write_x_axis(const struct canvas *canvas)
{
    const struct axis *axis = &canvas->chart->x;
    char labels[MOST_COLUMNS + 1] = "";
    bool has_tick[MOST_COLUMNS] = {0};
    /* A histogram's title already says what its axis is. */
    bool has_title = strcmp(axis->title.text, canvas->chart->title.text) != 0;
    int used = snprintf(labels, sizeof labels, "%s", has_title ? axis->title.text : "");
    for (const struct tick *tick = axis->ticks; tick < axis->ticks + axis->tick_count; tick++) {
        int column = index_at(axis_place(axis, tick->value), canvas->columns);
        int length = width_of(tick->label.text);
        int start =
            clamp(canvas->margin + 1 + column - length / 2, 0, canvas->screen.columns - length);
        if (used && start <= used)
            continue;
        has_tick[column] = true;
        used += snprintf(labels + used, sizeof labels - (size_t)used, "%*s", start + length - used,
                         tick->label.text);
    }
    fprintf(canvas->stream, "%*s└", canvas->margin, "");
    for (int column = 0; column < canvas->columns; column++) {
        if (canvas->mark && column == canvas->marked_column)
            write_symbol(canvas, canvas->mark);
        else
            fputs(has_tick[column] ? "┬" : "─", canvas->stream);
    }
    fprintf(canvas->stream, "\n%s\n", labels);
}

/* Breaks the text at spaces to fit the screen. It starts at the column `indent`. */
static void write_words(const struct canvas *canvas, int indent, const char *text)
{
    for (int used = indent; *text; text += *text == ' ') {
        size_t length = strcspn(text, " ");
        struct label word = label_cut(label_of("%.*s", (int)length, text).text,
                                      (size_t)(canvas->screen.columns - indent));
        if (used + 1 + width_of(word.text) > canvas->screen.columns && used > indent)
            fprintf(canvas->stream, "\n%*s", used = indent, "");
        fprintf(canvas->stream, "%s%s", used > indent ? " " : "", word.text);
        used += (used > indent) + width_of(word.text);
        text += length;
    }
}

static void write_paragraph(const struct canvas *canvas, int indent, const char *text)
{
    fprintf(canvas->stream, "%*s", indent, "");
    write_words(canvas, indent, text);
    fputc('\n', canvas->stream);
}

static void write_legend(const struct canvas *canvas)
{
    const struct chart *chart = canvas->chart;
    int used = 0;
    for (const struct layer *layer = chart->layers; layer < chart->layers + chart->layer_count;
         layer++) {
        int width = 4 + width_of(layer->legend.text);
        if (!*layer->legend.text)
            continue;
        if (used && used + width > canvas->screen.columns) {
            fputc('\n', canvas->stream);
            used = 0;
        }
        fputs("  ", canvas->stream);
        write_symbol(canvas, layer);
        fputc(' ', canvas->stream);
        write_words(canvas, 4, layer->legend.text);
        used += width;
    }
    if (used)
        fputc('\n', canvas->stream);
}

static void write_chart(struct canvas *canvas, const struct chart *chart)
{
    canvas->chart = chart;
    canvas->mark = NULL;
    canvas->margin = USUAL_MARGIN;
    for (size_t i = 0; i < chart->y.tick_count; i++)
        canvas->margin =
            clamp(width_of(chart->y.ticks[i].label.text) + 1, canvas->margin, MOST_COLUMNS);
    canvas->columns = canvas->screen.columns - canvas->margin - 2;
    memset(canvas->cells, 0, sizeof canvas->cells);
    for (size_t i = 0; i < chart->layer_count; i++)
        draw_layer(canvas, &chart->layers[i]);

    write_paragraph(canvas, 0, chart->title.text);
    for (int row = canvas->rows; row--;)
        write_row(canvas, row);
    write_x_axis(canvas);
    write_legend(canvas);
    for (size_t i = 0; i < chart->note_count; i++)
        write_paragraph(canvas, 2, chart->notes[i].text);
}

void screen_write(FILE *stream, struct screen screen, const struct figure *figure)
{
    struct canvas canvas = {stream, screen,
                            .rows = figure->chart_count > 1 ? FEWEST_ROWS + 2 : screen.rows};
    for (size_t i = 0; i < figure->chart_count; i++) {
        if (i)
            fputc('\n', stream);
        write_chart(&canvas, &figure->charts[i]);
    }
    write_paragraph(&canvas, 0, figure->caption.text);
}
