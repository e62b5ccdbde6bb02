#include "foot.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "scan.h"

static bool is_sentence(const char *text)
{
    return strchr(text, ' ') != strrchr(text, ' ');
}

static bool is_footnote(const struct scan *scan, const struct row *row)
{
    if (row->kind != CELL_TEXT || row->is_mapped)
        return false;
    const char *label = row->label;
    bool is_set_off = scan->record->follows_blank || scan->last_totals || scan->foot->footnotes;
    if (is_key(label) && !scan->keys && (is_set_off || has_axis(scan) || !row->fits))
        return true;
    if (row->fits)
        return false;
    for (size_t i = 0; i < row->width; i++)
        if (is_placeholder(record_cell(scan->record, i)))
            return false;
    bool is_alone = row->filled == 1 && row->lacks;
    if (scan->foot->footnotes || strchr("*#", *label) || strstr(label, ": ") || strstr(label, "©"))
        return true;
    return is_set_off ? is_alone || (is_sentence(label) && (row->lacks || row->filled == 1))
                      : is_alone && has_axis(scan) && is_sentence(label);
}

/* The header of a second surface would pass for a row of the first. */
static bool is_stray(const struct scan *scan, const struct row *row)
{
    bool follows_blank = scan->record->follows_blank && !row->is_mapped;
    if (row->kind != CELL_TEXT)
        return follows_blank && has_lost_label(scan, row) && row->filled > 1 && !row->lacks;
    if ((follows_blank || has_axis(scan)) &&
        strcmp(row->label, strings_at(scan->header, row->first)) == 0)
        return true;
    return follows_blank &&
           ((has_axis(scan) && !continues_axis(row->label)) || names_both_axes(row->label));
}

static bool is_mapped(const struct scan *scan, size_t column)
{
    double value = 0;
    return scan->conventions->mappings &&
           mapping_read(mapping_for(scan->conventions, strings_at(scan->header, column)),
                        record_cell(scan->record, column), &value);
}

/* Such a row is a trade, though it be an `average` that leaves most cells empty. */
static bool names_entry(const struct scan *scan)
{
    size_t index = 0;
    return scan->has_entry_column &&
           find_text(scan->conventions->entry_names, record_cell(scan->record, scan->entry_column),
                     is_same_name, &index);
}

/* Numbers, dates and tenors are of one series. */
static unsigned series_of(const struct scan *scan, const struct row *row)
{
    unsigned series = 1;
    if (row->kind != CELL_TEXT || !row->label[1] || (has_axis(scan) && continues_axis(row->label)))
        return series;
    for (size_t i = word_length(row->label); i--;)
        series = 33 * series + (unsigned char)row->label[i];
    return is_wordy(row->label) ? 0 : series;
}

static struct row describe(const struct scan *scan, const struct surveyed *cells)
{
    const struct record *record = scan->record;
    struct row row = {cells, "", record->line, record->width,
                      .is_mapped = is_mapped(scan, scan->top.first) || names_entry(scan)};
    for (size_t i = 0; i < scan->width; i++) {
        enum cell_kind kind = i < row.width ? cells[i].kind : CELL_EMPTY;
        if (kind == CELL_EMPTY) {
            row.lacks |= scan->rows && i > scan->top.first && scan->columns[i].filled == scan->rows;
            continue;
        }
        if (!row.filled++) {
            row.label = record_cell(record, i);
            row.first = row.summary_column = i;
            row.kind = kind;
        }
        row.fits |= is_value(kind) && scan->columns[i].cells[kind];
        if (kind != CELL_TEXT)
            continue;
        const char *text = record_cell(record, i);
        enum summary summary = summary_named(text);
        if (summary && (!row.summary || summary == SUMMARY_CERTAIN) && !is_mapped(scan, i) &&
            (i == row.first || !names_option(text))) {
            row.summary = summary;
            row.summary_column = i;
            row.recurs = scan->columns[i].summaries[summary] == hash_of(text);
        }
        row.texts = 31 * row.texts + hash_of(text);
    }
    row.series = series_of(scan, &row);
    bool goes_on = row.series && row.series == scan->series;
    row.is_familiar = row.kind != CELL_NUMBER &&
                      ((goes_on && (row.kind == CELL_TEXT || !row.summary)) ||
                       (row.texts && scan->known[row.texts % KNOWN_TEXTS] == row.texts));
    row.is_odd = scan->rows > 1 && !goes_on &&
                 (row.series ? scan->run == scan->rows && scan->rows > 2 && !row.summary
                             : scan->words <= (scan->top_fate != ROW_READ));
    if (row.summary && names_option(row.label) && !row.is_odd && !row.lacks)
        row.summary = NO_SUMMARY;
    /* pandas's `describe` labels its quantiles 25%, 50% and 75%. */
    if (row.kind == CELL_NUMBER && scan->is_summed_up && !scan->numbered &&
        ends_with(row.label, '%'))
        row.summary = SUMMARY_SPREAD;
    if (!row.summary && row.is_odd && names_side(row.label))
        row.summary = SUMMARY_PHRASE;
    return row;
}

static void add_figure(struct figures *figures, struct numeral number)
{
    double value = number.value;
    bool is_first = !figures->all.count++;
    figures->all.sum += value;
    figures->least = is_first || value < figures->least ? value : figures->least;
    figures->most = is_first || value > figures->most ? value : figures->most;
    figures->unit = is_first || number.unit < figures->unit ? number.unit : figures->unit;
    if (figures->step && figures->step <= figures->unit)
        return;
    double a = rint(figures->step / figures->unit), b = rint(fabs(value) / figures->unit);
    while (b >= 1) {
        double rest = a - b * floor(a / b);
        a = b;
        b = rest < b ? rest : 0;
    }
    figures->step = a * figures->unit;
}

/* Numbers out of order, or under a heading such as Ticker, are names and no axis. */
static void follow_axis(struct scan *scan, const struct row *row)
{
    if (row->first != scan->top.first || row->is_mapped)
        return;
    if (row->kind == CELL_NUMBER) {
        const struct figures *seen = &scan->columns[row->first].figures[0];
        double value = row->cells[row->first].numbers[0].value;
        scan->axis.is_mixed |= seen->least < value && value < seen->most;
    }
    scan->axis.is_mixed |= !scan->rows && names_labels(strings_at(scan->header, row->first));
    axis_add(&scan->axis, row->label, row->kind, row->line);
}

static void follow_tail(struct scan *scan, const struct row *row, struct verdict verdict)
{
    struct tail *tail = &scan->tail;
    bool is_word = !row->series && !row->is_familiar;
    bool is_phrased = row->series > 1 && row->series != scan->top.series && is_phrase(row->label);
    if (row->is_mapped || !(is_word || is_phrased) || !tail->room)
        tail->first = 0;
    if (row->is_mapped || row->summary || !(is_word || tail->first))
        return;
    if (!tail->first) {
        bool is_odd = row->is_odd || (scan->rows > 2 && has_axis(scan));
        if (!is_odd && verdict.last != ROW_REFUSED && !is_set_apart(scan, row) &&
            (scan->rows < 2 || !names_side(row->label) || names_side(scan->top.label)))
            return;
        *tail = (struct tail){row->line, 0, is_odd ? SIZE_MAX : MOST_HELD, shown(row->label)};
    }
    tail->last = row->line;
    tail->room--;
}

static void add_data(struct scan *scan, const struct row *row)
{
    follow_axis(scan, row);
    for (size_t i = 0; i < row->width; i++) {
        struct tally *column = &scan->columns[i];
        const struct surveyed *cell = &row->cells[i];
        column->cells[cell->kind]++;
        column->filled += cell->kind != CELL_EMPTY;
        for (size_t mark = 0; cell->kind == CELL_NUMBER && mark < MARKS; mark++)
            add_figure(&column->figures[mark], cell->numbers[mark]);
    }
    if (row->summary)
        scan->columns[row->summary_column].summaries[row->summary] =
            hash_of(record_cell(scan->record, row->summary_column));
    scan->label = hash_of_label(row);
    scan->known[row->texts % KNOWN_TEXTS] = row->texts;
    scan->run = row->series == scan->series ? scan->run + 1 : 1;
    scan->series = row->series;
    scan->words += !row->series;
    scan->numbered += row->kind == CELL_NUMBER && !row->summary;
    scan->keys += is_key(row->label);
    scan->gaps += scan->rows && scan->record->follows_blank;
    scan->rows++;
}

static void set_point(struct scan *scan, size_t point)
{
    for (struct tally *column = scan->columns; column < scan->columns + scan->width; column++)
        for (size_t mark = 0; mark < MARKS; mark++)
            column->figures[mark].at[point] = column->figures[mark].all;
}

static void list_row(struct scan *scan, enum fate fate, size_t line, struct shown label)
{
    struct foot *foot = scan->foot;
    struct lines *lines = &foot->lines[fate];
    if (fate == ROW_READ || (fate == ROW_NOTED && foot->off_axis && line >= foot->off_axis))
        return;
    if (lines->count == lines->capacity) {
        size_t *at = realloc(lines->at, 2 * (lines->count + 1) * sizeof *at);
        scan->lacks_memory |= !at;
        if (!at)
            return;
        *lines = (struct lines){at, lines->count, 2 * (lines->count + 1)};
    }
    lines->at[lines->count++] = line;
    foot->labels[fate] = label;
}

/* If the held rows are the last, a doubt about one extends to those above it. */
static void settle(struct scan *scan, bool are_last, bool is_doubted)
{
    while (scan->held_count) {
        const struct held *row = &scan->held[--scan->held_count];
        enum fate fate = are_last ? row->verdict.last : row->verdict.inside;
        is_doubted |= are_last && fate == ROW_REFUSED && row->summary;
        list_row(scan, is_doubted ? graver(fate, ROW_REFUSED) : fate, row->line, row->label);
    }
    scan->is_summed_up = false;
}

/* The first row may sum the whole body or, as in a compact pivot table, the group that it heads. */
static void judge_top(struct scan *scan, bool is_last)
{
    struct row *top = &scan->top;
    if (scan->rows < 3 || top->summary > SUMMARY_AVERAGE ||
        (top->series && !top->summary && !top->lacks))
        return;
    struct match match;
    top->is_odd = scan->words == 1 && !top->series;
    struct verdict verdict = judge_row(scan, top, &match);
    if (!is_last && !match.sums)
        return;
    enum fate fate = is_last ? verdict.last : verdict.inside;
    if (fate == ROW_REFUSED && !is_last)
        scan->foot->hidden_total = top->line;
    if (is_last && match.sums && scan->foot->hidden_total == top->line)
        scan->foot->hidden_total = 0;
    scan->top_fate = graver(scan->top_fate, fate);
}

static void take_total(struct scan *scan, const struct row *row, struct match match)
{
    list_row(scan, ROW_LEFT_OUT, row->line, shown(row->kind == CELL_TEXT ? row->label : ""));
    /* Its sum shows whether the held rows are among its terms. */
    if (match.sums || row->summary == SUMMARY_CERTAIN)
        settle(scan, match.skips_held, match.skips_held);
    if (match.sums && !match.skips_held)
        scan->tail.first = scan->axis.first_word = 0;
    for (size_t level = 0; level <= scan->last_totals && level < LEVELS; level++)
        set_point(scan, AFTER_TOTALS + level);
    set_point(scan, AFTER_SUSPECT);
    scan->last_totals++;
    scan->is_summed_up = true;
}

static void take_data(struct scan *scan, const struct row *row, struct verdict verdict,
                      struct match match)
{
    struct foot *foot = scan->foot;
    /* Data follows, so those were no footnotes. */
    if (!foot->stray_row && foot->footnotes && scan->are_footnotes_set_off)
        foot->stray_row = foot->footnotes;
    if (!foot->stray_row && verdict.last != ROW_LEFT_OUT && is_stray(scan, row))
        foot->stray_row = row->line;
    foot->footnotes = scan->last_totals = 0;
    follow_tail(scan, row, verdict);
    /* Only a memo or a statistic can stand under a total. */
    if (scan->held_count == MOST_HELD ||
        !(row->summary || (scan->is_summed_up && verdict.last >= ROW_REFUSED)))
        settle(scan, false, false);
    if (verdict.last && !scan->held_count)
        set_point(scan, BEFORE_HELD);
    if (verdict.last)
        scan->held[scan->held_count++] = (struct held){
            row->line, shown(row->kind == CELL_TEXT ? row->label : ""), row->summary, verdict};
    scan->is_summed_up |= row->summary && row->summary != SUMMARY_EXTREME &&
                          verdict.last == ROW_LEFT_OUT && scan->rows > 2 && match.means &&
                          match.means == match.numbers;
    for (size_t i = 0; scan->rows == 1 && i < row->width; i++)
        scan->top.lacks |= row->cells[i].kind != CELL_EMPTY && !scan->columns[i].filled;
    add_data(scan, row);
    if (match.terms > 1 && !match.misses)
        set_point(scan, AFTER_SUSPECT);
    if (scan->rows <= LONGEST_GROUP)
        judge_top(scan, false);
}

static bool widen(struct scan *scan)
{
    size_t width = scan->record->width ? scan->record->width : 1;
    if (width <= scan->width)
        return true;
    struct tally *columns = realloc(scan->columns, width * sizeof *columns);
    if (!columns)
        return false;
    memset(columns + scan->width, 0, (width - scan->width) * sizeof *columns);
    scan->columns = columns;
    scan->width = width;
    return true;
}

static void take_top(struct scan *scan, const struct row *row)
{
    struct surveyed *cells = calloc(row->width + 1, sizeof *cells);
    scan->top = *row;
    scan->top.is_top = true;
    scan->top.cells = cells;
    scan->top.label = strdup(row->label);
    scan->lacks_memory |= !cells || !scan->top.label;
    if (scan->lacks_memory)
        return;
    memcpy(cells, row->cells, row->width * sizeof *cells);
    scan->last_totals = scan->is_summed_up = false;
    add_data(scan, row);
}

void foot_add(struct scan *scan, const struct surveyed *cells)
{
    struct foot *foot = scan->foot;
    if ((scan->lacks_memory = scan->lacks_memory || !widen(scan)))
        return;
    struct row row = describe(scan, cells);
    if (!scan->rows && (row.summary != SUMMARY_CERTAIN || row.is_mapped)) {
        take_top(scan, &row);
        return;
    }
    struct match match;
    struct verdict verdict = judge_row(scan, &row, &match);
    bool is_total = verdict.inside == ROW_LEFT_OUT;
    if (!is_total && is_footnote(scan, &row)) {
        if (!foot->footnotes) {
            foot->footnotes = row.line;
            foot->footnote = shown(row.label);
            scan->are_footnotes_set_off = scan->record->follows_blank;
        }
        return;
    }
    if (match.is_counted_again && !match.sums && !match.means &&
        (row.summary == SUMMARY_SUM || row.summary == SUMMARY_CERTAIN) && !scan->last_totals &&
        !foot->hidden_total)
        foot->hidden_total = row.line;
    if (is_total)
        take_total(scan, &row, match);
    else
        take_data(scan, &row, verdict, match);
}

struct scan *foot_begin(struct foot *foot, const struct record *record,
                        const struct strings *header, const struct conventions *conventions)
{
    struct scan *scan = malloc(sizeof *scan);
    if (!scan)
        return NULL;
    *scan = (struct scan){foot, record, header, .conventions = conventions};
    scan->has_entry_column =
        conventions->entry_names &&
        find_text(header, conventions->entry_column, is_same_name, &scan->entry_column);
    return scan;
}

static int compare_lines(const void *a, const void *b)
{
    return (*(const size_t *)a > *(const size_t *)b) - (*(const size_t *)a < *(const size_t *)b);
}

static void sort_lines(struct lines lines)
{
    if (lines.count)
        qsort(lines.at, lines.count, sizeof *lines.at, compare_lines);
}

/* Unless the row has a fate already. */
static void note_row(struct scan *scan, size_t line, struct shown label)
{
    for (size_t fate = 0; fate < FATES; fate++)
        if (foot_has(scan->foot, fate, line))
            return;
    list_row(scan, ROW_NOTED, line, label);
    sort_lines(scan->foot->lines[ROW_NOTED]);
}

bool foot_end(struct scan *scan)
{
    struct foot *foot = scan->foot;
    foot->off_axis = axis_end(scan->axis);
    foot->label_column = scan->top.first;
    settle(scan, true, false);
    judge_top(scan, true);
    if (scan->top_fate)
        list_row(scan, scan->top_fate, scan->top.line, shown(scan->top.label));
    for (size_t fate = 0; fate < FATES; fate++)
        sort_lines(foot->lines[fate]);
    if (scan->tail.first) {
        note_row(scan, scan->tail.first, scan->tail.label);
        note_row(scan, scan->tail.last, scan->tail.label);
    }
    free((void *)scan->top.cells);
    free((void *)scan->top.label);
    free(scan->columns);
    bool is_whole = !scan->lacks_memory;
    free(scan);
    return is_whole;
}

void foot_free(struct foot *foot)
{
    for (size_t fate = 0; fate < FATES; fate++)
        free(foot->lines[fate].at);
    *foot = (struct foot){0};
}

bool foot_has(const struct foot *foot, enum fate fate, size_t line)
{
    struct lines lines = foot->lines[fate];
    return lines.count && bsearch(&line, lines.at, lines.count, sizeof line, compare_lines);
}

bool foot_leaves_out(const struct foot *foot, size_t line)
{
    return foot_has(foot, ROW_LEFT_OUT, line) || (foot->footnotes && line >= foot->footnotes);
}
