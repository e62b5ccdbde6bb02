#include "chart.h"

#include <float.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

struct label label_of(const char *format, ...)
{
    struct label label = {0};
    char text[sizeof label.text + 1] = "";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    size_t length = strnlen(text, sizeof label.text - 1);
    while (length && continues_character(text[length]))
        length--;
    memcpy(label.text, text, length);
    return label;
}

struct label label_cut(const char *text, size_t most)
{
    size_t characters = 0, kept = 0;
    for (size_t i = 0; text[i]; i++) {
        if (continues_character(text[i]))
            continue;
        if (++characters > most)
            return label_of("%.*s…", (int)kept, text);
        kept = i;
    }
    return label_of("%s", text);
}

struct label label_of_paths(size_t paths)
{
    struct label label = label_of("%s", paths == 1 ? " path" : " paths");
    for (; paths >= 1000; paths /= 1000)
        label = label_of(",%03zu%s", paths % 1000, label.text);
    return label_of("%zu%s", paths, label.text);
}

struct layer *chart_add(struct chart *chart, enum layer_kind kind, struct label legend)
{
    struct layer *layer = &chart->layers[chart->layer_count++];
    layer->kind = kind;
    layer->legend = legend;
    return layer;
}

void chart_note(struct chart *chart, struct label note)
{
    if (chart->note_count < MOST_NOTES)
        chart->notes[chart->note_count++] = note;
}

bool are_all_but_equal(double low, double high)
{
    return high - low <= fmax(1e-12 * fmax(fabs(low), fabs(high)), 1e-300);
}

double round_step(double step)
{
    double unit = pow(10, floor(log10(step)));
    double digit = step / unit * (1 - 1e-9);
    return unit * (digit <= 1 ? 1 : digit <= 2 ? 2 : digit <= 5 ? 5 : 10);
}

void axis_span(struct axis *axis, double low, double high, size_t ticks, double least_step)
{
    if (are_all_but_equal(low, high)) {
        double margin = fabs(low) > 1e-290 ? fabs(low) / 10 : 1;
        low -= margin;
        high += margin;
    }
    axis->low = low = fmax(low, -DBL_MAX);
    axis->high = high = fmin(high, DBL_MAX);
    /* Dividing first keeps the widest ranges finite. */
    double gaps = (double)ticks - 1;
    double step = fmin(round_step(fmax(high / gaps - low / gaps, least_step)), 1e308);
    int digits = (int)(floor(log10(fmax(fabs(low), fabs(high)))) - floor(log10(step))) + 1;
    double first = ceil(low / step - 1e-9), last = floor(high / step + 1e-9);
    axis->tick_count = 0;
    for (int i = 0; i < MOST_TICKS && first + i <= last; i++) {
        double value = (first + i) * step;
        axis->ticks[axis->tick_count++] =
            (struct tick){value, label_of("%.*g", digits > 7 ? digits : 7, value)};
    }
}

double axis_place(const struct axis *axis, double value)
{
    return fmin(fmax((value / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2), 0), 1);
}

static int compare_values(const void *a, const void *b)
{
    double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

void sort_values(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_values);
}

double quantile_of(const double *sorted, size_t count, double share)
{
    return sorted[(size_t)fmax(ceil(share * (double)count - 1e-9), 1) - 1];
}

double mean_of(const double *values, size_t count)
{
    /* Offsets from one of the values keep a constant exact, and halves cannot overflow. */
    double origin = isfinite(values[count / 2]) ? values[count / 2] / 2 : 0, offset = 0;
    for (size_t i = 0; i < count; i++)
        offset += (values[i] / 2 - origin) / (double)count;
    return 2 * (origin + offset);
}
