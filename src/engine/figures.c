#include "engine/figures.h"

#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "base/diagnostic.h"

enum statistic {
#define X(name, key, link) STATISTIC_##name,
    STATISTICS(X)
#undef X
};

static const struct {
    const char *key, *link;
} statistics[] = {
#define X(name, key, link) {key, link},
    STATISTICS(X)
#undef X
};

static const struct field_row {
    const char *name;
    enum statistic statistic;
    spl_role role;
    const char *key, *ending, *heading;
    enum in_formula in_formula;
} fields[] = {
#define X(statistic, name, role, ...) \
    {#statistic "_" #name, STATISTIC_##statistic, SPL_ROLE_##role, __VA_ARGS__},
    FIELDS(X)
#undef X
};

const char *field_name(enum field field)
{
    return fields[field].name;
}

spl_role field_role(enum field field)
{
    return fields[field].role;
}

struct figures *figures_new(struct work *work, size_t rows)
{
    struct figures *table =
        work_keep(work, &(struct figures){.rows = rows, .work = work}, sizeof *table);
    table->results = work_keep(work, NULL, rows * sizeof *table->results);
    for (size_t row = 0; row < rows; row++)
        table->results[row].table = table;
    return table;
}

void figures_begin_row(struct figures *table, size_t row)
{
    table->row = row;
    table->next = 0;
}

/* The first row to state a figure adds it, and gives all rows its value. So names are shared. */
static void state(struct figures *table, enum field field, struct place place,
                  union figure_value value)
{
    struct work *work = table->work;
    bool is_new = table->next == table->list.count, is_word = fields[field].role == SPL_ROLE_WORD;
    if (is_new)
        PUSH(work, table->list,
             {field, place, fields[field].role,
              .values = work_keep(work, NULL, table->rows * sizeof value), .stride = 1});
    const spl_figure *figure = &table->list.items[table->next++];
    if (figure->field != field || figure->place.output != place.output ||
        figure->place.item != place.item)
        fail(work, ERROR_INTERNAL, NO_SPAN, NULL, "rows of one table differ in their figures");
    union figure_value *values = figure->values;
    if (is_word && !is_new && strcmp(values[table->row].word, value.word) == 0)
        return;
    if (is_word)
        value.word = work_keep_string(work, value.word);
    for (size_t row = 0; is_new && row < table->rows; row++)
        values[row] = value;
    values[table->row] = value;
}

void figures_whole(struct figures *table, enum field field, struct place place, uint64_t whole)
{
    state(table, field, place, (union figure_value){.whole = whole});
}

void figures_word(struct figures *table, enum field field, struct place place, const char *word)
{
    state(table, field, place, (union figure_value){.word = word});
}

void figures_numbers(struct figures *table, enum field first, struct place place,
                     const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        state(table, (enum field)(first + i), place, (union figure_value){numbers[i]});
}

/* The run's figures come last, as their output is SPL_NONE. */
static int compare_figures(const void *left, const void *right)
{
    const spl_figure *a = left, *b = right;
    const size_t pairs[][2] = {{a->place.output, b->place.output},
                               {fields[a->field].statistic, fields[b->field].statistic},
                               {a->place.item, b->place.item},
                               {a->field, b->field}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return pairs[i][0] < pairs[i][1] ? -1 : 1;
    return 0;
}

const union figure_value *figures_find(const spl_result *result, enum field field,
                                       struct place place)
{
    const spl_figure *figure =
        result ? bsearch(&(spl_figure){field, .place = place}, result->table->list.items,
                         result->table->list.count, sizeof *figure, compare_figures)
               : NULL;
    return figure ? figure_value(result, figure) : NULL;
}

size_t figures_count_items(const spl_result *result, enum field field)
{
    size_t count = 0;
    for (size_t stride = (size_t)1 << 20; stride; stride /= 2)
        if (figures_find(result, field, (struct place){0, count + stride - 1}))
            count += stride;
    return count;
}

static const char *label_of(struct work *work, const spl_figure *figure)
{
    return figure->role == SPL_ROLE_WORD ? figure->values->word
                                         : text_of_real(work, figure->values->number, DBL_DIG);
}

void figures_finish(struct figures *table)
{
    struct work *work = table->work;
    size_t count = table->list.count;
    spl_figure *all = table->list.items = work_keep(work, table->list.items, count * sizeof *all);
    qsort(all, count, sizeof *all, compare_figures);
    const union figure_value *is_random = figures_find(table->results, RUN_IS_RANDOM, OF_RUN);
    const char *output = "", *stem = "";
    for (spl_figure *figure = all; figure < all + count; figure++) {
        const struct field_row *field = &fields[figure->field];
        const char *link = statistics[field->statistic].link;
        if (figure->field == MEAN_NAME) {
            output = figure->values->word;
            table->outputs++;
        }
        if (!link)
            stem = output;
        else if (field[-1].statistic != field->statistic)
            stem = text_format(work, "%s%s%s", output, link, label_of(work, figure));
        enum in_formula shown = is_random && is_random->whole ? SHOWN : field->in_formula;
        figure->texts[SPL_FIGURE_STATISTIC] = statistics[field->statistic].key;
        figure->texts[SPL_FIGURE_NAME] = field->name;
        figure->texts[SPL_FIGURE_KEY] = shown >= IN_JSON ? field->key : NULL;
        figure->texts[SPL_FIGURE_HEADING] = shown == SHOWN ? field->heading : NULL;
        if (shown == SHOWN && field->ending)
            figure->texts[SPL_FIGURE_COLUMN] =
                work_keep_string(work, text_format(work, "%s%s", stem, field->ending));
    }
}

void figures_repeat(struct figures *table, size_t rows, double *values, spl_result *results)
{
    for (size_t i = 0; i < table->list.count; i++) {
        spl_figure *figure = &table->list.items[i];
        bool is_own = figure->role == SPL_ROLE_ESTIMATE || figure->role == SPL_ROLE_LOW ||
                      figure->role == SPL_ROLE_HIGH;
        figure->stride = is_own ? table->outputs : 0;
        if (is_own)
            figure->values = (union figure_value *)values + figure->place.output;
    }
    table->rows = rows;
    table->results = results;
    for (size_t row = 0; row < rows; row++)
        results[row].table = table;
}

spl_result *figures_hand_over(struct figures *table)
{
    table->arena = work_take_kept(table->work);
    return table->results;
}
