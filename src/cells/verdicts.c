/* A row is judged first by its shape: its name, a missing label or cell, a label unlike those above
 * it. Its numbers only confirm that. */
#include <math.h>

#include "scan.h"

bool has_axis(const struct scan *scan)
{
    const size_t *cells = scan->columns[scan->top.first].cells;
    return scan->width > scan->top.first + 1 &&
           2 * (cells[CELL_NUMBER] + cells[CELL_DATE] + cells[CELL_TENOR]) > scan->rows;
}

bool has_lost_label(const struct scan *scan, const struct row *row)
{
    return row->first > scan->top.first && scan->columns[scan->top.first].filled == scan->rows;
}

bool is_set_apart(const struct scan *scan, const struct row *row)
{
    return !row->is_top && scan->record->follows_blank && !scan->gaps && scan->rows > 1;
}

/* Total is also a company, Average a scenario, and Max a parameter. So a name is not enough in a
 * row that looks like the others, unless it is the last and its numbers allow it. */
static struct verdict judge_named(const struct scan *scan, const struct row *row,
                                  struct match match)
{
    enum summary summary = row->summary;
    bool is_sum = summary <= SUMMARY_OVERALL && match.sums &&
                  (!match.misses || (summary == SUMMARY_SUM && match.terms + row->lacks > 1));
    if (summary == SUMMARY_CERTAIN ||
        (is_sum && (!row->is_familiar || row->lacks || summary == SUMMARY_SUM)))
        return (struct verdict){ROW_LEFT_OUT, ROW_LEFT_OUT};
    if (row->is_familiar || (summary > SUMMARY_AVERAGE && scan->top.summary > SUMMARY_AVERAGE))
        return (struct verdict){ROW_READ, ROW_READ};
    bool is_plain = summary == SUMMARY_SUM || summary == SUMMARY_AVERAGE;
    if (row->is_odd || (row->lacks && is_plain))
        return (struct verdict){ROW_LEFT_OUT, ROW_LEFT_OUT};
    if (row->lacks && summary == SUMMARY_EXTREME && !match.means && !scan->is_summed_up)
        return (struct verdict){ROW_NOTED, ROW_REFUSED};
    if (row->lacks || (!row->is_top && scan->is_summed_up) || summary == SUMMARY_SPREAD ||
        (summary >= SUMMARY_AVERAGE && match.means && match.means == match.numbers) ||
        (!match.misses && (is_plain || summary == SUMMARY_OVERALL)))
        return (struct verdict){ROW_NOTED, ROW_LEFT_OUT};
    bool is_second = summary == SUMMARY_PHRASE && scan->held_count &&
                     scan->held[scan->held_count - 1].summary == summary;
    return (struct verdict){ROW_NOTED,
                            (is_plain || is_second) && !row->is_top ? ROW_REFUSED : ROW_NOTED};
}

unsigned hash_of(const char *text)
{
    unsigned hash = 5381;
    while (*text)
        hash = 33 * hash + (unsigned char)*text++;
    return hash;
}

unsigned hash_of_label(const struct row *row)
{
    if (*row->label || !row->filled)
        return hash_of(row->label);
    double value = row->cells[row->first].numbers[0].value;
    return isfinite(value) ? (unsigned)fmod(fabs(value), 1e9) : 0;
}

/* Beside its summary word. The name of the group above is none, nor is a row's number or a sum. */
static bool has_own_label(const struct scan *scan, const struct row *row)
{
    if (row->is_top || row->first != scan->top.first || row->summary_column == row->first ||
        hash_of_label(row) == scan->label || (!row->series && row->is_odd))
        return false;
    if (row->kind != CELL_NUMBER)
        return true;
    const struct figures *above = &scan->columns[row->first].figures[0];
    struct numeral number = row->cells[row->first].numbers[0];
    bool counts_rows =
        above->least <= 1 && number.value > above->most && number.value <= (double)row->line;
    return !counts_rows && !adds_up(number, above->all.sum, above->all.count, above->unit);
}

/* Average is also a class of risk, and Total a kind of loss. Such a row is never left out. */
static struct verdict judge_category(const struct scan *scan, const struct row *row,
                                     struct match match, struct verdict named)
{
    bool is_own = has_own_label(scan, row);
    if (row->summary == SUMMARY_CERTAIN || !(is_own || row->recurs))
        return named;
    bool is_number = row->kind == CELL_NUMBER;
    struct numeral label = row->cells[row->first].numbers[0];
    bool has_id = is_own && row->series &&
                  (!is_number || (label.value >= 1000 && label.unit >= 1 &&
                                  !names_amounts(strings_at(scan->header, row->first))));
    bool adds = row->summary <= SUMMARY_OVERALL
                    ? named.inside == ROW_LEFT_OUT && match.sums
                    : match.varies && match.means + is_number >= match.numbers;
    if (!adds && !row->lacks && (has_id || (row->recurs && named.last != ROW_REFUSED)))
        return (struct verdict){ROW_READ, ROW_READ};
    return (struct verdict){named.inside == ROW_LEFT_OUT ? ROW_REFUSED : named.inside,
                            named.last == ROW_LEFT_OUT ? ROW_REFUSED : named.last};
}

/* The gap may be a mere value that is missing, such as a barrier, and round numbers often have a
 * sum or a mean among them. */
static struct verdict judge_unlabelled(const struct scan *scan, const struct row *row,
                                       struct match match)
{
    const char *heading = strings_at(scan->header, scan->top.first);
    bool is_after_total = scan->foot->lines[ROW_LEFT_OUT].count;
    bool has_sign = row->lacks || is_after_total || match.is_less_round || is_set_apart(scan, row);
    bool is_label = !scan->numbered || !*heading || names_labels(heading) || names_axis(heading);
    bool is_sum = match.sums && (!match.misses || row->lacks);
    bool is_whole = match.sums + (match.varies ? match.means : 0) >= match.numbers;
    if (is_sum && (match.terms > 1 || row->lacks || is_after_total)) {
        bool is_sure = match.odds >= STRONG || is_set_apart(scan, row) ||
                       (is_label && (has_sign || match.odds >= TELLING || is_whole));
        enum fate fate = is_sure ? ROW_LEFT_OUT : ROW_REFUSED;
        return (struct verdict){row->first > scan->top.first ? fate : ROW_READ, fate};
    }
    if (match.varies && match.means + match.sums >= match.numbers)
        return (struct verdict){ROW_READ, is_label && has_sign ? ROW_LEFT_OUT : ROW_REFUSED};
    return (struct verdict){ROW_READ, row->lacks || match.sums ? ROW_REFUSED : ROW_NOTED};
}

/* Round sizes and weights often add up by chance, and some row of a long book always does. */
static struct verdict judge_unknown(const struct scan *scan, const struct row *row,
                                    struct match match)
{
    int signs = row->lacks + row->is_odd + is_set_apart(scan, row);
    bool is_word = !row->series && !row->is_familiar;
    struct verdict verdict = {ROW_READ, ROW_READ};
    bool is_telling = match.terms > 2 || signs; /* a yield is a rate plus a spread */
    if (match.terms > 1 && match.odds >= (is_telling ? 2 : 4) && !match.misses) {
        double odds = is_telling ? match.odds * pow(TELLING, signs) : 0;
        verdict.inside = odds >= STRONG * (double)scan->rows ? ROW_REFUSED
                         : signs                             ? ROW_NOTED
                                                             : ROW_READ;
        /* A label that cannot be decoded may say Total. */
        verdict.last = odds >= STRONG || !is_utf8(row->label) ? ROW_REFUSED : ROW_NOTED;
        /* Bare numbers may be a series that doubles. */
        if (row->kind == CELL_NUMBER && !signs)
            return (struct verdict){ROW_READ, odds >= STRONG ? ROW_NOTED : ROW_READ};
    }
    if (row->is_top)
        return verdict;
    if (is_word && scan->is_summed_up) /* a memo, such as Limit */
        verdict.last = ROW_REFUSED;
    if ((is_word && row->is_odd) || has_lost_label(scan, row) || is_set_apart(scan, row))
        verdict.last = graver(verdict.last, ROW_NOTED);
    return verdict;
}

struct verdict judge_row(const struct scan *scan, const struct row *row, struct match *match)
{
    *match = (struct match){0};
    bool is_apart = is_set_apart(scan, row);
    if (row->is_mapped || (row->is_familiar && !row->summary && !row->lacks && !is_apart))
        return (struct verdict){ROW_READ, ROW_READ};
    *match = match_row(scan, row);
    if (row->summary)
        return judge_category(scan, row, *match, judge_named(scan, row, *match));
    bool is_unlabelled = row->first > scan->top.first ? has_lost_label(scan, row) || !scan->numbered
                                                      : is_apart && !row->texts;
    return is_unlabelled && row->kind == CELL_NUMBER ? judge_unlabelled(scan, row, *match)
                                                     : judge_unknown(scan, row, *match);
}
