#include "words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "text.h"

static const char sides[] = "long|longs|short|shorts|net|gross|buy|buys|sell|sells|calls|puts";
static const char times[] =
    "expiry|expiries|expiration|maturity|maturities|tenor|tenors|term|time|date|dates|day|days|"
    "month|months|year|years|period|horizon|duration|age";

size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalpha((unsigned char)text[length]) || text[length] & 0x80)
        length++;
    return length;
}

bool is_listed(const char *list, const char *word, size_t length)
{
    for (size_t size; length && *list; list += size + (list[size] == '|')) {
        size = strcspn(list, "|");
        if (size == length && strncasecmp(list, word, length) == 0)
            return true;
    }
    return false;
}

static bool is_one_of(const char *list, const char *text)
{
    return is_listed(list, text, strlen(text));
}

bool is_placeholder(const char *text)
{
    if (*text == '#')
        return isupper((unsigned char)text[1]) &&
               (strncmp(text, "#N/A", 4) == 0 || strchr("!?", text[strlen(text) - 1]));
    return is_one_of("n/a|na|n.a.|nan|nd|null|none|-|--|.|..|?|tbd", text);
}

bool is_overnight(const char *text)
{
    return (*text | ' ') == 'o' && is_one_of("on|o/n|overnight", text);
}

bool is_named_tenor(const char *text)
{
    return is_overnight(text) || is_one_of("tn|t/n|sn|s/n|sw|s/w|spot|cash|today|now", text);
}

bool continues_axis(const char *text)
{
    size_t length = word_length(text);
    return is_named_tenor(text) || names_at_the_money(text) ||
           is_one_of("ultimate|ult|ult.|thereafter|ufr|terminal|perpetual|default", text) ||
           (length && !is_wordy(text) &&
            (is_listed("over|above|after|beyond", text, length) || ends_with(text, '+')));
}

bool is_unit(const char *text)
{
    size_t length = strlen(text);
    if (length > 2 && strchr("([", *text) && strchr(")]", text[length - 1]))
        return !isdigit((unsigned char)text[1]);
    return is_one_of("%|% p.a.|in %|pct|percent|bp|bps|years|yrs|months|days|unit|units|$|€|£|¥|"
                     "usd|eur|gbp|jpy|chf",
                     text);
}

bool is_key(const char *text)
{
    size_t length = strlen(text);
    return length > 1 && (strchr(":=", text[length - 1]) || strcasecmp(text, "table #") == 0);
}

bool is_wordy(const char *text)
{
    return *text && text[1] && !strpbrk(text, "0123456789");
}

bool is_phrase(const char *text)
{
    return is_wordy(text) || (word_length(text) && strchr(text, ' '));
}

/* How many words name an axis, up to a unit in brackets; 0 if any other word matters. */
static size_t count_axes(const char *text)
{
    size_t count = 0;
    for (size_t length; *text && !strchr("([", *text); text += length ? length : 1) {
        length = word_length(text);
        if (is_listed(times, text, length) ||
            is_listed("strike|strikes|moneyness|delta", text, length))
            count++;
        else if (length ? !is_listed("to|in|of|option|swap", text, length)
                        : isdigit((unsigned char)*text))
            return 0;
    }
    return count;
}

bool names_both_axes(const char *text)
{
    const char *slash = strchr(text, '/');
    /* Time/years has a unit, and no second axis. */
    return strchr(text, '\\') || is_one_of("t/k|k/t|unnamed: 0", text) ||
           (slash && count_axes(text) > 1 && !is_unit(slash + 1 + strspn(slash + 1, " ")));
}

bool names_axis(const char *text)
{
    return count_axes(text) || is_one_of("t|k", text);
}

bool names_labels(const char *text)
{
    return is_one_of("name|label|row labels|id|rating|grade|ticker|symbol|asset|underlying|issuer|"
                     "currency|ccy|pair|curve|country|sector|scenario|contract|instrument|trade",
                     text);
}

bool names_index(const char *heading)
{
    return is_one_of("index|level_0|unnamed: 0.1", heading);
}

bool names_at_the_money(const char *label)
{
    return strncasecmp(label, "atm", 3) == 0;
}

bool names_side(const char *label)
{
    return is_one_of(sides, label);
}

static bool holds_any(const char *list, const char *text)
{
    for (size_t size; *list; list += size + (list[size] == '|')) {
        size = strcspn(list, "|");
        for (const char *at = text; *at; at++)
            if (strncasecmp(at, list, size) == 0)
                return true;
    }
    return false;
}

bool names_option(const char *label)
{
    return holds_any("average price|average rate|average strike|nothing|option|call|put", label) &&
           summary_named(label) == SUMMARY_OVERALL;
}

bool names_dates(const char *heading)
{
    return holds_any("date|day|expir|matur", heading);
}

bool names_births(const char *heading)
{
    return holds_any("birth|born|dob|d.o.b|geburt|naissance", heading);
}

bool names_times(const char *heading)
{
    bool is_time = holds_any("tenor|expir|matur|period|freq|horizon|laufzeit", heading);
    for (size_t length; *heading; heading += length ? length : 1) {
        /* A capital after a small letter starts a word, as in swapTerm. */
        length = word_length(heading);
        for (size_t i = 1; i < length; i++)
            if (islower((unsigned char)heading[i - 1]) && isupper((unsigned char)heading[i]))
                length = i;
        is_time |= is_listed(times, heading, length) ||
                   is_listed("t|dt|ttm|tau|terms|times|start|end|lag|life|reset|fixing|pillar",
                             heading, length);
    }
    return is_time;
}

bool names_amounts(const char *heading)
{
    return holds_any("notional|nominal|principal|amount|quantity|qty|volume|size|position|balance|"
                     "exposure|market cap|marketcap|limit|face|budget",
                     heading);
}

bool names_deltas(const char *heading)
{
    return holds_any("delta", heading);
}

static const char *const summaries[] = {
    [SUMMARY_SUM] = "total|totals|totale|totaal|totalt|sum|summe|summa|suma|somme|som|gesamt|"
                    "insgesamt|ergebnis|razem|ogółem|ogÓŁem|łącznie|Łącznie|Итог|итог|ИТОГ|Итого|"
                    "итого|ИТОГО|Всего|всего|ВСЕГО|Сумма|合計|合计|総計|総合計|集計|計|overall",
    [SUMMARY_CERTAIN] = "subtotal|sub-total|sub total|grand total|total général|total general|"
                        "zwischensumme|gesamtsumme|gesamtergebnis|subtotaal|eindtotaal|"
                        "suma końcowa|Общий итог|小計",
    [SUMMARY_AVERAGE] = "average|avg|median|mittelwert|durchschnitt|moyenne|gemiddelde|Średnia|"
                        "Среднее|平均",
    [SUMMARY_MEAN] = "mean",
    [SUMMARY_EXTREME] = "min|minimum|lowest|max|maximum|highest",
    [SUMMARY_SPREAD] = "count|std|sd|stdev|stddev|std dev|st dev|std. dev|st. dev|std.dev|"
                       "std deviation|std. deviation|standard deviation",
};

/* Every text of a book is looked up, and strstr is much quicker than `is_listed`. */
static enum summary summary_word(const char *word, size_t length)
{
    char key[32];
    if (length < 2 || length >= sizeof key || memchr(word, '|', length))
        return NO_SUMMARY;
    for (size_t i = 0; i < length; i++)
        key[i] = word[i] >= 'A' && word[i] <= 'Z' ? word[i] | ' ' : word[i];
    key[length] = '\0';
    for (size_t summary = 0; summary < sizeof summaries / sizeof *summaries; summary++) {
        const char *list = summaries[summary];
        for (const char *at = list; at && (at = strstr(at, key)); at++)
            if ((at == list || at[-1] == '|') && (!at[length] || at[length] == '|'))
                return (enum summary)summary;
    }
    return NO_SUMMARY;
}

enum summary summary_named(const char *label)
{
    size_t length = strlen(label), first = word_length(label);
    while (length && strchr(":. ", label[length - 1]))
        length--;
    /* As pandas writes it; ALL is a ticker and a currency. */
    if (first == 3 && strncmp(label, "All", 3) == 0)
        return length == 3 ? SUMMARY_SUM : SUMMARY_OVERALL;
    enum summary whole = first > 1 ? summary_word(label, length) : NO_SUMMARY;
    if (whole || first >= length)
        return whole;
    const char *last = label + length;
    while (last > label && last[-1] != ' ' && last[-1] != '-')
        last--;
    const char *const ends[] = {label, last};
    const size_t lengths[] = {first, word_length(last)};
    for (size_t i = 0; i < 2; i++) {
        enum summary summary = summary_word(ends[i], lengths[i]);
        if (!summary || summary > SUMMARY_AVERAGE || strncasecmp(label, "total return", 12) == 0)
            continue;
        if (summary == SUMMARY_AVERAGE || is_listed("overall", ends[i], lengths[i]))
            return SUMMARY_OVERALL;
        bool is_side = last == label + first + 1 && is_listed(sides, ends[!i], lengths[!i]);
        return is_side ? SUMMARY_CERTAIN : SUMMARY_PHRASE;
    }
    return NO_SUMMARY;
}
