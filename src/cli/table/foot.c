/* A label alone seldom proves a total, so each row is compared with the rows above it. */
#include "foot.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cell.h"
#include "number.h"
#include "words.h"

enum { LEVELS = 4, KNOWN_WORDS = 32 };

static const double roughly = 0.05, rounding = 2e-3, exactly = 1e-9;

struct figures {
    double count, sum, squares, least, most, first;
    double group_sums[LEVELS]; /* since the last total, the last two in a row, and so on */
};

/* Rows that may be summaries are held in doubt until a row of data or a total settles them. */
enum view { WITH_HELD, WITHOUT_HELD, VIEWS };

struct tally {
    struct figures figures[VIEWS][MARKS];
    size_t cells[CELL_KINDS];
    guint words[KNOWN_WORDS]; /* the hashes of its first different texts, such as Call and Put */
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
    size_t label_column, keys, wordy_labels;
    size_t first_held, held; /* a line, and a count */
    size_t unproven_phrases; /* among those */
    size_t top_total;        /* the line of a first row that is labelled as one */
    struct shown top_label;
    bool lists_statistics; /* as Min, Mean and Max are, the first row being one of them */
    bool is_summed_up;     /* the rows since the last one of data show that the body has ended */
    bool has_sure_total, are_footnotes_set_off;
};

/* The row in hand, beside the rows above it. */
struct row {
    const char *label;
    size_t first, filled, numbers;
    enum cell_kind label_kind;
    bool fits;         /* it has a value where they have values of that kind */
    bool lacks;        /* apart from its label, it leaves empty a cell that they all fill */
    bool has_new_word; /* before its numbers, it has a word that its column has not had */
    bool has_id;       /* or a text such as T-4 */
    enum summary summary;
    bool has_placeholder, has_inner_total, is_mapped;
};

enum verdict {
    DATA,
    UNPROVEN,     /* only its label suggests a total; two such rows are doubtful */
    DOUBTFUL,     /* it is data, if data follows */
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

/* The place that holds the word, or else a free one, or else the last. */
static guint *place_of(struct tally *column, guint hash)
{
    size_t i = 0;
    while (i + 1 < KNOWN_WORDS && column->words[i] && column->words[i] != hash)
        i++;
    return &column->words[i];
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
        bool is_label = kind == CELL_TEXT && !row.numbers;
        if (!row.filled++) {
            row.label = text;
            row.first = i;
            row.label_kind = kind;
            row.summary = is_label ? summary_named(text) : NO_SUMMARY;
        } else if (is_label && may_name_summary(text) && !is_mapped(scan, i)) {
            enum summary summary = summary_named(text);
            row.has_inner_total |= summary == SUMMARY_SUM || summary == SUMMARY_CERTAIN;
            row.summary = summary == SUMMARY_PART ? summary : row.summary;
        }
        if (is_label && is_wordy(text))
            row.has_new_word |= *place_of(&scan->columns[i], g_str_hash(text)) != g_str_hash(text);
        row.has_id |= is_label && strpbrk(text, "0123456789");
        row.numbers += kind == CELL_NUMBER;
        row.fits |= is_value(kind) && scan->columns[i].cells[kind];
        row.has_placeholder |= kind == CELL_MISSING;
    }
    return row;
}

static void add_figure(struct figures *figures, double value, bool is_first_row)
{
    figures->least = figures->count ? fmin(figures->least, value) : value;
    figures->most = figures->count ? fmax(figures->most, value) : value;
    figures->first = is_first_row ? value : figures->first;
    figures->count++;
    figures->sum += value;
    figures->squares += value * value;
    for (size_t level = 0; level < LEVELS; level++)
        figures->group_sums[level] += value;
}

static void add_to_tallies(struct scan *scan, struct row row)
{
    for (size_t i = 0; i < scan->records->width; i++) {
        const char *text = records_cell(scan->records, i);
        struct tally *column = &scan->columns[i];
        double values[MARKS] = {0};
        enum cell_kind kind = number_survey(text, values) ? CELL_NUMBER : cell_kind(text);
        column->cells[kind]++;
        if (kind == CELL_TEXT)
            *place_of(column, g_str_hash(text)) = g_str_hash(text);
        for (size_t mark = 0; kind == CELL_NUMBER && mark < MARKS; mark++)
            add_figure(&column->figures[WITH_HELD][mark], values[mark], !scan->rows);
    }
    scan->wordy_labels += is_wordy(row.label) || !row.label[1];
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

static bool agrees(const struct figures *figures, enum summary summary, double value,
                   double tolerance)
{
    double count = figures->count, mean = figures->sum / count;
    if (summary == SUMMARY_MEAN)
        return is_close(value, mean, tolerance);
    if (summary == SUMMARY_LEAST || summary == SUMMARY_MOST)
        return value == (summary == SUMMARY_LEAST ? figures->least : figures->most);
    if (summary == SUMMARY_COUNT)
        return value == count || count == 0;
    if (summary == SUMMARY_MEDIAN) /* the rows are not kept */
        return figures->least <= value && value <= figures->most;
    if (summary == SUMMARY_DEVIATION) {
        double spread = figures->least < figures->most ? figures->squares - mean * figures->sum : 0;
        return is_close(value, sqrt(spread / (count - 1)), tolerance) ||
               is_close(value, sqrt(spread / count), tolerance);
    }
    bool is_sum = is_close(value, figures->sum, tolerance);
    for (size_t level = 0; level < LEVELS; level++)
        is_sum |= is_close(value, figures->group_sums[level], tolerance);
    return is_sum;
}

enum agreement { NO_NUMBERS_AGREE, SOME_NUMBERS_AGREE, ALL_NUMBERS_AGREE };

/* Zeros prove nothing. */
static enum agreement compare_in(const struct scan *scan, enum view view, enum summary summary,
                                 double tolerance)
{
    bool has_proof = false, has_miss = false;
    for (size_t i = 0; i < scan->records->width; i++) {
        const struct figures *figures = scan->columns[i].figures[view];
        double values[MARKS];
        if (!number_survey(records_cell(scan->records, i), values))
            continue;
        bool is_right = agrees(&figures[0], summary, values[0], tolerance) ||
                        agrees(&figures[1], summary, values[1], tolerance);
        has_proof |= is_right && values[0] != 0 && figures->count > 0;
        has_miss |= !is_right;
    }
    return !has_proof ? NO_NUMBERS_AGREE : has_miss ? SOME_NUMBERS_AGREE : ALL_NUMBERS_AGREE;
}

static enum agreement compare(const struct scan *scan, enum summary summary, double tolerance)
{
    enum agreement with = compare_in(scan, WITH_HELD, summary, tolerance);
    enum agreement without = scan->held ? compare_in(scan, WITHOUT_HELD, summary, tolerance) : with;
    return MAX(with, without);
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

/* Under T-1 and T-2, a word is the odd one out. */
static bool has_serial_labels(const struct scan *scan)
{
    return scan->rows > scan->held + 1 && scan->wordy_labels <= scan->held;
}

static enum verdict judge_statistic(const struct scan *scan, struct row row)
{
    if (scan->lists_statistics)
        return DATA;
    if (scan->last_totals || has_axis(scan) ||
        (scan->rows > 1 && compare(scan, row.summary, rounding) == ALL_NUMBERS_AGREE))
        return LIKELY_TOTAL;
    /* `Mean` or `Max` is as likely the name of a parameter. */
    bool is_average = row.summary == SUMMARY_MEAN && strcasecmp(row.label, "mean") != 0;
    bool is_near = scan->rows > 1 && compare(scan, row.summary, roughly);
    return is_average || is_near || row.lacks || scan->held || has_serial_labels(scan) ? DOUBTFUL
                                                                                       : DATA;
}

/* A row whose label says nothing. */
static enum verdict judge_unnamed(const struct scan *scan, struct row row)
{
    /* pandas's `describe` labels its quantiles 25%, 50% and 75%. */
    if (scan->is_summed_up && scan->last_totals && !scan->has_sure_total &&
        row.label_kind == CELL_NUMBER && g_str_has_suffix(row.label, "%"))
        return LIKELY_TOTAL;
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
    /* One more `Put` is a trade, whatever its numbers. */
    if (!row.has_new_word && !row.lacks && !has_lost_label(scan, row))
        return DATA;
    /* Words under an axis or a total are as likely a memo: NPV, Limit. */
    bool is_memo =
        is_named && !is_named_tenor(row.label) &&
        (scan->has_sure_total || scan->is_summed_up || (has_axis(scan) && scan->rows > 1) ||
         (names_side(row.label) && has_serial_labels(scan)));
    /* Its other columns may hold averages. */
    bool may_add_up = adds_up || (agreement && !row.has_id);
    return is_memo || (may_add_up && scan->rows > (row.lacks ? 1 : 2)) ? DOUBTFUL : DATA;
}

static enum verdict judge(const struct scan *scan, struct row row)
{
    if (row.is_mapped)
        return DATA;
    enum summary summary = row.summary;
    if (summary == SUMMARY_CERTAIN || summary == SUMMARY_PART)
        return SURE_TOTAL;
    if (summary >= SUMMARY_MEAN)
        return judge_statistic(scan, row);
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
    if (is_named || row.lacks || (agreement && adds_several))
        return DOUBTFUL;
    if (!summary || !row.has_new_word || g_ascii_strncasecmp(row.label, "total return", 12) == 0)
        return DATA;
    return scan->last_totals || has_serial_labels(scan) ? DOUBTFUL : UNPROVEN;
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
    if (row.summary >= SUMMARY_PART || !(row.summary || row.lacks) ||
        compare(scan, SUMMARY_SUM, rounding))
        return false;
    for (size_t i = 0; i < scan->records->width; i++) {
        double totals[MARKS];
        if (!number_survey(records_cell(scan->records, i), totals) || totals[0] == 0)
            continue;
        for (size_t mark = 0; mark < MARKS; mark++) {
            const struct figures *figures = &scan->columns[i].figures[WITH_HELD][mark];
            for (int times = 2; times <= LEVELS && times < figures->count; times++)
                if (is_close(totals[mark] * times, figures->sum, rounding))
                    return true;
        }
    }
    return false;
}

static void hold(struct scan *scan, enum verdict verdict)
{
    if (!scan->held++) {
        scan->first_held = scan->records->line;
        for (struct tally *column = scan->columns; column < scan->columns + scan->width; column++)
            memcpy(column->figures[WITHOUT_HELD], column->figures[WITH_HELD],
                   sizeof column->figures[WITH_HELD]);
    }
    if (verdict == DOUBTFUL || scan->unproven_phrases++)
        scan->foot->doubtful_total = scan->first_held;
}

/* The rows in doubt have turned out to be data. */
static void release(struct scan *scan)
{
    scan->held = scan->unproven_phrases = scan->foot->doubtful_total = 0;
    scan->is_summed_up = false;
}

/* A total shows whether the rows in doubt are among its terms. */
static void settle_held(struct scan *scan, struct row row, bool is_sure)
{
    enum summary summary = row.summary >= SUMMARY_MEAN ? row.summary : SUMMARY_SUM;
    enum agreement with = compare_in(scan, WITH_HELD, summary, rounding);
    enum agreement without = compare_in(scan, WITHOUT_HELD, summary, rounding);
    if (without > with)
        scan->foot->doubtful_total = scan->first_held;
    else if (summary == SUMMARY_SUM ? with || is_sure : with > without)
        release(scan);
}

static void take_total(struct scan *scan, struct row row, bool is_sure)
{
    struct foot *foot = scan->foot;
    g_array_append_val(foot->totals, scan->records->line);
    foot->total_label = shown(row.label_kind == CELL_TEXT ? row.label : "");
    if (scan->held)
        settle_held(scan, row, is_sure);
    /* A lone Min or Max is often right by chance. */
    bool is_telling = row.summary >= SUMMARY_MEAN && row.summary != SUMMARY_LEAST &&
                      row.summary != SUMMARY_MOST && scan->rows > 2;
    scan->is_summed_up |= is_telling || scan->last_totals;
    scan->has_sure_total |= is_sure;
    scan->group_rows = 0;
    for (size_t i = 0; i < scan->width; i++)
        for (size_t mark = 0; mark < MARKS; mark++)
            for (size_t level = 0; level <= scan->last_totals && level < LEVELS; level++)
                scan->columns[i].figures[WITH_HELD][mark].group_sums[level] = 0;
    scan->last_totals++;
}

static void take_first_row(struct scan *scan, struct row row)
{
    if (!row.is_mapped && (row.summary == SUMMARY_CERTAIN || row.summary == SUMMARY_PART)) {
        take_total(scan, row, true);
        return;
    }
    scan->label_column = row.first;
    scan->lists_statistics = row.summary >= SUMMARY_MEAN;
    scan->last_totals = 0;
    scan->is_summed_up = false;
    if (row.summary == SUMMARY_SUM && !scan->has_sure_total) {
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
        (verdict == HIDDEN_TOTAL || (verdict >= DOUBTFUL && is_counted_again(scan, row))))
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
    if (verdict == DATA || verdict == HIDDEN_TOTAL)
        release(scan);
    else
        hold(scan, verdict);
    scan->last_totals = 0;
    add_to_tallies(scan, row);
}

/* Such a row makes up half of each sum. */
static bool is_top_total(const struct scan *scan)
{
    bool has_proof = false;
    for (size_t i = 0; i < scan->width; i++) {
        for (size_t mark = 0; mark < MARKS; mark++) {
            const struct figures *figures = &scan->columns[i].figures[WITH_HELD][mark];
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
    if (!scan.has_sure_total && !scan.last_totals && !scan.is_summed_up)
        g_array_set_size(foot->totals, 0);
    if (is_top_total(&scan)) {
        foot->total_label = foot->totals->len ? foot->total_label : scan.top_label;
        g_array_prepend_val(foot->totals, scan.top_total);
    }
}
