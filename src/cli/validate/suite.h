/* The checks of `splc validate`, read from the comments of the programs in cases/.
 *
 *   -- run GROUP: ENTRY NAME=VALUE...      a NAME is an option or one of the entry's parameters
 *   OUTPUT = ...   -- exactly X; SOURCE    on every path, or by construction, but for rounding
 *   OUTPUT = ...   -- about X; SOURCE      its mean. `within B` after X allows for a known bias,
 *                                          and `by P` takes its Greek by the parameter P
 *   OUTPUT = ...   -- fails with NAME=VALUE; SOURCE     that run must give no result
 *
 * A check is of the last field that began a line, and belongs to the run or runs just above it.
 * An output that is `about X` needs a standard deviation under 5 times the size of X. */
#ifndef SPL_CLI_VALIDATE_SUITE_H
#define SPL_CLI_VALIDATE_SUITE_H

#include <stddef.h>

enum expectation { EXPECT_EXACTLY, EXPECT_ABOUT, EXPECT_FAILURE };

struct check {
    enum expectation expectation;
    const char *output, *source;
    const char *parameter, *fault; /* after `by` and `with`, or NULL */
    double reference, bias;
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
