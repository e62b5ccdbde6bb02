#include "suite.h"

#include <assert.h>
#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "embedded_cases.h"

static char *next_word(char **rest)
{
    return strtok_r(NULL, " ", rest);
}

static bool is_word(const char *word, const char *wanted)
{
    return word && strcmp(word, wanted) == 0;
}

static void read_trial(struct suite *suite, char *rest)
{
    struct trial *trial = &suite->trials[suite->trial_count++];
    trial->group = strtok_r(NULL, ":", &rest);
    trial->entry = next_word(&rest);
    for (size_t i = 0; i < MOST_WORDS; i++)
        trial->words[i] = next_word(&rest);
    trial->first_check = suite->check_count;
}

static void read_modifier(struct check *check, const char *word, char **rest)
{
    if (is_word(word, "within")) {
        check->bias = strtod(*rest, rest);
    } else if (is_word(word, "spread")) {
        check->spread = strtod(*rest, rest);
    } else if (is_word(word, "row")) {
        check->row = strtoul(*rest, rest, 10);
    } else if (is_word(word, "with")) {
        check->fault = next_word(rest);
    } else if (is_word(word, "by")) {
        check->figure = FIGURE_GREEK;
        check->parameter = next_word(rest);
    } else if (is_word(word, "bias")) {
        check->figure = FIGURE_BIAS;
    } else {
        assert(is_word(word, "at") || is_word(word, "beyond"));
        check->figure = is_word(word, "at") ? FIGURE_QUANTILE : FIGURE_TAIL_MEAN;
        check->level = strtod(*rest, rest);
    }
}

static void read_check(struct suite *suite, enum expectation expectation, const char *output,
                       char *rest)
{
    char *semicolon = strstr(rest, "; ");
    assert(semicolon && output);
    *semicolon = '\0';
    struct check check = {expectation, output, .source = semicolon + 2};
    if (expectation != EXPECT_FAILURE)
        check.reference = strtod(rest, &rest);
    for (const char *word; (word = next_word(&rest));)
        read_modifier(&check, word, &rest);
    suite->checks[suite->check_count++] = check;

    size_t first = suite->trials[suite->trial_count - 1].first_check;
    for (size_t i = 0; i < suite->trial_count; i++)
        suite->trials[i].check_count += suite->trials[i].first_check == first;
}

static void read_comment(struct suite *suite, const char *output, char *comment)
{
    char *rest = NULL;
    const char *word = strtok_r(comment, " ", &rest);
    if (is_word(word, "run"))
        read_trial(suite, rest);
    else if (is_word(word, "exactly"))
        read_check(suite, EXPECT_EXACTLY, output, rest);
    else if (is_word(word, "about"))
        read_check(suite, EXPECT_ABOUT, output, rest);
    else if (is_word(word, "fails"))
        read_check(suite, EXPECT_FAILURE, output, rest);
}

struct suite suite_read(void)
{
    size_t lines = 1;
    for (const char *at = embedded_cases; *at; at++)
        lines += *at == '\n';
    struct suite suite = {embedded_cases, g_strdup(embedded_cases),
                          .trials = g_malloc0_n(lines, sizeof *suite.trials),
                          .checks = g_malloc0_n(lines, sizeof *suite.checks)};
    const char *output = NULL;
    char *rest = NULL;
    for (char *line = strtok_r(suite.pieces, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        char *comment = strstr(line, "-- "), *name = line + strspn(line, " ");
        size_t length = strcspn(name, " ");
        if (strncmp(name + length, " = ", 3) == 0) {
            name[length] = '\0';
            output = name;
        }
        if (comment)
            read_comment(&suite, output, comment + 3);
    }
    return suite;
}

void suite_free(struct suite *suite)
{
    g_free(suite->pieces);
    g_free(suite->trials);
    g_free(suite->checks);
}
