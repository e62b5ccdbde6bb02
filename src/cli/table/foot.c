/* A label alone seldom proves a total, so each row is compared with the rows above it. */
#include "foot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cell.h"
#include "number.h"
#include "words.h"

/* The decimal mark is not settled yet, so numbers are added up both ways. */
static const char marks[] = ".,";
enum { MARKS = 2, LEVELS = 4 };

static const double rounding = 2e-3, exactly = 1e-9;

struct figures {
    double sum, least, most, first;
    double group_sums[LEVELS]; /* since the last total, the last two in a row, and so on */
};

struct tally {
    struct figures by_mark[MARKS];
    size_t cells[CELL_KINDS];
};

struct scan {
    struct foot *foot;
    struct records *records;
    const struct strings *header;
    const struct table_options *options;

    struct tally *columns;
    size_t width;
    size_t rows, group_rows; /* of data: in all, and since the last total */
    size_t last_totals;      /* how many come just before the row in hand */
    size_t label_column, keys;
    size_t top_total; /* the line of a first row that is labelled as one */
    struct shown top_label;
    bool lists_statistics; /* as Min, Mean and Max are, the first row being one of them */
    bool has_sure_total, are_footnotes_set_off;
};

/* The row in hand, beside the rows above it. */
struct row {
    const char *label;
    size_t first, filled, numbers;
    enum cell_kind label_kind;
    bool fits;  /* it has a value where they have values of that kind */
    bool lacks; /* apart from its label, it leaves empty a cell that they all fill */
    bool has_placeholder, has_inner_total, is_mapped;
};

enum verdict {
    DATA,
    DOUBTFUL,     /* it is data, unless it is the last row */
    HIDDEN_TOTAL, /* it has the shape and the numbers of one, but not the label */
    LIKELY_TOTAL, /* it is one if the table ends with a total, or has a sure one */
    SURE_TOTAL,
};

static bool is_mapped(const struct scan *scan, size_t column)
{
    double value = 0;
    return mapping_read(mapping_for(scan->options, strings_at(scan->header, column)),
                        records_cell(scan->records, column), &value);
}

static struct row describe_row(const struct scan *scan)
{
    struct row row = {.label = "", .is_mapped = is_mapped(scan, scan->label_column)};
    for (size_t i = 0; i < scan->width; i++) {
        const char *text = records_cell(scan->records, i);
        enum cell_kind kind = cell_kind(text);
        if (kind == CELL_EMPTY) {
            row.lacks |=
                i > scan->label_column && cells_filled(scan->columns[i].cells) == scan->rows;
            continue;
        }
        if (!row.filled++) {
            row.label = text;
            row.first = i;
            row.label_kind = kind;
        } else if (kind == CELL_TEXT && !row.numbers && may_name_sum(text) && !is_mapped(scan, i)) {
            enum summary summary = summary_named(text);
            row.has_inner_total |= summary == SUMMARY_SUM || summary == SUMMARY_CERTAIN;
        }
        row.numbers += kind == CELL_NUMBER;
        row.fits |= is_value(kind) && scan->columns[i].cells[kind];
        row.has_placeholder |= kind == CELL_MISSING;
    }
    return row;
}

static void add_to_tallies(struct scan *scan, struct row row)
{
    for (size_t i = 0; i < scan->records->width; i++) {
        const char *text = records_cell(scan->records, i);
        struct tally *column = &scan->columns[i];
        enum cell_kind kind = cell_kind(text);
        bool is_first = !column->cells[kind]++;
        for (size_t mark = 0; kind == CELL_NUMBER && mark < MARKS; mark++) {
            struct figures *figures = &column->by_mark[mark];
            double value = NAN;
            number_read(text, marks[mark], &value);
            figures->sum += value;
            for (size_t level = 0; level < LEVELS; level++)
                figures->group_sums[level] += value;
            figures->least = is_first ? value : fmin(figures->least, value);
            figures->most = is_first ? value : fmax(figures->most, value);
            figures->first = scan->rows ? figures->first : value;
        }
    }
    scan->keys += is_key(row.label);
    scan->rows++;
    scan->group_rows++;
}

static bool is_close(double value, double wanted, double tolerance)
{
    return fabs(value - wanted) <= tolerance * fabs(value) && isfinite(value);
}

bool is_exact_total(double total, double sum)
{
    return is_close(total, sum, exactly);
}

bool is_rounded_total(double total, double sum)
{
    return is_close(total, sum, rounding);
}

static bool agrees(const struct tally *column, size_t mark, enum summary summary, double value,
                   double tolerance)
{
    const struct figures *figures = &column->by_mark[mark];
    double count = (double)column->cells[CELL_NUMBER];
    if (summary == SUMMARY_MEAN)
        return is_close(value, figures->sum / count, tolerance);
    if (summary == SUMMARY_LEAST || summary == SUMMARY_MOST)
        return value == (summary == SUMMARY_LEAST ? figures->least : figures->most);
    if (summary == SUMMARY_COUNT)
        return value == count;
    bool is_sum = is_close(value, figures->sum, tolerance);
    for (size_t level = 0; level < LEVELS; level++)
        is_sum |= is_close(value, figures->group_sums[level], tolerance);
    return is_sum && summary != SUMMARY_OTHER;
}

enum agreement { NO_NUMBERS_AGREE, SOME_NUMBERS_AGREE, ALL_NUMBERS_AGREE };

/* Zeros prove nothing. */
static enum agreement compare(const struct scan *scan, enum summary summary, double tolerance)
{
    bool has_proof = false, has_miss = false;
    for (size_t i = 0; i < scan->records->width; i++) {
        bool is_number = false, is_right = false;
        for (size_t mark = 0; mark < MARKS; mark++) {
            double value = 0;
            if (!number_read(records_cell(scan->records, i), marks[mark], &value))
                continue;
            is_number = true;
            if (agrees(&scan->columns[i], mark, summary, value, tolerance)) {
                is_right = true;
                has_proof |= value != 0;
            }
        }
        has_miss |= is_number && !is_right;
    }
    return !has_proof ? NO_NUMBERS_AGREE : has_miss ? SOME_NUMBERS_AGREE : ALL_NUMBERS_AGREE;
}

/* Whether numbers, dates or tenors label most of the rows so far. */
static bool has_axis(const struct scan *scan)
{
    const size_t *cells = scan->columns[scan->label_column].cells;
    return scan->width > scan->label_column + 1 &&
           2 * (cells[CELL_NUMBER] + cells[CELL_DATE] + cells[CELL_TENOR]) > scan->rows;
}

static bool has_lost_label(const struct scan *scan, struct row row)
{
    return row.first > scan->label_column &&
           cells_filled(scan->columns[scan->label_column].cells) == scan->rows;
}

static enum verdict judge_statistic(const struct scan *scan, struct row row, enum summary summary)
{
    if (scan->lists_statistics)
        return DATA;
    if (scan->last_totals || has_axis(scan) ||
        (scan->rows > 1 && compare(scan, summary, rounding) == ALL_NUMBERS_AGREE))
        return LIKELY_TOTAL;
    /* `Mean` is as likely the name of a parameter. */
    bool is_average = summary == SUMMARY_MEAN && strcasecmp(row.label, "mean") != 0;
    return is_average || scan->foot->doubtful_total ? DOUBTFUL : DATA;
}

/* A row whose label says nothing. */
static enum verdict judge_unnamed(const struct scan *scan, struct row row)
{
    bool is_named = row.label_kind == CELL_TEXT && is_wordy(row.label);
    if (!is_named && row.first <= scan->label_column)
        return DATA;
    enum agreement agreement = compare(scan, SUMMARY_SUM, exactly);
    bool adds_up = agreement >= (row.lacks ? SOME_NUMBERS_AGREE : ALL_NUMBERS_AGREE);
    if (adds_up && has_lost_label(scan, row)) {
        bool may_be_data = scan->columns[scan->label_column].cells[CELL_NUMBER] || scan->rows == 1;
        return may_be_data && !row.lacks ? DOUBTFUL : LIKELY_TOTAL;
    }
    if (agreement == ALL_NUMBERS_AGREE && row.lacks && scan->group_rows > 1)
        return HIDDEN_TOTAL;
    /* Words under an axis or a total are as likely a memo: NPV, Limit. */
    bool is_memo = is_named && !is_named_tenor(row.label) &&
                   (scan->has_sure_total || (has_axis(scan) && scan->rows > 1));
    return is_memo || (adds_up && scan->rows > (row.lacks ? 1 : 2)) ? DOUBTFUL : DATA;
}

static enum verdict judge(const struct scan *scan, struct row row)
{
    if (row.is_mapped)
        return DATA;
    enum summary summary = row.label_kind == CELL_TEXT ? summary_named(row.label) : NO_SUMMARY;
    if (summary == SUMMARY_CERTAIN)
        return SURE_TOTAL;
    if (summary >= SUMMARY_MEAN)
        return judge_statistic(scan, row, summary);
    if (!summary && !row.has_inner_total)
        return judge_unnamed(scan, row);
    enum agreement agreement = compare(scan, SUMMARY_SUM, rounding);
    bool is_named = summary == SUMMARY_SUM, adds_several = scan->group_rows != 1;
    /* One number that agrees may be chance, so it takes two more signs. */
    if (agreement && row.lacks + adds_several + (is_named || agreement == ALL_NUMBERS_AGREE) > 1)
        return SURE_TOTAL;
    if (agreement == ALL_NUMBERS_AGREE)
        return summary || scan->has_sure_total ? LIKELY_TOTAL : DOUBTFUL;
    if (summary && (has_axis(scan) || (is_named && (row.lacks || scan->last_totals))))
        return LIKELY_TOTAL;
    return is_named || row.lacks || (agreement && adds_several) ? DOUBTFUL : DATA;
}

static bool is_sentence(const char *text)
{
    return strchr(text, ' ') != strrchr(text, ' ');
}

static bool is_footnote(const struct scan *scan, struct row row)
{
    if (row.label_kind != CELL_TEXT || row.is_mapped)
        return false;
    bool is_set_off = scan->records->follows_blank || scan->last_totals || scan->foot->footnotes;
    if (is_key(row.label) && !scan->keys && (is_set_off || has_axis(scan) || !row.fits))
        return true;
    if (row.fits || row.has_placeholder)
        return false;
    bool is_alone = row.filled == 1 && row.lacks;
    bool is_marked = strchr("*#", *row.label) || strstr(row.label, ": ") || strstr(row.label, "©");
    if (scan->foot->footnotes || is_marked)
        return true;
    return is_set_off ? is_alone || (is_sentence(row.label) && (row.lacks || row.filled == 1))
                      : is_alone && has_axis(scan) && is_sentence(row.label);
}

/* The header of a second surface would pass for a row of the first. */
static bool is_stray(const struct scan *scan, struct row row)
{
    if (row.label_kind == CELL_TEXT && has_axis(scan) &&
        strcmp(row.label, strings_at(scan->header, row.first)) == 0)
        return true;
    if (!scan->records->follows_blank || row.is_mapped)
        return false;
    if (row.label_kind != CELL_TEXT)
        return has_lost_label(scan, row);
    return (has_axis(scan) && !is_named_tenor(row.label)) || names_both_axes(row.label) ||
           strcmp(row.label, strings_at(scan->header, row.first)) == 0;
}

/* Each level of subtotals that passed for data adds the total once more. A total that is a mean
 * also goes evenly into the sum, but once for each row. */
static bool is_counted_again(const struct scan *scan, struct row row)
{
    enum summary summary = summary_named(row.label);
    if (summary >= SUMMARY_MEAN || !(summary || row.lacks) || compare(scan, SUMMARY_SUM, rounding))
        return false;
    for (size_t i = 0; i < scan->records->width; i++) {
        for (size_t mark = 0; mark < MARKS; mark++) {
            double total = 0;
            if (!number_read(records_cell(scan->records, i), marks[mark], &total) || total == 0)
                continue;
            for (size_t times = 2; times <= LEVELS && times < scan->columns[i].cells[CELL_NUMBER];
                 times++)
                if (is_close(total * (double)times, scan->columns[i].by_mark[mark].sum, rounding))
                    return true;
        }
    }
    return false;
}

static void take_total(struct scan *scan, struct row row, bool is_sure)
{
    struct foot *foot = scan->foot;
    g_array_append_val(foot->totals, scan->records->line);
    foot->total_label = shown(row.label_kind == CELL_TEXT ? row.label : "");
    foot->doubtful_total = is_sure ? 0 : foot->doubtful_total;
    scan->has_sure_total |= is_sure;
    scan->group_rows = 0;
    for (size_t i = 0; i < scan->width; i++)
        for (size_t mark = 0; mark < MARKS; mark++)
            for (size_t level = 0; level <= scan->last_totals && level < LEVELS; level++)
                scan->columns[i].by_mark[mark].group_sums[level] = 0;
    scan->last_totals++;
}

static void take_first_row(struct scan *scan, struct row row)
{
    scan->label_column = row.first;
    enum summary summary = summary_named(row.label);
    scan->lists_statistics = summary >= SUMMARY_MEAN;
    if (summary == SUMMARY_SUM || summary == SUMMARY_CERTAIN) {
        scan->top_total = scan->records->line;
        scan->top_label = shown(row.label);
    }
    add_to_tallies(scan, row);
}

static void take_row(struct scan *scan, struct row row)
{
    struct foot *foot = scan->foot;
    size_t line = scan->records->line;
    enum verdict verdict = judge(scan, row);
    if (verdict < LIKELY_TOTAL && is_footnote(scan, row)) {
        if (!foot->footnotes) {
            foot->footnotes = line;
            foot->footnote = shown(row.label);
            scan->are_footnotes_set_off = scan->records->follows_blank;
        }
        return;
    }
    if (!foot->hidden_total &&
        (verdict == HIDDEN_TOTAL || (verdict != DATA && is_counted_again(scan, row))))
        foot->hidden_total = line;
    if (verdict >= LIKELY_TOTAL) {
        take_total(scan, row, verdict == SURE_TOTAL);
        return;
    }
    /* Data follows, so those were no footnotes. */
    if (!foot->stray_row && foot->footnotes && scan->are_footnotes_set_off)
        foot->stray_row = foot->footnotes;
    if (!foot->stray_row && is_stray(scan, row))
        foot->stray_row = line;
    foot->footnotes = 0;
    foot->doubtful_total = verdict == DOUBTFUL ? line : 0;
    scan->last_totals = 0;
    add_to_tallies(scan, row);
}

/* Such a row makes up half of each sum. */
static bool is_top_total(const struct scan *scan)
{
    bool has_proof = false;
    for (size_t i = 0; i < scan->width; i++) {
        for (size_t mark = 0; mark < MARKS; mark++) {
            const struct figures *figures = &scan->columns[i].by_mark[mark];
            has_proof |= figures->first != 0 &&
                         is_rounded_total(figures->first, figures->sum - figures->first);
        }
    }
    return scan->top_total && scan->rows > 2 && has_proof;
}

void foot_find(struct foot *foot, struct records *records, const struct strings *header,
               const struct table_options *options)
{
    struct scan scan = {foot, records, header, .options = options};
    g_autoptr(GArray) columns = g_array_new(TRUE, TRUE, sizeof(struct tally));
    while (records_next(records)) {
        scan.width = MAX(scan.width, records->width);
        scan.columns = (void *)g_array_set_size(columns, (guint)scan.width)->data;
        if (scan.rows)
            take_row(&scan, describe_row(&scan));
        else
            take_first_row(&scan, describe_row(&scan));
    }
    if (!scan.has_sure_total && !scan.last_totals)
        g_array_set_size(foot->totals, 0);
    if (is_top_total(&scan)) {
        foot->total_label = foot->totals->len ? foot->total_label : scan.top_label;
        g_array_prepend_val(foot->totals, scan.top_total);
    }
}
