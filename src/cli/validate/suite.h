/* The checks of `splc validate`, read from the comments of the programs in cases/.
 *
 *   -- run GROUP: ENTRY NAME=VALUE...      a NAME is an option or one of the entry's parameters. A
 *                                          VALUE such as 0..9 makes a batch of those whole numbers
 *   OUTPUT = ...   -- exactly X; SOURCE    on every path, or by construction, but for rounding
 *   OUTPUT = ...   -- about X; SOURCE      its mean
 *   OUTPUT = ...   -- fails with NAME=VALUE; SOURCE     that run must give no result
 *   OUTPUT = ...   -- fails row N; SOURCE               that row of the batch must give none
 *
 * These may follow X:
 *
 *   within B              allows for a known bias
 *   row N                 takes that row of the batch, from 0
 *   by P                  takes the Greek P in place of the mean
 *   bias                  takes the step's bias
 *   at L, beyond L        take the quantile or the tail mean at that level. `about` then needs
 *   spread S              which is its standard error times the root of the paths
 *
 * A check is of the last field that began a line, and belongs to the run or runs just above it.
 * An output that is `about X` needs a standard deviation under 5 times the size of X. */
#ifndef SPL_CLI_VALIDATE_SUITE_H
#define SPL_CLI_VALIDATE_SUITE_H

#include <stddef.h>

enum expectation { EXPECT_EXACTLY, EXPECT_ABOUT, EXPECT_FAILURE };

enum figure { FIGURE_MEAN, FIGURE_GREEK, FIGURE_BIAS, FIGURE_QUANTILE, FIGURE_TAIL_MEAN };

struct check {
    enum expectation expectation;
    const char *output, *source;
    const char *parameter, *fault; /* after `by` and `with`, or NULL */
    enum figure figure;
    double reference, bias, level, spread;
    size_t row;
};

enum { MOST_WORDS = 8 };

struct trial {
    const char *group, *entry, *words[MOST_WORDS + 1];
    size_t first_check, check_count;
};

struct suite {
    const char *source;
    char *pieces; /* a copy of it, cut into the strings above */
    struct trial *trials;
    struct check *checks;
    size_t trial_count, check_count;
};

struct suite suite_read(void);
void suite_free(struct suite *suite);

#endif
