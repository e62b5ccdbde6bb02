#include "chart.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define LEAST_WITH_EXPONENT 1e12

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

static struct label label_of_count(uint64_t count)
{
    struct label label = {0};
    for (; count >= 1000; count /= 1000)
        label = label_of(",%03" PRIu64 "%s", count % 1000, label.text);
    return label_of("%" PRIu64 "%s", count, label.text);
}

struct label label_of_number(double value, int digits)
{
    struct label label = label_of("%.*g", digits, value);
    double size = fabs(strtod(label.text, NULL));
    if (size < 1 || size >= LEAST_WITH_EXPONENT)
        return label;
    const char *fraction = strchr(label.text, 'e') ? NULL : strchr(label.text, '.');
    return label_of("%s%s%s", value < 0 ? "-" : "", label_of_count((uint64_t)size).text,
                    fraction ? fraction : "");
}

struct label label_of_paths(size_t paths)
{
    return label_of("%s path%s", label_of_count(paths).text, paths == 1 ? "" : "s");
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

/* The least of 1, 2 or 5 times a power of ten that is at least `step`. */
static double round_step(double step)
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
            (struct tick){value, label_of_number(value, digits > 7 ? digits : 7)};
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

static size_t rank_of(size_t count, double share)
{
    return (size_t)fmax(ceil(share * (double)count - 1e-9), 1) - 1;
}

double quantile_of(const double *sorted, size_t count, double share)
{
    return sorted[rank_of(count, share)];
}

/* Hoare's FIND. Both scans stop at values equal to the pivot, so ties split evenly. */
double select_quantile(double *values, size_t count, double share)
{
    ptrdiff_t rank = (ptrdiff_t)rank_of(count, share);
    for (ptrdiff_t low = 0, high = (ptrdiff_t)count - 1; low < high;) {
        double pivot = values[rank];
        ptrdiff_t left = low, right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                double moved = values[left];
                values[left++] = values[right];
                values[right--] = moved;
            }
        }
        low = right < rank ? left : low;
        high = rank < left ? right : high;
    }
    return values[rank];
}

double mean_of(const double *values, size_t count)
{
    /* Offsets from one of the values keep a constant exact, and halves cannot overflow. */
    double origin = isfinite(values[count / 2]) ? values[count / 2] / 2 : 0, offset = 0;
    for (size_t i = 0; i < count; i++)
        offset += (values[i] / 2 - origin) / (double)count;
    return 2 * (origin + offset);
}
