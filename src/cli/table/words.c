#include "words.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static const char sums[] = "total|totals|totale|totaal|totalt|sum|summe|summa|suma|somme|gesamt|"
                           "insgesamt|ergebnis|Итог|Итого|Всего|合計|合计";
static const char certain_sums[] =
    "subtotal|sub-total|sub total|grand total|total général|total general|"
    "zwischensumme|gesamtsumme|gesamtergebnis";
static const char deviations[] = "std|sd|stdev|stddev|std dev|st dev|std. dev|st. dev|std.dev|"
                                 "std deviation|std. deviation|standard deviation";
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

bool names_dates(const char *heading)
{
    return holds_any("date|day|expir|matur", heading);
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

static const char *last_word(const char *text, size_t length)
{
    while (length && !strchr(" -", text[length - 1]))
        length--;
    return text + length;
}

enum summary summary_named(const char *label)
{
    static const char *const lists[] = {
        [SUMMARY_SUM] = sums,
        [SUMMARY_CERTAIN] = certain_sums,
        [SUMMARY_PART] = "",
        [SUMMARY_MEAN] = "average|avg|mean|mittelwert|durchschnitt|moyenne",
        [SUMMARY_LEAST] = "min|minimum|lowest",
        [SUMMARY_MOST] = "max|maximum|highest",
        [SUMMARY_COUNT] = "count",
        [SUMMARY_MEDIAN] = "median",
        [SUMMARY_DEVIATION] = deviations,
    };
    if (strcmp(label, "All") == 0) /* as pandas writes it; ALL is a ticker and a currency */
        return SUMMARY_SUM;
    size_t length = strlen(label);
    while (length && strchr(":. ", label[length - 1]))
        length--;
    for (enum summary summary = SUMMARY_SUM; summary <= SUMMARY_DEVIATION; summary++)
        if (is_listed(lists[summary], label, length))
            return summary;
    const char *const ends[] = {label, last_word(label, length)};
    if (is_listed("average|avg|mittelwert|durchschnitt", ends[1], word_length(ends[1])))
        return SUMMARY_MEAN;
    const size_t lengths[] = {word_length(ends[0]), word_length(ends[1])};
    bool is_pair = !memchr(label, ' ', length) || strchr(label, ' ') + 1 == ends[1];
    for (size_t i = 0; i < 2; i++)
        if (is_listed(sums, ends[i], lengths[i]) || is_listed(certain_sums, ends[i], lengths[i]))
            return is_pair && is_listed(sides, ends[!i], lengths[!i]) ? SUMMARY_PART
                                                                      : SUMMARY_PHRASE;
    return NO_SUMMARY;
}

bool may_name_summary(const char *label)
{
    int initial = *label | ' ';
    if ((initial == 'm' && (label[1] | ' ') == 'e') || (initial == 'a' && (label[1] | ' ') == 'v'))
        return is_one_of("mean|median|average|avg", label);
    for (; *label; label++) {
        int first = *label | ' ', second = label[1] | ' ';
        if (*label & 0x80 || (first == 'o' && second == 't') ||
            (second == 'm' && (first == 'u' || first == 'o' || first == 'a')))
            return true;
    }
    return false;
}
