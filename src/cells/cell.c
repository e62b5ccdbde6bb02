#include "cell.h"

#include <ctype.h>
#include <string.h>

#include "date.h"
#include "number.h"
#include "tenor.h"
#include "text.h"
#include "words.h"

/* A number whose currency sign or space is in another encoding must get its error, and not be left
 * out as a label. */
static bool is_undecoded_number(const char *text)
{
    if (is_utf8(text))
        return false;
    char rest[64];
    size_t size = 0;
    for (; *text && size + 1 < sizeof rest; text++) {
        if (*text & text[1] & 0x80 && text[2] & 0x80)
            return false;
        if (!(*text & 0x80))
            rest[size++] = *text;
    }
    rest[size] = '\0';
    return number_marks(rest + strspn(rest, " ")) != NOT_A_NUMBER;
}

enum cell_kind other_cell_kind(const char *text)
{
    if (!*text)
        return CELL_EMPTY;
    if (tenor_read(text, NULL))
        return CELL_TENOR;
    if (is_undecoded_number(text))
        return CELL_NUMBER;
    return is_placeholder(text) ? CELL_MISSING : CELL_TEXT;
}

enum cell_kind cell_kind(const char *text)
{
    struct date date;
    if (number_marks(text) != NOT_A_NUMBER)
        return CELL_NUMBER;
    return date_read(text, &date) ? CELL_DATE : other_cell_kind(text);
}

bool starts_like_number(const char *text)
{
    return isdigit((unsigned char)text[strspn(text, "+-.'~<>=")]);
}

void axis_add(struct axis *axis, const char *text, enum cell_kind kind, size_t place)
{
    if (axis->is_mixed)
        return;
    char word[sizeof "september?"] = "";
    size_t length = word_length(text);
    memcpy(word, text, length < sizeof word ? length : sizeof word - 1);
    /* In other languages, March is the first month to differ. */
    if (is_value(kind) || is_month(word) ||
        is_listed("mär|märz|mrz|mrt|mars", word, strlen(word))) {
        axis->is_mixed = axis->first_word;
        axis->points++;
    } else if (!axis->first_word && kind == CELL_TEXT && is_phrase(text) && !continues_axis(text)) {
        axis->first_word = place;
    }
}

size_t axis_end(struct axis axis)
{
    return axis.points > 1 && !axis.is_mixed ? axis.first_word : 0;
}
