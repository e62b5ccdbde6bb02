/* Results are the rows of a table, whose columns are figures. A pricer fills one row after another,
 * and states the same figures in the same order for each. */
#ifndef SPL_ENGINE_FIGURES_H
#define SPL_ENGINE_FIGURES_H

#include <stdint.h>

#include "base/work.h"
#include "engine/fields.h"

union figure_value {
    double number;
    uint64_t whole; /* a count, a flag or a mark */
    const char *word;
};

/* Which figure of a field it is. Either may be SPL_NONE. */
struct place {
    size_t output, item;
};

#define OF_RUN ((struct place){SPL_NONE, SPL_NONE})
#define OF_OUTPUT(output) ((struct place){output, SPL_NONE})

struct spl_figure {
    enum field field;
    struct place place;
    spl_role role;
    const char *texts[SPL_FIGURE_NAME + 1];
    union figure_value *values;
    size_t stride; /* from one row's value to the next; 0 if all rows have the same */
};

/* Its row is its place in the table's `results`. */
struct spl_result {
    const struct figures *table;
};

struct figures {
    struct arena arena; /* empty if a batch owns it */
    LIST(struct spl_figure) list;
    size_t rows, outputs;
    spl_result *results;

    /* While it is filled. */
    struct work *work;
    size_t row, next;
};

/* It is made in `work->kept`. */
struct figures *figures_new(struct work *work, size_t rows);

/* Rows may be left out. */
void figures_begin_row(struct figures *table, size_t row);

void figures_whole(struct figures *table, enum field field, struct place place, uint64_t whole);
void figures_word(struct figures *table, enum field field, struct place place, const char *word);
void figures_numbers(struct figures *table, enum field first, struct place place,
                     const double *numbers, size_t count);

/* States the numbers of one field after another. */
#define FIGURES_NUMBERS(table, first, place, ...) \
    figures_numbers(table, first, place, (const double[]){__VA_ARGS__}, \
                    COUNT_OF(((const double[]){__VA_ARGS__})))

/* After this, the results may be read. */
void figures_finish(struct figures *table);

/* Makes the one row of a finished table `rows` rows, whose estimates and bounds are the `values` of
 * their outputs, row by row. `results` is room for them. */
void figures_repeat(struct figures *table, size_t rows, double *values, spl_result *results);

/* The result of its first row, which now owns all of `work->kept`. */
spl_result *figures_hand_over(struct figures *table);

/* NULL if the result does not have that figure. */
const union figure_value *figures_find(const spl_result *result, enum field field,
                                       struct place place);

/* How many items the first output has of the list that this field is of. */
size_t figures_count_items(const spl_result *result, enum field field);

static inline const union figure_value *figure_value(const spl_result *result,
                                                     const spl_figure *figure)
{
    return figure->values + (size_t)(result - result->table->results) * figure->stride;
}

const char *field_name(enum field field);
spl_role field_role(enum field field);

static inline bool role_is_whole(spl_role role)
{
    return role == SPL_ROLE_COUNT || role == SPL_ROLE_FLAG || role == SPL_ROLE_MARK;
}

#endif
