/* What a scan for totals knows of the rows so far. */
#ifndef SPL_CELLS_SCAN_H
#define SPL_CELLS_SCAN_H

#include "foot.h"
#include "words.h"

enum { LEVELS = 4, MOST_HELD = 10, KNOWN_TEXTS = 64, LONGEST_GROUP = 100 };

/* Odds against chance: those that are strong evidence, and those that a row's shape is worth. */
#define STRONG 200.0
#define TELLING 25.0

struct running {
    double sum, count;
};

/* Where a sum may start: after the last total, the last two in a row and so on, after a row that
 * may have been one, or at the top. It may end before the rows that are held. */
enum point { AFTER_TOTALS, AFTER_SUSPECT = LEVELS, TOP, BEFORE_HELD, POINTS };

struct figures {
    struct running all, at[POINTS];
    double least, most;
    double unit, step; /* the finest that is printed, and the greatest common divisor */
};

struct tally {
    struct figures figures[MARKS];
    size_t cells[CELL_KINDS], filled;
    unsigned summaries[SUMMARY_SPREAD + 1]; /* hashes of the latest such words among the data */
};

struct row {
    const struct surveyed *cells;
    const char *label; /* the first cell that is not empty */
    size_t line, width, first, filled;
    enum cell_kind kind; /* of the label */
    enum summary summary;
    size_t summary_column;
    unsigned texts, series; /* hashes: of its texts, and of the T of T-1, which is 0 for a word */
    bool is_top, is_mapped;
    bool fits;        /* it has a value where the rows above have values of that kind */
    bool lacks;       /* apart from its label, it leaves empty a cell that they all fill */
    bool is_odd;      /* it is a word under T-1 and T-2, or FY 2025 under Q1 and Q2 */
    bool is_familiar; /* it is T-3 under T-2, or one more Put */
    bool recurs;      /* its summary word stands above it among the data, as a category does */
};

/* What becomes of a row if data follows it, and if none does. */
struct verdict {
    enum fate inside, last;
};

struct held {
    size_t line;
    struct shown label;
    enum summary summary;
    struct verdict verdict;
};

/* The latest rows, if all are words and the first would be doubted as a last row. */
struct tail {
    size_t first, last, room;
    struct shown label;
};

struct scan {
    struct foot *foot;
    const struct record *record;
    const struct strings *header;
    const struct conventions *conventions;
    size_t entry_column;
    bool has_entry_column;

    struct tally *columns;
    size_t width, rows, words, numbered, keys, gaps; /* the last five count rows of data */
    size_t run;                                      /* of the latest, which are of one series */
    unsigned series, label, known[KNOWN_TEXTS];

    struct axis axis;
    struct tail tail;
    struct row top;
    enum fate top_fate;
    struct held held[MOST_HELD];
    size_t held_count, last_totals;
    bool is_summed_up; /* a total has come, and no plain data since */
    bool are_footnotes_set_off, lacks_memory;
};

static inline enum fate graver(enum fate a, enum fate b)
{
    return a > b ? a : b;
}

/* sums.c */

/* How the numbers of a row compare with those of the other rows. */
struct match {
    size_t numbers, sums, means; /* for Min and Max, the extremes count as means */
    size_t misses;               /* neither a sum, nor in the range where an average would be */
    double terms, odds;          /* of the sums */
    bool skips_held, is_counted_again;
    bool varies;        /* a mean is of numbers that differ */
    bool is_less_round; /* than the others, as an average tends to be */
};

struct match match_row(const struct scan *scan, const struct row *row);

/* verdicts.c */

/* Whether numbers, dates or tenors label most of the rows so far. */
bool has_axis(const struct scan *scan);
bool has_lost_label(const struct scan *scan, const struct row *row);
bool is_set_apart(const struct scan *scan, const struct row *row);
unsigned hash_of(const char *text);
/* A cell that came as a value has no text. */
unsigned hash_of_label(const struct row *row);
struct verdict judge_row(const struct scan *scan, const struct row *row, struct match *match);

#endif
