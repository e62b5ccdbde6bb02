#include "svg.h"

#include <math.h>

#include "../common/width.h"

/* In pixels. */
enum {
    PAGE_WIDTH = 760,
    RIGHT_EDGE = 732,
    LEAST_MARGIN = 64,
    TITLE_HEIGHT = 40,
    TALL_CHART = 320,
    LOW_CHART = 190,
    AXIS_HEIGHT = 46,
    LINE_HEIGHT = 19,
    CHARACTER_WIDTH = 7,
    KEY_WIDTH = 22,
    TICK_LENGTH = 5,
};

const struct medium svg_medium = {
    .sample_paths = 8, .bins = 60, .x_ticks = 11, .y_ticks = 9, .has_colour = true};

/* Okabe and Ito's palette, which colour-blind readers can tell apart. */
static const char *const line_colours[LINE_COLOURS] = {"#0072b2", "#e69f00", "#009e73",
                                                       "#cc79a7", "#56b4e9", "#d55e00"};

static const struct style {
    const char *name, *attributes;
} styles[] = {
    [LAYER_BAND] = {"band", "fill='#0072b2' fill-opacity='0.16'"},
    [LAYER_BARS] = {"bars", "fill='#5b9fcc'"},
    [LAYER_PATH] = {"path", "fill='none' stroke='#0072b2' stroke-opacity='0.6' stroke-width='0.8'"},
    [LAYER_LINE] = {"line", "fill='none' stroke-width='1.6'"},
    [LAYER_MEAN] = {"mean", "fill='none' stroke='#d55e00' stroke-width='2.2'"},
    [LAYER_MARK] = {"mean", "fill='none' stroke='#d55e00' stroke-width='2'"},
};

struct frame {
    FILE *stream;
    const struct chart *chart;
    int left, top, bottom;
};

static void write_escaped(FILE *stream, const char *text)
{
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '&' || byte == '<' || byte == '>' || byte == '\'' || byte == '"') {
            fprintf(stream, "&#%d;", byte);
        } else if (byte == 0xEF && text[1] == '\xBF' && (text[2] == '\xBE' || text[2] == '\xBF')) {
            fputs("\xEF\xBF\xBD", stream); /* XML has no U+FFFE or U+FFFF */
            text += 2;
        } else {
            fputc(byte < ' ' ? ' ' : byte, stream);
        }
    }
}

static void write_text(FILE *stream, double x, double y, const char *attributes, const char *text)
{
    fprintf(stream, "<text x='%.1f' y='%.1f' %s>", x, y, attributes);
    write_escaped(stream, text);
    fputs("</text>\n", stream);
}

static double x_of(const struct frame *frame, double value)
{
    return frame->left + axis_place(&frame->chart->x, value) * (RIGHT_EDGE - frame->left);
}

static double y_of(const struct frame *frame, double value)
{
    return frame->bottom - axis_place(&frame->chart->y, value) * (frame->bottom - frame->top);
}

static void write_point(const struct frame *frame, bool starts, double x, double y)
{
    fprintf(frame->stream, "%c%.1f,%.1f", starts ? 'M' : 'L', x_of(frame, x), y_of(frame, y));
}

static void write_outline(const struct frame *frame, const struct layer *layer)
{
    const double *x = layer->x, *y = layer->y;
    switch (layer->kind) {
    case LAYER_BAND:
        for (size_t i = 0; i < layer->count; i++)
            write_point(frame, i == 0, x[i], y[i]);
        for (size_t i = layer->count; i--;)
            write_point(frame, false, x[i], layer->top[i]);
        break;
    case LAYER_BARS:
        for (size_t i = 0; i < layer->count; i++) {
            if (y[i] == 0)
                continue;
            write_point(frame, true, x[i] - layer->bar_width / 2, 0);
            write_point(frame, false, x[i] - layer->bar_width / 2, y[i]);
            write_point(frame, false, x[i] + layer->bar_width / 2, y[i]);
            write_point(frame, false, x[i] + layer->bar_width / 2, 0);
        }
        break;
    case LAYER_PATH:
    case LAYER_LINE:
    case LAYER_MEAN:
        for (size_t i = 0; i < layer->count; i++)
            if (isfinite(y[i]))
                write_point(frame, i == 0 || !isfinite(y[i - 1]), x[i], y[i]);
        break;
    case LAYER_MARK:
        write_point(frame, true, x[0], -INFINITY);
        write_point(frame, false, x[0], INFINITY);
        break;
    }
}

/* The caller adds the outline, and closes the element. */
static void open_shape(FILE *stream, const char *class_name, const struct layer *layer)
{
    fprintf(stream, "<path class='%s' %s", class_name, styles[layer->kind].attributes);
    if (layer->kind == LAYER_LINE)
        fprintf(stream, " stroke='%s'", line_colours[layer->colour]);
    fputs(" d='", stream);
}

static int widest_tick(const struct axis *axis)
{
    int widest = 0;
    for (size_t i = 0; i < axis->tick_count; i++)
        if (width_of(axis->ticks[i].label.text) > widest)
            widest = width_of(axis->ticks[i].label.text);
    return widest * CHARACTER_WIDTH;
}

static void write_axes(const struct frame *frame)
{
    FILE *stream = frame->stream;
    const struct axis *across = &frame->chart->x, *up = &frame->chart->y;
    for (const struct tick *tick = up->ticks; tick < up->ticks + up->tick_count; tick++) {
        double y = y_of(frame, tick->value);
        fprintf(stream, "<path stroke='#e6e6e6' d='M%d,%.1fH%d'/>", frame->left, y, RIGHT_EDGE);
        fprintf(stream, "<path stroke='#444' d='M%d,%.1fh-%d'/>", frame->left, y, TICK_LENGTH);
        write_text(stream, frame->left - TICK_LENGTH - 3, y,
                   "class='y-tick' dy='4' text-anchor='end'", tick->label.text);
    }
    double free_from = 0, half = widest_tick(across) / 2.0 + 4;
    for (size_t i = 0; i < across->tick_count; i++) {
        double x = x_of(frame, across->ticks[i].value);
        fprintf(stream, "<path stroke='#444' d='M%.1f,%dv%d'/>", x, frame->bottom, TICK_LENGTH);
        if (x - half < free_from || x + half > PAGE_WIDTH)
            continue;
        write_text(stream, x, frame->bottom + LINE_HEIGHT, "class='x-tick' text-anchor='middle'",
                   across->ticks[i].label.text);
        free_from = x + half;
    }
    fprintf(stream, "<path fill='none' stroke='#444' d='M%d,%dV%dH%d'/>\n", frame->left, frame->top,
            frame->bottom, RIGHT_EDGE);
    write_text(stream, (frame->left + RIGHT_EDGE) / 2.0, frame->bottom + 2 * LINE_HEIGHT,
               "text-anchor='middle'", across->title.text);
}

static void write_key(FILE *stream, const struct layer *layer, int x, int y)
{
    open_shape(stream, "key", layer);
    if (layer->kind == LAYER_BAND || layer->kind == LAYER_BARS)
        fprintf(stream, "M%d,%dh%dv-10h-%dz'/>", x, y + 1, KEY_WIDTH, KEY_WIDTH);
    else
        fprintf(stream, "M%d,%dh%d'/>", x, y - 4, KEY_WIDTH);
    write_text(stream, x + KEY_WIDTH + 6, y, "class='legend'", layer->legend.text);
}

/* Writes the legend and the notes, and returns where they end. With no stream it only measures. */
static int write_legend(const struct frame *frame)
{
    const struct chart *chart = frame->chart;
    int x = frame->left, y = frame->bottom + AXIS_HEIGHT + LINE_HEIGHT / 2;
    for (const struct layer *layer = chart->layers; layer < chart->layers + chart->layer_count;
         layer++) {
        int width = 2 * KEY_WIDTH + CHARACTER_WIDTH * width_of(layer->legend.text);
        if (!*layer->legend.text)
            continue;
        if (x + width > PAGE_WIDTH) {
            x = frame->left;
            y += LINE_HEIGHT;
        }
        if (frame->stream)
            write_key(frame->stream, layer, x, y);
        x += width;
    }
    for (size_t i = 0; i < chart->note_count; i++) {
        y += LINE_HEIGHT;
        if (frame->stream)
            write_text(frame->stream, frame->left, y, "class='note' fill='#555'",
                       chart->notes[i].text);
    }
    return y + LINE_HEIGHT / 2;
}

static void write_chart(const struct frame *frame)
{
    const struct chart *chart = frame->chart;
    fputs("<g class='chart'>\n", frame->stream);
    write_text(frame->stream, frame->left, frame->top - 12,
               "class='title' font-size='14' font-weight='bold'",
               label_cut(chart->title.text, 72).text);
    write_axes(frame);
    for (size_t i = 0; i < chart->layer_count; i++) {
        open_shape(frame->stream, styles[chart->layers[i].kind].name, &chart->layers[i]);
        write_outline(frame, &chart->layers[i]);
        fputs("'/>\n", frame->stream);
    }
    write_legend(frame);
    fputs("</g>\n", frame->stream);
}

void svg_write(FILE *stream, const struct figure *figure)
{
    struct frame frames[MOST_CHARTS];
    int left = LEAST_MARGIN, end = 0;
    for (size_t i = 0; i < figure->chart_count; i++)
        left = (int)fmax(left, widest_tick(&figure->charts[i].y) + 20);
    for (size_t i = 0; i < figure->chart_count; i++) {
        int top = end + TITLE_HEIGHT, height = figure->chart_count > 1 ? LOW_CHART : TALL_CHART;
        frames[i] = (struct frame){NULL, &figure->charts[i], left, top, top + height};
        end = write_legend(&frames[i]);
    }

    int height = end + LINE_HEIGHT;
    fprintf(stream,
            "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
            "font-family='sans-serif' font-size='12' fill='#222' stroke-linejoin='round'>\n<title>",
            PAGE_WIDTH, height, PAGE_WIDTH, height);
    write_escaped(stream, figure->title.text);
    fputs("</title>\n<rect width='100%' height='100%' fill='white'/>\n", stream);
    for (size_t i = 0; i < figure->chart_count; i++) {
        frames[i].stream = stream;
        write_chart(&frames[i]);
    }
    write_text(stream, RIGHT_EDGE, end + LINE_HEIGHT / 2.0,
               "class='caption' text-anchor='end' fill='#555'", figure->caption.text);
    fputs("</svg>\n", stream);
}
