#include "fit/design.h"

#include "base/map.h"
#include "fit/scale.h"

/* In standard deviations. A weight is a half there. */
#define WEIGHT_REACH 2.0

struct design design_new(struct workspace *workspace, const struct basis *basis,
                         struct observations observations, const double *record)
{
    struct design design = {workspace,
                            basis,
                            observations,
                            record,
                            .is_varying = NEW_ARRAY(workspace->work, bool, basis->variables),
                            .knots = NEW_ARRAY(workspace->work, size_t, basis->variables)};
    for (size_t variable = 0; variable < basis->variables; variable++)
        design.is_varying[variable] = record[record_scale(basis, variable) + SCALE_FACTOR] != 0;
    return design;
}

void design_choose_terms(struct design *design, unsigned degree)
{
    struct work *work = design->workspace->work;
    const struct basis *basis = design->basis;
    bool *is_used = NEW_ARRAY(work, bool, basis->terms.count);
    design->terms.count = 0;
    for (size_t i = 0; i < basis->terms.count && basis->terms.items[i].degree <= degree; i++) {
        struct monomial term = basis->terms.items[i];
        is_used[i] = i == 0 || (is_used[term.parent] && design->is_varying[term.variable]);
        if (is_used[i])
            PUSH(work, design->terms, i);
    }
}

size_t design_columns(const struct design *design)
{
    size_t columns = design->terms.count;
    for (size_t variable = 0; variable < design->basis->variables; variable++)
        columns += design->knots[variable];
    return columns;
}

/* What design.cl needs to know. */
struct layout {
    const struct design *design;
    struct design_table table;
    LIST(struct design_variable) variables;
    LIST(struct row_pair) terms, moments;
    LIST(double) numbers; /* the coefficients, and then the knots */
    size_t rows;
};

static struct design_variable describe_variable(struct layout *layout, size_t index,
                                                bool has_weights)
{
    const struct design *design = layout->design;
    const struct basis *basis = design->basis;
    const double *scale = design->record + record_scale(basis, index);
    struct design_variable variable = {design->observations.variables[index],
                                       scale[SCALE_CENTRE],
                                       scale[SCALE_FACTOR],
                                       design->is_raw ? 0 : scale[SCALE_BEND],
                                       {-INFINITY, INFINITY},
                                       .score_row = layout->rows++,
                                       .knots = layout->numbers.count,
                                       .knot_count = design->knots[index],
                                       .first_hat = layout->table.hat_count};
    variable.argument_row = variable.bend != 0 ? layout->rows++ : variable.score_row;
    if (!design->is_raw)
        variable.bounds = (struct range){score_of(scale, scale[SCALE_LOWEST]),
                                         score_of(scale, scale[SCALE_HIGHEST])};
    if (variable.bend != 0)
        variable.bounds = (struct range){bent_score(variable.bounds.lowest, variable.bend),
                                         bent_score(variable.bounds.highest, variable.bend)};
    for (size_t i = 0; i < (1 + has_weights) * variable.knot_count; i++)
        PUSH(design->workspace->work, layout->numbers,
             design->record[record_knots(basis, index) + i]);
    if (variable.knot_count && !has_weights) {
        variable.hat_row = layout->rows;
        layout->rows += 2;
        layout->table.hat_count += variable.knot_count;
    }
    return variable;
}

/* The variables with knots are the last, in the basis and here. */
static struct layout lay_out(const struct design *design, bool predicts)
{
    struct work *work = design->workspace->work;
    const struct basis *basis = design->basis;
    struct layout layout = {design, .table.term_count = design->terms.count,
                            .rows = design->terms.count + 1};
    for (size_t i = 0; predicts && i < design->terms.count; i++)
        PUSH(work, layout.numbers,
             design->record[basis->first_coefficient + design->terms.items[i]]);
    size_t *argument_rows = NEW_ARRAY(work, size_t, basis->variables);
    for (size_t i = 0; i < basis->variables; i++) {
        if (!design->is_varying[i])
            continue;
        PUSH(work, layout.variables, describe_variable(&layout, i, predicts));
        argument_rows[i] = LAST(layout.variables).argument_row;
        layout.table.first_knotted += !design->knots[i];
    }
    size_t *term_rows = NEW_ARRAY(work, size_t, basis->terms.count);
    for (size_t i = 0; i < design->terms.count; i++) {
        struct monomial term = basis->terms.items[design->terms.items[i]];
        term_rows[design->terms.items[i]] = i;
        PUSH(work, layout.terms, {term_rows[term.parent], i ? argument_rows[term.variable] : 0});
    }
    layout.table.variable_count = layout.variables.count;
    layout.table.across = layout.rows * CHUNK;
    layout.table.sheet_size =
        layout.table.across + (layout.table.hat_count ? (design->terms.count + 1) * CHUNK : 0);
    return layout;
}

/* Returns the table's place. A device takes it all in one write. */
static size_t put_layout(struct layout *layout)
{
    struct workspace *workspace = layout->design->workspace;
    struct design_table *table = &layout->table;
    const struct {
        const void *bytes;
        size_t size;
        uint64_t *place;
    } parts[] = {
        {layout->numbers.items, layout->numbers.count * sizeof(double), &table->coefficients},
        {layout->variables.items, layout->variables.count * sizeof(struct design_variable),
         &table->variables},
        {layout->terms.items, layout->terms.count * sizeof(struct row_pair), &table->terms},
        {layout->moments.items, layout->moments.count * sizeof(struct row_pair), &table->moments},
    };
    size_t size = sizeof *table;
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        size += parts[i].size;
    size_t start = workspace_take(workspace, size / sizeof(double));
    char *bytes = NEW_ARRAY(workspace->work, char, size);
    for (size_t i = 0; i < layout->variables.count; i++)
        layout->variables.items[i].knots += start + sizeof *table / sizeof(double);
    for (size_t i = 0, end = sizeof *table; i < COUNT_OF(parts); end += parts[i++].size) {
        *parts[i].place = start + end / sizeof(double);
        if (parts[i].size)
            memcpy(bytes + end, parts[i].bytes, parts[i].size);
    }
    memcpy(bytes, table, sizeof *table);
    workspace_write(workspace, start, bytes, size);
    return start;
}

static void add_powers(const struct basis *basis, size_t term, unsigned char *powers)
{
    for (; term; term = basis->terms.items[term].parent)
        powers[basis->terms.items[term].variable]++;
}

/* Many pairs of terms have one product, which is summed only for the first of them. Returns the
 * moment of each pair, in the order of a lower triangle. Those with the target come before all. */
static const size_t *find_moments(struct layout *layout)
{
    const struct design *design = layout->design;
    struct work *work = design->workspace->work;
    size_t size = design->basis->variables + 1, terms = design->terms.count;
    unsigned char *powers = NEW_ARRAY(work, unsigned char, size);
    size_t *of_pairs = NEW_ARRAY(work, size_t, terms * (terms + 1) / 2), *own = of_pairs;
    struct map by_powers = {0};
    for (size_t i = 0; i < terms; i++)
        PUSH(work, layout->moments, {i, terms});
    for (size_t i = 0; i < terms; i++) {
        for (size_t j = 0; j <= i; j++, own++) {
            memset(powers, 0, size);
            add_powers(design->basis, design->terms.items[i], powers);
            add_powers(design->basis, design->terms.items[j], powers);
            void *alone = NULL;
            void **first =
                design->basis->degree > 1 ? map_place(work, &by_powers, powers, size) : &alone;
            *own = *first ? *(size_t *)*first : layout->moments.count;
            if (!*first)
                PUSH(work, layout->moments, {i, j});
            *first = own;
        }
    }
    layout->table.moment_count = layout->moments.count;
    return of_pairs;
}

static const double *sum_chunks(struct layout *layout, size_t begin, size_t end)
{
    struct workspace *workspace = layout->design->workspace;
    const struct design_table *table = &layout->table;
    size_t used = workspace->used, size = design_sums_size(table);
    size_t most = workspace_chunks_at_once(workspace, end - begin, table->sheet_size + size);
    struct fit_task task = {.count = end, .table = put_layout(layout), .size = size};
    task.other = workspace_take(workspace, most * table->sheet_size);
    task.to = workspace_take(workspace, most * size);
    struct fit_task adding = {FIT_ADD_SUMS, .from = task.to, .to = workspace_take(workspace, size),
                              .size = size};
    workspace_zero(workspace, adding.to, size);
    for (task.first = begin; task.first < end; task.first += most * CHUNK) {
        size_t chunks = adding.width = length_within(chunks_for(end - task.first), 0, most);
        workspace_zero(workspace, task.to, table->hat_count ? chunks * size : 0);
        task.routine = FIT_LOAD;
        workspace_run(workspace, task, chunks);
        task.routine = FIT_DOTS;
        workspace_run(workspace, task, chunks * table->moment_count);
        task.routine = FIT_HATS;
        workspace_run(workspace, task, table->hat_count ? chunks : 0);
        workspace_run(workspace, adding, (size + SUMS_OF_AN_ITEM - 1) / SUMS_OF_AN_ITEM);
    }
    workspace->used = used;
    return workspace_numbers(workspace, (struct vector){adding.to, size});
}

struct equations design_equations(const struct design *design, size_t begin, size_t end,
                                  double *masses)
{
    struct layout layout = lay_out(design, false);
    layout.table.target = design->observations.target;
    layout.table.roots = design->observations.roots;
    if (design->discounts_tails)
        layout.table.reach = WEIGHT_REACH * WEIGHT_REACH * fmax((double)layout.variables.count, 1);
    const size_t *of_pairs = find_moments(&layout);
    const double *sums = sum_chunks(&layout, begin, end);

    size_t terms = design->terms.count, columns = terms + layout.table.hat_count;
    struct equations equations = equations_new(design->workspace->work, columns);
    for (size_t i = 0; i < terms; i++) {
        equations.grades[i] = design->basis->terms.items[design->terms.items[i]].degree;
        equations.sides[i] = sums[i];
        for (size_t j = 0; j <= i; j++)
            equations.products[i * columns + j] = sums[*of_pairs++];
    }
    sums += layout.moments.count;
    for (size_t i = terms; i < columns; i++, sums += hat_sums_size(&layout.table)) {
        equations.grades[i] = SPL_MOST_DEGREE + 1;
        equations.sides[i] = sums[terms];
        masses[i] += sums[terms + 1];
        for (size_t j = 0; j <= i; j++)
            equations.products[i * columns + j] = sums[j < terms ? j : j + 2];
    }
    return equations;
}

void design_predict(const struct design *design, size_t values)
{
    struct workspace *workspace = design->workspace;
    struct layout layout = lay_out(design, true);
    size_t used = workspace->used, count = design->observations.count;
    size_t most = workspace_chunks_at_once(workspace, count, layout.table.sheet_size);
    struct fit_task task = {FIT_PREDICT, count, .to = values, .table = put_layout(&layout)};
    task.other = workspace_take(workspace, most * layout.table.sheet_size);
    for (; task.first < count; task.first += most * CHUNK)
        workspace_run(workspace, task, length_within(chunks_for(count - task.first), 0, most));
    workspace->used = used;
}
