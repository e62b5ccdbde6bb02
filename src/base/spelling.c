#include "base/spelling.h"

#include <string.h>

#include "base/text.h"

enum { LONGEST_NAME = 48 };

static int folded(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length)
{
    unsigned char table[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            size_t best = i + j;
            if (i && j) {
                best = smaller(table[i - 1][j], table[i][j - 1]) + 1;
                best = smaller(best, table[i - 1][j - 1] + (folded(a[i - 1]) != folded(b[j - 1])));
            }
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = smaller(best, table[i - 2][j - 2] + 1U);
            table[i][j] = (unsigned char)best;
        }
    }
    return table[a_length][b_length];
}

void spelling_consider(struct spelling *spelling, const char *candidate)
{
    size_t length = strlen(spelling->written), candidate_length = strlen(candidate);
    if (length > LONGEST_NAME || candidate_length > LONGEST_NAME)
        return;
    size_t distance = edit_distance(spelling->written, length, candidate, candidate_length);
    if (distance <= length / 3 && (!spelling->closest || distance < spelling->distance)) {
        spelling->closest = candidate;
        spelling->distance = distance;
    }
}

const char *spelling_hint(struct work *work, const struct spelling *spelling, const char *otherwise)
{
    return spelling->closest ? text_format(work, "did you mean `%s`?", spelling->closest)
                             : otherwise;
}
